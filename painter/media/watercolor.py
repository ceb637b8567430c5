"""Watercolor: one wash for each shape, out of a few paints, then glazes from light to dark."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, line_strokes
from artjudge.painter.media.paints import limited, transparent_pigments
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool


def recipe(analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    coverage, attention, stylisation = (
        targets.coverage(analysis, 0.7),
        analysis.attention,
        analysis.stylisation,
    )
    light = mixed(
        saturated(targets.exposed(analysis, 0.65), 1.25), analysis.simple, 0.45 * attention.faces
    )
    goal = absorbance(np.minimum(targets.repainted(analysis, light, 0.9, 1.3, 5) * 1.04, 1))
    # The lightest things are left as paper, and the darkest stay transparent.
    reserved = 3 * np.tanh(goal / 3) * ramp(grey_of(goal), 0.0, 0.14)[..., None]
    goal = mixed(goal, reserved, stylisation)
    thinning = (0.3 + 0.4 * targets.portrait(analysis)) * targets.backdrop(analysis)
    goal *= ((1 - thinning) * ramp(coverage, 0.45, 0.65))[..., None]
    pigments = transparent_pigments(goal, analysis.importance, 5)
    goal = mixed(goal, limited(goal, pigments), 0.7 * stylisation)
    tones = mixed(analysis.filled(goal, 5), goal, np.maximum(0.7 * attention.faces, 0.45))
    # A sky or a wall is one wash. What has more form is built up in glazes over a paler one.
    even = analysis.by_shape(analysis.calm) * (1 - 0.6 * attention.subject)
    share = np.minimum(0.6 + 0.25 * even, (0.36 + 0.3 * even) / (grey_of(tones) + 1e-6))
    first = tones * (share * (1 - 0.5 * attention.mouths))[..., None]
    grey = grey_of(analysis.picture)
    accented = goal + (0.4 * coverage * (analysis.soften(grey, 3) - grey))[..., None]
    hinted = (0.2 + targets.hints(analysis)) * coverage
    found = targets.outlines(analysis, coverage, 0.2)
    sketch, lines = (
        line_strokes(found, 0.7, 0.3, 1.6, analysis.seed),
        line_strokes(found, 1.3, 0.9, 0.7, analysis.seed),
    )
    creases = line_strokes(targets.creases(analysis, coverage), 1.5, 1, 1, analysis.seed)
    sweep, fine = analysis.directions(3, 0.25), analysis.directions(1.5)
    wash = partial(masses_pass, shaped=True, covers=True, blend=0.6, scatter=0.15, purity=0.3)
    touch = partial(form_pass, tool=Tool.GLAZE, scatter=0.1, purity=0.2, focus=hinted)
    wet = np.maximum(0.15 + 0.4 * even, 0.75 * attention.faces * (1 - attention.mouths))
    pure = 0.4 * ramp(grey_of(goal), 1.6, 0.3)
    glaze = partial(touch, shaped=True, blend=wet, purity=pure, focus=1 - 0.9 * even)
    passes = [
        drawing(Role.LINES, 0, 14, targets.flat(analysis, 1.6), sketch, Tool.POINT),
        wash(1, 12, first, sweep, (14, 54), (1.3, 4)),
        glaze(2, 7, tones, sweep, (22, 56), (1.2, 3), share_laid=0.5, focus=None),
        glaze(3, 11, tones, sweep, (11, 24), (1.5, 4), share_laid=0.6),
        glaze(4, 15, tones, sweep, (4.5, 10), (1.6, 6), share_laid=0.75),
        touch(5, 13, accented, fine, (2.4, 4), (2, 10), blend=attention.skin),
        touch(6, 11, accented, fine, (1.2, 2.2), (2.5, 12), blend=attention.skin),
        drawing(Role.DRAWING, 7, 8, 0.35 * goal + 0.03, lines, Tool.GLAZE),
        drawing(Role.DRAWING, 7, 4, 0.3 * goal + 0.05, creases, Tool.GLAZE),
        glints(7, goal, catchlights(analysis), Tool.LIFT),
    ]
    return Recipe((0.955, 0.948, 0.93), goal, passes, strongest=2.0, pigments=pigments)
