"""A bristle stroke in its own coordinates: lanes across it, and stations along it.

Their spacing is in points, so a mark is alike at any scale. Each lane carries its own paint, and
picks up what it crosses. A mark's contact is over 0 where the brush leaves paint on an even canvas.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.oil.handling import Handling
from artjudge.painter.media.surfaces.surface import RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, helper
from artjudge.painter.strokes.plan import BLEND, LENGTH, LOAD, RED, TAPER, WIDTH, Floats, Strokes

HEIGHT = 3
"""The channel after the colour, in a canvas or a mark: the paint's thickness, about 0 to 2."""
CONTACT, OPACITY, VALUES = 4, 5, 6
MOST_LANES, MOST_STATIONS = 100, 96
OUT_OF_TOUCH = -2.0
"""A contact at which no paint is left, even on a ridge."""

_FEWEST = 9  # lanes, or stations
_LANE, _STATION = 0.55, 1.6  # points apart, in a narrow stroke
_COARSER = 30.0  # points: a stroke of this width has them twice as far apart
_MARGIN, _MARGIN_A_WIDTH, _WIDEST_MARGIN = 1.4, 0.22, 8.0  # how far paint may stray, in points
_LEAST_ROUGH, _ROUGH_BLEND = 0.2, 0.125  # a stroke with little `blend` is also less irregular
_FULL_TEXTURE, _LEAST_TEXTURE = 6.0, 0.15  # a brush under so many points wide leaves a cleaner mark
_CRISP = 0.6  # points: the breadth of the sharpest edge
_GLOSS = 0.3  # surface reflection, without which black would dominate every mixture
_FILM = 0.02  # the thickness of the thinnest paint

# Each is a + b * x. The comment gives x.
_BODY = (0.25, 1.1)  # the square of the paint's tone
_CLEAR, _LEAST_CLEAR = (3.0, -3.3), 0.1  # the paint's tone
_TRACK, _CLUMP, _WAVE = (1.1, 0.05), (1.5, 0.3), (5.0, 1.4)  # the stroke's width; these are lengths
_EXCHANGE, _RIM = (3.0, 0.8), (0.8, 0.06)  # likewise: over which paint is exchanged, and is heaped
_SUPPLY = (-1.1, 2.6)  # the load: at 0.42, half of the canvas is touched
_REFILL, _DEPOSIT = (1.6, -1.2), (1.25, -0.7)  # the way along the stroke, 0 to 1

_TRACK_RUN, _CLUMP_RUN = 9.0, 2.9  # the length of each, in its breadths
_CLUMPING = 0.3  # what a clump adds to the contact and to the thickness
_SIDE_FRAY, _START_FRAY = 0.6, 0.25  # as shares of that at the end
# A brush that lifts is wider than planned until the square of the way along the stroke is this.
_SWELL_UNTIL = 0.75
_SHAPE_GAIN = 3.5  # paint ends a little outside its shape, so that neighbours meet

# The mean, the deviation, the least and the most of what is drawn for each stroke.
_FLANK, _SLANT = (0.0, 1.5, -1.0, 1.0), (0.0, 0.15, -0.15, 0.15)
_BLUNT, _LIFT, _TAIL = (0.6, 0.5, 0.0, 1.0), (0.15, 0.25, 0.0, 0.6), (0.6, 0.4, 0.1, 1.2)
_SPREAD, _NORMAL = (0.0, 0.55, -2.0, 2.0), (0.0, 1.0, -3.0, 3.0)


class Grid(NamedTuple):
    """The size of a mark. Lengths are in points."""

    lanes: int
    stations: int
    margin: float
    reach: float
    """Half its breadth."""
    extent: float
    """Half its length."""
    rough: float
    """How much of the handling's irregularity it has, 0 to 1."""


class _Gesture(NamedTuple):
    """What makes one stroke unlike the next."""

    origin: float
    """Its place in the table of noise."""
    texture: float
    """How much its bristles show, 0 to 1."""
    clear: float
    """How transparent its pigment is, 0 to 1. White hides what is under it."""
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
def grid_of(stroke: Strokes, roughness: float) -> Grid:
    rough = roughness * clamp(_LEAST_ROUGH + stroke[BLEND] / _ROUGH_BLEND, 0.0, 1.0)
    margin = _MARGIN + rough * clamp(_MARGIN_A_WIDTH * stroke[WIDTH], 0.0, _WIDEST_MARGIN)
    reach = stroke[WIDTH] / 2 * (1 + abs(stroke[TAPER])) + margin
    extent, coarse = stroke[LENGTH] / 2 + margin, 1 + stroke[WIDTH] / _COARSER
    lanes = int(clamp(2 * reach / _LANE / coarse, float(_FEWEST), float(MOST_LANES)))
    stations = int(clamp(2 * extent / _STATION / coarse, float(_FEWEST), float(MOST_STATIONS)))
    return Grid(lanes, stations, margin, reach, extent, rough)


@helper
def work_out(
    mark: Floats,
    paint: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    grid: Grid,
    params: RenderParams,
    hand: Handling,
) -> None:
    """Fill `mark`, (stations, lanes, values), for a stroke that is pulled across `paint`."""
    zoom, outline, templates, table, _, labels = params
    width, length, wet, half = stroke[WIDTH], stroke[LENGTH], stroke[BLEND], stroke[WIDTH] / 2
    gesture = _gesture(stroke, frame.grain, grid.rough, table, hand)
    origin, texture, wobble = gesture.origin, gesture.texture, grid.rough * hand.wobble
    tracks, clumps = 1 / _at(_TRACK, width), 1 / _at(_CLUMP, width)
    step, spacing = 2 * grid.extent / (grid.stations - 1), 2 * grid.reach / (grid.lanes - 1)
    travel, landing = step / _at(_EXCHANGE, width), _CRISP + texture * half * wet * wet / 2
    for station in range(grid.stations):
        ahead = station * step - grid.extent
        way, wave = clamp(ahead / length + 0.5, 0.0, 1.0), origin + ahead / _at(_WAVE, width)
        breadth = half * _profile(outline, way, frame.taper, gesture)
        breadth *= 1 + wobble * noise(table, origin + 23, wave)
        middle = wobble * half * noise(table, origin + 19, wave)
        supply = _at(_SUPPLY, stroke[LOAD]) + texture * hand.drying * (0.5 - way)
        refill = travel * _at(_REFILL, way)
        refill /= 1 + refill
        for lane in range(grid.lanes):
            offset = lane * spacing - grid.reach
            side = (offset - middle) / max(breadth, 0.01)
            edge, track = clamp(side, -1.0, 1.0), origin + side * half
            clump = noise(table, track * clumps + 40, origin + ahead * clumps / _CLUMP_RUN)
            bristle = noise(table, track * tracks, origin + ahead * tracks / _TRACK_RUN)
            bristle *= clamp(1 - _CLUMPING * clump * gesture.flank, 0.0, 2.0)
            ragged = texture * (hand.fray * bristle + _CLUMPING * clump)

            softness = hand.soft * (0.4 + wet * (1 + gesture.flank * edge)) / 2
            softness = _CRISP + texture * half * (0.04 + softness)
            from_start = length / 2 + ahead + gesture.slant * edge
            contact = min(
                (breadth - abs(offset - middle)) / softness + _SIDE_FRAY * ragged,
                (from_start + _START_FRAY * half * ragged) / landing,
                (length - from_start) / gesture.tail + ragged,
                supply + ragged,
                2 * min(grid.reach - abs(offset), grid.extent - abs(ahead)) + OUT_OF_TOUCH,
            )
            x, y = footprint.place(frame, 2 * ahead / length, offset * zoom)
            if frame.shape and contact > OUT_OF_TOUCH:
                over = hand.overrun * (gesture.overrun + _CLUMPING * bristle)
                inside = _inside(labels, frame, x / zoom, y / zoom, over)
                contact = min(contact, OUT_OF_TOUCH * (1 - _SHAPE_GAIN * inside))
            mark[station, lane, CONTACT] = contact

            row = np.uint64(clamp(y + 0.5, 0.0, paint.shape[0] - 1.0))
            column = np.uint64(clamp(x + 0.5, 0.0, paint.shape[1] - 1.0))
            # The brush's edges pick up twice as much as its middle, and the priming is dry.
            taken = clamp(_CLUMPING * (2 + 2 * edge * edge + bristle + clump), 0.0, 2.0)
            taken *= hand.pickup * wet * travel * clamp(contact + 1, 0.0, 1.0)
            taken *= paint[row, column, HEIGHT] > 0
            streak = hand.streak * (0.7 * bristle + clump)
            for channel in range(3):
                own = stroke[RED + channel]
                own += texture * room(own) * (streak + gesture.tinge[channel] * clump)
                own = clamp(own, 0.0, 1.0)
                held = mark[station - 1, lane, channel] if station else own
                held += refill * (own - held)
                mark[station, lane, channel] = mixed(held, paint[row, column, channel], 1.0, taken)

            rim = clamp(1.5 - contact * softness / _at(_RIM, width), 0.0, 1.0) / softness
            relief = _at(_DEPOSIT, way) + gesture.grooves * bristle + _CLUMPING * clump
            relief += hand.ridge * rim * (1 + clump) / 2
            mark[station, lane, HEIGHT] = _FILM + gesture.body * max(relief, 0.0)
            scratch = texture * hand.scratch * 0.6 * (1 + bristle - clump)
            shown = gesture.clear * (grid.rough * (1 - hand.opacity) + scratch)
            opacity = clamp(1 - shown, 0.0, 1.0)
            if len(templates):
                opacity *= footprint.stencil(frame, templates, 2 * ahead / length, offset * zoom)
            mark[station, lane, OPACITY] = opacity


@helper
def mixed(first: Any, second: Any, first_parts: Any, second_parts: Any) -> Any:
    """One channel of two paints. The harmonic mean favours the darker, as pigments do."""
    gloss = np.float32(_GLOSS)
    weight = second_parts * (first + gloss)
    return first + (second - first) * weight / (weight + first_parts * (second + gloss))


@helper
def room(value: float) -> float:
    """How far a channel of a colour may vary: 1 in the middle tones, less near black and white."""
    return 0.3 + 2.8 * value * (1 - value)


@helper
def _gesture(stroke: Strokes, grain: int, rough: float, table: Floats, hand: Handling) -> _Gesture:
    width, origin = stroke[WIDTH], grain * 0.37
    texture = rough * clamp(width / _FULL_TEXTURE, _LEAST_TEXTURE, 1.0)
    tone = (stroke[RED] + stroke[RED + 1] + stroke[RED + 2]) / 3
    # Blending flattens paint, though never quite.
    body = hand.body * texture * _at(_BODY, tone * tone) * stroke[LOAD] * (1.15 - stroke[BLEND])
    lifting = hand.tail * texture * min(stroke[LENGTH], 3 * width)
    return _Gesture(
        origin,
        texture,
        clamp(_at(_CLEAR, tone), _LEAST_CLEAR, 1.0),
        body * math.exp(_drawn(table, origin, 0, _SPREAD)),
        hand.grooves * math.exp(_drawn(table, origin, 1, _SPREAD)),
        _drawn(table, origin, 2, _FLANK),
        rough * width * _drawn(table, origin, 3, _SLANT),
        rough * _drawn(table, origin, 4, _BLUNT),
        rough * _drawn(table, origin, 5, _LIFT),
        _CRISP + lifting * _drawn(table, origin, 6, _TAIL),
        _drawn(table, origin, 7, _SPREAD),
        (
            hand.tinge * _drawn(table, origin, 8, _NORMAL),
            hand.tinge * _drawn(table, origin, 9, _NORMAL),
            hand.tinge * _drawn(table, origin, 10, _NORMAL),
        ),
    )


@helper
def _drawn(
    table: Floats, origin: float, number: int, law: tuple[float, float, float, float]
) -> float:
    mean, deviation, least, most = law
    return clamp(mean + deviation * noise(table, origin, 6.0 * number), least, most)


@helper
def _at(line: tuple[float, float], x: float) -> float:
    return line[0] + line[1] * x


@helper
def _profile(outline: Floats, way: float, taper: float, gesture: _Gesture) -> float:
    """The mark's share of the stroke's width. The outline's very ends have no width."""
    share = outline[int((0.012 + 0.976 * way) * (len(outline) - 1))]
    share += gesture.blunt * (1 - share) * (1 - way / 2)
    return float(
        share * (1 + taper * (2 * way - 1)) * (1 + gesture.lift * (_SWELL_UNTIL - way * way))
    )


@helper
def _inside(
    labels: shapes.Labels, frame: footprint.Frame, x: float, y: float, over: float
) -> float:
    """Whether a place is in the stroke's shape, or a bristle that strays by `over` reaches it."""
    inside = 0.0
    for strays in range(2):
        right, down = (
            strays * over * (frame.cos + frame.sin),
            strays * over * (frame.sin - frame.cos),
        )
        inside = max(inside, shapes.inside(labels, frame.shape, x + right, y + down))
        if inside == 1:
            break
    return inside
