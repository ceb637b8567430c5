"""The pixel loops of the stamping painters: drawing, a random search, and gradient descent.

Strokes are rows of the columns named below. Lengths are in pixels, and colours from 0 to 255.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from artjudge.recognizer.imitations.brushes import COLUMNS, REACH, ROWS
from artjudge.recognizer.imitations.fields import Field

X, Y, ANGLE, LENGTH, WIDTH, RED, GREEN, BLUE, OPACITY, BEND, LEFT, TOP, RIGHT, BOTTOM = range(14)
"""The last four are the tile that a stroke is clipped to."""
FIELDS = 14

_WIDE, _NARROW = 22, 8  # pixels, for the choice of a texture's blur
_EDGE = 3.0  # the steepness of a soft rectangle's edge
_DENSEST = 0.97  # below 1, so that a stroke can be taken off the canvas again


@njit(cache=True, nogil=True)
def _bounds(stroke: Field, reach: float, height: int, width: int) -> tuple[int, int, int, int]:
    cosine, sine = abs(math.cos(stroke[ANGLE])), abs(math.sin(stroke[ANGLE]))
    along = reach * stroke[LENGTH] / 2
    across = reach * stroke[WIDTH] / 2 + abs(stroke[BEND]) * along
    half_x, half_y = along * cosine + across * sine, along * sine + across * cosine
    return (
        int(max(stroke[Y] - half_y, stroke[TOP], 0)),
        int(min(stroke[Y] + half_y + 1, stroke[BOTTOM], height)),
        int(max(stroke[X] - half_x, stroke[LEFT], 0)),
        int(min(stroke[X] + half_x + 1, stroke[RIGHT], width)),
    )


@njit(cache=True, nogil=True)
def _local(stroke: Field, cosine: float, sine: float, row: int, column: int) -> tuple[float, float]:
    """A pixel's place along and across the stroke, from -1 to 1 inside it."""
    right, down = column - stroke[X], row - stroke[Y]
    along = (right * cosine + down * sine) * 2 / stroke[LENGTH]
    across = down * cosine - right * sine - stroke[BEND] * stroke[LENGTH] / 2 * (along**2 - 0.3)
    return along, across * 2 / stroke[WIDTH]


@njit(cache=True, nogil=True)
def stamp(canvas: Field, strokes: Field, textures: Field) -> None:
    """Draw onto (H, W, 4): colour, and the paint's thickness."""
    for number in range(len(strokes)):
        stroke = strokes[number]
        blur = int(stroke[WIDTH] < _WIDE) + int(stroke[WIDTH] < _NARROW)
        texture = textures[number % len(textures), blur]
        cosine, sine = math.cos(stroke[ANGLE]), math.sin(stroke[ANGLE])
        top, bottom, left, right = _bounds(stroke, REACH, canvas.shape[0], canvas.shape[1])
        for row in range(top, bottom):
            for column in range(left, right):
                along, across = _local(stroke, cosine, sine, row, column)
                if abs(along) >= REACH or abs(across) >= REACH:
                    continue
                texel_row = int((across / REACH + 1) * (ROWS - 1) / 2 + 0.5)
                texel_column = int((along / REACH + 1) * (COLUMNS - 1) / 2 + 0.5)
                shade = texture[texel_row, texel_column, 0]
                alpha = texture[texel_row, texel_column, 1] * stroke[OPACITY]
                for channel in range(3):
                    colour = stroke[RED + channel]
                    colour += (0.6 * colour + 50) * shade
                    canvas[row, column, channel] += alpha * (colour - canvas[row, column, channel])
                thickness = 4 * shade + number % 3 / 3
                canvas[row, column, 3] += alpha * (thickness - canvas[row, column, 3])


@njit(cache=True, nogil=True)
def _gain(canvas: Field, target: Field, stroke: Field, draw: bool) -> float:
    """Give the stroke the target's mean colour under it, and say how far the error would fall."""
    cosine, sine = math.cos(stroke[ANGLE]), math.sin(stroke[ANGLE])
    top, bottom, left, right = _bounds(stroke, 1.0, canvas.shape[0], canvas.shape[1])
    red = green = blue = squares = error = count = 0.0
    for row in range(top, bottom):
        for column in range(left, right):
            along, across = _local(stroke, cosine, sine, row, column)
            if abs(along) < 1 and abs(across) < 1:
                count += 1
                red += target[row, column, 0]
                green += target[row, column, 1]
                blue += target[row, column, 2]
                for channel in range(3):
                    wanted, present = target[row, column, channel], canvas[row, column, channel]
                    squares += wanted**2
                    error += (wanted - present) ** 2
                    if draw:
                        change = stroke[OPACITY] * (stroke[RED + channel] - present)
                        canvas[row, column, channel] += change
    if count == 0:
        return -np.inf
    stroke[RED], stroke[GREEN], stroke[BLUE] = red / count, green / count, blue / count
    return error - squares + (red**2 + green**2 + blue**2) / count


@njit(cache=True, nogil=True)
def search(canvas: Field, target: Field, strokes: Field, moves: Field) -> None:
    """Improve each stroke in turn by trying `moves` (strokes, tries, 5), and then draw it."""
    for number in range(len(strokes)):
        stroke = strokes[number]
        best, first = _gain(canvas, target, stroke, False), stroke.copy()
        for move in moves[number]:
            tried = stroke.copy()
            tried[X] += move[X] * stroke[WIDTH]
            tried[Y] += move[Y] * stroke[WIDTH]
            tried[ANGLE] += move[ANGLE]
            for size in (LENGTH, WIDTH):
                changed = stroke[size] * math.exp(move[size] / 2)
                tried[size] = min(max(changed, first[size] / 2, 1.0), 1.7 * first[size])
            gain = _gain(canvas, target, tried, False)
            if gain > best:
                best = gain
                stroke[:] = tried
        _gain(canvas, target, stroke, True)


@njit(cache=True, nogil=True)
def _soft_step(place: float) -> tuple[float, float]:
    """1 inside a stroke and 0 outside, and its slope."""
    inside = min(max(0.5 + _EDGE / 2 * (1 - abs(place)), 0.0), 1.0)
    return inside**2 * (3 - 2 * inside), -math.copysign(3 * _EDGE * inside * (1 - inside), place)


@njit(cache=True, nogil=True)
def error_gradient(ground: Field, target: Field, strokes: Field) -> Field:
    """Of the squared error, for the first eight columns, with strokes as soft rectangles.

    The first sweep draws them. The second takes them off again, last first, and so knows what lay
    under each and how much of it shows.
    """
    canvas, upstream = ground.copy(), np.zeros_like(ground)
    gradient = np.zeros((len(strokes), BLUE + 1))
    for step in range(2 * len(strokes)):
        backward = step >= len(strokes)
        if step == len(strokes):
            upstream = canvas - target
        number = 2 * len(strokes) - 1 - step if backward else step
        stroke, slopes = strokes[number], gradient[number]
        cosine, sine = math.cos(stroke[ANGLE]), math.sin(stroke[ANGLE])
        density = min(stroke[OPACITY], _DENSEST)
        top, bottom, left, right = _bounds(stroke, REACH, canvas.shape[0], canvas.shape[1])
        for row in range(top, bottom):
            for column in range(left, right):
                along, across = _local(stroke, cosine, sine, row, column)
                (ends, ends_slope), (sides, sides_slope) = _soft_step(along), _soft_step(across)
                alpha, of_alpha = density * ends * sides, 0.0
                if alpha == 0:
                    continue
                for channel in range(3):
                    colour, present = stroke[RED + channel], canvas[row, column, channel]
                    if not backward:
                        canvas[row, column, channel] += alpha * (colour - present)
                        continue
                    under = (present - alpha * colour) / (1 - alpha)
                    canvas[row, column, channel] = min(max(under, 0.0), 255.0)
                    of_alpha += upstream[row, column, channel] * (colour - under)
                    slopes[RED + channel] += upstream[row, column, channel] * alpha
                    upstream[row, column, channel] *= 1 - alpha
                if backward:
                    of_along = of_alpha * ends_slope * sides / stroke[LENGTH]
                    of_across = of_alpha * ends * sides_slope / stroke[WIDTH]
                    slopes[X] += 2 * (of_across * sine - of_along * cosine)
                    slopes[Y] -= 2 * (of_across * cosine + of_along * sine)
                    slopes[ANGLE] += of_along * across * stroke[WIDTH]
                    slopes[ANGLE] -= of_across * along * stroke[LENGTH]
                    slopes[LENGTH] -= of_along * along
                    slopes[WIDTH] -= of_across * across
    return gradient
