"""Watercolor: one wash for each shape, out of a few paints, then glazes from light to dark."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.study import Study, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, drawn
from artjudge.painter.media.paints import chosen, limited
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, seen, liberty = targets.worked(study, 0.7), study.attention, study.liberty
    light = mixed(saturated(targets.exposed(study, 0.65), 1.25), study.simple, 0.45 * seen.faces)
    goal = absorbance(np.minimum(targets.repainted(study, light, 0.9, 1.3, 5) * 1.04, 1))
    # The lightest things are left as paper, and the darkest stay transparent.
    reserved = 3 * np.tanh(goal / 3) * ramp(grey_of(goal), 0.0, 0.14)[..., None]
    goal = mixed(goal, reserved, liberty)
    thinning = (0.3 + 0.4 * targets.portrait(study)) * targets.backdrop(study)
    goal *= ((1 - thinning) * ramp(carried, 0.45, 0.65))[..., None]
    box = chosen(goal, study.importance, 5)
    goal = mixed(goal, limited(goal, box), 0.7 * liberty)
    tones = mixed(study.filled(goal, 5), goal, np.maximum(0.7 * seen.faces, 0.45))
    # A sky or a wall is one wash. What has more form is built up in glazes over a paler one.
    even = study.by_shape(study.calm) * (1 - 0.6 * seen.subject)
    share = np.minimum(0.6 + 0.25 * even, (0.36 + 0.3 * even) / (grey_of(tones) + 1e-6))
    first = tones * (share * (1 - 0.5 * seen.mouths))[..., None]
    grey = grey_of(study.picture)
    accented = goal + (0.4 * carried * (study.soften(grey, 3) - grey))[..., None]
    hinted = (0.2 + targets.hints(study)) * carried
    found = targets.outlines(study, carried, 0.2)
    sketch, lines = drawn(found, 0.7, 0.3, 1.6, study.seed), drawn(found, 1.3, 0.9, 0.7, study.seed)
    creases = drawn(targets.creases(study, carried), 1.5, 1, 1, study.seed)
    sweep, fine = study.directions(3, 0.25), study.directions(1.5)
    wash = partial(masses_pass, shaped=True, covers=True, blend=0.6, scatter=0.15, purity=0.3)
    touch = partial(form_pass, tool=Tool.GLAZE, scatter=0.1, purity=0.2, focus=hinted)
    wet = np.maximum(0.15 + 0.4 * even, 0.75 * seen.faces * (1 - seen.mouths))
    pure = 0.4 * ramp(grey_of(goal), 1.6, 0.3)
    glaze = partial(touch, shaped=True, blend=wet, purity=pure, focus=1 - 0.9 * even)
    passes = [
        drawing(Role.LINES, 0, 14, targets.flat(study, 1.6), sketch, Tool.POINT),
        wash(1, 12, first, sweep, (14, 54), (1.3, 4)),
        glaze(2, 7, tones, sweep, (22, 56), (1.2, 3), share_laid=0.5, focus=None),
        glaze(3, 11, tones, sweep, (11, 24), (1.5, 4), share_laid=0.6),
        glaze(4, 15, tones, sweep, (4.5, 10), (1.6, 6), share_laid=0.75),
        touch(5, 13, accented, fine, (2.4, 4), (2, 10), blend=seen.skin),
        touch(6, 11, accented, fine, (1.2, 2.2), (2.5, 12), blend=seen.skin),
        drawing(Role.DRAWING, 7, 8, 0.35 * goal + 0.03, lines, Tool.GLAZE),
        drawing(Role.DRAWING, 7, 4, 0.3 * goal + 0.05, creases, Tool.GLAZE),
        glints(7, goal, catchlights(study), Tool.LIFT),
    ]
    return Recipe((0.955, 0.948, 0.93), goal, passes, strongest=2.0, box=box)
