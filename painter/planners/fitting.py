"""The search for one stroke: a first guess from the picture, then refinement by its error.

The sheet is (H, W, 8): the target colour, how much the pixel matters, the colour so far, and how
bare the pixel still is.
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


class Hand(NamedTuple):
    """The strokes that the search may make. Lengths are in points."""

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
    """How much longer than usual a stroke runs, to make up for a brush that is held narrow."""


class Kit(NamedTuple):
    """The brush and the paint."""

    zoom: float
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
    box: NDArray[np.float64] = np.zeros((0, 3))
    """(count, 3), the paints that a stroke's colour leans to."""


@compiled
def misses(sheet: Floats, density: Floats, cell: int, hiding: bool, bare_cost: float) -> Floats:
    """How much each square of `cell` pixels calls for a stroke: its error, times its density."""
    height, width = density.shape
    sums = np.zeros(((height - 1) // cell + 1, (width - 1) // cell + 1, 5), np.float32)
    for row in range(height):
        for index in range(sums.shape[1]):
            for column in range(index * cell, min((index + 1) * cell, width)):
                for channel in range(3):
                    miss = (
                        sheet[row, column, TARGET + channel] - sheet[row, column, CANVAS + channel]
                    )
                    sums[row // cell, index, channel] += miss
                sums[row // cell, index, 3] += sheet[row, column, WEIGHT] * density[row, column]
                sums[row // cell, index, 4] += sheet[row, column, BARE]
    calls = np.empty(sums.shape[:2], np.float32)
    for row in range(sums.shape[0]):
        for column in range(sums.shape[1]):
            error = 0.0
            for channel in range(3):
                miss = sums[row, column, channel] / cell**2
                error += miss * miss if hiding or miss > 0 else 0.0
            calls[row, column] = error * sums[row, column, 3] + bare_cost * sums[row, column, 4]
    return calls


@compiled
def guess(strokes: Strokes, hsv: Floats, directions: Floats, zoom: float, hand: Hand) -> None:
    """Give each anchor its angle and bend from the flow, and its lengths from HSV (4.5.2)."""
    height, width = directions.shape
    reach = np.zeros(4)
    for stroke in strokes:
        x, y = stroke[X] * zoom, stroke[Y] * zoom
        column, row = int(x), int(y)
        angle = float(directions[row, column])
        for side in range(4):
            cos, sin = math.cos(angle + side * math.pi / 2), math.sin(angle + side * math.pi / 2)
            limit = hand.max_width * zoom / 2 * (1.0 if side % 2 else hand.max_aspect)
            steps = 1.0
            while steps < limit:
                i = int(clamp(y + steps * sin, 0, height - 1))
                j = int(clamp(x + steps * cos, 0, width - 1))
                turn = abs(hsv[i, j, 0] - hsv[row, column, 0]) / 360
                # A grey has no hue to speak of.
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
        for end in (-1.0, 1.0):
            i = int(clamp((stroke[Y] + end * sin * stroke[LENGTH] / 2) * zoom, 0, height - 1))
            j = int(clamp((stroke[X] + end * cos * stroke[LENGTH] / 2) * zoom, 0, width - 1))
            stroke[BEND] += end * math.sin(2 * (directions[i, j] - angle)) / 8
        _confine(stroke, angle, hand)


@helper
def _confine(stroke: Strokes, angle: float, hand: Hand) -> None:
    width = stroke[WIDTH] = clamp(stroke[WIDTH], hand.min_width, hand.max_width)
    stroke[LENGTH] = clamp(stroke[LENGTH], width * hand.min_aspect, width * hand.max_aspect)
    stroke[ANGLE] = clamp(stroke[ANGLE], angle - hand.max_turn, angle + hand.max_turn)
    stroke[BEND] = clamp(stroke[BEND], -hand.max_bend, hand.max_bend)
    stroke[TAPER] = clamp(stroke[TAPER], -hand.max_taper, hand.max_taper)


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
def _energy(stroke: Strokes, sheet: Floats, kit: Kit, bare_cost: float) -> float:
    """Give the stroke its best colour, and return the squared error that it would remove."""
    frame = footprint.frame_of(stroke, kit.zoom, 0.5)
    outline, templates, labels = kit.outline, kit.templates, kit.labels
    step = 1 + int(frame.half_width * 2 / _SAMPLES_ACROSS / 1.4)
    red = green = blue = mass = gain = 0.0
    top, bottom = footprint.rows(frame, sheet.shape[0])
    for row in range(top + step // 2, bottom, step):
        left, right = footprint.columns(frame, row, sheet.shape[1])
        for column in range(left + (row // step * 3 - left) % step, right, step):
            y, x = np.uint64(row), np.uint64(column)
            cover = cover_at(frame, outline, templates, labels, column, row)
            alpha, weight = cover * kit.opacity, sheet[y, x, WEIGHT]
            before_red = sheet[y, x, TARGET] - sheet[y, x, CANVAS]
            before_green = sheet[y, x, TARGET + 1] - sheet[y, x, CANVAS + 1]
            before_blue = sheet[y, x, TARGET + 2] - sheet[y, x, CANVAS + 2]
            need_red = before_red + alpha * kit.hiding * sheet[y, x, CANVAS]
            need_green = before_green + alpha * kit.hiding * sheet[y, x, CANVAS + 1]
            need_blue = before_blue + alpha * kit.hiding * sheet[y, x, CANVAS + 2]
            gain += weight * (before_red**2 + before_green**2 + before_blue**2)
            gain -= weight * (need_red**2 + need_green**2 + need_blue**2)
            gain += bare_cost * cover * sheet[y, x, BARE]
            red += weight * alpha * need_red
            green += weight * alpha * need_green
            blue += weight * alpha * need_blue
            mass += weight * alpha * alpha
    if mass < 1e-6:
        return 0.0
    red, green, blue = red / mass, green / mass, blue / mass
    missed = mix(stroke, red, green, blue, kit)
    return (gain + mass * (red**2 + green**2 + blue**2 - missed)) * step * step


@helper
def mix(stroke: Strokes, red: float, green: float, blue: float, kit: Kit) -> float:
    """Give the stroke the allowed colour nearest to this one; return the squared distance."""
    stroke[RED] = clamp(red, 0.0, kit.strongest)
    stroke[GREEN] = clamp(green, 0.0, kit.strongest)
    stroke[BLUE] = clamp(blue, 0.0, kit.strongest)
    stroke[LOAD] = 1.0
    nearest = (stroke[RED] - red) ** 2 + (stroke[GREEN] - green) ** 2 + (stroke[BLUE] - blue) ** 2
    for index in range(len(kit.paints)):
        r, g, b = kit.paints[index, 0], kit.paints[index, 1], kit.paints[index, 2]
        load = 1.0
        if kit.glazing:
            load = (r * red + g * green + b * blue) / (r * r + g * g + b * b + 1e-9)
            load = clamp(load, 0.0, clamp(kit.strongest * 3 / (r + g + b + 1e-9), 0.0, 1.0))
        distance = (r * load - red) ** 2 + (g * load - green) ** 2 + (b * load - blue) ** 2
        if index == 0 or distance < nearest:
            nearest = distance
            stroke[RED], stroke[GREEN], stroke[BLUE], stroke[LOAD] = r, g, b, load
    return nearest


@compiled
def energies(strokes: Strokes, sheet: Floats, kit: Kit, bare_cost: float) -> Strokes:
    """Give each stroke its best colour, and return the error that each would remove alone."""
    found = np.empty(len(strokes))
    for index in range(len(strokes)):
        found[index] = _energy(strokes[index], sheet, kit, bare_cost)
    return found


@compiled
def place(
    offers: Strokes,
    promises: Strokes,
    chances: Strokes,
    count: int,
    sheet: Floats,
    kit: Kit,
    hand: Hand,
) -> int:
    """Lay up to `count` of the offers in turn, and move those to the front. Returns their number.

    An offer is passed over if half the energy that it promised is gone by its turn. Its row of
    `chances` holds three amounts that vary its colour, and then nudges to try on its shape.
    """
    laid, nudges = 0, chances.shape[1] - 3
    trial = np.empty(offers.shape[1])
    for index in range(len(offers)):
        stroke, best = offers[index], -1e30
        angle = stroke[ANGLE]
        for turn in range(nudges + 1 if laid < count else 0):
            for field in range(len(trial)):
                trial[field] = stroke[field]
            if turn:
                _nudge(trial, (turn - 1) % 7, chances[index, turn + 2] * (1.2 - turn / nudges))
                _confine(trial, angle, hand)
            removed = _energy(trial, sheet, kit, hand.bare_cost)
            if turn == 0 and removed < promises[index] - abs(promises[index]) / 2:
                break
            if removed > best:
                best = removed
                for field in range(len(trial)):
                    stroke[field] = trial[field]
        if best > LEAST_ENERGY:
            _vary(stroke, chances[index], sheet, kit)
            cover(stroke, sheet, kit)
            for field in range(len(trial)):
                offers[laid, field] = stroke[field]
            laid += 1
    return laid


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


@compiled
def lay(strokes: Strokes, strays: Strokes, sheet: Floats, kit: Kit) -> None:
    """Lay them all, each with its colour shifted by its row of `strays`."""
    for index in range(len(strokes)):
        _vary(strokes[index], strays[index], sheet, kit)
        cover(strokes[index], sheet, kit)


@helper
def _vary(stroke: Strokes, amounts: NDArray[np.float64], sheet: Floats, kit: Kit) -> None:
    """A colour as a hand mixes it. `amounts` are a slip in tone, a purity, and the share laid."""
    if kit.glazing:
        stroke[LOAD] *= amounts[2]
    if len(kit.paints):
        return
    for channel in range(3):
        value = stroke[RED + channel]
        value += amounts[0] * (value if kit.glazing else 0.2 + 3.2 * value * (1 - value))
        stroke[RED + channel] = clamp(value, 0.0, 9.0 if kit.glazing else 1.0)
    if amounts[1] and len(kit.box):
        _purify(stroke, amounts[1], sheet, kit)


@helper
def _purify(stroke: Strokes, purity: float, sheet: Floats, kit: Kit) -> None:
    """Take a stronger paint from the box and lay less of it, to about the same effect."""
    row = int(clamp(stroke[Y] * kit.zoom, 0, sheet.shape[0] - 1))
    column = int(clamp(stroke[X] * kit.zoom, 0, sheet.shape[1] - 1))
    best, least, its_load = 0, 1e9, 1.0
    for index in range(len(kit.box)):
        wanted = offered = both = 0.0
        for channel in range(3):
            under = 0.0 if kit.glazing else sheet[row, column, CANVAS + channel]
            want, offer = stroke[RED + channel] - under, kit.box[index, channel] - under
            wanted, offered, both = wanted + want**2, offered + offer**2, both + want * offer
        load = both / (offered + 1e-6)
        load = load if kit.glazing else clamp(load, _LEAST_LOAD, 1.0)
        miss = math.sqrt(abs(wanted - 2 * load * both + load * load * offered))
        whim = (stroke[GRAIN] * (index + 1) * 0.618034) % 1
        miss += whim * (0.15 * math.sqrt(wanted) if kit.glazing else 0.07)
        if miss < least:
            best, least, its_load = index, miss, load
    load = 1.0 if kit.glazing else 1 + purity * (its_load - 1)
    for channel in range(3):
        paint = kit.box[best, channel] * (its_load if kit.glazing else 1.0)
        share = purity if kit.glazing else purity * its_load / load
        stroke[RED + channel] += share * (paint - stroke[RED + channel])
    stroke[LOAD] *= load


@helper
def cover(stroke: Strokes, sheet: Floats, kit: Kit) -> None:
    frame = footprint.frame_of(stroke, kit.zoom, 0.5)
    outline, templates, labels = kit.outline, kit.templates, kit.labels
    # A lighter load thins a glaze, and lets what is under an opaque paint show through.
    strength = stroke[LOAD] if kit.glazing else 1.0
    opacity = kit.opacity * (1.0 if kit.glazing else stroke[LOAD])
    top, bottom = footprint.rows(frame, sheet.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, sheet.shape[1])
        for column in range(left, right):
            y, x = np.uint64(row), np.uint64(column)
            share = cover_at(frame, outline, templates, labels, column, row)
            for channel in range(3):
                under = sheet[y, x, CANVAS + channel] * kit.hiding
                change = stroke[RED + channel] * strength - under
                sheet[y, x, CANVAS + channel] += share * opacity * change
            sheet[y, x, BARE] *= 1 - share


@compiled
def remix(strokes: Strokes, paints: Strokes, kit: Kit) -> None:
    for index in range(len(strokes)):
        mix(strokes[index], paints[index, 0], paints[index, 1], paints[index, 2], kit)
