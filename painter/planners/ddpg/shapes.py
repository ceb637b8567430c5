"""A stroke as the agent makes it: a shape on a small square tile, in pixels of that tile."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from artjudge.painter.planners.stroke_search import cover_at
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import FIELDS, TAPER, Floats, Strokes

TILE = 32
SHAPE_FIELDS = TAPER + 1
"""A shape is the first fields of a plan's stroke: x, y, angle, length, width, bend and taper."""

ACTION_SIZE = 9

_WIDTHS = (2.0, 13.0)
_LONGEST = 30.0
_LEAST_ASPECT = 1.3
_MOST_BEND, _MOST_TAPER = 0.5, 0.6
_BRUSH = BRUSHES["bristle"]


def shapes_of(actions: Tensor) -> Tensor:
    """Actions, (..., ACTION_SIZE) from -1 to 1, as shapes that all but fit inside the tile.

    A stroke turned half round is the same stroke, and the actor's output cannot jump. So the axis
    is a vector at twice the angle, longer for a longer stroke, and bend and taper are vectors too.
    """
    x, y, breadth, axis_x, axis_y, bend_x, bend_y, taper_x, taper_y = actions.unbind(-1)
    width = _WIDTHS[0] * (_WIDTHS[1] / _WIDTHS[0]) ** ((breadth + 1) / 2)
    reach = torch.sqrt(axis_x**2 + axis_y**2 + 1e-4)
    shortest = _LEAST_ASPECT * width
    length = shortest + (_LONGEST - shortest) * reach / 2**0.5
    angle = torch.atan2(axis_y, axis_x + 1e-6) / 2
    cos, sin = angle.cos(), angle.sin()
    # What reached past the tile would land on paint that the agent cannot see.
    half_x = torch.hypot(cos * length, sin * width) / 2
    half_y = torch.hypot(sin * length, cos * width) / 2
    fields = (
        TILE / 2 + x * (TILE / 2 - half_x),
        TILE / 2 + y * (TILE / 2 - half_y),
        angle,
        length,
        width,
        (bend_y * cos - bend_x * sin) * _MOST_BEND / 2**0.5,
        (taper_x * cos + taper_y * sin) * _MOST_TAPER / 2**0.5,
    )
    return torch.stack(fields, -1)


def random_shapes(count: int, generator: torch.Generator) -> Tensor:
    return shapes_of(torch.rand(count, ACTION_SIZE, generator=generator) * 2 - 1)


def rasterise(shapes: Tensor) -> Tensor:
    """How much of each pixel each shape covers, (..., TILE, TILE), by the painter's geometry."""
    strokes = np.zeros((shapes[..., 0].numel(), len(FIELDS)))
    strokes[:, :SHAPE_FIELDS] = shapes.reshape(-1, SHAPE_FIELDS).numpy(force=True)
    covers = torch.from_numpy(_covers(strokes, _BRUSH.outline, _BRUSH.templates))
    return covers.view(*shapes.shape[:-1], TILE, TILE).to(shapes.device)


def lay(canvases: Tensor, covers: Tensor, colours: Tensor) -> Tensor:
    """Strokes, as covers (N, K, H, W) and colours (N, K, 3), laid in order on (N, 3, H, W)."""
    for cover, colour in zip(covers.unbind(1), colours.unbind(1), strict=True):
        canvases = torch.lerp(canvases, colour[..., None, None], cover[:, None])
    return canvases


def best_colours(targets: Tensor, covers: Tensor) -> Tensor:
    """The mean of the target under each stroke, which leaves the actor only the shape to find."""
    flat = covers.flatten(2)
    return flat @ targets.flatten(2).mT / (flat.sum(2, keepdim=True) + 1e-3)


@compiled
def _covers(strokes: Strokes, outline: NDArray[np.float64], templates: NDArray[np.uint8]) -> Floats:
    covers = np.zeros((len(strokes), TILE, TILE), np.float32)
    labels = np.zeros((1, 1), np.int16)  # these strokes keep to no shape
    for index in range(len(strokes)):
        frame = footprint.frame_of(strokes[index], 1.0, 0.5)
        top, bottom = footprint.rows(frame, TILE)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, TILE)
            for column in range(left, right):
                cover = cover_at(frame, outline, templates, labels, column, row)
                covers[index, row, column] = cover
    return covers
