"""A stiff bristle brush in wet oil paint.

A stroke is first worked out in its own coordinates, as a mark: a grid of lanes across it and
stations along it, whose spacing is in points, so that it is alike at any scale. Each lane carries
its own paint, and picks up what it crosses. The mark is then laid on the canvas's pixels, where it
breaks on the weave and on earlier ridges wherever the brush barely touches.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.surface import RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LENGTH, LOAD, RED, WIDTH, Floats, Strokes, Tool

HEIGHT = 3
"""The channel after the colour, in a canvas or a mark: the paint's thickness, about 0 to 2."""

_CONTACT, _OPACITY, _VALUES = 4, 5, 6
_LANE, _STATION = 0.55, 1.6  # points apart, in a narrow stroke
_COARSER = 30.0  # points: a stroke of this width has them twice as far apart
_FEWEST, _MOST_LANES, _MOST_STATIONS = 9, 100, 96
_OUT_OF_TOUCH = -2.0  # a contact at which no paint is left, even on a ridge
_LEAST_ROUGH, _ROUGH_BLEND = 0.2, 0.125  # a stroke that is hardly blended is also laid with care
_RIDGE = 1.05  # points: the breadth of a ridge of paint
_GLOSS = 0.3  # surface reflection, without which black would dominate every mixture
_FULL_TEXTURE = 6.0  # points: a narrower brush has fewer bristles, and leaves a cleaner mark


class Handling(NamedTuple):
    """How the brush is used. The stroke's `load` and `blend` scale much of this."""

    body: float = 0.9
    """The thickness of light paint. Darks are laid thinner."""
    grooves: float = 0.28
    """The depth of the bristles' tracks, as a share of that."""
    ridge: float = 0.25
    """The paint that is pushed up at its edge, likewise."""
    wobble: float = 0.22
    """How far its path and its breadth vary, in half widths."""
    tail: float = 0.3
    """The share of its length, up to three widths, over which it lifts off."""
    soft: float = 0.3
    """The breadth of its softer flank, in half widths."""
    fray: float = 0.35
    """How much the bristles differ in contact."""
    drying: float = 1.3
    """The contact that it loses from start to end, as its paint runs out."""
    bite: float = 0.4
    """The contact that a crest of the weave adds."""
    catch: float = 4.0
    """How many such crests a ridge of earlier paint counts for, for its thickness."""
    sharp: float = 3.2
    """The gain from contact to coverage."""
    pickup: float = 3.2
    """How fast it takes up the wet paint under it."""
    streak: float = 0.038
    """The deviation of tone from lane to lane, in sRGB."""
    tinge: float = 0.028
    """The same for hue, as in paint that is not fully mixed."""
    opacity: float = 1.0
    """The most that it hides."""
    scratch: float = 0.11
    """How much less it hides in the bristles' tracks."""
    overrun: float = 1.0
    """How far it strays over the edge of its shape, in points."""
    grain: float = 0.008
    """How much darker its paint is in the hollows of the weave."""


HANDLINGS = {
    Tool.FLAT: Handling(),
    Tool.DABS: Handling(
        body=0.5,
        grooves=0.2,
        wobble=0.24,
        tail=0.35,
        soft=0.5,
        fray=0.25,
        drying=1.0,
        bite=0.5,
        catch=5.0,
        sharp=2.5,
        pickup=2.8,
        streak=0.022,
        tinge=0.02,
        scratch=0.15,
        overrun=1.4,
    ),
    Tool.SOFT: Handling(
        body=0.06,
        grooves=0.3,
        ridge=0.5,
        wobble=0.2,
        tail=0.4,
        soft=0.5,
        fray=0.3,
        drying=0.7,
        bite=0.35,
        catch=6.0,
        sharp=2.5,
        pickup=2.2,
        streak=0.015,
        tinge=0.02,
        opacity=0.79,
        scratch=0.36,
        overrun=1.5,
        grain=0.02,
    ),
}


class _Grid(NamedTuple):
    """The size of a mark. `reach` and `extent` are half its breadth and length, in points."""

    lanes: int
    stations: int
    reach: float
    extent: float
    rough: float
    """How much of the handling's irregularity it has, 0 to 1."""


class _Gesture(NamedTuple):
    """What makes one stroke unlike the next."""

    body: float
    grooves: float
    flank: float
    """Which side is the softer, -1 to 1."""
    slant: float
    """How far one corner leads the middle, in points."""
    blunt: float
    """0 keeps the brush's outline, and 1 squares its start."""
    lift: float
    """How much it narrows toward its end."""
    tail: float
    """In points."""
    overrun: float
    tinge: tuple[float, float, float]


@helper
def _gesture(
    stroke: Strokes, origin: float, rough: float, table: Floats, hand: Handling
) -> _Gesture:
    width = stroke[WIDTH]
    light = (stroke[RED] + stroke[RED + 1] + stroke[RED + 2]) / 3
    body = hand.body * (0.25 + 1.1 * light * light) * math.exp(0.6 * noise(table, origin, 3.0))
    lifting = clamp(stroke[LENGTH], 0.0, 3 * width) * clamp(width / _FULL_TEXTURE, 0.15, 1.0)
    return _Gesture(
        rough
        * body
        * clamp(width / _FULL_TEXTURE, 0.2, 1.0)
        * (1.15 - stroke[BLEND])
        * stroke[LOAD],
        hand.grooves * math.exp(0.5 * noise(table, origin, 17.0)),
        clamp(1.5 * noise(table, origin, 5.0), -1.0, 1.0),
        rough * 0.15 * width * clamp(noise(table, origin, 7.0), -1.0, 1.0),
        rough * clamp(0.6 + 0.5 * noise(table, origin, 9.0), 0.0, 1.0),
        rough * clamp(0.15 + 0.25 * noise(table, origin, 13.0), 0.0, 0.6),
        0.6 + rough * hand.tail * lifting * clamp(0.6 + 0.4 * noise(table, origin, 15.0), 0.1, 1.2),
        0.6 * noise(table, origin, 63.0),
        (
            hand.tinge * noise(table, origin, 31.0),
            hand.tinge * noise(table, origin, 37.0),
            hand.tinge * noise(table, origin, 43.0),
        ),
    )


@helper
def _work_out(
    mark: Floats,
    paint: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    grid: _Grid,
    params: RenderParams,
    hand: Handling,
) -> None:
    """Fill `mark`, (stations, lanes, values). Contact is over 0 where the brush leaves paint."""
    zoom, outline, templates, table, _, labels = params
    rough = grid.rough
    width, length, wet, origin = stroke[WIDTH], stroke[LENGTH], stroke[BLEND], frame.grain * 0.37
    half, texture = width / 2, rough * clamp(width / _FULL_TEXTURE, 0.15, 1.0)
    gesture = _gesture(stroke, origin, rough, table, hand)
    # Bumps a point: of single tracks, and of the clumps that bristles form.
    hair, clump = 1 / (1.1 + 0.05 * width), 1 / (1.5 + 0.3 * width)
    step, spacing = 2 * grid.extent / (grid.stations - 1), 2 * grid.reach / (grid.lanes - 1)
    travel = step / (0.8 * width + 3)
    landing = 0.6 + 0.5 * texture * half * wet * wet
    for station in range(grid.stations):
        ahead = station * step - grid.extent
        way = clamp(ahead / length + 0.5, 0.0, 1.0)
        breadth = outline[int((0.012 + 0.976 * way) * (len(outline) - 1))]
        breadth += gesture.blunt * (1 - breadth) * (1 - 0.5 * way)
        breadth *= (
            half * (1 + frame.taper * (2 * way - 1)) * (1 + gesture.lift * (0.75 - way * way))
        )
        wobble, bends = rough * hand.wobble, origin + ahead / (1.4 * width + 5)
        breadth *= 1 + wobble * noise(table, origin + 23, bends)
        middle = wobble * half * noise(table, origin + 19, bends)
        supply = 2.6 * stroke[LOAD] - 1.1 + texture * hand.drying * (0.5 - way)
        # The lane's own colour comes back from the brush, less toward the end.
        fresh = travel * (1.6 - 1.2 * way)
        fresh = fresh / (1 + fresh) if station else 1.0
        before = station - 1 if station else 0
        for lane in range(grid.lanes):
            offset = lane * spacing - grid.reach
            side = (offset - middle) / (breadth + 0.01)
            edge, track = clamp(side, -1.0, 1.0), origin + side * half
            lump = noise(table, track * clump + 40, origin + ahead * clump * 0.35)
            bristle = noise(table, track * hair, origin + ahead * hair * 0.11)
            bristle *= clamp(1 - 0.4 * lump * gesture.flank, 0.0, 2.0)
            ragged = texture * (hand.fray * bristle + 0.3 * lump)

            softness = hand.soft * (0.15 + wet) * (0.5 + 0.5 * gesture.flank * edge)
            softness = 0.6 + texture * half * (0.08 + softness)
            from_start = length / 2 + ahead + gesture.slant * edge
            contact = min(
                (breadth - abs(offset - middle)) / softness + 0.6 * ragged,
                (from_start + 0.25 * half * ragged) / landing,
                (length - from_start) / gesture.tail + ragged,
                supply + ragged,
                2 * min(grid.reach - abs(offset), grid.extent - abs(ahead)) + _OUT_OF_TOUCH,
            )
            x, y = footprint.place(frame, 2 * ahead / length, offset * zoom)
            if frame.shape and contact > _OUT_OF_TOUCH:
                # Bristles overrun the edge of the shape, each by its own distance.
                over = hand.overrun * (gesture.overrun + 0.4 * bristle)
                inside = 0.0
                for turn in range(2):
                    here_x = x / zoom + turn * over * (frame.cos + frame.sin)
                    here_y = y / zoom + turn * over * (frame.sin - frame.cos)
                    inside = max(inside, shapes.inside(labels, frame.shape, here_x, here_y))
                    if inside == 1:
                        break
                contact = min(contact, _OUT_OF_TOUCH * (1 - 3.5 * inside))
            mark[station, lane, _CONTACT] = contact

            row = np.uint64(clamp(y + 0.5, 0.0, paint.shape[0] - 1.0))
            column = np.uint64(clamp(x + 0.5, 0.0, paint.shape[1] - 1.0))
            taken = clamp(0.6 + 0.35 * bristle + 0.3 * lump + 0.6 * edge * edge, 0.0, 2.0)
            taken *= hand.pickup * wet * travel * clamp(contact + 1, 0.0, 1.0)
            # The priming is dry.
            taken *= paint[row, column, HEIGHT] > 0
            streak = hand.streak * (0.7 * bristle + lump)
            for channel in range(3):
                own = stroke[RED + channel]
                own += (
                    texture
                    * (0.3 + 2.8 * own * (1 - own))
                    * (streak + gesture.tinge[channel] * lump)
                )
                held = mark[before, lane, channel] * (1 - fresh) + fresh * clamp(own, 0.0, 1.0)
                mark[station, lane, channel] = _mixed(held, paint[row, column, channel], 1.0, taken)

            rim = clamp(1.5 - contact * softness / (0.8 + 0.06 * width), 0.0, 1.0) / softness
            relief = 1.25 - 0.7 * way + gesture.grooves * bristle + 0.3 * lump
            relief += hand.ridge * rim * (0.6 + 0.5 * lump)
            mark[station, lane, HEIGHT] = 0.02 + gesture.body * max(relief, 0.0)
            scratch = texture * hand.scratch * (0.6 + 0.6 * bristle - 0.7 * lump)
            opacity = clamp(1 - rough * (1 - hand.opacity) - scratch, 0.0, 1.0)
            if len(templates):
                opacity *= footprint.stencil(frame, templates, 2 * ahead / length, offset * zoom)
            mark[station, lane, _OPACITY] = opacity


@helper
def _lay(
    marks: Floats,
    paint: Floats,
    tooth: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    grid: _Grid,
    params: RenderParams,
    hand: Handling,
) -> None:
    """`marks` is the mark, flat. This is where a large painting spends its time."""
    zero, one, half = np.float32(0), np.float32(1), np.float32(0.5)
    rough, wet, glazes = grid.rough, stroke[BLEND], hand.opacity < 1
    bite = np.float32(rough * hand.bite * (1.1 - wet) * clamp(stroke[WIDTH] / 4, 0.4, 1.0))
    sharp, grain = (
        np.float32(hand.sharp * (1 - 0.7 * wet) * (0.5 + 0.5 * rough)),
        np.float32(rough * hand.grain),
    )
    near = int(_RIDGE * params.zoom + 0.5)
    catch = np.float32(hand.catch * _RIDGE * params.zoom / near)
    last_lane, last_station = np.float32(grid.lanes - 1), np.float32(grid.stations - 1)
    per_lane = last_lane / (2 * grid.reach * params.zoom)
    per_station = last_station * stroke[LENGTH] / (4 * grid.extent)
    # Along a row, the station changes evenly and the lane as a parabola.
    pace = frame.cos / frame.half_length
    station_step, lane_curve = (
        np.float32(pace * per_station),
        np.float32(-frame.swing * pace**2 * per_lane),
    )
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
            at = _VALUES * (int(station) * _MOST_LANES + int(lane))
            aside, ahead = lane - np.floor(lane), station - np.floor(station)
            contact = _read(marks, at + _CONTACT, aside, ahead)
            if contact < np.float32(_OUT_OF_TOUCH / 2):
                continue
            y, x = np.uint64(row), np.uint64(column)
            under = paint[y, x, HEIGHT]
            weave = tooth[y, x] * max(one - half * under, half)
            # A ridge of earlier paint stands over a place nearby that this stroke has yet to reach.
            nearby = paint[below, np.uint64(max(column - near, 0)), HEIGHT]
            crest = weave + min(max(catch * (under - nearby), -one - one), one + one)
            cover = min(max((contact + bite * crest) * sharp + half, zero), one)
            # The brush flattens most of what is under it.
            added = _read(marks, at + HEIGHT, aside, ahead) - np.float32(0.7) * under
            paint[y, x, HEIGHT] = under + cover * added
            # Colour changes little from lane to lane, so the nearest will do.
            nearest, shade = at + _VALUES * (aside > half), one + grain * weave
            if glazes:
                # Thin paint is wiped off the crests.
                opacity = _read(marks, at + _OPACITY, aside, ahead)
                cover *= min(opacity - np.float32(0.35) * crest * opacity * (one - opacity), one)
                for channel in range(3):
                    colour = _between(marks, nearest + channel, ahead) * shade
                    paint[y, x, channel] = _mixed(paint[y, x, channel], colour, one - cover, cover)
            else:
                cover *= _between(marks, nearest + _OPACITY, ahead)
                for channel in range(3):
                    colour = _between(marks, nearest + channel, ahead) * shade
                    paint[y, x, channel] += cover * (colour - paint[y, x, channel])


def pull(
    paint: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, hand: Handling
) -> None:
    """Lay the strokes in turn on `paint`, (H, W, 4), over a canvas whose height is `tooth`."""
    mark = np.zeros((_MOST_STATIONS, _MOST_LANES, _VALUES), np.float32)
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
        rough = params.rough * clamp(_LEAST_ROUGH + stroke[BLEND] / _ROUGH_BLEND, 0.0, 1.0)
        margin = 1.4 + rough * clamp(0.22 * stroke[WIDTH], 0.0, 8.0)
        frame = footprint.frame_of(stroke, params.zoom, margin * params.zoom)
        reach = stroke[WIDTH] / 2 * (1 + abs(frame.taper)) + margin
        extent, coarse = stroke[LENGTH] / 2 + margin, 1 + stroke[WIDTH] / _COARSER
        grid = _Grid(
            int(clamp(2 * reach / _LANE / coarse, _FEWEST, _MOST_LANES)),
            int(clamp(2 * extent / _STATION / coarse, _FEWEST, _MOST_STATIONS)),
            reach,
            extent,
            rough,
        )
        _work_out(mark, paint, stroke, frame, grid, params, hand)
        _lay(marks, paint, tooth, stroke, frame, grid, params, hand)


@helper
def _mixed(first: Any, second: Any, first_parts: Any, second_parts: Any) -> Any:
    """One channel of two paints. The harmonic mean favours the darker, as pigments do."""
    gloss = np.float32(_GLOSS)
    weight = second_parts * (first + gloss)
    return first + (second - first) * weight / (weight + first_parts * (second + gloss))


@helper
def _read(marks: Floats, at: int, aside: np.float32, ahead: np.float32) -> Any:
    """A value of the mark, between two lanes and two stations."""
    here = _between(marks, at, ahead)
    return here + (_between(marks, at + _VALUES, ahead) - here) * aside


@helper
def _between(marks: Floats, at: int, ahead: np.float32) -> Any:
    """The same in one lane."""
    here = marks[np.uint64(at)]
    return here + (marks[np.uint64(at + _VALUES * _MOST_LANES)] - here) * ahead
