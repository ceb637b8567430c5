"""One pass of a soft stick of pastel: light pressure only catches the tooth, and hard fills it."""

from __future__ import annotations

import math
from typing import NamedTuple

from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, Floats, Strokes

_STRAY = 1.1  # points: the deviation of where a stroke stops at the edge of its shape
_CRUMB = 1.1  # points
_BITE = 0.34  # the pressure that one deviation of the tooth is worth
_HAZE = 0.25  # the share of the pressure that covers evenly, as fine dust
_MOST_COVER = 0.93


class Stick(NamedTuple):
    """How a stick is held."""

    edge: float
    """The share of the half width over which pressure falls to nothing."""
    tilt: float
    """The deviation of how much harder one side is pressed than the other."""
    streaks: float
    """The deviation of pressure across the mark, from nicks in the stick."""
    lift: float
    """The share of the half length over which it leaves the paper."""


TIP = Stick(edge=0.7, tilt=0.2, streaks=0.2, lift=0.4)
SIDE = Stick(edge=0.3, tilt=0.35, streaks=0.16, lift=0.6)


@compiled
def rub(
    chalk: Floats,
    filled: Floats,
    tooth: Floats,
    strokes: Strokes,
    stick: Stick,
    params: RenderParams,
    band: Band,
) -> None:
    """Lay sRGB on `chalk`, and raise `filled`, the share of the tooth that dust has filled.

    A stroke's load is its pressure, and its blend is how far a finger has rubbed it in.
    """
    zoom, outline, templates, table, rough, labels = params
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, zoom)
        top, bottom = footprint.rows_in(frame, band)
        here, rubbed = frame.grain * 0.37, stroke[BLEND]
        stray, tilt = _STRAY * noise(table, here, 63.0), stick.tilt * noise(table, here, 9.0)
        edge = stick.edge + (1 - stick.edge) * rubbed
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, chalk.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                radius = frame.half_width * (1 + frame.taper * clamp(along, -1.0, 1.0))
                if rough < 1:
                    pressure = clamp(footprint.depth(frame, outline, along, across) + 0.5, 0.0, 1.0)
                else:
                    start = (1 + along) * frame.half_length / (radius * edge + 1)
                    lift = clamp(min(start, (1 - along) / stick.lift), 0.0, 1.0)
                    reach = radius * (0.85 + 0.35 * lift)
                    side = clamp((reach - abs(across) + 0.5) / (edge * radius + 1), 0.0, 1.0)
                    pressure = side * math.sqrt(lift)
                if pressure == 0:
                    continue
                if len(templates):
                    pressure *= footprint.stencil(frame, templates, along, across)
                ahead, aside = along * frame.half_length / zoom, across / zoom
                # Crumbs are dragged a little along the stroke.
                crumb = grit(table, here + ahead / (2 * _CRUMB), here + aside / _CRUMB)
                height = 0.85 * tooth[row, column] + 0.6 * crumb
                over = stray + 0.5 * height
                x, y = column / zoom + over * frame.cos, row / zoom + over * frame.sin
                pressure *= stroke[LOAD] * shapes.inside(labels, frame.shape, x, y)
                streak = noise(table, here + 0.55 * aside, here + 0.035 * ahead)
                pressure *= 1 + (1 - 0.7 * rubbed) * (
                    stick.streaks * streak + tilt * across / radius
                )
                caught = clamp(1.5 * (pressure + _BITE * height - 0.33), 0.0, 1.0)
                caught *= clamp(6 * pressure, 0.0, 1.0)
                even = _HAZE + 0.5 * rubbed
                alpha = clamp(caught + even * (pressure - caught), 0.0, _MOST_COVER)
                for channel in range(3):
                    laid = stroke[RED + channel] * (1 + 0.03 * streak + 0.1 * tilt)
                    chalk[row, column, channel] += alpha * (laid - chalk[row, column, channel])
                filled[row, column] += alpha * (rubbed - filled[row, column])
