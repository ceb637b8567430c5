"""Void filling (Wang 2023, 4.7.2), inside a budget."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from artjudge.painter.planners.stroke_search import BARE, BrushParams
from artjudge.painter.strokes.plan import ANGLE, FIELDS, LENGTH, WIDTH, Floats, Strokes, X, Y

VOID = 0.15
_SMALLEST_CELL = 8
_MARGIN = 2.0


def covering_strokes(
    sheet: Floats, params: BrushParams, directions: Floats, budget: int, widest: float
) -> Iterator[Strokes]:
    """At most `budget` strokes that cover what is bare. Lay each before asking for the next.

    The sheet is cut into the finest grid that has no more than `budget` cells with a void. If a
    brush `widest` pixels wide cannot cover such a cell, the voids are left to the next pass.
    """
    bare = sheet[..., BARE]
    voids = np.argwhere(bare > VOID)
    if budget <= 0 or not len(voids):
        return
    side = int(np.clip(widest / 2, 1, _SMALLEST_CELL))
    while len(cells := np.unique(voids // side @ [len(bare[0]), 1])) > budget:
        side += side // 3 + 1
        if side > widest:
            return
    for top, left in np.stack(np.divmod(cells, len(bare[0])), axis=1) * side:
        rows, columns = np.nonzero(bare[top : top + side, left : left + side] > VOID)
        if len(rows):
            places = np.stack([columns + left, rows + top], axis=1) + 0.5
            yield enclosing(places, float(directions[rows[0] + top, columns[0] + left]), params)


def enclosing(places: Floats, angle: float, params: BrushParams) -> Strokes:
    """A straight stroke at `angle` whose outline holds all these places, given in pixels."""
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turned = places @ axes.T
    middle = (turned.min(axis=0) + turned.max(axis=0)) / 2
    ahead, aside = (turned - middle).T
    half_length = 1.5 * max(np.abs(ahead).max(), np.abs(aside).max()) + 2 * _MARGIN
    shares = np.interp(ahead / half_length, np.linspace(-1, 1, len(params.outline)), params.outline)
    half_width = ((np.abs(aside) + _MARGIN) / shares).max()
    stroke = np.zeros(len(FIELDS))
    stroke[[X, Y]] = middle @ axes / params.zoom
    stroke[[LENGTH, WIDTH]] = 2 * half_length / params.zoom, 2 * half_width / params.zoom
    stroke[ANGLE] = angle
    return stroke
