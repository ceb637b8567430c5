"""A stiff bristle brush in wet oil paint.

Each stroke is worked out as a mark, which is then laid on the canvas's pixels. It breaks on the
weave, and on the ridges of earlier paint, wherever the brush barely touches.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from artjudge.painter.media.surfaces.oil.handling import Handling
from artjudge.painter.media.surfaces.oil.marks import (
    CONTACT,
    HEIGHT,
    MOST_LANES,
    MOST_STATIONS,
    OPACITY,
    OUT_OF_TOUCH,
    VALUES,
    Grid,
    grid_of,
    mixed,
    work_out,
)
from artjudge.painter.media.surfaces.surface import RenderParams
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LENGTH, WIDTH, Floats, Strokes

_FINE, _RIDGE = 4.0, 1.05  # points: the breadth of a fine line, and of a ridge of paint
_WET_SOFTENING = 0.7
_HIGHEST_RIDGE = np.float32(2)  # crests of the weave
_FLATTENED = np.float32(0.7)  # of the thickness of the paint under the brush
_WIPED = np.float32(0.35)  # how much thin paint is wiped off a crest


@helper
def _lay(
    marks: Floats,
    paint: Floats,
    tooth: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    grid: Grid,
    params: RenderParams,
    hand: Handling,
) -> None:
    """`marks` is the mark, flat. This is where a large painting spends its time."""
    zero, one, half = np.float32(0), np.float32(1), np.float32(0.5)
    rough, wet, glazes = grid.rough, stroke[BLEND], hand.opacity < 1
    # Wet paint has soft edges, and does not break on the weave. Nor does a fine line.
    bite = np.float32(rough * hand.bite * (1.1 - wet) * clamp(stroke[WIDTH] / _FINE, 0.4, 1.0))
    sharp = np.float32(hand.sharp * (1 - _WET_SOFTENING * wet) * (1 + rough) / 2)
    grain = np.float32(rough * hand.grain)
    near = int(_RIDGE * params.zoom + 0.5)
    catch = np.float32(hand.catch * _RIDGE * params.zoom / near)
    last_lane, last_station = np.float32(grid.lanes - 1), np.float32(grid.stations - 1)
    per_lane = last_lane / (2 * grid.reach * params.zoom)
    per_station = last_station * stroke[LENGTH] / (4 * grid.extent)
    # Along a row, the station changes evenly and the lane as a parabola.
    pace = frame.cos / frame.half_length
    station_step = np.float32(pace * per_station)
    lane_curve = np.float32(-frame.swing * pace * pace * per_lane)
    top, bottom = footprint.rows(frame, tooth.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, tooth.shape[1])
        along, across = footprint.locate(frame, left, row)
        first_lane = np.float32(across * per_lane + last_lane / 2)
        first_station = np.float32(along * per_station + last_station / 2)
        lane_step = np.float32(-(frame.sin + 2 * frame.swing * along * pace) * per_lane)
        below, steps = np.uint64(min(row + near, tooth.shape[0] - 1)), -one
        for column in range(left, right):
            steps += one
            lane = first_lane + steps * (lane_step + steps * lane_curve)
            station = first_station + steps * station_step
            if min(lane, station) < zero or lane >= last_lane or station >= last_station:
                continue
            at = VALUES * (int(station) * MOST_LANES + int(lane))
            aside, ahead = lane - np.floor(lane), station - np.floor(station)
            contact = _read(marks, at + CONTACT, aside, ahead)
            if contact < np.float32(OUT_OF_TOUCH / 2):
                continue
            y, x = np.uint64(row), np.uint64(column)
            under = paint[y, x, HEIGHT]
            weave = tooth[y, x] * max(one - half * under, half)
            # A ridge of earlier paint stands over a place nearby that this stroke has yet to reach.
            nearby = paint[below, np.uint64(max(column - near, 0)), HEIGHT]
            crest = weave + min(max(catch * (under - nearby), -_HIGHEST_RIDGE), _HIGHEST_RIDGE)
            cover = min(max((contact + bite * crest) * sharp + half, zero), one)
            added = _read(marks, at + HEIGHT, aside, ahead) - _FLATTENED * under
            paint[y, x, HEIGHT] = under + cover * added
            # Colour changes little from lane to lane, so the nearest will do.
            nearest, shade = at + VALUES * (aside > half), one + grain * weave
            if glazes:
                opacity = _read(marks, at + OPACITY, aside, ahead)
                cover *= min(opacity * max(one - _WIPED * crest * (one - opacity), zero), one)
                for channel in range(3):
                    colour = _between(marks, nearest + channel, ahead) * shade
                    paint[y, x, channel] = mixed(paint[y, x, channel], colour, one - cover, cover)
            else:
                cover *= _between(marks, nearest + OPACITY, ahead)
                for channel in range(3):
                    colour = _between(marks, nearest + channel, ahead) * shade
                    paint[y, x, channel] += cover * (colour - paint[y, x, channel])


def pull(
    paint: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, hand: Handling
) -> None:
    """Lay the strokes in turn on `paint`, (H, W, 4), over a canvas whose height is `tooth`."""
    mark = np.zeros((MOST_STATIONS, MOST_LANES, VALUES), np.float32)
    _pull(mark, mark.reshape(-1), paint, tooth, strokes, params, hand)


@compiled
def _pull(
    mark: Floats,
    marks: Floats,
    paint: Floats,
    tooth: Floats,
    strokes: Strokes,
    params: RenderParams,
    hand: Handling,
) -> None:
    for index in range(len(strokes)):
        stroke = strokes[index]
        grid = grid_of(stroke, params.rough)
        frame = footprint.frame_of(stroke, params.zoom, grid.margin * params.zoom)
        work_out(mark, paint, stroke, frame, grid, params, hand)
        _lay(marks, paint, tooth, stroke, frame, grid, params, hand)


@helper
def _read(marks: Floats, at: int, aside: np.float32, ahead: np.float32) -> Any:
    """A value of the mark, between two lanes and two stations."""
    here = _between(marks, at, ahead)
    return here + (_between(marks, at + VALUES, ahead) - here) * aside


@helper
def _between(marks: Floats, at: int, ahead: np.float32) -> Any:
    """The same in one lane."""
    here = marks[np.uint64(at)]
    return here + (marks[np.uint64(at + VALUES * MOST_LANES)] - here) * ahead
