"""Pastel: rubbed masses on toned paper, a few sticks laid over one another, then crisp accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground, saturated
from artjudge.painter.analysis.study import Study, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, drawn
from artjudge.painter.media.paints import set_out
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_PAPER = np.array([0.8, 0.73, 0.64], np.float32)
_DARK = np.array([0.04, 0.02, 0.05], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, seen, liberty = targets.worked(study, 0.8), study.attention, study.liberty
    colour = targets.repainted(study, saturated(targets.exposed(study, 0.42), 1.2), 0.85, 0.95, 7)
    colour = mixed(colour, targets.muted(colour, 0.9).clip(0.06, 0.95), liberty)
    paper = targets.nearest(0.55 * colour.mean(axis=(0, 1)) + 0.45 * _PAPER, palette)
    carried = carried * (1 - 0.7 * targets.portrait(study) * targets.backdrop(study))
    goal = mixed(targets.flat(study, paper), colour, ramp(carried, 0.15, 0.5))
    free = liberty * carried * (1 - 0.7 * seen.faces)
    broad = mixed(study.filled(goal, 5), goal, np.maximum(0.7 * seen.faces, 0.5))
    # Away from what matters, one passage is rubbed into the next.
    edged = ramp(study.soften(study.importance, 6), 0.15, 0.4)
    broad = mixed(broad, study.soften(broad, 6), liberty * (1 - edged))
    broad = mixed(broad, targets.broken(study, broad, 0.03), free)
    deep = mixed(broad, saturated(broad, 1.3) * 0.88, free)
    hinted = (0.3 + targets.hints(study)) * carried
    lines = drawn(targets.outlines(study, carried * edged, 0.2), 2.6, 0.5, 1.4, study.seed)
    darks = drawn(targets.creases(study, carried), 1.8, 0.8, 1, study.seed)
    sweep, fine = study.directions(3, 0.25), study.directions(1.5)
    worked = ramp(carried, 0.2, 0.5)
    stick = partial(form_pass, shaped=True, purity=1.0, scatter=0.04, focus=worked)
    rub = partial(stick, tool=Tool.STUMP, covers=True, blend=0.6)
    mass = partial(masses_pass, **rub.keywords)
    touch = partial(stick, shaped=False, focus=hinted)
    calm = np.maximum(study.calm * (1 - study.structure), 1 - edged) * carried
    passes = [
        mass(1, 12, deep, sweep, (14, 38), (1.3, 3), purity=0.8),
        stick(2, 18, broad, sweep, (9, 20), (2, 5), blend=0.3),
        stick(3, 26, broad, sweep, (5, 12), (2.2, 5.5), tool=Tool.POINT, covers=True, scatter=0.07),
        rub(3, 9, broad, sweep, (9, 24), (1.3, 3), load=0.8, focus=calm, purity=0.3, shaped=False),
        touch(4, 16, goal, fine, (2.8, 5), (3, 10)),
        touch(
            5,
            8,
            goal,
            fine,
            (1.4, 2.6),
            (3, 14),
            purity=0.6,
            focus=carried * ramp(study.importance, 0.2, 0.8),
        ),
        drawing(Role.DRAWING, 6, 8, 0.35 * broad + _DARK, lines, Tool.POINT),
        drawing(Role.DRAWING, 6, 2, 0.6 * goal, darks, Tool.POINT),
        glints(6, targets.flat(study, 1), catchlights(study), Tool.POINT),
    ]
    return Recipe(as_ground(paper), goal, passes, opacity=0.7, box=set_out(broad, study.weights))
