"""Oil on canvas: bristle tracks, wet paint dragged along, and the relief under a raking light."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.surface import Surface, Tools
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LENGTH, LOAD, RED, WIDTH, Floats, Strokes

_HEIGHT, _FRAY, _CRISPNESS, _SUPPLY = 3, 4, 5, 6
_TUFTS = 12
_HAIRS = 2.6  # a point
_LANES_A_PIXEL = 1.3
_MOST_LANES = 8192
_THREAD = 1.9  # points from one thread of the canvas to the next


class OilCanvas(Surface):
    def prepare(self) -> None:
        self.paint = self.primed()

    def lay(self, strokes: Strokes) -> None:
        for stroke in strokes:
            _brush(self.paint, stroke, self.tools)

    def view(self) -> NDArray[np.uint8]:
        return _lit(self.paint, self.zoom, self.noise)


@compiled
def _carried(paint: Floats, stroke: Strokes, zoom: float, table: Floats, stations: int) -> Floats:
    """The colour on each tuft of the brush along its way: its own, and what it has picked up."""
    frame = footprint.frame_of(stroke, zoom, 0.0)
    carried = np.empty((stations + 1, _TUFTS + 1, 3), np.float32)
    spread = clamp(stroke[WIDTH] / 3.5, 0.8, 5.0) / _TUFTS
    for tuft in range(_TUFTS + 1):
        here = frame.grain * 0.37 + tuft * spread
        thirst = stroke[BLEND] * clamp(0.55 + 0.35 * noise(table, here, 11.0), 0.0, 1.0)
        across = (2 * tuft / _TUFTS - 1) * frame.half_width
        for channel in range(3):
            # Paint is never mixed quite through.
            streak = 0.022 * noise(table, here, 23.0) + 0.01 * noise(
                table, here, 37.0 + 9 * channel
            )
            own = stroke[RED + channel]
            held = own = own + streak * (0.3 + 2.8 * own * (1 - own))
            for station in range(stations + 1):
                way = station / stations
                x, y = footprint.place(frame, 2 * way - 1, across)
                row = int(clamp(y, 0, paint.shape[0] - 1))
                column = int(clamp(x, 0, paint.shape[1] - 1))
                # Fresh paint keeps coming out of the brush, less and less.
                held += (own - held) * (0.7 - 0.35 * way)
                held += (paint[row, column, channel] - held) * thirst * 0.4
                carried[station, tuft, channel] = held
    return carried


@compiled
def _track(
    paint: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    zoom: float,
    table: Floats,
    rough: float,
) -> Floats:
    """The mark in the stroke's own coordinates: (stations along, lanes across, 8).

    Bristle tracks change slowly along a stroke, so a few stations stand for all its pixels.
    """
    width, origin = stroke[WIDTH], frame.grain * 0.37
    stations = int(clamp(stroke[LENGTH] / 4, 4, 14))
    reach = frame.half_width * (1 + abs(frame.taper)) + frame.margin
    lanes = int(clamp(2 * reach * _LANES_A_PIXEL, 2, _MOST_LANES))
    carried = _carried(paint, stroke, zoom, table, stations)
    track = np.empty((stations + 1, lanes, 8), np.float32)
    hair = 1 / clamp(0.6 + 0.06 * width, 0.6, 1.7) / zoom
    body = clamp(0.2 + 0.03 * width, 0.25, 0.55) * math.exp(0.6 * noise(table, origin, 3.0))
    single = clamp(0.15 * zoom - 0.3, 0.0, 0.55)  # single hairs, where the pixels can show them
    # Lights are laid on thick, and darks thin.
    body *= 0.45 + 0.3 * (stroke[RED] + stroke[RED + 1] + stroke[RED + 2])
    dry = (1 - stroke[LOAD]) * rough * clamp(1 + 0.6 * noise(table, origin, 7.0), 0.0, 2.0)
    # One flank is pressed into the wet paint beside it, the other is left crisp.
    soft = stroke[BLEND] * 0.2 * frame.half_width * rough
    flank = clamp(noise(table, origin, 5.0), -1.0, 1.0)
    for station in range(stations + 1):
        way = station / stations
        along = 2 * way - 1
        splay = 1 / (1 + frame.taper * along)
        for lane in range(lanes):
            across = ((2 * lane + 1) / lanes - 1) * reach * splay
            side = clamp(across / frame.half_width, -1.0, 0.999)
            bristle = noise(table, origin + across * hair, origin + way * stroke[LENGTH] * 0.05)
            bristle += single * grit(table, origin + across * _HAIRS / zoom, origin + way * 2)
            tuft = (side + 1) / 2 * _TUFTS
            for channel in range(3):
                colour = carried[station, int(tuft), channel]
                colour += (carried[station, int(tuft) + 1, channel] - colour) * (tuft - int(tuft))
                track[station, lane, channel] = colour * (1 + 0.008 * bristle)
            # The brush ploughs paint to its rim, and leaves most where it lands.
            ridge = 1 + 0.45 * side**4 + 0.2 * bristle
            track[station, lane, _HEIGHT] = body * (1.2 - 0.7 * way) * ridge
            track[station, lane, _FRAY] = (frame.margin - 1) * bristle * (0.22 + 0.6 * along**2)
            feather = 1 + soft * clamp(1 + flank * side + along, 0.0, 3.0)
            track[station, lane, _CRISPNESS] = 1 / feather
            track[station, lane, _SUPPLY] = 3.2 - dry * way * way * (6 - 1.3 * bristle)
    return track


@helper
def _weave(table: Floats, x: float, y: float) -> float:
    """The height of the bare canvas, about -1 to 1: uneven threads, over and under."""
    x, y = x / _THREAD, y / _THREAD
    warp, weft = grit(table, x * 1.1, y * 0.25), grit(table, x * 0.25 + 40, y * 1.1)
    over = (abs(x - 2 * math.floor(x / 2) - 1) - 0.5) * (abs(y - 2 * math.floor(y / 2) - 1) - 0.5)
    return 2.0 * over + (0.3 + over) * warp + (0.3 - over) * weft


@compiled
def _brush(paint: Floats, stroke: Strokes, tools: Tools) -> None:
    zoom, outline, templates, table, rough, _ = tools
    fray = rough * clamp(0.14 * stroke[WIDTH], 0.3, 1.8) * zoom
    frame = footprint.frame_of(stroke, zoom, fray + 1)
    track = _track(paint, stroke, frame, zoom, table, rough)
    stations, lanes = track.shape[0] - 1, track.shape[1]
    reach = frame.half_width * (1 + abs(frame.taper)) + frame.margin
    top, bottom = footprint.rows(frame, paint.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, paint.shape[1])
        for column in range(left, right):
            along, across = footprint.locate(frame, column, row)
            inside = footprint.depth(frame, outline, along, across)
            if inside < -frame.margin:
                continue
            station = clamp((along + 1) / 2, 0.0, 0.9999) * stations
            i = np.uint64(int(station))
            j = np.uint64(int(clamp((across / reach + 1) / 2, 0.0, 0.9999) * lanes))
            part = np.float32(station - int(station))
            inside += float(_between(track, i, j, _FRAY, part))
            alpha = clamp(inside * float(_between(track, i, j, _CRISPNESS, part)) + 0.5, 0.0, 1.0)
            if alpha == 0:
                continue
            supply = float(_between(track, i, j, _SUPPLY, part))
            if supply < 1.8:  # a brush running dry touches only the threads' crests
                alpha *= clamp(supply + 0.7 * _weave(table, column / zoom, row / zoom), 0.0, 1.0)
            if len(templates):
                alpha *= footprint.stencil(frame, templates, along, across)
            y, x, share = np.uint64(row), np.uint64(column), np.float32(alpha)
            for channel in range(3):
                change = _between(track, i, j, channel, part) - paint[y, x, channel]
                paint[y, x, channel] += share * change
            flattened = np.float32(0.72) * paint[y, x, _HEIGHT]
            paint[y, x, _HEIGHT] += share * (_between(track, i, j, _HEIGHT, part) - flattened)


@helper
def _between(
    track: Floats, station: np.uint64, lane: np.uint64, channel: int, part: np.float32
) -> np.float32:
    here = track[station, lane, channel]
    return here + (track[station + np.uint64(1), lane, channel] - here) * part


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
