"""Which pixels a stroke covers. The planner and every medium share this one geometry.

A stroke's spine is a parabola. `along` runs from -1 at its start to 1 at its end, and `across`
is the distance from the spine in pixels.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.kernels import clamp, helper
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    GRAIN,
    LENGTH,
    SHAPE,
    TAPER,
    WIDTH,
    Strokes,
    X,
    Y,
)


class Frame(NamedTuple):
    """A stroke's place in pixels."""

    x: float
    y: float
    cos: float
    sin: float
    half_length: float
    half_width: float
    swing: float
    taper: float
    margin: float
    grain: int
    shape: int


@helper
def frame_of(stroke: Strokes, zoom: float, margin: float) -> Frame:
    """`zoom` is in pixels a point; `margin` is how many pixels paint may stray from the outline."""
    half_length = stroke[LENGTH] * zoom / 2
    return Frame(
        stroke[X] * zoom - 0.5,
        stroke[Y] * zoom - 0.5,
        math.cos(stroke[ANGLE]),
        math.sin(stroke[ANGLE]),
        half_length,
        stroke[WIDTH] * zoom / 2,
        stroke[BEND] * half_length,
        stroke[TAPER],
        margin,
        int(stroke[GRAIN]),
        int(stroke[SHAPE]),
    )


@helper
def rows(frame: Frame, height: int) -> tuple[int, int]:
    """The range of rows that the stroke may touch."""
    half_length, half_width, shift = _extent(frame)
    middle = frame.y + shift * frame.cos
    reach = half_length * abs(frame.sin) + half_width * abs(frame.cos)
    return int(clamp(middle - reach + 1, 0.0, float(height))), int(
        clamp(middle + reach + 1, 0.0, float(height))
    )


@helper
def rows_in(frame: Frame, band: tuple[int, int]) -> tuple[int, int]:
    """The same, within a range of rows."""
    top, bottom = rows(frame, band[1])
    return top if top > band[0] else band[0], bottom


@helper
def columns(frame: Frame, row: int, width: int) -> tuple[int, int]:
    """The range of columns that it may touch in one row."""
    half_length, half_width, shift = _extent(frame)
    down = row - frame.y
    cos, sin = frame.cos + 1e-9, frame.sin + 1e-9
    middle, reach = -down * sin / cos, half_length / abs(cos)
    other_middle, other_reach = (down * cos - shift) / sin, half_width / abs(sin)
    first = frame.x + clamp(middle - reach, other_middle - other_reach, 1e18)
    last = frame.x + clamp(middle + reach, -1e18, other_middle + other_reach)
    return int(clamp(first + 1, 0.0, float(width))), int(clamp(last + 1, 0.0, float(width)))


@helper
def _extent(frame: Frame) -> tuple[float, float, float]:
    half_width = frame.half_width * (1 + abs(frame.taper)) + abs(frame.swing) / 2
    return frame.half_length + frame.margin, half_width + frame.margin, frame.swing / 2


@helper
def locate(frame: Frame, column: int, row: int) -> tuple[float, float]:
    """A pixel's `along` and `across`."""
    right, down = column - frame.x, row - frame.y
    along = (right * frame.cos + down * frame.sin) / frame.half_length
    return along, down * frame.cos - right * frame.sin - frame.swing * along * along


@helper
def place(frame: Frame, along: float, across: float) -> tuple[float, float]:
    """The inverse of `locate`."""
    ahead, aside = along * frame.half_length, across + frame.swing * along * along
    return (
        frame.x + ahead * frame.cos - aside * frame.sin,
        frame.y + ahead * frame.sin + aside * frame.cos,
    )


@helper
def depth(frame: Frame, outline: NDArray[np.float64], along: float, across: float) -> float:
    """About how many pixels inside the outline a place is; negative outside."""
    share = outline[np.uint64(int((clamp(along, -1.0, 1.0) + 1) * 0.5 * (len(outline) - 1)))]
    side = share * frame.half_width * (1 + frame.taper * along) - abs(across)
    end = (1 - abs(along)) * frame.half_length
    return side if side < end else end


@helper
def stencil(frame: Frame, templates: NDArray[np.uint8], along: float, across: float) -> float:
    """How much paint the stroke's template has at a place, 0 to 1."""
    count, height, width = templates.shape
    aside = across / (frame.half_width * (1 + frame.taper * clamp(along, -1.0, 1.0)))
    x = clamp((along + 1) / 2, 0.0, 0.9999) * (width - 1)
    y = clamp((aside + 1) / 2, 0.0, 0.9999) * (height - 1)
    index, left, top = frame.grain % count, int(x), int(y)
    x, y = x - left, y - top
    upper = templates[index, top, left] * (1 - x) + templates[index, top, left + 1] * x
    lower = templates[index, top + 1, left] * (1 - x) + templates[index, top + 1, left + 1] * x
    return (upper * (1 - y) + lower * y) / 255
