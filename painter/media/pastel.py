"""Pastel: rubbed masses on toned paper, the side of the stick over them, then crisp accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground, saturated
from artjudge.painter.analysis.study import Study, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_PAPER = np.array([0.76, 0.71, 0.63], np.float32)
_SHADOW = np.array([0.05, 0.035, 0.085], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, faces = targets.worked(study, 0.7), study.attention.faces
    colour = targets.broken(study, saturated(targets.exposed(study, 0.5), 1.05), 0.03)
    colour = colour * 0.96 + (1 - grey_of(colour)[..., None]) ** 2 * _SHADOW
    colour = mixed(study.simple, colour, study.liberty * (1 - 0.7 * faces))
    paper = targets.nearest(0.2 * colour.mean(axis=(0, 1)) + 0.8 * _PAPER, palette)
    goal = mixed(targets.flat(study, paper), colour, ramp(carried, 0.1, 0.45))
    deep = mixed(targets.flat(study, paper), saturated(colour, 1.1) * 0.94, ramp(carried, 0.3, 0.8))
    hinted = targets.hints(study) * carried
    crisp = (
        goal + (study.picture - study.soften(study.picture, 2.5)) * hinted[..., None] * 0.6
    ).clip(0, 1)
    found = targets.outlines(study, carried, 0.35)
    sketch, stated = drawn(found, 1.4, 0.6, 3, study.seed), drawn(found, 1.5, 0.7, 1.4, study.seed)
    broad, middle, fine = study.directions(8, 0.2), study.directions(3), study.directions(1.3)
    # The hand bears down on the subject, and lightens until the paper shows through the setting.
    rubbed = ramp(study.importance, 0.3, 0.8)
    firm = 1 - study.liberty * (0.4 * (1 - carried) + 0.25 * (1 - rubbed))
    hatch = partial(form_pass, turn=0.2, bend=0.12, tool=Tool.POINT, scatter=0.07)
    passes = [
        drawing(Role.LINES, 0, 3, targets.flat(study, targets.UMBER), sketch, Tool.POINT),
        masses_pass(
            1, 9, deep, broad, (12, 36), (1.5, 4), load=firm, tool=Tool.STUMP, scatter=0.02
        ),
        form_pass(2, 9, goal, broad, (9, 22), (2, 6), bend=0.1, load=0.72 * firm, scatter=0.04),
        form_pass(
            3, 18, goal, middle, (3, 11), (1.4, 5), load=firm, tool=Tool.STUMP, focus=0.05 + rubbed
        ),
        hatch(
            4,
            12,
            np.minimum(goal * 1.05, 1),
            targets.slants(study),
            (8, 18),
            (2, 4),
            load=0.55 * firm,
            covers=True,
            focus=carried * (1 - 0.7 * faces),
        ),
        form_pass(
            5,
            14,
            goal,
            middle,
            (3.2, 8),
            (2, 7),
            load=0.85 * firm,
            blend=0.7 * rubbed,
            scatter=0.05,
            focus=carried,
        ),
        drawing(Role.DRAWING, 6, 7, study.soften(colour, 2) ** 1.5 * 0.5, stated, Tool.POINT),
        form_pass(
            6,
            28,
            crisp,
            fine,
            (1.1, 3.2),
            (2, 14),
            load=0.95 * firm,
            tool=Tool.POINT,
            scatter=0.04,
            focus=0.05 + hinted,
        ),
    ]
    return Recipe(as_ground(paper), goal, passes, opacity=0.8)
