"""Pastel: rubbed masses on toned paper, a few sticks laid over one another, then crisp accents."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights
from artjudge.painter.media.paints import opaque_pigments
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

_PAPER = np.array([0.8, 0.73, 0.64], np.float32)
_DARK = np.array([0.04, 0.02, 0.05], np.float32)


STYLE = Style(
    strokes=2200,
    opacity=0.7,
    passes={
        "masses": BrushPass(
            layer=1,
            share=12,
            target="deep",
            flow="sweep",
            width=(14, 38),
            aspect=(1.3, 3),
            role="underpainting",
            clipped=True,
            focus={"within": 1},
            tool="stump",
            covers=True,
            scatter=0.04,
            purity=0.8,
            blend={"base": 0.3, "face": 0.8},
        ),
        "side": BrushPass(
            layer=2,
            share=18,
            target="broad",
            flow="sweep",
            width=(9, 20),
            aspect=(2, 5),
            clipped=True,
            focus={"within": 1},
            purity={"base": 1, "face": 0.3},
            blend={"face": 0.7},
            scatter=0.04,
        ),
        "hatching": BrushPass(
            layer=3,
            share=26,
            target="broad",
            flow="sweep",
            width=(5, 12),
            aspect=(2.2, 5.5),
            clipped=True,
            focus={"within": 1},
            purity={"base": 1, "face": 0.3},
            blend={"face": 0.7},
            tool="point",
            covers=True,
            scatter=0.07,
        ),
        "rubbing": BrushPass(
            layer=3,
            share=8,
            target="broad",
            flow="sweep",
            width=(9, 24),
            aspect=(1.3, 3),
            clipped=True,
            tool="stump",
            covers=True,
            blend=0.6,
            scatter=0.04,
            load=0.5,
            focus={"calm": 1},
            purity=0.3,
        ),
        "restated": LinePass(
            role="drawing",
            layer=3,
            share=4,
            target="rich",
            lines="outlines",
            tool="point",
            min_salience=0.6,
            width=3.5,
            load=0.6,
            looseness=3,
        ),
        "details": BrushPass(
            layer=4,
            share=12,
            target="goal",
            flow="fine",
            width=(2.8, 5),
            aspect=(3, 10),
            purity={"base": 1, "face": 0.3},
            scatter=0.04,
            focus={"hinted": 1},
        ),
        "accents": BrushPass(
            layer=5,
            share=13,
            target="accented",
            flow="fine",
            width=(1.4, 2.6),
            aspect=(3, 14),
            purity=0.6,
            scatter=0.04,
            focus={"looked_at": 1},
        ),
        "outlines": LinePass(
            role="drawing",
            layer=6,
            share=12,
            target="dark",
            lines="outlines",
            tool="point",
            width=2.2,
            load=0.7,
            looseness=1.2,
        ),
        "creases": LinePass(
            role="drawing",
            layer=6,
            share=2,
            target="dim",
            lines="creases",
            tool="point",
            width=1.8,
            load=0.8,
            looseness=1,
        ),
        "catchlights": LinePass(
            role="drawing",
            layer=6,
            share=0.6,
            target="white",
            lines="catchlights",
            tool="point",
        ),
    },
)


def recipe(style: Style, analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    coverage, attention, stylisation = (
        targets.coverage(analysis, 0.8),
        analysis.attention,
        analysis.stylisation,
    )
    lit = targets.exposed(analysis, 0.53 - 0.1 * targets.portrait(analysis))
    colour = targets.repainted(analysis, saturated(lit, 1.2), 0.8, 0.95, 7)
    colour = mixed(colour, targets.muted(colour, 0.9).clip(0.06, 0.95), stylisation)
    # Dust and the paper between the grains flatten tones, so a face is stated a little harder.
    stated = (1.15 * analysis.picture - 0.06).clip(0, 1)
    colour = mixed(colour, stated, 0.6 * stylisation * analysis.soften(attention.faces, 6))
    paper = targets.nearest(0.3 * colour.mean(axis=(0, 1)) + 0.7 * _PAPER, palette)
    coverage = coverage * (1 - 0.7 * targets.portrait(analysis) * targets.backdrop(analysis))
    goal = mixed(targets.flat(analysis, paper), colour, ramp(coverage, 0.15, 0.5))
    free = stylisation * coverage * (1 - 0.7 * attention.faces)
    broad = mixed(analysis.filled(goal, 5), goal, np.maximum(0.6 * attention.faces, 0.3))
    broad = mixed(broad, targets.broken(analysis, broad, 0.03), free)
    deep = mixed(broad, saturated(broad, 1.3) * 0.88, free)
    accented = (
        goal + 0.4 * stylisation * (analysis.picture - analysis.soften(analysis.picture, 3))
    ).clip(0, 1)
    hinted = (0.3 + targets.hints(analysis)) * coverage
    found = targets.outlines(analysis, coverage, 0.15)
    maps = {
        "deep": deep,
        "broad": broad,
        "accented": accented,
        "rich": saturated(0.75 * broad, 1.8),
        "dark": 0.35 * broad + _DARK,
        "dim": 0.6 * goal,
        "white": targets.flat(analysis, 1),
        "outlines": found,
        "creases": targets.creases(analysis, coverage),
        "sweep": analysis.directions(3, 0.25),
        "fine": analysis.directions(1.5),
        "face": attention.faces,
        "calm": np.maximum(analysis.calm, attention.faces) * coverage,
        "looked_at": coverage * ramp(analysis.importance, 0.2, 0.8),
        "within": ramp(coverage, 0.2, 0.5),
        "hinted": hinted,
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    return Recipe(
        as_ground(paper),
        goal,
        passes,
        opacity=style.opacity,
        pigments=opaque_pigments(broad, analysis.weights),
    )
