"""One pass of a soft stick of pastel: light pressure only catches the tooth, and hard fills it."""

from __future__ import annotations

import math
from typing import NamedTuple

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, Floats, Strokes

_STRAY = 1.1  # points: the deviation of where a stroke stops at the edge of its shape
_CRUMB, _DRAG = 1.0, 2.8  # points: a crumb, and how far it is dragged along the stroke
_STREAK_WIDTH, _STREAK_LENGTH = 1.3, 24.0  # points
_TOOTH, _CRUMBS = 0.29, 0.2  # the pressure that one deviation of each is worth
_FIRST_CATCH, _CATCH_RATE = 0.33, 1.5  # the pressure at which level paper takes dust, and how fast
_GRAZE = 0.17  # under this pressure, even the peaks take less
_HAZE, _RUBBED_HAZE = 0.2, 0.6  # the share of the dust that is fine enough to cover evenly
_MOST_COVER = 0.93
_RELIEF = 0.09  # how much lighter dust is on a peak, for each unit of its height
_SHEEN = 0.03  # the deviation of tone across a stroke


class Stick(NamedTuple):
    """How a stick is held."""

    edge: float
    """The share of the half width over which pressure falls to nothing."""
    tilt: float
    """The deviation of how much harder one side is pressed than the other."""
    streaks: float
    """The deviation of pressure across the mark, from nicks in the stick."""
    landing: float
    """The half widths over which it meets the paper."""
    leaving: float
    """The share of the half length over which it leaves the paper."""


TIP = Stick(edge=0.45, tilt=0.3, streaks=0.28, landing=0.5, leaving=0.4)
SIDE = Stick(edge=0.15, tilt=0.5, streaks=0.3, landing=0.25, leaving=0.7)
LINE = Stick(edge=0.7, tilt=0.05, streaks=0.08, landing=0.01, leaving=0.01)
"""It stays on the paper, so strokes that meet end to end make one line."""


@compiled
def drag(
    chalk: Floats,
    rubbed: Floats,
    tooth: Floats,
    strokes: Strokes,
    stick: Stick,
    params: RenderParams,
    band: Band,
) -> None:
    """Lay sRGB on `chalk`, and note in `rubbed` how far a finger is to go over it.

    A stroke's load is its pressure, and its blend is that rubbing.
    """
    zoom, outline, templates, table, rough, labels = params
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, zoom)
        top, bottom = footprint.rows_in(frame, band)
        here, blend = frame.grain * 0.37, stroke[BLEND]
        stray, tilt = _STRAY * noise(table, here, 63.0), stick.tilt * noise(table, here, 9.0)
        edge = stick.edge + (1 - stick.edge) * blend / 2
        haze = _HAZE + (_RUBBED_HAZE - _HAZE) * blend
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, chalk.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                radius = frame.half_width * (1 + frame.taper * clamp(along, -1.0, 1.0))
                if rough < 1:
                    pressure = clamp(footprint.depth(frame, outline, along, across) + 0.5, 0.0, 1.0)
                else:
                    landed = (1 + along) * frame.half_length / (radius * stick.landing)
                    touch = clamp(min(landed, (1 - along) / stick.leaving), 0.0, 1.0)
                    inside = radius * (0.85 + 0.35 * touch) - abs(across) + 0.5
                    pressure = clamp(inside / (edge * radius + 1), 0.0, 1.0) * math.sqrt(touch)
                if pressure == 0:
                    continue
                if len(templates):
                    pressure *= footprint.stencil(frame, templates, along, across)
                ahead, aside = along * frame.half_length / zoom, across / zoom
                crumb = noise(table, here + ahead / _DRAG, here + aside / _CRUMB)
                height = _TOOTH * tooth[row, column] + _CRUMBS * crumb
                over = stray + _STRAY * height
                x, y = column / zoom + over * frame.cos, row / zoom + over * frame.sin
                pressure *= stroke[LOAD] * shapes.inside(labels, frame.shape, x, y)
                streak = noise(table, here + aside / _STREAK_WIDTH, here + ahead / _STREAK_LENGTH)
                pressure *= 1 + (1 - haze) * (stick.streaks * streak + tilt * across / radius)
                caught = clamp(_CATCH_RATE * (pressure + height - _FIRST_CATCH), 0.0, 1.0)
                caught *= clamp(pressure / _GRAZE, 0.0, 1.0)
                alpha = clamp(caught + haze * (pressure - caught), 0.0, _MOST_COVER)
                for channel in range(3):
                    laid = stroke[RED + channel] * (1 + _SHEEN * streak) + _RELIEF * height
                    chalk[row, column, channel] += alpha * (laid - chalk[row, column, channel])
                rubbed[row, column] += alpha * (blend - rubbed[row, column])
