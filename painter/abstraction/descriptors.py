"""What a region looks like: the mean of DINOv2's features over its cells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.abstraction.tree import SIDE
from artjudge.painter.segmentation.learned import GRID, CellFeatures
from artjudge.painter.strokes.plan import Floats


@dataclass(frozen=True, eq=False)
class Projection:
    """From descriptors to unit vectors, along the few directions that matter for one purpose."""

    centre: Floats
    directions: Floats
    """(channels, dimensions)."""

    def __call__(self, descriptors: Floats) -> Floats:
        return unit((descriptors - self.centre) @ self.directions)


def steady_cells(features: CellFeatures, pixels: NDArray[np.uint8]) -> Floats:
    """(cells, channels): the mean over the picture and its mirror image, which is less noisy."""
    mirrored = features(pixels[:, ::-1]).reshape(GRID, GRID, -1)[:, ::-1]
    return (features(pixels) + mirrored.reshape(GRID**2, -1)) / 2


def pooled(cells: Floats, masks: NDArray[np.bool_]) -> Floats:
    """(masks, channels), each of unit length. A cell counts by how much of it the mask covers."""
    step = SIDE // GRID
    cover = masks.reshape(-1, GRID, step, GRID, step).sum(axis=(2, 4), dtype=np.float32)
    return unit(cover.reshape(len(masks), -1) @ cells)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))
