"""Pencil: searching lines, rubbed tone, hatching that follows the form, and the darkest accents."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, flicks
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

_GRAPHITE = np.array([[0.17, 0.17, 0.18]], np.float32)


STYLE = Style(
    strokes=3500,
    strongest=1.3,
    passes={
        "sketch": LinePass(
            role="sketch",
            layer=0,
            share=8,
            target="lead",
            lines="outlines",
            tool="point",
            min_salience=0.6,
            width=0.7,
            load=0.26,
            looseness=3.5,
        ),
        "outlines": LinePass(
            role="drawing",
            layer=0,
            share=16,
            target="lead",
            lines="outlines",
            tool="point",
            width=1,
            load=0.36,
            looseness=0.5,
        ),
        "creases": LinePass(
            role="drawing",
            layer=0,
            share=4,
            target="lead",
            lines="creases",
            tool="point",
            width=0.8,
            load=0.2,
            looseness=0.7,
        ),
        "texture": LinePass(
            role="drawing",
            layer=0,
            share=9,
            target="lead",
            lines="texture",
            tool="point",
        ),
        "rubbing": BrushPass(
            layer=1,
            share=20,
            target="tone",
            flow="sweep",
            width=(5, 24),
            aspect=(1.5, 4),
            role="underpainting",
            tool="stump",
            clipped=True,
            blend={"base": 0.2, "face": 0.8},
            strength=0.35,
        ),
        "hatching": BrushPass(
            layer=2,
            share=16,
            target="tone",
            flow="sweep",
            width=(7, 14),
            aspect=(1.6, 4),
            tool="point",
            clipped=True,
            blend={"face": 0.6},
            strength=0.45,
        ),
        "fine_hatching": BrushPass(
            layer=3,
            share=30,
            target="tone",
            flow="sweep",
            width=(2.6, 7),
            aspect=(2, 7),
            tool="point",
            clipped=True,
            blend={"face": 0.6},
            strength=0.65,
        ),
        "accents": BrushPass(
            layer=4,
            share=24,
            target="goal",
            flow="fine",
            width=(0.8, 1.9),
            aspect=(3, 20),
            tool="point",
            focus={"hinted": 1},
        ),
        "erased": LinePass(
            role="drawing",
            layer=5,
            share=2,
            target="goal",
            lines="highlights",
            tool="lift",
            width=1.3,
            load=0.7,
            looseness=0.7,
        ),
        "catchlights": LinePass(
            role="drawing",
            layer=5,
            share=0.6,
            target="goal",
            lines="catchlights",
            tool="lift",
        ),
    },
)


def recipe(style: Style, analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    coverage, attention = targets.coverage(analysis, 0.8), analysis.attention
    lit = targets.repainted(analysis, targets.exposed(analysis, 0.6), 0.9, 1.5, 0)
    # A strong colour is not a shadow.
    grey = grey_of(lit)
    grey += (
        np.minimum(0.65 * (lit.max(axis=2) - grey), 0.2)
        * analysis.stylisation
        * (1 - attention.faces)
    )
    shade = 1.65 * (1 - grey) ** 2.1 + 1.1 * np.maximum(analysis.soften(grey, 9) - grey, 0)
    # A pencil gives a dark thing its form, and only a hint of its darkness.
    masses = analysis.spread(shade, 14, 0.5)
    shade *= 1 - analysis.stylisation * (1 - 0.6 * attention.features) * 0.3 * ramp(
        masses, 0.1, 1.1
    )
    shade *= coverage * (
        1 - (0.55 + 0.45 * targets.portrait(analysis)) * targets.backdrop(analysis)
    )
    # Tone is stated at the edges of a broad area, and gives out toward its middle.
    near = np.maximum(analysis.soften(analysis.structure, 10), attention.subject)
    shade *= 1 - 0.6 * analysis.stylisation * ramp(near + 0.12 * analysis.streaks(10, 9), 0.55, 0.0)
    tint, strongest = np.ones(3, np.float32), style.strongest
    if palette is not None:
        # Paper shows between the grains, so a colour pales to pink where a dye would turn orange.
        hue = absorbance(0.15 + 0.85 * saturated(targets.exposed(analysis, 0.55), 1.2)) + 0.02
        tint, strongest = hue / hue.mean(axis=2, keepdims=True), 2.2
        shade = np.maximum(shade, hue.mean(axis=2) * coverage)
    hinted = (0.15 + targets.hints(analysis)) * coverage
    tone = mixed(analysis.filled(shade, 5), shade, 0.85)[..., None] * tint
    goal = (shade + 0.45 * targets.accents(analysis) * hinted)[..., None] * tint
    found = targets.outlines(analysis, coverage, 0.1)
    maps = {
        "lead": targets.flat(analysis, 1.7) * tint,
        "outlines": found,
        "creases": targets.creases(analysis, coverage),
        "highlights": targets.creases(analysis, coverage, light=True),
        "texture": flicks(
            analysis, np.minimum(3 * shade, 1) * (0.2 + targets.hints(analysis)), 0.7, 0.25
        ),
        "tone": tone,
        "sweep": analysis.directions(3, 0.25),
        "fine": analysis.directions(1.2),
        "face": attention.faces,
        "hinted": hinted,
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    return Recipe((0.9, 0.893, 0.885), goal, passes, strongest=strongest, paints=_GRAPHITE)
