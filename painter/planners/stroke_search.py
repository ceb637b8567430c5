"""The stroke search: guess a stroke from the picture, then hill-climb on the error it removes.

`sheet` is the working canvas, float32 (H, W, 8). Its channels are the target colour (3), the weight
of the pixel's error, the colour so far (3), and the share of the pixel that is still unpainted.
A stroke's energy is the weighted squared error that it removes.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
    FIELDS,
    GRAIN,
    GREEN,
    LENGTH,
    LOAD,
    RED,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
)
from artjudge.painter.strokes.shapes import Labels

TARGET, WEIGHT, CANVAS, BARE = 0, 3, 4, 7
LEAST_ENERGY = 1e-3
"""A stroke that removes less error than this is not made."""

_HUE_TOLERANCE = 0.08
_VALUE_TOLERANCE = 0.1
_SAMPLES_ACROSS = 3.2
_LEAST_LOAD = 0.35
_HUGE = 1e30  # the loops are compiled on the promise that nothing is infinite
_VARIATIONS, _MOVES = 3, 7
_FIELD_COUNT = len(FIELDS)


class StrokeLimits(NamedTuple):
    """Bounds on the strokes of one pass. Lengths are in points."""

    min_width: float
    max_width: float
    min_aspect: float
    max_aspect: float
    max_turn: float
    """Radians away from the flow."""
    max_bend: float
    max_taper: float
    bare_cost: float
    """The squared error that a bare pixel counts for."""
    stretch: float = 1.0
    """How much longer than usual a stroke runs, when `max_brush` narrows it."""
    least_energy: float = LEAST_ENERGY


_UNUSED_LIMITS = StrokeLimits(1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0)


class BrushParams(NamedTuple):
    """The brush's shape and the paint's behaviour, as the compiled loops need them."""

    zoom: float
    """Pixels a point."""
    outline: NDArray[np.float64]
    templates: NDArray[np.uint8]
    paints: NDArray[np.float64]
    """(count, 3), the only colours allowed; empty to allow any."""
    glazing: bool
    """Colours are absorbances, and a paint can be thinned to any strength."""
    strongest: float
    """The largest value that a colour may have."""
    opacity: float
    hiding: float
    """1 if a stroke replaces what is under it, 0 if it adds to it."""
    labels: Labels = np.zeros((0, 0), np.int16)
    """The shapes, at the sheet's size."""
    pigments: NDArray[np.float64] = np.zeros((0, 3))
    """(count, 3), the pigments that a stroke's colour is pulled toward."""


def cell_errors(
    sheet: Floats, density: Floats, cell: int, hiding: bool, bare_cost: float
) -> Floats:
    """For each square of `cell` pixels: its squared error, times the sampling density."""
    errors = np.empty([-(-side // cell) for side in density.shape], np.float32)
    density, least = np.asarray(density, np.float32), -_HUGE if hiding else 0.0
    _cell_errors(errors, sheet, density, cell, least, float(bare_cost))
    return errors


@compiled
def _cell_errors(
    errors: Floats, sheet: Floats, density: Floats, cell: int, least: float, bare_cost: float
) -> None:
    """A miss under `least` counts as that: paint that only adds cannot mend what is too dark."""
    height, width = density.shape
    share = 1 / (cell * cell)
    for row in range(errors.shape[0]):
        for column in range(errors.shape[1]):
            red = green = blue = weight = chance = bare = 0.0
            for y in range(row * cell, min((row + 1) * cell, height)):
                for x in range(column * cell, min((column + 1) * cell, width)):
                    i, j = np.uint64(y), np.uint64(x)
                    red += sheet[i, j, TARGET] - sheet[i, j, CANVAS]
                    green += sheet[i, j, TARGET + 1] - sheet[i, j, CANVAS + 1]
                    blue += sheet[i, j, TARGET + 2] - sheet[i, j, CANVAS + 2]
                    weight += sheet[i, j, WEIGHT]
                    bare += sheet[i, j, BARE]
                    chance += density[i, j]
            miss = _squared(max(red, least), max(green, least), max(blue, least)) * share * share
            errors[row, column] = (miss * weight * chance * share + bare_cost * bare) * share


@helper
def _squared(red: float, green: float, blue: float) -> float:
    return red * red + green * green + blue * blue


def guess(
    strokes: Strokes, hsv: Floats, directions: Floats, zoom: float, limits: StrokeLimits
) -> None:
    """Give each anchor its angle and bend from the flow, and its lengths from HSV (4.5.2)."""
    _guess(strokes, hsv, directions, zoom, limits, np.empty(4))


@compiled
def _guess(
    strokes: Strokes,
    hsv: Floats,
    directions: Floats,
    zoom: float,
    limits: StrokeLimits,
    reach: NDArray[np.float64],
) -> None:
    height, width = directions.shape
    last_row, last_column = height - 1.0, width - 1.0
    for index in range(len(strokes)):
        stroke = strokes[index]
        x, y = stroke[X] * zoom, stroke[Y] * zoom
        column, row = int(x), int(y)
        angle = float(directions[row, column])
        for side in range(4):
            cos, sin = math.cos(angle + side * math.pi / 2), math.sin(angle + side * math.pi / 2)
            limit = limits.max_width * zoom / 2 * (1.0 if side % 2 else limits.max_aspect)
            steps = 1.0
            while steps < limit:
                i = int(clamp(y + steps * sin, 0.0, last_row))
                j = int(clamp(x + steps * cos, 0.0, last_column))
                turn = abs(hsv[i, j, 0] - hsv[row, column, 0]) / 360
                # Hue is weighted by chroma, since a grey's hue is noise.
                hue = (0.5 - abs(turn - 0.5)) * hsv[row, column, 1] * hsv[row, column, 2] * 2
                value = abs(hsv[i, j, 2] - hsv[row, column, 2])
                if hue > _HUE_TOLERANCE or value > _VALUE_TOLERANCE:
                    break
                steps += 1
            reach[side] = (steps - 0.5) / zoom
        cos, sin = math.cos(angle), math.sin(angle)
        ahead, aside = (reach[0] - reach[2]) / 2, (reach[1] - reach[3]) / 2
        stroke[X] += ahead * cos - aside * sin
        stroke[Y] += ahead * sin + aside * cos
        stroke[ANGLE] = angle
        stroke[LENGTH], stroke[WIDTH] = reach[0] + reach[2], reach[1] + reach[3]
        for end in range(-1, 2, 2):
            i = int(clamp((stroke[Y] + end * sin * stroke[LENGTH] / 2) * zoom, 0.0, last_row))
            j = int(clamp((stroke[X] + end * cos * stroke[LENGTH] / 2) * zoom, 0.0, last_column))
            stroke[BEND] += end * math.sin(2 * (directions[i, j] - angle)) / 8
        _confine(stroke, angle, limits)


@helper
def _confine(stroke: Strokes, angle: float, limits: StrokeLimits) -> None:
    width = stroke[WIDTH] = clamp(stroke[WIDTH], limits.min_width, limits.max_width)
    stroke[LENGTH] = clamp(stroke[LENGTH], width * limits.min_aspect, width * limits.max_aspect)
    stroke[ANGLE] = clamp(stroke[ANGLE], angle - limits.max_turn, angle + limits.max_turn)
    stroke[BEND] = clamp(stroke[BEND], -limits.max_bend, limits.max_bend)
    stroke[TAPER] = clamp(stroke[TAPER], -limits.max_taper, limits.max_taper)


@helper
def cover_at(
    frame: footprint.Frame,
    outline: NDArray[np.float64],
    templates: NDArray[np.uint8],
    labels: Labels,
    column: int,
    row: int,
) -> float:
    if frame.shape and labels[np.uint64(row), np.uint64(column)] != frame.shape:
        return 0.0
    along, across = footprint.locate(frame, column, row)
    cover = clamp(footprint.depth(frame, outline, along, across) + 0.5, 0.0, 1.0)
    if len(templates):
        cover *= footprint.stencil(frame, templates, along, across)
    return cover


@helper
def _energy(stroke: Strokes, sheet: Floats, params: BrushParams, bare_cost: float) -> float:
    """Give the stroke its best colour, and return the squared error that it would remove."""
    frame = footprint.frame_of(stroke, params.zoom, 0.5)
    outline, templates, labels = params.outline, params.templates, params.labels
    step = 1 + int(frame.half_width * 2 / _SAMPLES_ACROSS / 1.4)
    red = green = blue = mass = gain = 0.0
    top, bottom = footprint.rows(frame, sheet.shape[0])
    for row in range(top + step // 2, bottom, step):
        left, right = footprint.columns(frame, row, sheet.shape[1])
        for column in range(left + (row // step * 3 - left) % step, right, step):
            y, x = np.uint64(row), np.uint64(column)
            cover = cover_at(frame, outline, templates, labels, column, row)
            alpha, weight = cover * params.opacity, sheet[y, x, WEIGHT]
            before_red = sheet[y, x, TARGET] - sheet[y, x, CANVAS]
            before_green = sheet[y, x, TARGET + 1] - sheet[y, x, CANVAS + 1]
            before_blue = sheet[y, x, TARGET + 2] - sheet[y, x, CANVAS + 2]
            need_red = before_red + alpha * params.hiding * sheet[y, x, CANVAS]
            need_green = before_green + alpha * params.hiding * sheet[y, x, CANVAS + 1]
            need_blue = before_blue + alpha * params.hiding * sheet[y, x, CANVAS + 2]
            gain += weight * _squared(before_red, before_green, before_blue)
            gain -= weight * _squared(need_red, need_green, need_blue)
            gain += bare_cost * cover * sheet[y, x, BARE]
            red += weight * alpha * need_red
            green += weight * alpha * need_green
            blue += weight * alpha * need_blue
            mass += weight * alpha * alpha
    if mass < 1e-6:
        return 0.0
    red, green, blue = red / mass, green / mass, blue / mass
    missed = mix(stroke, red, green, blue, params)
    return (gain + mass * (_squared(red, green, blue) - missed)) * step * step


@helper
def mix(stroke: Strokes, red: float, green: float, blue: float, params: BrushParams) -> float:
    """Give the stroke the allowed colour nearest to this one; return the squared distance."""
    stroke[RED] = clamp(red, 0.0, params.strongest)
    stroke[GREEN] = clamp(green, 0.0, params.strongest)
    stroke[BLUE] = clamp(blue, 0.0, params.strongest)
    stroke[LOAD] = 1.0
    nearest = _squared(stroke[RED] - red, stroke[GREEN] - green, stroke[BLUE] - blue)
    for index in range(len(params.paints)):
        r, g, b = params.paints[index, 0], params.paints[index, 1], params.paints[index, 2]
        load = 1.0
        if params.glazing:
            load = (r * red + g * green + b * blue) / (_squared(r, g, b) + 1e-9)
            load = clamp(load, 0.0, clamp(params.strongest * 3 / (r + g + b + 1e-9), 0.0, 1.0))
        distance = _squared(r * load - red, g * load - green, b * load - blue)
        if index == 0 or distance < nearest:
            nearest = distance
            stroke[RED], stroke[GREEN], stroke[BLUE], stroke[LOAD] = r, g, b, load
    return nearest


def energies(strokes: Strokes, sheet: Floats, params: BrushParams, bare_cost: float) -> Strokes:
    """Give each stroke its best colour, and return the error that each would remove alone."""
    found, draws = np.full(len(strokes), -_HUGE), np.zeros((len(strokes), _VARIATIONS))
    limits = _UNUSED_LIMITS._replace(bare_cost=float(bare_cost), least_energy=_HUGE)
    try_and_lay(strokes, found, draws, 1, 1, sheet, params, limits, np.empty(len(FIELDS)))
    return found


def place(
    candidates: Strokes,
    expected: Strokes,
    draws: Strokes,
    count: int,
    sheet: Floats,
    params: BrushParams,
    limits: StrokeLimits,
) -> int:
    """Lay up to `count` of the candidates in turn, move those to the front, and count them.

    A candidate is skipped if half its `expected` energy is gone by its turn. Its row of
    `draws` holds three amounts that vary its colour, and then nudges to try on its shape.
    """
    least, tries = expected - abs(expected) / 2, 1 + draws.shape[1] - _VARIATIONS
    trial = np.empty(len(FIELDS))
    return try_and_lay(candidates, least, draws, tries, count, sheet, params, limits, trial)


def lay(strokes: Strokes, variation: Strokes, sheet: Floats, params: BrushParams) -> None:
    """Lay them all, each with its colour shifted by its row of `variation`."""
    count, trial = len(strokes), np.empty(len(FIELDS))
    try_and_lay(strokes, np.empty(count), variation, 0, count, sheet, params, _UNUSED_LIMITS, trial)


@compiled
def try_and_lay(
    strokes: Strokes,
    energy: Strokes,
    draws: Strokes,
    tries: int,
    count: int,
    sheet: Floats,
    params: BrushParams,
    limits: StrokeLimits,
    trial: Strokes,
) -> int:
    """The one loop of `energies`, `place` and `lay`: three would take twice as long to compile.

    `energy` comes with the least that each stroke must remove at its first try, and leaves with the
    most that it did. With no `tries`, every stroke is laid as it is.
    """
    laid = 0
    for index in range(len(strokes)):
        if laid >= count:
            break
        stroke, best = strokes[index], -_HUGE
        angle = stroke[ANGLE]
        for turn in range(tries):
            _copy(stroke, trial)
            if turn:
                amount = draws[index, _VARIATIONS + turn - 1] * (1.2 - turn / (tries - 1))
                _nudge(trial, (turn - 1) % _MOVES, amount)
                _confine(trial, angle, limits)
            removed = _energy(trial, sheet, params, limits.bare_cost)
            if turn == 0 and removed < energy[index]:
                break
            if removed > best:
                best = removed
                _copy(trial, stroke)
        energy[index] = best
        if best > limits.least_energy or not tries:
            _vary(stroke, draws[index], params)
            if draws[index, 1] and len(params.pigments) and not len(params.paints):
                _purify(stroke, draws[index, 1], sheet, params)
            cover(stroke, sheet, params)
            _copy(stroke, strokes[laid])
            laid += 1
    return laid


@helper
def _copy(stroke: Strokes, into: Strokes) -> None:
    for field in range(_FIELD_COUNT):
        into[field] = stroke[field]


@helper
def _nudge(stroke: Strokes, move: int, amount: float) -> None:
    ahead = aside = 0.0
    length, width = stroke[LENGTH], stroke[WIDTH]
    if move < 2:  # one end
        stroke[LENGTH] *= math.exp(0.4 * amount)
        ahead = (move - 0.5) * (stroke[LENGTH] - length)
    elif move < 4:  # one side
        stroke[WIDTH] *= math.exp(0.4 * amount)
        aside = (move - 2.5) * (stroke[WIDTH] - width)
    elif move == 4:
        stroke[ANGLE] += amount * width / length
    elif move == 5:
        stroke[BEND] += amount * width / length
        aside = -amount * width / 6
    else:
        stroke[TAPER] += 0.4 * amount
    cos, sin = math.cos(stroke[ANGLE]), math.sin(stroke[ANGLE])
    stroke[X] += ahead * cos - aside * sin
    stroke[Y] += ahead * sin + aside * cos


@helper
def _vary(stroke: Strokes, amounts: NDArray[np.float64], params: BrushParams) -> None:
    """Vary a colour by `amounts`: a change of tone, a purity, and a share of its strength."""
    if params.glazing:
        stroke[LOAD] *= amounts[2]
    if len(params.paints):
        # A fixed paint cannot change its colour, only how thinly it is laid.
        stroke[LOAD] = clamp(stroke[LOAD] * (1 + amounts[0] * params.glazing), 0.0, 1.0)
        return
    for channel in range(3):
        value = stroke[RED + channel]
        value += amounts[0] * (value if params.glazing else 0.2 + 3.2 * value * (1 - value))
        stroke[RED + channel] = clamp(value, 0.0, 9.0 if params.glazing else 1.0)


@helper
def _purify(stroke: Strokes, purity: float, sheet: Floats, params: BrushParams) -> None:
    """Replace the colour by a thinner coat of a pure pigment, to about the same effect."""
    row = int(clamp(stroke[Y] * params.zoom, 0.0, sheet.shape[0] - 1.0))
    column = int(clamp(stroke[X] * params.zoom, 0.0, sheet.shape[1] - 1.0))
    best, least, its_load = 0, 1e9, 1.0
    for index in range(len(params.pigments)):
        wanted = offered = both = 0.0
        for channel in range(3):
            under = 0.0 if params.glazing else sheet[row, column, CANVAS + channel]
            want, offer = stroke[RED + channel] - under, params.pigments[index, channel] - under
            wanted += want * want
            offered += offer * offer
            both += want * offer
        load = both / (offered + 1e-6)
        load = load if params.glazing else clamp(load, _LEAST_LOAD, 1.0)
        miss = math.sqrt(abs(wanted - 2 * load * both + load * load * offered))
        jitter = stroke[GRAIN] * (index + 1) * 0.618034
        jitter -= int(jitter)
        miss += jitter * (0.15 * math.sqrt(wanted) if params.glazing else 0.07)
        if miss < least:
            best, least, its_load = index, miss, load
    load = 1.0 if params.glazing else 1 + purity * (its_load - 1)
    for channel in range(3):
        paint = params.pigments[best, channel] * (its_load if params.glazing else 1.0)
        share = purity if params.glazing else purity * its_load / load
        stroke[RED + channel] += share * (paint - stroke[RED + channel])
    stroke[LOAD] *= load


@helper
def cover(stroke: Strokes, sheet: Floats, params: BrushParams) -> None:
    frame = footprint.frame_of(stroke, params.zoom, 0.5)
    outline, templates, labels = params.outline, params.templates, params.labels
    # A lighter load thins a glaze, and lets what is under an opaque paint show through.
    strength = stroke[LOAD] if params.glazing else 1.0
    opacity = params.opacity * (1.0 if params.glazing else stroke[LOAD])
    top, bottom = footprint.rows(frame, sheet.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, sheet.shape[1])
        for column in range(left, right):
            y, x = np.uint64(row), np.uint64(column)
            share = cover_at(frame, outline, templates, labels, column, row)
            for channel in range(3):
                under = sheet[y, x, CANVAS + channel] * params.hiding
                change = stroke[RED + channel] * strength - under
                sheet[y, x, CANVAS + channel] += share * opacity * change
            sheet[y, x, BARE] *= 1 - share


@compiled
def remix(strokes: Strokes, paints: Strokes, params: BrushParams) -> None:
    for index in range(len(strokes)):
        mix(strokes[index], paints[index, 0], paints[index, 1], paints[index, 2], params)
