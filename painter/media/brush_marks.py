"""Cut a picture into cells that have the shapes of overlapping brush marks.

An area that is chosen cell by cell has an outline that a brush could have made.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.plan import Floats

Cells = NDArray[np.intp]
"""The number of each pixel's cell, from 0."""

POINTED = (0.1, 0.65, 1.0, 0.9, 0.5, 0.0)
BLUNT = (0.4, 0.85, 1.0, 1.0, 0.9, 0.5)
_ALONG = np.array([-1, -0.85, -0.45, 0.1, 0.6, 1])  # where a mark has those shares of its width
_COATS = 3.4  # how many times the marks' rectangles cover the picture
_SIZE_VARIETY, _BEND = 0.35, 0.13  # deviations
_BITS, _MOST_GAP_FILLS = 3, 12
_THINNEST = 1.5  # pixels


class Marks(NamedTuple):
    """How a brush is moved. Each map is (H, W)."""

    widths: Floats
    """In pixels."""
    directions: Floats
    aspect: tuple[float, float]
    """Least and most length, in widths."""
    turn: float
    """Deviation from the directions, in radians."""
    grain: Floats | None = None
    """From 0 to 1. Where it is high, marks are longer and turn less."""
    profile: tuple[float, ...] = POINTED


def cells_of(marks: Marks, parts: NDArray[np.integer], rng: np.random.Generator) -> Cells:
    """No cell lies in two of the `parts`, which are numbered from 0."""
    numbers = np.zeros(parts.shape, np.float32)
    for number, outline in enumerate(_outlines(marks, rng), 1):
        cv2.fillConvexPoly(numbers, outline, (number,), shift=_BITS)
    for _ in range(_MOST_GAP_FILLS):
        if (gaps := numbers == 0).any():
            np.copyto(numbers, cv2.dilate(numbers, np.ones((5, 5), np.uint8)), where=gaps)
    return renumbered(numbers.astype(np.intp) * (int(parts.max()) + 1) + parts)


def renumbered(keys: Cells) -> Cells:
    """The same cells, with no number unused."""
    used = np.zeros(keys.max() + 1, bool)
    used[keys] = True
    return np.asarray(np.cumsum(used, dtype=np.int32)[keys] - 1, np.intp)


def means(cells: Cells, values: Floats, weights: Floats | None = None) -> Floats:
    """Each cell's mean, (count,). It is 0 for a cell without weight."""
    flat = cells.ravel()
    total = np.bincount(flat, None if weights is None else weights.ravel())
    sums = np.bincount(flat, (values if weights is None else values * weights).ravel())
    return np.asarray(sums / np.maximum(total, 1e-9), np.float32)


def _outlines(marks: Marks, rng: np.random.Generator) -> NDArray[np.int32]:
    """(count, corners, 2) in fixed point, roughly from the widest mark to the narrowest."""
    widths, (least, most) = np.maximum(marks.widths[::2, ::2], _THINNEST), marks.aspect
    chance = 4 * _COATS / (widths**2 * np.float32((least + most) / 2))
    rows, columns = np.nonzero(rng.random(chance.shape, np.float32) < chance)
    size, turn, bend, order = rng.standard_normal((4, len(rows)))
    width = widths[rows, columns] * np.exp(_SIZE_VARIETY * size)
    rows, columns = 2 * rows, 2 * columns
    grain = 0.5 if marks.grain is None else marks.grain[rows, columns]
    length = width * (least + (most - least) * (0.6 * grain + 0.4 * rng.random(len(rows))))
    angle = marks.directions[rows, columns] + marks.turn * (1.3 - grain) * turn
    angle += np.pi * rng.integers(2, size=len(rows))
    along, side = np.r_[_ALONG, _ALONG[::-1]], np.array(marks.profile)
    corners = length[:, None] * (along + 1j * _BEND * bend[:, None] * along**2)
    corners += 1j * width[:, None] * np.r_[side, -side[::-1]]
    corners = corners / 2 * np.exp(1j * angle)[:, None] + (columns + 1j * rows)[:, None]
    corners = corners[np.argsort(-width * np.exp(_SIZE_VARIETY * order))] * 2**_BITS
    return np.rint(np.stack([corners.real, corners.imag], axis=2)).astype(np.int32)
