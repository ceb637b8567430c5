"""Oil: thin warm masses, planes laid with a flat brush, and small touches where people look."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground
from artjudge.painter.analysis.study import Study, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, drawn
from artjudge.painter.media.paints import set_out
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

STROKES = 2500

_DARKEST, _LIGHTEST = np.array([[0.06, 0.05, 0.05], [0.97, 0.955, 0.91]], np.float32)
_PRIMING = np.array([0.8, 0.7, 0.58], np.float32)
_SIENNA = np.array([0.62, 0.38, 0.2], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    seen, liberty = study.attention, study.liberty
    free = liberty * (1 - 0.9 * seen.faces)
    behind = targets.portrait(study) * (1 - seen.subject) * liberty
    plain = mixed(study.simple, study.picture, (0.45 + 0.55 * targets.hints(study)) * (1 - behind))
    paint = targets.repainted(study, plain, 0.92, 1.0, 4)
    # No paint is as black or as white as a screen.
    goal = mixed(plain, targets.broken(study, paint, 0.018).clip(_DARKEST, _LIGHTEST), free)
    # A sketch of few strokes has no coats to build up, so each is laid wet and in its final colour.
    built = min(study.strokes / STROKES, 1)
    primed = mixed(goal.mean(axis=(0, 1)), _PRIMING, 0.7 * liberty * built)
    ground = targets.nearest(primed, palette)
    stain = 1.9 * _SIENNA * grey_of(study.masses)[..., None]
    under = mixed(study.masses, stain, 0.3 * liberty * built).clip(0, 1)
    broad, middle, fine = map(study.directions, (8, 3, 1.3), (0.15, 0.25, 0.3))
    # Where the picture is calm, strokes melt together. Where it is busy, each stands by itself.
    lost = np.clip(0.45 + 0.55 * study.calm - 0.4 * study.importance, 0.25, 1)
    skin = liberty * seen.skin
    melted = [np.maximum(share * lost, share**3 * skin) for share in (1, 0.9, 0.8, 0.6)]
    wet = 0.8 * (1 - built) ** 2
    melted = [np.maximum(each, wet) for each in melted]
    small = 1 - 0.5 * skin * study.calm
    looked_at = small * ramp(study.importance, 0, 0.9)
    found = targets.outlines(study, 1.0, 0.3)
    sketch = drawn([each for each in found if each.worth > 0.9], 2.2, 1, 3, study.seed)
    lines = drawn(found, 1.4, 0.55, 0.9, study.seed)
    # A dark line in a face reads as a scar.
    darker = mixed(0.45 * goal + 0.025, 0.85 * goal, ramp(seen.faces, 0, 0.5))
    pure = built**0.7 * (1 - 0.75 * liberty * seen.faces)
    coat = partial(form_pass, bend=0.2, turn=0.35, scatter=0.03 - 0.02 * skin, purity=pure)
    mixture = partial(coat, purity=0.6 * pure)
    passes = [
        drawing(Role.LINES, 0, 1.2, targets.flat(study, targets.UMBER), sketch, Tool.BRUSH, 0.6),
        masses_pass(1, 2, under, broad, (24, 50), (1.5, 4), covers=True, blend=0.2),
        mixture(2, 8, goal, broad, (13, 32), (1.5, 4), covers=True, blend=melted[0]),
        coat(3, 17, goal, middle, (6, 15), (1.6, 5), blend=melted[1]),
        coat(4, 25, goal, fine, (3.2, 8), (1.6, 6), blend=melted[2]),
        mixture(5, 24, goal, fine, (1.7, 4.2), (1.6, 9), blend=melted[3], focus=small),
        drawing(Role.DRAWING, 6, 7 * liberty, darker, lines, Tool.BRUSH, 0.4),
        form_pass(6, 16, goal, fine, (0.9, 2.3), (1, 14), blend=max(0.15, wet), focus=looked_at),
        glints(6, targets.flat(study, _LIGHTEST), catchlights(study), Tool.BRUSH),
    ]
    box = set_out(goal, study.weights)
    swing = 0.05 * liberty * (1 - built)
    return Recipe(as_ground(ground), goal, passes, fills_voids=True, box=box, hue_swing=swing)
