import numpy as np
import pytest

from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.descent import descend, error_and_gradient
from artjudge.painter.planners.stroke_search import (
    BARE,
    CANVAS,
    TARGET,
    WEIGHT,
    BrushParams,
    StrokeLimits,
)
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.plan import BLUE, FIELDS, RED, WIDTH

LIMITS = StrokeLimits(1.0, 50.0, 1.0, 8.0, 1.0, 0.35, 0.45, 0.03)
STROKES = np.array(
    [
        [40, 36, 0.5, 50, 22, 0.2, 0.2, 0.8, 0.3, 0.2, 1, 0, 0, 0, 0, 0],
        [46, 44, 2.1, 44, 14, -0.1, -0.2, 0.1, 0.4, 0.9, 1, 0, 0, 0, 0, 0],
    ]
)
NUDGES = [0.4, 0.4, 0.02, 0.8, 0.5, 0.02, 0.04, 0.01, 0.01, 0.01]


def params_of(shape="bristle", hiding=1.0, opacity=1.0):
    brush = BRUSHES[shape]
    return BrushParams(
        3.0, brush.outline, brush.templates, np.zeros((0, 3)), False, 1.0, opacity, hiding
    )


def blank():
    sheet = np.zeros((240, 260, 8), np.float32)
    sheet[..., WEIGHT], sheet[..., CANVAS:BARE] = 1, 0.5
    return sheet


@pytest.mark.parametrize(("hiding", "opacity"), [(1.0, 1.0), (1.0, 0.75), (0.0, 1.0)])
@pytest.mark.parametrize("shape", BRUSHES)
def test_the_gradient_is_the_slope_of_the_rasterisers_error(shape, hiding, opacity):
    params, sheet = params_of(shape, hiding, opacity), blank()
    rows, columns = np.mgrid[:240, :260] / 250
    sheet[..., TARGET:WEIGHT], sheet[..., BARE] = np.dstack([rows, columns, rows * columns]), 1
    found = np.mean(
        [error_and_gradient(STROKES, sheet, params, 0.2, n)[1] for n in range(40)], axis=0
    )
    slopes = np.zeros_like(found)
    for index, field in np.ndindex(found.shape):
        nudge = np.zeros((len(STROKES), len(FIELDS)))
        nudge[index, field] = NUDGES[field]
        more, less = (
            error_and_gradient(STROKES + s * nudge, sheet, params, 0.2)[0] for s in (1, -1)
        )
        slopes[index, field] = (more - less) / 2
    assert np.abs(found * NUDGES - slopes).max() < 0.03 * np.abs(slopes).max()


def test_descent_finds_displaced_strokes_again_within_the_brush_bounds():
    params, sheet, painted = params_of(), blank(), blank()
    stroke_search.lay(STROKES.copy(), np.array([[0.0, 0, 1]] * 2), painted, params)
    sheet[..., TARGET:WEIGHT] = painted[..., CANVAS:BARE]
    start = STROKES.copy()
    start[:, : BLUE + 1] += [3, -3, 0.15, -6, -3, 0.1, -0.1, 0.05, -0.05, -0.05]
    found = descend(start, sheet, params, LIMITS, (0.0, np.inf))
    before, after = (
        error_and_gradient(strokes, sheet, params, 0.0)[0] for strokes in (start, found)
    )
    assert after < 0.1 * before
    assert np.allclose(found[:, RED : BLUE + 1], STROKES[:, RED : BLUE + 1], atol=0.03)
    assert descend(start, sheet, params, LIMITS, (0.0, 20.0))[:, WIDTH].max() == 20
    assert np.array_equal(descend(STROKES, sheet, params, LIMITS, (0.0, np.inf)), STROKES)
