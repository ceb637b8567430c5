"""Oil on canvas: bristle tracks, wet paint dragged along, and the relief under a raking light."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from artjudge.painter import footprint
from artjudge.painter.footprint import clamp, compiled, helper
from artjudge.painter.grain import noise
from artjudge.painter.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes
from artjudge.painter.surface import Surface

_HEIGHT = 3
_STATIONS, _LANES = 12, 14
_THREAD = 1.9  # points from one thread of the canvas to the next


class OilCanvas(Surface):
    def prepare(self) -> None:
        self.paint = np.zeros((*self.shape, 4), np.float32)
        self.paint[..., :3] = self.ground

    def lay(self, strokes: Strokes) -> None:
        for stroke in strokes:
            _brush(
                self.paint, stroke, self.zoom, self.outline, self.templates, self.noise, self.rough
            )

    def view(self) -> NDArray[np.uint8]:
        return _lit(self.paint, self.zoom, self.noise)


@compiled
def _carried(paint: Floats, stroke: Strokes, zoom: float, table: Floats) -> Floats:
    """The colour on each tuft of the brush along its way: its own, and what it has picked up."""
    frame = footprint.frame_of(stroke, zoom, 0.0)
    carried = np.empty((_STATIONS + 1, _LANES + 1, 3), np.float32)
    tufts = clamp(stroke[WIDTH] / 2.5, 1.0, 7.0) / _LANES
    for lane in range(_LANES + 1):
        here = frame.grain * 0.37 + lane * tufts
        thirst = stroke[BLEND] * clamp(0.55 + 0.35 * noise(table, here, 11.0), 0.0, 1.0)
        for station in range(_STATIONS + 1):
            way = station / _STATIONS
            across = (2 * lane / _LANES - 1) * frame.half_width
            x, y = footprint.place(frame, 2 * way - 1, across)
            row = int(clamp(y, 0, paint.shape[0] - 1))
            column = int(clamp(x, 0, paint.shape[1] - 1))
            shade = 0.022 * noise(table, here, 23.0 + way * 0.7)
            for channel in range(3):
                own = stroke[RED + channel]
                streak = shade + 0.01 * noise(table, here, 37.0 + 9 * channel + way * 0.5)
                own += streak * (0.3 + 2.8 * own * (1 - own))
                held = carried[station - 1, lane, channel] if station else own
                # Fresh paint keeps coming out of the brush, less and less.
                held += (own - held) * (0.6 - 0.35 * way)
                held += (paint[row, column, channel] - held) * thirst * 0.35
                carried[station, lane, channel] = held
    return carried


@helper
def _weave(table: Floats, x: float, y: float) -> float:
    """The height of the bare canvas, about -1 to 1: uneven threads, over and under."""
    x, y = x / _THREAD, y / _THREAD
    warp, weft = noise(table, x * 1.1, y * 0.14), noise(table, x * 0.14 + 40, y * 1.1)
    over = (abs(x - 2 * math.floor(x / 2) - 1) - 0.5) * (abs(y - 2 * math.floor(y / 2) - 1) - 0.5)
    return 2.0 * over + (0.3 + over) * warp + (0.3 - over) * weft


@compiled
def _brush(
    paint: Floats,
    stroke: Strokes,
    zoom: float,
    outline: NDArray[np.float64],
    templates: NDArray[np.uint8],
    table: Floats,
    rough: float,
) -> None:
    carried = _carried(paint, stroke, zoom, table)
    width, point = stroke[WIDTH], 1 / zoom
    fray = rough * clamp(0.07 * width, 0.15, 0.9) * zoom
    frame = footprint.frame_of(stroke, zoom, 2 * fray + 1)
    origin = frame.grain * 0.37
    hair = 1 / clamp(0.55 + 0.05 * width, 0.6, 1.5)
    body = clamp(0.25 + 0.05 * width, 0.3, 0.8) * (1 + 0.45 * noise(table, origin, 3.0))
    dry = (1 - stroke[LOAD]) * rough * clamp(1 + 0.6 * noise(table, origin, 7.0), 0.0, 2.0)
    # One flank is pressed into the wet paint beside it, the other is left crisp.
    soft = stroke[BLEND] * 0.2 * frame.half_width * rough
    flank = clamp(noise(table, origin, 5.0), -1.0, 1.0) / frame.half_width
    top, bottom = footprint.rows(frame, paint.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, paint.shape[1])
        for column in range(left, right):
            along, across = footprint.locate(frame, column, row)
            inside = footprint.depth(frame, outline, along, across)
            if inside < -frame.margin:
                continue
            ahead = along * frame.half_length * point
            splay = across * point / (1 + frame.taper * clamp(along, -1.0, 1.0))
            track = noise(table, origin + splay * hair, origin * 0.61 + ahead * 0.06)
            inside += fray * track * (0.45 + 1.3 * along * along)
            feather = 1 + soft * clamp(1 + flank * across + along, 0.0, 3.0)
            alpha = clamp(inside / feather + 0.5, 0.0, 1.0)
            if alpha == 0:
                continue
            way = clamp((along + 1) / 2, 0.0, 0.9999)
            spent = dry * way * way
            if spent > 0.04:
                tooth = 0.2 * track + 0.25 * _weave(table, column * point, row * point)
                alpha *= clamp((0.75 + tooth - 1.6 * spent) * 2.5 + 0.5, 0.0, 1.0)
            if len(templates):
                alpha *= footprint.stencil(frame, templates, along, across)
            lane = clamp((across / frame.half_width + 1) / 2, 0.0, 0.9999) * _LANES
            station = way * _STATIONS
            i, j, y, x = int(station), int(lane), np.uint64(row), np.uint64(column)
            station, lane = station - i, lane - j
            for channel in range(3):
                near, far = carried[i, j, channel], carried[i + 1, j, channel]
                near += (carried[i, j + 1, channel] - near) * lane
                far += (carried[i + 1, j + 1, channel] - far) * lane
                colour = (near + (far - near) * station) * (1 + 0.012 * track)
                paint[y, x, channel] += alpha * (colour - paint[y, x, channel])
            # The brush ploughs paint to its rim, and leaves most where it lands.
            rim = clamp(1 - inside * point / (0.6 + 0.12 * width), 0.0, 1.0)
            height = body * (1.1 - 0.6 * way) * (1 + 0.5 * rim + 0.24 * track)
            paint[y, x, _HEIGHT] += alpha * (height - 0.72 * paint[y, x, _HEIGHT])


@compiled
def _lit(paint: Floats, zoom: float, table: Floats) -> NDArray[np.uint8]:
    """Light from the upper left. The weave shows where the paint is thin."""
    height, width = paint.shape[:2]
    picture = np.empty((height, width, 3), np.uint8)
    reach = 1 + int(zoom / 5)
    for row in range(height):
        above, below = max(row - reach, 0), min(row + reach, height - 1)
        for column in range(width):
            left, right = max(column - reach, 0), min(column + reach, width - 1)
            rise = 0.6 * (paint[row, right, _HEIGHT] - paint[row, left, _HEIGHT])
            rise += 0.8 * (paint[below, column, _HEIGHT] - paint[above, column, _HEIGHT])
            slope = rise * zoom / (2 * reach)
            thin = clamp(1.25 - paint[row, column, _HEIGHT], 0.15, 1.0)
            slope += 0.3 * thin * _weave(table, column / zoom, row / zoom)
            slope /= 1 + abs(slope)
            light = 1 + 0.17 * slope
            gleam = 0.035 * slope + 0.2 * clamp(slope - 0.3, 0.0, 1.0)
            for channel in range(3):
                value = paint[row, column, channel] * (light - gleam) + gleam
                picture[row, column, channel] = int(clamp(value, 0.0, 1.0) * 255 + 0.5)
    return picture
