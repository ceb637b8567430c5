"""Pencil: searching lines, rubbed tone, hatching that follows the form, and the darkest accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, flicks, line_strokes
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_GRAPHITE = np.array([[0.17, 0.17, 0.18]], np.float32)


def recipe(analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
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
    tint, strongest = np.ones(3, np.float32), 1.3
    if palette is not None:
        # Paper shows between the grains, so a colour pales to pink where a dye would turn orange.
        hue = absorbance(0.15 + 0.85 * saturated(targets.exposed(analysis, 0.55), 1.2)) + 0.02
        tint, strongest = hue / hue.mean(axis=2, keepdims=True), 2.2
        shade = np.maximum(shade, hue.mean(axis=2) * coverage)
    hinted = (0.15 + targets.hints(analysis)) * coverage
    tone = mixed(analysis.filled(shade, 5), shade, 0.85)[..., None] * tint
    goal = (shade + 0.45 * targets.accents(analysis) * hinted)[..., None] * tint
    found = targets.outlines(analysis, coverage, 0.1)
    sought = line_strokes(
        [contour for contour in found if contour.salience > 0.6], 0.7, 0.26, 3.5, analysis.seed
    )
    stated = line_strokes(found, 1.0, 0.36, 0.5, analysis.seed)
    creases = line_strokes(targets.creases(analysis, coverage), 0.8, 0.2, 0.7, analysis.seed)
    texture = flicks(
        analysis, np.minimum(3 * shade, 1) * (0.2 + targets.hints(analysis)), 0.7, 0.25
    )
    erased = line_strokes(
        targets.creases(analysis, coverage, light=True), 1.3, 0.7, 0.7, analysis.seed
    )
    lead = targets.flat(analysis, 1.7) * tint
    sweep, fine = analysis.directions(3, 0.25), analysis.directions(1.2)
    rub = partial(masses_pass, tool=Tool.STUMP, shaped=True, blend=0.2 + 0.6 * attention.faces)
    hatch = partial(form_pass, tool=Tool.POINT, shaped=True, blend=0.6 * attention.faces)
    passes = [
        drawing(Role.LINES, 0, 8, lead, sought, Tool.POINT),
        drawing(Role.DRAWING, 0, 16, lead, stated, Tool.POINT),
        drawing(Role.DRAWING, 0, 4, lead, creases, Tool.POINT),
        drawing(Role.DRAWING, 0, 9, lead, texture, Tool.POINT),
        rub(1, 20, tone, sweep, (5, 24), (1.5, 4), share_laid=0.35),
        hatch(2, 16, tone, sweep, (7, 14), (1.6, 4), share_laid=0.45),
        hatch(3, 30, tone, sweep, (2.6, 7), (2, 7), share_laid=0.65),
        form_pass(4, 24, goal, fine, (0.8, 1.9), (3, 20), tool=Tool.POINT, focus=hinted),
        drawing(Role.DRAWING, 5, 2, goal, erased, Tool.LIFT),
        glints(5, goal, catchlights(analysis), Tool.LIFT),
    ]
    return Recipe((0.9, 0.893, 0.885), goal, passes, strongest=strongest, paints=_GRAPHITE)
