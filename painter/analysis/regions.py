"""The masses of a picture and the lines between them, by mean shift."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.plan import Floats

_SIDE = 160
_SPATIAL_RADIUS = 5
_COLOUR_RADIUS = 26
_BORDER_STEP = 0.1


@dataclass(frozen=True, eq=False)
class Regions:
    masses: Floats
    """The picture, with each pixel moved to the mode of the colours around it."""
    borders: Floats
    """The contrast between neighbouring regions, 0 to 1."""
    labels: NDArray[np.int32]
    """The number of each pixel's region."""


def mean_shift_regions(picture: Floats) -> Regions:
    height, width = picture.shape[:2]
    shrink = _SIDE / np.sqrt(height * width)
    reduced = (max(1, round(width * shrink)), max(1, round(height * shrink)))
    small = np.rint(cv2.resize(picture, reduced, interpolation=cv2.INTER_AREA) * 255)
    modes = cv2.pyrMeanShiftFiltering(
        small.astype(np.uint8), _SPATIAL_RADIUS, _COLOUR_RADIUS, maxLevel=0
    )
    masses = np.asarray(cv2.resize(modes.astype(np.float32) / 255, (width, height)), np.float32)
    steps = cv2.morphologyEx(modes, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2) / 255
    _, labels = cv2.distanceTransformWithLabels(
        (steps > _BORDER_STEP).astype(np.uint8), cv2.DIST_L2, 3
    )
    return Regions(
        masses,
        np.asarray(cv2.resize(steps.astype(np.float32), (width, height))),
        np.asarray(cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST)),
    )
