"""Ink: a pen line, hatching that is crossed in the shadows, a pale wash, and a few solid blacks."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, line_strokes
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_INK = np.array([[0.06, 0.055, 0.06]], np.float32)


def recipe(analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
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
    line = line_strokes(targets.outlines(analysis, coverage, 0.15), 1.05, 1, 0.7, analysis.seed)
    creases = line_strokes(targets.creases(analysis, coverage), 0.7, 1, 0.6, analysis.seed)
    fine = analysis.directions(1.2)
    wash = partial(masses_pass, blend=0.4, alone=True, shaped=True)
    hatch = partial(form_pass, turn=0.12, bend=0.15, tool=Tool.PEN, alone=True, shaped=True)
    passes = [
        drawing(Role.DRAWING, 0, 26, targets.flat(analysis, 2.8) * tint, line, Tool.PEN),
        drawing(Role.DRAWING, 0, 7, targets.flat(analysis, 2.8) * tint, creases, Tool.PEN),
        wash(1, 8, above(0.36, 0.16), analysis.directions(4), (4, 24), (1.5, 5)),
        hatch(2, 16, above(0.2, 0.22), targets.slants(analysis), (4, 15), (1.2, 2.8)),
        hatch(3, 12, above(0.47, 0.3), targets.slants(analysis, 0.9), (4, 12), (1.2, 2.8)),
        form_pass(4, 12, above(0.8, 2.2), fine, (1.4, 3.5), (1.5, 10), tool=Tool.PEN, alone=True),
        form_pass(5, 20, marks, fine, (0.7, 1.8), (2, 16), tool=Tool.PEN, alone=True),
        glints(5, goal, catchlights(analysis), Tool.LIFT),
    ]
    return Recipe((0.955, 0.945, 0.92), goal + marks, passes, strongest=2.8, paints=_INK)
