"""The operations on texture: fewer and broader strokes, placed less exactly."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from artjudge.painter.abstraction.distortion import STROKE_HUE_SIGMA, hue_turned, truncated_normal
from artjudge.painter.abstraction.tree import SIDE, Labels
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.strokes.plan import (
    ANGLE,
    BLUE,
    LENGTH,
    RED,
    SHAPE,
    TOOL,
    WIDTH,
    Floats,
    Plan,
    Tool,
    X,
    Y,
    pixels_per_point,
)

# The usual painting is already a little abstract, so the lowest drives take more strokes than it.
_DRIVES, _DETAILS = (0.0, 0.2, 1.0), (8.0, 1.3, 0.07)
_STRAY_SIGMA = 26.0  # points, at the full drive
_TURN_SIGMA = 0.7  # radians


def detail(labels: Labels, drives: Floats) -> float:
    """The strokes to plan, in multiples of the usual number: enough for the tightest region."""
    wanted = _detail_at(drives)[labels]
    return float(np.sqrt(wanted.mean() * wanted.max()))


def loosened(plan: Plan, labels: Labels, drives: Floats, config: PlanConfig) -> Plan:
    """The small touches stray and turn, and every stroke's colour breaks in hue."""
    if not len(plan.strokes):
        return plan
    rng = np.random.default_rng([config.settings.seed, 2])
    strokes, zoom = plan.strokes.copy(), pixels_per_point(*plan.size)
    places = strokes[:, [X, Y]] * zoom / plan.size * SIDE
    columns, rows = np.clip(places, 0, SIDE - 1).astype(int).T
    drive = drives[labels[rows, columns]].astype(np.float64)
    # The broad strokes cover the ground, so they stay nearly where they are.
    area = strokes[:, LENGTH] * strokes[:, WIDTH]
    smallness = np.minimum(np.median(area) / area, 1)

    draws = truncated_normal(rng, (len(strokes), 4))
    # Cubed, so that it starts late: a misplaced eye harms a face more than broad strokes do.
    freedom = drive**3 * smallness
    strokes[:, [X, Y]] += _STRAY_SIGMA * freedom[:, None] * draws[:, :2]
    # A wash's strokes stay in it: one taken out would cut it in two, and each part fill the shape.
    strokes[(_STRAY_SIGMA * freedom > 2) & (strokes[:, TOOL] != Tool.WASH), SHAPE] = 0
    strokes[:, ANGLE] += _TURN_SIGMA * freedom * draws[:, 2]
    if config.palette is None:
        turns = STROKE_HUE_SIGMA * drive * draws[:, 3]
        strokes[:, RED : BLUE + 1] = hue_turned(strokes[None, :, RED : BLUE + 1], turns[None])[0]

    # A region looser than the plan was made for keeps fewer of its touches, and they grow.
    kept = np.minimum(_detail_at(drive) / detail(labels, drives), 1) ** smallness
    room = np.maximum(config.widths[1] / strokes[:, WIDTH], 1)
    growth = np.minimum(kept**-0.5, room)
    strokes[:, [LENGTH, WIDTH]] *= growth[:, None]
    return replace(plan, strokes=strokes[rng.random(len(strokes)) * growth**2 < 1].round(3))


def _detail_at(drives: Floats) -> Floats:
    return np.asarray(np.exp(np.interp(drives, _DRIVES, np.log(_DETAILS))))
