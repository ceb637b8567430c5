"""Gradient descent on the strokes' shapes and colours, all at once (Wang 2023, 3.1.1).

The gradient is that of the painter's own rasteriser. Moving an outline changes only the pixels on
it, so a shape's gradient is a sum round its outline, and a colour's a sum over what still shows.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.stroke_search import (
    BARE,
    CANVAS,
    TARGET,
    WEIGHT,
    BrushParams,
    StrokeLimits,
)
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import compiled, helper
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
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

STEPS = 16
_SHAPE_RATE = 0.08  # of a stroke's width
_COLOUR_RATE = 0.024
_MOST_GROWTH = 1.6
_SIDE_SAMPLES, _END_SAMPLES = 14, 2
_GOLDEN = 0.618034
_FREE = BLUE + 1  # the fields that move


def descend(
    strokes: Strokes,
    sheet: Floats,
    params: BrushParams,
    limits: StrokeLimits,
    widths: tuple[float, float],
    steps: int = STEPS,
) -> Strokes:
    """These strokes, moved so that they leave less error once laid on `sheet`, or else unmoved.

    `limits` limits bend and taper, and keeps a round stroke round; `widths` are the user's bounds.
    """
    low, high = _bounds(strokes, limits, widths)
    rates = _rates(strokes)
    best, least = strokes, math.inf
    mean, square = np.zeros_like(rates), np.zeros_like(rates)
    for step in range(steps + 1):
        error, gradient = error_and_gradient(strokes, sheet, params, limits.bare_cost, step)
        if error < least:
            best, least = strokes, error
        mean += (gradient - mean) * max(0.4, 1 / (step + 1))
        square += (gradient**2 - square) * max(0.1, 1 / (step + 1))
        change = rates * (1 - step / (steps + 1)) * mean / (np.sqrt(square) + 1e-9)
        strokes = strokes.copy()
        strokes[:, :RED] = np.clip(strokes[:, :RED] - change[:, :RED], low, high)
        if limits.max_aspect == 1:
            strokes[:, LENGTH] = strokes[:, WIDTH]
        stroke_search.remix(
            strokes, strokes[:, RED:_FREE] * strokes[:, [LOAD]] - change[:, RED:], params
        )
    return best


def error_and_gradient(
    strokes: Strokes, sheet: Floats, params: BrushParams, bare_cost: float, turn: int = 0
) -> tuple[float, Strokes]:
    """The weighted squared error with these strokes laid, and its gradient, (count, BLUE + 1).

    Each `turn` samples the outlines at other places.
    """
    rim = _rim(params.outline, (0.5 + turn * _GOLDEN) % 1)
    painted = sheet.copy()
    under = _forward(strokes, painted, params, rim)
    error = _loss(painted, bare_cost)
    return error, _backward(strokes, painted, params, rim, under)


def _bounds(
    strokes: Strokes, limits: StrokeLimits, widths: tuple[float, float]
) -> tuple[Strokes, Strokes]:
    """A stroke stays near its size, so that the medium's brushwork stays its own."""
    high = np.full((len(strokes), RED), np.inf)
    high[:, [BEND, TAPER]] = np.maximum(
        [limits.max_bend, limits.max_taper], abs(strokes[:, BEND:RED])
    )
    low = -high
    for limit, growth in ((low, 1 / _MOST_GROWTH), (high, _MOST_GROWTH)):
        limit[:, LENGTH] = strokes[:, LENGTH] * growth
        limit[:, WIDTH] = np.clip(strokes[:, WIDTH] * growth, *widths)
    return low, high


def _rates(strokes: Strokes) -> Strokes:
    """A step in any field of a shape moves its outline about as far."""
    reach = _SHAPE_RATE * strokes[:, [WIDTH]]
    rates = np.full((len(strokes), _FREE), _COLOUR_RATE)
    rates[:, [X, Y, WIDTH]] = reach
    rates[:, [LENGTH]] = 2 * reach
    rates[:, [ANGLE, BEND]] = 2 * reach / strokes[:, [LENGTH]]
    rates[:, TAPER] = 2 * _SHAPE_RATE
    return rates


def _rim(outline: NDArray[np.float64], phase: float) -> NDArray[np.float64]:
    """The outline as straight pieces: for each, `along` and the signed share of the half width at
    a place on it, and how much each of the two changes over it. `phase` picks the place.
    """

    def side(samples: NDArray[np.float64]) -> NDArray[np.float64]:
        along = -np.cos(samples * np.pi / _SIDE_SAMPLES)  # closer where the outline turns most
        return np.stack([along, np.interp(along, np.linspace(-1, 1, len(outline)), outline)], 1)

    steps = np.arange(_SIDE_SAMPLES + 1, dtype=np.float64)
    corners = side(steps)
    flank = np.hstack([side(steps[:-1] + phase), np.diff(corners, axis=0)])
    across = 2 * (np.arange(_END_SAMPLES) + phase) / _END_SAMPLES - 1
    ends = [
        (along, place * share, 0, -along * 2 * share / _END_SAMPLES)
        for along, share in corners[[0, -1]]
        for place in across
    ]
    return np.vstack([flank, flank * [1, -1, -1, 1], ends])


@helper
def _pixel(frame: footprint.Frame, along: float, share: float, sheet: Floats) -> tuple[int, int]:
    """The row and column of a place on the outline; -1 if it is off the sheet."""
    x, y = footprint.place(frame, along, share * frame.half_width * (1 + frame.taper * along))
    if -0.5 < x < sheet.shape[1] - 0.5 and -0.5 < y < sheet.shape[0] - 0.5:
        return int(y + 0.5), int(x + 0.5)
    return -1, -1


@compiled
def _forward(
    strokes: Strokes, sheet: Floats, params: BrushParams, rim: NDArray[np.float64]
) -> Floats:
    """Returns the colour and the bareness that lay under each stroke's outline."""
    under = np.zeros((len(strokes), len(rim), 4), np.float32)
    for index in range(len(strokes)):
        frame = footprint.frame_of(strokes[index], params.zoom, 0.5)
        for piece in range(len(rim)):
            row, column = _pixel(frame, rim[piece, 0], rim[piece, 1], sheet)
            for channel in range(4):
                under[index, piece, channel] = sheet[row, column, CANVAS + channel]
        stroke_search.cover(strokes[index], sheet, params)
    return under


@compiled
def _loss(sheet: Floats, bare_cost: float) -> float:
    """Return the error, and put its gradient in the place of the canvas and the bareness."""
    error = 0.0
    for row in range(sheet.shape[0]):
        for column in range(sheet.shape[1]):
            weight = sheet[row, column, WEIGHT]
            for channel in range(3):
                miss = sheet[row, column, CANVAS + channel] - sheet[row, column, TARGET + channel]
                error += weight * miss * miss
                sheet[row, column, CANVAS + channel] = 2 * weight * miss
            error += bare_cost * sheet[row, column, BARE]
            sheet[row, column, BARE] = bare_cost
    return error


@compiled
def _backward(
    strokes: Strokes, adjoint: Floats, params: BrushParams, rim: NDArray[np.float64], under: Floats
) -> Strokes:
    """From the last stroke to the first: each takes the gradient of what it hides."""
    gradient = np.zeros((len(strokes), _FREE))
    outline, templates, labels = params.outline, params.templates, params.labels
    for index in range(len(strokes) - 1, -1, -1):
        frame = footprint.frame_of(strokes[index], params.zoom, 0.5)
        _shape_gradient(gradient[index], strokes[index], frame, adjoint, params, rim, under[index])
        red = green = blue = 0.0
        top, bottom = footprint.rows(frame, adjoint.shape[0])
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, adjoint.shape[1])
            for column in range(left, right):
                y, x = np.uint64(row), np.uint64(column)
                cover = stroke_search.cover_at(frame, outline, templates, labels, column, row)
                alpha = cover * params.opacity
                red += alpha * adjoint[y, x, CANVAS]
                green += alpha * adjoint[y, x, CANVAS + 1]
                blue += alpha * adjoint[y, x, CANVAS + 2]
                showing = 1 - alpha * params.hiding
                for channel in range(3):
                    adjoint[y, x, CANVAS + channel] *= showing
                adjoint[y, x, WEIGHT] *= showing * showing
                adjoint[y, x, BARE] *= 1 - cover
        gradient[index, RED], gradient[index, RED + 1], gradient[index, BLUE] = red, green, blue
    return gradient


@helper
def _shape_gradient(
    gradient: Strokes,
    stroke: Strokes,
    frame: footprint.Frame,
    adjoint: Floats,
    params: BrushParams,
    rim: NDArray[np.float64],
    under: Floats,
) -> None:
    half_length, half_width = frame.half_length, frame.half_width
    for piece in range(len(rim)):
        along, share, run, rise = rim[piece, 0], rim[piece, 1], rim[piece, 2], rim[piece, 3]
        row, column = _pixel(frame, along, share, adjoint)
        if row < 0 or (frame.shape and params.labels[row, column] != frame.shape):
            continue
        # The cost is that at half cover, whatever share of this very pixel the stroke has.
        cover = stroke_search.cover_at(
            frame, params.outline, params.templates[:0], params.labels, column, row
        )
        to_half = 2 * adjoint[row, column, WEIGHT] * (0.5 - cover)
        cost = -adjoint[row, column, BARE] * under[piece, 3]  # of covering one more pixel here
        for channel in range(3):
            change = stroke[RED + channel] * stroke[LOAD] - params.hiding * under[piece, channel]
            change *= params.opacity
            cost += (adjoint[row, column, CANVAS + channel] + to_half * change) * change
        flare = 1 + frame.taper * along
        aside = frame.swing * along**2 + share * half_width * flare
        climb = (2 * frame.swing * along + share * half_width * frame.taper) * run
        # The cost times the piece's outward normal, along the stroke and across it.
        forward, sideways = -cost * (climb + rise * half_width * flare), cost * run * half_length
        gradient[X] += (forward * frame.cos - sideways * frame.sin) * params.zoom
        gradient[Y] += (forward * frame.sin + sideways * frame.cos) * params.zoom
        gradient[ANGLE] += sideways * along * half_length - forward * aside
        gradient[LENGTH] += (forward * along + sideways * stroke[BEND] * along**2) * params.zoom / 2
        gradient[WIDTH] += sideways * share * flare * params.zoom / 2
        gradient[BEND] += sideways * half_length * along**2
        gradient[TAPER] += sideways * share * half_width * along
