"""Ink: a pen line, hatching that is crossed in the shadows, a pale wash, and a few solid blacks."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

_INK = np.array([[0.06, 0.055, 0.06]], np.float32)


STYLE = Style(
    strokes=2400,
    strongest=2.8,
    passes={
        "outlines": LinePass(
            role="drawing",
            layer=0,
            share=26,
            target="ink",
            lines="outlines",
            tool="pen",
            width=1.05,
            load=1,
            looseness=0.7,
        ),
        "creases": LinePass(
            role="drawing",
            layer=0,
            share=7,
            target="ink",
            lines="creases",
            tool="pen",
            width=0.7,
            load=1,
            looseness=0.6,
        ),
        "wash": BrushPass(
            layer=1,
            share=8,
            target="wash",
            flow="broad",
            width=(4, 24),
            aspect=(1.5, 5),
            role="underpainting",
            blend=0.4,
            alone=True,
            clipped=True,
        ),
        "hatching": BrushPass(
            layer=2,
            share=16,
            target="light",
            flow="slant",
            width=(4, 15),
            aspect=(1.2, 2.8),
            turn=0.12,
            bend=0.15,
            tool="pen",
            alone=True,
            clipped=True,
        ),
        "cross_hatching": BrushPass(
            layer=3,
            share=12,
            target="dark",
            flow="cross",
            width=(4, 12),
            aspect=(1.2, 2.8),
            turn=0.12,
            bend=0.15,
            tool="pen",
            alone=True,
            clipped=True,
        ),
        "blacks": BrushPass(
            layer=4,
            share=12,
            target="black",
            flow="fine",
            width=(1.4, 3.5),
            aspect=(1.5, 10),
            tool="pen",
            alone=True,
        ),
        "accents": BrushPass(
            layer=5,
            share=20,
            target="marks",
            flow="fine",
            width=(0.7, 1.8),
            aspect=(2, 16),
            tool="pen",
            alone=True,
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
    coverage, faces = targets.coverage(analysis, 0.35), analysis.attention.faces
    stress = 1 - analysis.stylisation * 0.45 * ramp(analysis.importance, 0.55, 0.1)
    stress *= 1 - targets.portrait(analysis) * targets.backdrop(analysis)
    shade = targets.shading(analysis, 0.62) * stress * coverage
    soft = analysis.soften(shade, 1.2) - 0.16 * faces
    tint = np.ones(3, np.float32)
    if palette is not None:
        hue = absorbance(analysis.simple) + 0.02
        tint = hue / hue.mean(axis=2, keepdims=True)

    def above(start: float, strength: float) -> Floats:
        return (ramp(soft, start - 0.03, start + 0.03) * strength)[..., None] * tint

    hinted = targets.hints(analysis) * coverage
    marks = (1.6 * ramp(targets.accents(analysis) * hinted, 0.3, 0.7))[..., None] * tint
    goal = above(0.22, 0.3) + above(0.45, 0.35) + above(0.8, 1.6)
    maps = {
        "ink": targets.flat(analysis, 2.8) * tint,
        "outlines": targets.outlines(analysis, coverage, 0.15),
        "creases": targets.creases(analysis, coverage),
        "wash": above(0.36, 0.16),
        "light": above(0.2, 0.22),
        "dark": above(0.47, 0.3),
        "black": above(0.8, 2.2),
        "marks": marks,
        "broad": analysis.directions(4),
        "fine": analysis.directions(1.2),
        "slant": targets.slants(analysis),
        "cross": targets.slants(analysis, 0.9),
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    return Recipe(
        (0.955, 0.945, 0.92), goal + marks, passes, strongest=style.strongest, paints=_INK
    )
