"""Fill a wide stroke with a few parallel marks, called lanes, in alternating directions."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.footprint import Frame
from artjudge.painter.strokes.kernels import clamp, helper
from artjudge.painter.strokes.plan import WIDTH, Floats, Strokes

Lanes = NDArray[np.float64]
"""(MOST_LANES, LANE_FIELDS), a row for each mark."""

MOST_LANES, LANE_FIELDS = 8, 7
ASIDE, _TILT, _MIDDLE, _SPAN, HALF_WIDTH, WEIGHT, OVERRUN = range(LANE_FIELDS)


@helper
def frame_of(stroke: Strokes, zoom: float, count: int) -> Frame:
    """With room for `count` marks to stray past the stroke's outline."""
    frame = footprint.frame_of(stroke, zoom, (0.9 * stroke[WIDTH] / count + 1) * zoom)
    if count > 1:
        frame = footprint.frame_of(stroke, zoom, frame.margin + 0.15 * frame.half_length)
    return frame


@helper
def place_lanes(lanes: Lanes, frame: Frame, count: int, breadth: float, table: Floats) -> None:
    """`count` marks, each `breadth` times as wide as its share of the stroke."""
    share, loose = frame.half_width / count, 1.0 if count > 1 else 0.0
    for lane in range(count):
        here, way = frame.grain * 0.37 + 1.7 * lane, 1 - 2 * (lane % 2)
        lanes[lane, ASIDE] = (2 * lane + 1 - count + 0.4 * loose * noise(table, here, 3.0)) * share
        lanes[lane, _TILT] = loose * share * (0.5 * way + 0.35 * noise(table, here, 13.0))
        lanes[lane, _MIDDLE] = loose * clamp(0.13 * noise(table, here, 33.0), -0.2, 0.2)
        lanes[lane, _SPAN] = way / (
            1.05 + loose * clamp(0.13 * noise(table, here, 43.0), -0.3, 0.1)
        )
        lanes[lane, HALF_WIDTH] = (
            share * breadth * math.exp(0.15 * loose * noise(table, here, 23.0))
        )
        lanes[lane, WEIGHT] = math.exp(0.22 * noise(table, here, 53.0))
        lanes[lane, OVERRUN] = noise(table, here, 63.0)


@helper
def on_lane(lanes: Lanes, lane: int, along: float, across: float) -> tuple[float, float]:
    """A place's `along` and `across` in that one mark."""
    return (
        (along - lanes[lane, _MIDDLE]) * lanes[lane, _SPAN],
        across - lanes[lane, ASIDE] - lanes[lane, _TILT] * along,
    )
