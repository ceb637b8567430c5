"""Oil: thin warm masses, planes laid with a flat brush, and small touches where people look."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import as_ground
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights, line_strokes
from artjudge.painter.media.paints import opaque_pigments
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, glints, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

STROKES = 2500

_DARKEST, _LIGHTEST = np.array([[0.06, 0.05, 0.05], [0.97, 0.955, 0.91]], np.float32)
_PRIMING = np.array([0.8, 0.7, 0.58], np.float32)
_SIENNA = np.array([0.62, 0.38, 0.2], np.float32)


def recipe(analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    attention, stylisation = analysis.attention, analysis.stylisation
    free = stylisation * (1 - 0.9 * attention.faces)
    behind = targets.portrait(analysis) * (1 - attention.subject) * stylisation
    plain = mixed(
        analysis.simple, analysis.picture, (0.45 + 0.55 * targets.hints(analysis)) * (1 - behind)
    )
    paint = targets.repainted(analysis, plain, 0.92, 1.0, 4)
    # No paint is as black or as white as a screen.
    goal = mixed(plain, targets.broken(analysis, paint, 0.018).clip(_DARKEST, _LIGHTEST), free)
    # A sketch of few strokes has no coats to build up, so each is laid wet and in its final colour.
    built = min(analysis.strokes / STROKES, 1)
    primed = mixed(goal.mean(axis=(0, 1)), _PRIMING, 0.7 * stylisation * built)
    ground = targets.nearest(primed, palette)
    stain = 1.9 * _SIENNA * grey_of(analysis.masses)[..., None]
    under = mixed(analysis.masses, stain, 0.3 * stylisation * built).clip(0, 1)
    broad, middle, fine = map(analysis.directions, (8, 3, 1.3), (0.15, 0.25, 0.3))
    # Where the picture is calm, strokes melt together. Where it is busy, each stands by itself.
    lost = np.clip(0.45 + 0.55 * analysis.calm - 0.4 * analysis.importance, 0.25, 1)
    skin = stylisation * attention.skin
    melted = [np.maximum(share * lost, share**3 * skin) for share in (1, 0.9, 0.8, 0.6)]
    wet = 0.8 * (1 - built) ** 2
    melted = [np.maximum(blend, wet) for blend in melted]
    small = 1 - 0.5 * skin * analysis.calm
    looked_at = small * ramp(analysis.importance, 0, 0.9)
    found = targets.outlines(analysis, 1.0, 0.3)
    sketch = line_strokes(
        [contour for contour in found if contour.salience > 0.9], 2.2, 1, 3, analysis.seed
    )
    lines = line_strokes(found, 1.4, 0.55, 0.9, analysis.seed)
    # A dark line in a face reads as a scar.
    darker = mixed(0.45 * goal + 0.025, 0.85 * goal, ramp(attention.faces, 0, 0.5))
    pure = built**0.7 * (1 - 0.75 * stylisation * attention.faces)
    coat = partial(form_pass, bend=0.2, turn=0.35, scatter=0.03 - 0.02 * skin, purity=pure)
    mixture = partial(coat, purity=0.6 * pure)
    passes = [
        drawing(Role.LINES, 0, 1.2, targets.flat(analysis, targets.UMBER), sketch, Tool.BRUSH, 0.6),
        masses_pass(1, 2, under, broad, (24, 50), (1.5, 4), covers=True, blend=0.2),
        mixture(2, 8, goal, broad, (13, 32), (1.5, 4), covers=True, blend=melted[0]),
        coat(3, 17, goal, middle, (6, 15), (1.6, 5), blend=melted[1]),
        coat(4, 25, goal, fine, (3.2, 8), (1.6, 6), blend=melted[2]),
        mixture(5, 24, goal, fine, (1.7, 4.2), (1.6, 9), blend=melted[3], focus=small),
        drawing(Role.DRAWING, 6, 7 * stylisation, darker, lines, Tool.BRUSH, 0.4),
        form_pass(6, 16, goal, fine, (0.9, 2.3), (1, 14), blend=max(0.15, wet), focus=looked_at),
        glints(6, targets.flat(analysis, _LIGHTEST), catchlights(analysis), Tool.BRUSH),
    ]
    pigments = opaque_pigments(goal, analysis.weights)
    swing = 0.05 * stylisation * (1 - built)
    return Recipe(
        as_ground(ground), goal, passes, fills_voids=True, pigments=pigments, hue_swing=swing
    )
