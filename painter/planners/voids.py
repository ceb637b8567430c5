"""Void filling (Wang 2023, 4.7.2), inside a budget."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.planners.stroke_search import BARE, BrushParams
from artjudge.painter.strokes.plan import ANGLE, FIELDS, LENGTH, WIDTH, Floats, Strokes, X, Y

VOID = 0.15
_SMALLEST_CELL = 8
_MARGIN = 2.0


def covering_strokes(
    sheet: Floats, params: BrushParams, directions: Floats, budget: int, widest: float
) -> Iterator[Strokes]:
    """At most `budget` strokes that cover what is bare. Lay each batch before asking for the next.

    The sheet is cut into the finest grid that has no more than `budget` cells with a void. If a
    brush `widest` pixels wide cannot cover such a cell, the voids are left to the next pass.
    """
    bare = sheet[..., BARE]
    if budget <= 0 or not len(voids := np.flatnonzero(bare > VOID)):
        return
    rows, columns = np.divmod(voids, width := bare.shape[1])
    side = int(np.clip(widest / 2, 1, _SMALLEST_CELL))
    while np.count_nonzero(np.bincount(cells := rows // side * width + columns // side)) > budget:
        side += side // 3 + 1
        if side > widest:
            return
    # The cells of a batch do not touch. Its strokes often cover the voids of the cells between.
    batches = rows // side % 2 * 2 + columns // side % 2
    for batch in range(4):
        chosen = np.flatnonzero((batches == batch) & (bare[rows, columns] > VOID))
        chosen = chosen[np.argsort(cells[chosen], kind="stable")]
        if len(chosen):
            y, x = rows[chosen], columns[chosen]
            starts = np.flatnonzero(np.diff(cells[chosen], prepend=-1))
            places = np.stack([x, y], axis=1) + 0.5
            yield enclosing(places, starts, directions[y[starts], x[starts]], params)


def enclosing(
    places: Floats, starts: NDArray[np.intp], angles: Floats, params: BrushParams
) -> Strokes:
    """For each run of `places`, a straight stroke at its angle whose outline holds them all.

    `places` are (count, 2) in pixels, and `starts` the index at which each run begins.
    """
    run = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(places)))
    heading = np.exp(1j * angles.astype(np.float64))
    turned = (places @ [1, 1j] / heading[run]).view(np.float64).reshape(-1, 2)
    low, high = np.minimum.reduceat(turned, starts), np.maximum.reduceat(turned, starts)
    middle = (low + high) / 2
    ahead, aside = (turned - middle[run]).T
    half_length = 1.5 * (high - middle).max(axis=1) + 2 * _MARGIN
    stations = np.linspace(-1, 1, len(params.outline))
    shares = np.interp(ahead / half_length[run], stations, params.outline)
    half_width = np.maximum.reduceat((np.abs(aside) + _MARGIN) / shares, starts)
    strokes, centre = np.zeros((len(starts), len(FIELDS))), middle @ [1, 1j] * heading
    pixels = np.stack([centre.real, centre.imag, 2 * half_length, 2 * half_width], axis=1)
    strokes[:, [X, Y, LENGTH, WIDTH]], strokes[:, ANGLE] = pixels / params.zoom, angles
    return strokes
