"""Watercolor: a few connected washes from light to dark, out of a few paints, around bare paper."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.study import Study, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.media.pigments import limited
from artjudge.painter.strokes.plan import Floats, Tool

_COOL = np.array([0.9, 0.2, -1.1], np.float32)  # toward ultramarine from sienna, as absorbance


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, seen, liberty = targets.worked(study, 0.55), study.attention, study.liberty
    care = np.maximum(seen.features, 1 - liberty)
    light = mixed(targets.exposed(study, 0.62), study.simple, 0.15 * seen.faces)
    goal = absorbance(np.minimum(light * 1.02, 1))
    # Darks are kept transparent and coloured: grey is taken out of them, and the hue stays.
    grey = goal.min(axis=2, keepdims=True)
    goal -= liberty * (1 - seen.features[..., None]) * (grey - 1.7 * np.tanh(grey / 1.7))
    # Lights are pushed toward the paper and darks deepened, each against what lies around it.
    depth = goal.mean(axis=2) + 0.1
    goal *= ((depth / study.soften(depth, 18)) ** (0.35 * liberty * (1 - 0.5 * seen.faces)))[
        ..., None
    ]
    # The setting is kept pale, the more so behind a portrait.
    behind = (
        (0.1 + 0.3 * targets.portrait(study))
        * (1 - seen.subject)
        * ramp(study.importance, 0.55, 0.1)
    )
    thinning = (1 - behind) * ramp(carried, 0.2, 0.3) * (0.7 + 0.3 * carried)
    goal *= (1 + liberty * (thinning - 1))[..., None]
    goal = mixed(goal, limited(goal, study.importance, 4), liberty)
    depth = goal.mean(axis=2)
    broad, middle, fine = (
        study.directions(9, 0.25),
        study.directions(3),
        study.directions(1),
    )
    laid = np.zeros_like(goal)

    def wash(start: float, end: float, reach: float, stream: int) -> Floats:
        """One shape, wherever the picture is darker than `start`, whose colours run together."""
        shape = (mixed(study.soften(depth, 1.8), depth, care) > start).astype(np.float32)[..., None]
        wanted = np.maximum(goal * np.minimum(1, end / (depth + 1e-6))[..., None] - laid, 0) * shape
        spread = study.spread(np.dstack([wanted, shape]), reach, 0.45)
        glaze = mixed(spread[..., :3] / (spread[..., 3:] + 1e-4), wanted, 0.8 * care) * shape
        laid[:] += glaze
        # The brush is charged now with more of the warm paint, now of the cool, now with water.
        free = liberty * (1 - 0.3 * seen.faces)
        lean = (
            (0.2 * free * study.wander(34, stream))[..., None]
            * _COOL
            * glaze.mean(axis=2, keepdims=True)
        )
        return (
            np.maximum(glaze + lean, 0)
            * np.exp(0.2 * free * study.wander(26, stream + 1))[..., None]
        )

    first, second, third = wash(0.1, 0.3, 20, 10), wash(0.38, 0.75, 14, 12), wash(0.85, 1.7, 8, 14)
    hinted = (
        targets.hints(study)
        * carried
        * (1 - 0.7 * liberty * (seen.faces - seen.features).clip(0, 1))
    )
    accented = goal * (depth > 0.25)[..., None] + (targets.accents(study) * hinted)[..., None] * (
        0.06 + 0.4 * goal
    )
    # The outer edge of a wash is left as the broad brush made it.
    inner = ramp(study.soften(carried, 8), 0.55, 0.9)
    sketch = drawn(targets.outlines(study, carried, 0.5), 0.8, 0.4, 3, study.seed)
    wet, glaze = (
        partial(masses_pass, alone=True, scatter=0.13),
        partial(form_pass, alone=True, scatter=0.2),
    )
    passes = [
        drawing(Role.LINES, 0, 4, targets.flat(study, 1.4), sketch, Tool.POINT),
        wet(1, 4, first, broad, (16, 54), (1.5, 5), covers=True, blend=0.7),
        wet(1, 5, first, middle, (4.5, 16), (1.3, 7), blend=0.7, focus=inner),
        glaze(2, 5, second, broad, (9, 32), (1.5, 5), covers=True, blend=0.35),
        glaze(2, 9, second, middle, (3.8, 13), (1.3, 7), blend=0.35, focus=inner),
        glaze(3, 12, third, fine, (3, 18), (1.3, 7), blend=0.25),
        form_pass(4, 5, accented, middle, (3, 9), (2, 7), blend=0.2, scatter=0.2, focus=hinted),
        form_pass(5, 7, accented, fine, (1.1, 4), (2, 14), blend=0.1, scatter=0.2, focus=hinted),
    ]
    return Recipe((0.95, 0.94, 0.91), goal, passes, strongest=2.0)
