"""Pastel: rubbed masses on toned paper, a few sticks laid over one another, then crisp accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, line_strokes
from artjudge.painter.media.paints import opaque_pigments
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_PAPER = np.array([0.8, 0.73, 0.64], np.float32)
_DARK = np.array([0.04, 0.02, 0.05], np.float32)


def recipe(analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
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
    lines = line_strokes(found, 2.2, 0.7, 1.2, analysis.seed)
    sought = line_strokes(
        [contour for contour in found if contour.salience > 0.6], 3.5, 0.6, 3, analysis.seed
    )
    darks = line_strokes(targets.creases(analysis, coverage), 1.8, 0.8, 1, analysis.seed)
    sweep, fine = analysis.directions(3, 0.25), analysis.directions(1.5)
    smooth, calm = 0.7 * attention.faces, np.maximum(analysis.calm, attention.faces) * coverage
    looked_at = coverage * ramp(analysis.importance, 0.2, 0.8)
    pure, within = 1 - 0.7 * attention.faces, ramp(coverage, 0.2, 0.5)
    stick = partial(form_pass, shaped=True, purity=pure, scatter=0.04, focus=within)
    rub = partial(stick, tool=Tool.STUMP, covers=True, blend=0.6)
    mass = partial(masses_pass, **rub.keywords)
    hatch = partial(stick, tool=Tool.POINT, covers=True, scatter=0.07, blend=smooth)
    touch = partial(stick, shaped=False)
    passes = [
        mass(1, 12, deep, sweep, (14, 38), (1.3, 3), purity=0.8, blend=0.3 + 0.5 * attention.faces),
        stick(2, 18, broad, sweep, (9, 20), (2, 5), blend=smooth),
        hatch(3, 26, broad, sweep, (5, 12), (2.2, 5.5)),
        rub(3, 8, broad, sweep, (9, 24), (1.3, 3), load=0.5, focus=calm, purity=0.3),
        drawing(Role.DRAWING, 3, 4, saturated(0.75 * broad, 1.8), sought, Tool.POINT),
        touch(4, 12, goal, fine, (2.8, 5), (3, 10), focus=hinted),
        touch(5, 13, accented, fine, (1.4, 2.6), (3, 14), purity=0.6, focus=looked_at),
        drawing(Role.DRAWING, 6, 12, 0.35 * broad + _DARK, lines, Tool.POINT),
        drawing(Role.DRAWING, 6, 2, 0.6 * goal, darks, Tool.POINT),
        glints(6, targets.flat(analysis, 1), catchlights(analysis), Tool.POINT),
    ]
    return Recipe(
        as_ground(paper),
        goal,
        passes,
        opacity=0.7,
        pigments=opaque_pigments(broad, analysis.weights),
    )
