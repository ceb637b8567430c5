"""What a style and the user's settings allow: the sizes of strokes, and their paints."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.media.passes import PreparedPass, Recipe
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.stroke_search import LEAST_ENERGY, BrushParams, StrokeLimits
from artjudge.painter.strokes.plan import LENGTH, WIDTH, Strokes

_BARE_COST = 0.03
_THINNEST = 0.7  # pixels
_MOST_STRETCH = 4


def stroke_limits(brush_pass: PreparedPass, config: PlanConfig, zoom: float) -> StrokeLimits:
    # Fewer strokes must be broader, to cover the same canvas.
    growth = np.sqrt(config.style.strokes / config.strokes) * config.brush.growth
    wanted = np.maximum(np.array(brush_pass.width) * growth, _THINNEST / zoom)
    low, high = np.clip(wanted, *config.widths).tolist()
    # When `max_brush` narrows the strokes, they get longer and bare canvas costs more.
    stretch = float(np.clip(wanted[1] / high, 1, _MOST_STRETCH))
    bare_cost = _BARE_COST * stretch**2
    if config.brush.is_round:
        return StrokeLimits(low, high, 1.0, 1.0, 0.0, 0.0, 0.0, bare_cost)
    # A budget over the style's own is a request for more detail.
    tolerance = brush_pass.tolerance * min(config.style.strokes / config.strokes, 1)
    smallest_area = (low * zoom) ** 2 * brush_pass.aspect[0]
    return StrokeLimits(
        min_width=low,
        max_width=high,
        min_aspect=float(brush_pass.aspect[0]),
        max_aspect=brush_pass.aspect[1] * stretch,
        max_turn=float(brush_pass.turn),
        max_bend=float(brush_pass.bend),
        max_taper=config.brush.max_taper,
        bare_cost=bare_cost,
        stretch=stretch,
        least_energy=max(LEAST_ENERGY, 3 * tolerance**2 * smallest_area),
    )


def brush_params(recipe: Recipe, config: PlanConfig, zoom: float, glazing: bool) -> BrushParams:
    paints = recipe.paints if config.palette is None else config.palette
    paints = np.zeros((0, 3), np.float32) if paints is None else paints
    return BrushParams(
        zoom=zoom,
        outline=config.brush.outline,
        templates=config.brush.templates,
        paints=(absorbance(paints) if glazing else paints).astype(np.float64),
        glazing=glazing,
        strongest=float(recipe.strongest),
        opacity=float(recipe.opacity),
        hiding=1.0,
    )


def clip_widths(strokes: Strokes, config: PlanConfig) -> None:
    """Hold strokes that no search made to the user's bounds, in place."""
    if config.brush.is_round:
        strokes[:, WIDTH] = strokes[:, [LENGTH, WIDTH]].max(axis=1)
        strokes[:, LENGTH] = strokes[:, WIDTH].clip(*config.widths)
    strokes[:, WIDTH] = strokes[:, WIDTH].clip(*config.widths)
