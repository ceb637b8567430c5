"""Watercolor: a few connected washes from light to dark, out of a few paints, around bare paper."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.study import Study, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.media.pigments import limited
from artjudge.painter.strokes.plan import Floats, Tool


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried, care = targets.worked(study, 0.65), ramp(study.importance, 0.3, 0.85)
    light = mixed(targets.exposed(study, 0.62), study.simple, 0.3 * study.attention.faces)
    goal = absorbance(np.minimum(saturated(light, 1.15) * 1.04, 1))
    # Darks keep their colour and their modelling, where a camera lets them go dead.
    depth = goal.mean(axis=2) + 0.15
    goal *= ((depth / study.soften(depth, 25)) ** (0.3 * study.liberty))[..., None]
    goal += (
        targets.drift(study, 45)
        * np.minimum(goal, 0.6)
        * (0.11 * study.liberty * (1 - care))[..., None]
    )
    goal = mixed(goal, limited(goal, study.importance, 4), study.liberty)
    # The setting is kept pale, and a wash is never even.
    thinning = (
        0.72 + 0.33 * ramp(study.importance, 0.1, 0.55) + 0.1 * study.streaks(22, 1) * (1 - care)
    )
    thinning = 1 + study.liberty * (
        thinning * ramp(carried, 0.2, 0.3) * (0.55 + 0.45 * carried) - 1
    )
    goal = 2.3 * np.tanh(np.maximum(goal * thinning[..., None], 0) / 2.3)
    depth = goal.mean(axis=2)
    broad, middle, fine = study.directions(9, 0.25), study.directions(3), study.directions(1)
    laid = np.zeros_like(goal)

    def wash(start: float, end: float, reach: float) -> Floats:
        """One shape, wherever the picture is darker than `start`, whose colours run together."""
        shape = (mixed(study.soften(depth, 1.6), depth, care) > start).astype(np.float32)[..., None]
        wanted = np.maximum(goal * np.minimum(1, end / (depth + 1e-6))[..., None] - laid, 0) * shape
        spread = study.spread(np.dstack([wanted, shape]), reach, 0.5)
        glaze = mixed(spread[..., :3] / (spread[..., 3:] + 1e-4), wanted, 0.7 * care) * shape
        laid[:] += glaze
        return glaze

    first, second, third = wash(0.055, 0.4, 22), wash(0.47, 0.9, 14), wash(1.0, 1.7, 8)
    hinted = targets.hints(study) * carried
    accented = goal + (targets.accents(study) * hinted)[..., None] * (0.08 + 0.35 * goal)
    # The outer edge of a wash is left as the broad brush made it.
    inner = ramp(study.soften(carried, 8), 0.55, 0.9)
    found = targets.outlines(study, carried, 0.3)
    sketch = drawn(found, 0.7, 0.3, 2, study.seed)
    # Neighbouring washes are kept a hair apart here and there, so that they cannot run together.
    gaps = drawn(
        [each for each in found if each.importance < 0.55 and each.contrast > 0.025][::2],
        1.8 * study.liberty + 0.1,
        1,
        2.5,
        study.seed,
    )
    apart = partial(
        drawing, Role.LINES, share=2, colour=targets.flat(study, 0), lines=gaps, tool=Tool.BRUSH
    )
    wet, glaze = (
        partial(masses_pass, alone=True, scatter=0.08),
        partial(form_pass, alone=True, scatter=0.1),
    )
    passes = [
        drawing(Role.LINES, 0, 8, targets.flat(study, 1.4), sketch, Tool.POINT),
        wet(1, 6, first, broad, (16, 50), (1.5, 5), covers=True, blend=0.72),
        wet(1, 11, first, middle, (3, 14), (1.3, 7), covers=True, blend=0.72, focus=inner),
        apart(1),
        glaze(2, 6, second, broad, (10, 32), (1.5, 5), covers=True, blend=0.45),
        glaze(2, 17, second, middle, (2.5, 10), (1.3, 7), covers=True, blend=0.45, focus=inner),
        apart(2),
        glaze(3, 4, third, middle, (7, 22), (1.5, 4), covers=True, blend=0.3),
        glaze(3, 13, third, fine, (2, 7), (1.3, 7), blend=0.3),
        form_pass(4, 9, goal, middle, (3, 10), (2, 7), blend=0.2, scatter=0.12, focus=hinted),
        form_pass(5, 26, accented, fine, (0.9, 3.5), (1.5, 14), blend=0.1, focus=hinted),
    ]
    return Recipe((0.965, 0.953, 0.92), goal, passes, strongest=2.0)
