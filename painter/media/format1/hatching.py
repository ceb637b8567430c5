"""A point cannot be wide: it fills a wide stroke with lines, drawn back and forth."""

from __future__ import annotations

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.strokes.footprint import Frame
from artjudge.painter.strokes.kernels import clamp, helper
from artjudge.painter.strokes.plan import Floats, Strokes

_OFFSET, _SLANT, _BOW, _MIDDLE, _REACH, _FORCE = range(6)


@helper
def hatch_lines(frame: Frame, spacing: float, table: Floats) -> Strokes:
    """The lines of one stroke, about `spacing` pixels apart, each a little off as a hand's are."""
    count = max(1, int(2 * frame.half_width / spacing + 0.5))
    lines = np.empty((count, 6))
    loose = 1.0 if count > 1 else 0.0
    for index in range(count):
        here = frame.grain * 0.37 + 1.7 * index
        turn = (index % 2 - 0.5) * 0.5 + 0.18 * noise(table, here, 13.0)
        lines[index, _OFFSET] = index + 0.5 + 0.17 * loose * noise(table, here, 3.0)
        lines[index, _SLANT] = loose * turn
        lines[index, _BOW] = 0.2 * loose * noise(table, here, 23.0)
        lines[index, _MIDDLE] = 0.09 * loose * noise(table, here, 33.0)
        lines[index, _REACH] = 1.08 + 0.08 * loose * noise(table, here, 43.0)
        lines[index, _FORCE] = clamp(1 + 0.27 * loose * noise(table, here, 53.0), 0.3, 1.8)
    return lines


@helper
def hatch_pressure(frame: Frame, lines: Strokes, tip: float, along: float, across: float) -> float:
    """How hard a point `tip` pixels wide pressed at a place: about 1 in the middle of a line."""
    spacing = 2 * frame.half_width / len(lines)
    lane = (across / (1 + frame.taper * clamp(along, -1.0, 1.0)) + frame.half_width) / spacing
    total = 0.0
    for index in range(max(0, int(lane) - 1), min(len(lines), int(lane) + 2)):
        way = (along - lines[index, _MIDDLE]) / lines[index, _REACH]
        spine = lines[index, _OFFSET] + (lines[index, _SLANT] + lines[index, _BOW] * way) * way
        off = (lane - spine) * spacing / (0.7 * tip)
        # A line lands firmly and is lifted away.
        lift = clamp((1 + way) * 7, 0.0, 1.0) * clamp((1 - way) * 2.2, 0.0, 1.0)
        total += lines[index, _FORCE] * lift * clamp(1.25 * (1 - off * off), 0.0, 1.0)
    return total
