"""Oil: thin warm masses, planes laid with a flat brush, and small touches where people look."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, as_ground
from artjudge.painter.analysis.study import Study, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.media.pigments import limited
from artjudge.painter.strokes.plan import Floats, Tool

_DARKEST, _LIGHTEST = np.array([[0.06, 0.05, 0.05], [0.97, 0.955, 0.91]], np.float32)
_SIENNA = np.array([0.62, 0.38, 0.2], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    free = study.liberty * (1 - 0.8 * study.attention.faces)
    behind = targets.portrait(study) * (1 - study.attention.subject) * study.liberty
    plain = mixed(study.simple, study.picture, (0.45 + 0.55 * targets.hints(study)) * (1 - behind))
    paint = mixed(plain, np.exp(-limited(absorbance(plain), study.importance, 5)), 0.5)
    # No paint is as black or as white as a screen.
    goal = mixed(plain, targets.broken(study, paint, 0.018).clip(_DARKEST, _LIGHTEST), free)
    ground = targets.nearest(mixed(goal.mean(axis=(0, 1)), _SIENNA, 0.5 * study.liberty), palette)
    under = mixed(
        study.masses, 1.9 * _SIENNA * grey_of(study.masses)[..., None], 0.3 * study.liberty
    ).clip(0, 1)
    broad, middle, fine = (
        study.directions(8, 0.15),
        study.directions(4, 0.25),
        study.directions(1.3, 0.3),
    )
    # Where the picture is calm, strokes melt together. Where it is busy, each stands by itself.
    lost = np.clip(0.45 + 0.55 * study.calm - 0.5 * study.importance, 0.2, 1)
    scatter = (0.045 - 0.02 * study.calm) * (0.5 + 0.5 * study.liberty)
    # The subject is built of distinct planes, and the smallest brush is kept for its features.
    scatter = np.maximum(scatter, 0.04 * study.liberty * study.attention.subject)
    small = (
        1
        - 0.85
        * study.liberty
        * (study.attention.faces - study.attention.features).clip(0, 1)
        * study.calm
    )
    sketch = drawn(targets.outlines(study, 1.0, 0.9), 2.2, 1, 3, study.seed)
    coat = partial(form_pass, bend=0.12, turn=0.35, scatter=scatter)
    passes = [
        drawing(Role.LINES, 0, 1.2, targets.flat(study, targets.UMBER), sketch, Tool.BRUSH),
        masses_pass(1, 2, under, broad, (24, 50), (1.5, 4), covers=True, blend=0.08),
        coat(2, 8, goal, broad, (13, 32), (1.5, 4), covers=True, load=0.85, blend=lost),
        coat(3, 15, goal, middle, (6, 16), (1.3, 4), load=0.45, blend=0.9 * lost),
        coat(4, 25, goal, fine, (3.2, 8), (1.1, 5), load=0.6, blend=0.8 * lost),
        coat(5, 30, goal, fine, (1.7, 4.2), (1.1, 8), load=0.75, blend=0.6 * lost, focus=small),
        form_pass(
            6,
            19,
            goal,
            fine,
            (0.9, 2.3),
            (1, 14),
            blend=0.15,
            focus=small * ramp(study.importance, 0, 0.9),
        ),
    ]
    return Recipe(as_ground(ground), goal, passes, fills_voids=True)
