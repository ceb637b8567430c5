"""Pastel: rubbed masses on toned paper, a few sticks laid over one another, then crisp accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground, saturated
from artjudge.painter.analysis.contours import trace_ridges
from artjudge.painter.analysis.study import Study, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.paints import set_out
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_PAPER = np.array([0.8, 0.74, 0.67], np.float32)
_DARK = np.array([0.04, 0.02, 0.05], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, seen = targets.worked(study, 0.85), study.attention
    colour = targets.repainted(study, saturated(targets.exposed(study, 0.46), 1.15), 0.74, 0.95, 7)
    colour = mixed(colour, colour.clip(0.08, 0.92), study.liberty)
    paper = targets.nearest(0.3 * colour.mean(axis=(0, 1)) + 0.7 * _PAPER, palette)
    goal = mixed(targets.flat(study, paper), colour, ramp(carried, 0.1, 0.5))
    broad = mixed(study.filled(goal, 5), goal, np.maximum(0.7 * seen.faces, 0.5))
    broad = mixed(
        broad, targets.broken(study, broad, 0.03), (1 - 0.7 * seen.faces) * carried * study.liberty
    )
    hinted = (0.3 + targets.hints(study)) * carried
    lines = drawn(targets.outlines(study, carried, 0.2), 2.2, 0.5, 1.2, study.seed)
    darks = drawn(trace_ridges(study, carried)[:40], 2, 0.8, 1, study.seed)
    lights = drawn(trace_ridges(study, carried, light=True)[:20], 2, 0.8, 1, study.seed)
    sweep, fine = study.directions(3, 0.25), study.directions(1.5)
    stick = partial(form_pass, shaped=True, purity=1.0)
    deep = mixed(
        broad, saturated(broad, 1.3) * 0.88, carried * study.liberty * (1 - 0.6 * seen.faces)
    )
    passes = [
        masses_pass(
            1,
            12,
            deep,
            sweep,
            (14, 38),
            (1.3, 3),
            covers=True,
            shaped=True,
            purity=0.8,
            blend=0.6,
            tool=Tool.STUMP,
            scatter=0.03,
        ),
        stick(2, 18, broad, sweep, (9, 20), (2, 5), blend=0.3, scatter=0.04),
        stick(3, 26, broad, sweep, (5, 12), (2.2, 5.5), tool=Tool.POINT, covers=True, scatter=0.07),
        stick(
            3,
            6,
            broad,
            sweep,
            (9, 24),
            (1.3, 3),
            tool=Tool.STUMP,
            blend=0.5,
            load=0.55,
            covers=True,
            focus=study.calm * carried,
            purity=0.4,
        ),
        stick(4, 16, goal, fine, (2.2, 3.8), (4, 14), focus=hinted, shaped=False, scatter=0.04),
        stick(5, 12, goal, fine, (1.2, 2.2), (4, 16), focus=hinted, shaped=False, purity=0.6),
        drawing(Role.DRAWING, 6, 9, 0.35 * broad + _DARK, lines, Tool.POINT),
        drawing(Role.DRAWING, 6, 2, 0.7 * goal, darks, Tool.POINT),
        drawing(Role.DRAWING, 6, 1, 0.2 + 0.8 * goal, lights, Tool.POINT),
    ]
    return Recipe(as_ground(paper), goal, passes, opacity=0.7, box=set_out(broad, study.weights))
