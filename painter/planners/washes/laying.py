"""Lay one pass of washes on the working canvas."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from artjudge.painter.media.passes import PreparedPass, Washing
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.stroke_search import BrushParams
from artjudge.painter.planners.washes.areas import numbers_of, outlines_of, wet_areas
from artjudge.painter.planners.washes.drops import MEAN, Drops, absorbances, spatter
from artjudge.painter.planners.working_canvas import WorkingCanvas
from artjudge.painter.strokes.plan import (
    BLUE,
    FIELDS,
    LAYER,
    LOAD,
    MOST_CORNERS,
    MOST_SHAPES,
    RED,
    SHAPE,
    TOOL,
    Floats,
    Shapes,
    Strokes,
    Tool,
)

_MOST_WASHES = 500  # in one pass


def lay_washes(
    brush_pass: PreparedPass,
    washing: Washing,
    quota: int,
    canvas: WorkingCanvas,
    params: BrushParams,
    shapes: Shapes,
    rng: np.random.Generator,
) -> tuple[Strokes, Shapes]:
    """Up to `quota` strokes, and their outlines, which are to follow the plan's `shapes`."""
    canvas.dry()
    # Water is painted in level strokes, whatever it reflects.
    directions = brush_pass.directions * (washing.masks.water < 0.5)
    brush_pass = replace(brush_pass, directions=directions)
    missing = np.maximum(brush_pass.target - canvas.dried, 0)
    step = _visible_step(canvas.dried @ MEAN, brush_pass.target @ MEAN, missing @ MEAN)
    spattered = washing.settings.spatter * washing.masks.analysis.stylisation
    specks = int(quota * spattered / max(washing.budget, 1))
    quota -= specks
    # A small budget goes to the colours of a few washes.
    most = min(
        math.ceil(quota / 2 / max(washing.growth, 1)), _MOST_WASHES, MOST_SHAPES - len(shapes)
    )
    areas = wet_areas(brush_pass, washing, step, rng)[:most]
    outlines = outlines_of(areas, washing, rng)
    corners = sum(map(len, shapes)) + np.cumsum([len(outline) for outline in outlines])
    count = int((corners <= MOST_CORNERS).sum())
    if not count:
        return np.zeros((0, len(FIELDS))), ()
    numbers = numbers_of(areas[:count], step.shape)
    drops = Drops(brush_pass, washing, numbers, quota, rng)
    strokes = drops.strokes(missing)
    meant, load = strokes[:, RED : BLUE + 1].copy(), canvas.under(strokes, brush_pass.load)
    # The canvas gets the colours that were meant, or later passes would correct every variation.
    stroke_search.remix(strokes, meant, params)
    strokes[:, LOAD] *= load
    canvas.dried += absorbances(strokes, numbers, params.zoom)
    stroke_search.remix(strokes, drops.varied(meant, canvas.recipe.pigments), params)
    strokes[:, LOAD] *= load
    strokes[:, SHAPE] += len(shapes)
    strokes[:, LAYER], strokes[:, TOOL] = brush_pass.layer, Tool.WASH
    return np.concatenate([strokes, spatter(strokes, washing, specks, rng)]), outlines[:count]


def _visible_step(have: Floats, want: Floats, missing: Floats) -> Floats:
    """On bare paper, about the absorbance that is lacking. The same shows less in a dark area."""
    # `missing` counts each channel that lacks paint, so a wrong hue counts for half.
    return np.asarray(2 * (np.exp(-have / 2) - np.exp(-(have + want + missing) / 4)))
