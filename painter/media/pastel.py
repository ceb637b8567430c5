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

_PAPER = np.array([0.74, 0.68, 0.59], np.float32)
_CHALK = np.array([1.0, 0.98, 0.94], np.float32)
_SHADOW = np.array([0.04, 0.03, 0.06], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, seen = targets.worked(study, 0.55), study.attention
    colour = targets.broken(study, targets.exposed(study, 0.48), 0.045)
    # Chalk is matt: its darks are dusty and coloured, and its lights are warm.
    colour = colour * _CHALK + (1 - grey_of(colour)[..., None]) ** 2 * _SHADOW
    colour = mixed(study.simple, np.minimum(colour, 1), study.liberty * (1 - 0.3 * seen.faces))
    paper = targets.nearest(0.25 * colour.mean(axis=(0, 1)) + 0.75 * _PAPER, palette)
    goal = mixed(targets.flat(study, paper), colour, ramp(carried, 0.1, 0.6))
    deep = mixed(
        targets.flat(study, paper), saturated(colour, 1.15) * 0.85, ramp(carried, 0.2, 0.8)
    )
    hinted = targets.hints(study) * carried * (1 - 0.9 * (seen.faces - seen.features).clip(0, 1))
    sought = drawn(targets.outlines(study, carried, 0.35), 2.4, 0.6, 2.2, study.seed)
    broad, middle, fine = study.directions(8, 0.3), study.directions(3, 0.3), study.directions(1.5)
    # The hand bears down on the subject, and lightens until the paper shows through the setting.
    firm = 1 - study.liberty * 0.25 * ramp(study.importance, 0.7, 0.2)
    hatch = partial(form_pass, turn=0.2, bend=0.15, tool=Tool.POINT, scatter=0.085)
    hatched = ramp(carried, 0.3, 0.8) * (1 - seen.features)
    passes = [
        masses_pass(
            1, 9, deep, broad, (12, 36), (1.5, 4), load=0.75 * firm, tool=Tool.STUMP, scatter=0.03
        ),
        drawing(Role.LINES, 1, 7, study.soften(colour, 2) ** 1.4 * 0.4, sought, Tool.POINT),
        form_pass(2, 12, goal, broad, (8, 22), (1.8, 5), bend=0.1, load=0.66 * firm, scatter=0.05),
        hatch(
            3,
            14,
            goal,
            targets.slants(study),
            (8, 20),
            (1.8, 3.5),
            load=0.65 * firm,
            covers=True,
            focus=hatched,
        ),
        form_pass(
            4, 16, goal, fine, (3.4, 8), (2, 7), load=0.75 * firm, scatter=0.06, focus=carried
        ),
        hatch(5, 17, goal, middle, (4.1, 9), (2, 6), load=0.7, focus=hatched),
        hatch(
            6,
            25,
            goal,
            fine,
            (1.5, 3.8),
            (2.5, 16),
            turn=0.4,
            bend=0.35,
            load=0.8,
            focus=0.03 + hinted,
        ),
    ]
    return Recipe(as_ground(paper), goal, passes, opacity=0.7)
