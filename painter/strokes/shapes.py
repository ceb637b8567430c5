"""Shapes: the outlines of a drawing, which a stroke that belongs to one keeps inside."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.kernels import clamp, helper
from artjudge.painter.strokes.plan import Shapes

Labels = NDArray[np.int16]
"""The number of each pixel's shape, from 1."""

ZOOM = 2.0
"""Pixels a point in the labels that a surface reads, whatever its own scale."""

_SEAM = 4.0  # points: neighbours that are drawn a little apart still meet
_BITS = 4


def labels_of(shapes: Shapes, size: tuple[int, ...], zoom: float) -> Labels:
    """`size` is the height and width in pixels. A later shape lies over an earlier one."""
    labels = np.zeros(size, np.int16)
    corners = [np.rint((shape * zoom - 0.5) * 2**_BITS).astype(np.int32) for shape in shapes]
    for number, polygon in enumerate(corners, 1):
        cv2.polylines(labels, [polygon], True, (number,), int(_SEAM * zoom + 1), shift=_BITS)
    for number, polygon in enumerate(corners, 1):
        cv2.fillPoly(labels, [polygon], (number,), shift=_BITS)
    return labels


@helper
def inside(labels: Labels, shape: int, x: float, y: float) -> float:
    """How far a place, in points, is in the shape: from 0 to 1 across its edge."""
    if shape == 0:
        return 1.0
    x = clamp(x * ZOOM - 0.5, 0.0, labels.shape[1] - 1.001)
    y = clamp(y * ZOOM - 0.5, 0.0, labels.shape[0] - 1.001)
    j, i = int(x), int(y)
    x, y = x - j, y - i
    upper = (labels[i, j] == shape) * (1 - x) + (labels[i, j + 1] == shape) * x
    lower = (labels[i + 1, j] == shape) * (1 - x) + (labels[i + 1, j + 1] == shape) * x
    return upper + (lower - upper) * y
