"""Masks and colours in the square in which a face is redrawn. Lengths are in its pixels."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.faces import Points, corners_of
from artjudge.painter.strokes.plan import Floats

SIDE, FACE_SIZE = 288, 160
"""The square's side, and the height of every face in it."""

_BITS = 4


def area(outline: Points, margin: int = 0) -> Floats:
    """(SIDE, SIDE): 1 inside the outline, and for `margin` around it."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    cv2.fillPoly(mask, [_fixed_point(outline)], (255,), cv2.LINE_AA, _BITS)
    if margin:
        cv2.polylines(
            mask, [_fixed_point(outline)], True, (255,), 2 * margin - 1, cv2.LINE_AA, _BITS
        )
    return mask / np.float32(255)


def line(path: Points, width: int = 1) -> Floats:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    cv2.polylines(mask, [_fixed_point(path)], False, (255,), width, cv2.LINE_AA, _BITS)
    return mask / np.float32(255)


def distances(centre: complex) -> Floats:
    steps = np.arange(SIDE, dtype=np.float32)
    return np.hypot(steps - np.float32(centre.real), steps[:, None] - np.float32(centre.imag))


def under(image: Floats, places: Points) -> Floats:
    columns, rows = np.rint(corners_of(places)).astype(int).clip(0, SIDE - 1).T
    return image[rows, columns]


def mean_colour(image: Floats, mask: Floats) -> Floats:
    return mask.ravel() @ image.reshape(-1, 3) / (mask.sum() + 1e-3)


def fill(image: Floats, mask: Floats, colour: Floats) -> None:
    where = np.nonzero(mask)
    image[where] += mask[where][:, None] * (colour - image[where])


def _fixed_point(points: Points) -> np.ndarray:
    return np.rint(corners_of(points) * 2**_BITS).astype(np.int32)
