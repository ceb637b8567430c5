"""Oil: thin warm masses, planes laid with a flat brush, and small touches where people look."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights
from artjudge.painter.media.paints import opaque_pigments
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

_DARKEST, _LIGHTEST = np.array([[0.06, 0.05, 0.05], [0.97, 0.955, 0.91]], np.float32)
_PRIMING = np.array([0.8, 0.7, 0.58], np.float32)
_SIENNA = np.array([0.62, 0.38, 0.2], np.float32)


STYLE = Style(
    strokes=2500,
    passes={
        "sketch": LinePass(
            role="sketch",
            layer=0,
            share=1.2,
            target="umber",
            lines="outlines",
            tool="brush",
            min_salience=0.9,
            blend=0.6,
            width=2.2,
            load=1,
            looseness=3,
        ),
        "underpainting": BrushPass(
            layer=1,
            share=2,
            target="under",
            flow="broad",
            width=(24, 50),
            aspect=(1.5, 4),
            role="underpainting",
            covers=True,
            blend=0.2,
        ),
        "masses": BrushPass(
            layer=2,
            share=8,
            target="goal",
            flow="broad",
            width=(13, 32),
            aspect=(1.5, 4),
            bend=0.2,
            turn=0.35,
            scatter={"base": 0.03, "skin": 0.01},
            covers=True,
            blend={"wet0": 1},
            purity={"pure": 0.6},
        ),
        "planes": BrushPass(
            layer=3,
            share=17,
            target="goal",
            flow="middle",
            width=(6, 15),
            aspect=(1.6, 5),
            bend=0.2,
            turn=0.35,
            scatter={"base": 0.03, "skin": 0.01},
            blend={"wet1": 1},
            purity={"pure": 1},
        ),
        "forms": BrushPass(
            layer=4,
            share=25,
            target="goal",
            flow="fine",
            width=(3.2, 8),
            aspect=(1.6, 6),
            bend=0.2,
            turn=0.35,
            scatter={"base": 0.03, "skin": 0.01},
            blend={"wet2": 1},
            purity={"pure": 1},
        ),
        "details": BrushPass(
            layer=5,
            share=24,
            target="goal",
            flow="fine",
            width=(1.7, 4.2),
            aspect=(1.6, 9),
            bend=0.2,
            turn=0.35,
            scatter={"base": 0.03, "skin": 0.01},
            blend={"wet3": 1},
            purity={"pure": 0.6},
            focus={"small": 1},
        ),
        "outlines": LinePass(
            role="drawing",
            layer=6,
            share=7,
            target="darker",
            lines="outlines",
            tool="brush",
            blend=0.4,
            width=1.4,
            load=0.55,
            looseness=0.9,
        ),
        "accents": BrushPass(
            layer=6,
            share=16,
            target="goal",
            flow="fine",
            width=(0.9, 2.3),
            aspect=(1, 14),
            blend={"wet": 1},
            focus={"looked_at": 1},
        ),
        "catchlights": LinePass(
            role="drawing",
            layer=6,
            share=0.6,
            target="white",
            lines="catchlights",
            tool="brush",
        ),
    },
)


def recipe(style: Style, analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    attention, stylisation = analysis.attention, analysis.stylisation
    free = stylisation * (1 - 0.9 * attention.faces)
    behind = targets.portrait(analysis) * (1 - attention.subject) * stylisation
    plain = mixed(
        analysis.simple, analysis.picture, (0.45 + 0.55 * targets.hints(analysis)) * (1 - behind)
    )
    paint = targets.repainted(analysis, plain, 0.92, 1.0, 4)
    # No paint is as black or as white as a screen.
    goal = mixed(plain, targets.broken(analysis, paint, 0.018).clip(_DARKEST, _LIGHTEST), free)
    # A sketch of few strokes has no coats to build up, so each is laid wet and in its final colour.
    built = min(analysis.strokes / style.strokes, 1)
    primed = mixed(goal.mean(axis=(0, 1)), _PRIMING, 0.7 * stylisation * built)
    ground = targets.nearest(primed, palette)
    stain = 1.9 * _SIENNA * grey_of(analysis.masses)[..., None]
    under = mixed(analysis.masses, stain, 0.3 * stylisation * built).clip(0, 1)
    broad, middle, fine = map(analysis.directions, (8, 3, 1.3), (0.15, 0.25, 0.3))
    # Where the picture is calm, strokes melt together. Where it is busy, each stands by itself.
    lost = np.clip(0.45 + 0.55 * analysis.calm - 0.4 * analysis.importance, 0.25, 1)
    skin = stylisation * attention.skin
    melted = [np.maximum(share * lost, share**3 * skin) for share in (1, 0.9, 0.8, 0.6)]
    wet = 0.8 * (1 - built) ** 2
    melted = [np.maximum(blend, wet) for blend in melted]
    small = 1 - 0.5 * skin * analysis.calm
    looked_at = small * ramp(analysis.importance, 0, 0.9)
    found = targets.outlines(analysis, 1.0, 0.3)
    maps = {
        "umber": targets.flat(analysis, targets.UMBER),
        "outlines": found,
        "under": under,
        "broad": broad,
        "middle": middle,
        "fine": fine,
        "skin": skin,
        "small": small,
        "looked_at": looked_at,
        "wet": max(0.15, wet),
        "white": targets.flat(analysis, _LIGHTEST),
        "darker": mixed(0.45 * goal + 0.025, 0.85 * goal, ramp(attention.faces, 0, 0.5)),
        "pure": built**0.7 * (1 - 0.75 * stylisation * attention.faces),
        **{f"wet{index}": blend for index, blend in enumerate(melted)},
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    pigments = opaque_pigments(goal, analysis.weights)
    swing = 0.05 * stylisation * (1 - built)
    return Recipe(
        as_ground(ground), goal, passes, fills_voids=True, pigments=pigments, hue_swing=swing
    )
