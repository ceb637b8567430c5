"""Whether two pictures hold the same marks, once one is laid exactly over the other."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels

SIDE = 384
"""The short side at which they are compared, or the smaller picture's."""

_SCALES = (8, 3, 1)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)
_NO_MASK: Any = None  # which OpenCV takes, and its annotations do not


def detail_correlation(first: Pixels, second: Pixels) -> float:
    """Near 1 for a copy, even a thin crop or a mirror image. Less for a repainting."""
    sides = np.array(first.shape[1::-1])
    short = min(SIDE, *first.shape[:2], *second.shape[:2])
    size = np.minimum(sides * short // sides.min(), 4 * SIDE).tolist()
    ours, theirs = (
        cv2.resize(cv2.cvtColor(each, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
        for each in (first, second)
    )
    return max(_aligned(ours, view) for view in (theirs, cv2.flip(theirs, 1)))


def _aligned(ours: NDArray[Any], theirs: NDArray[Any]) -> float:
    warp: Any = np.eye(2, 3, dtype=np.float32)
    with suppress(cv2.error):  # which is how OpenCV says that it found no alignment
        for scale in _SCALES:
            fixed, moving = (
                cv2.resize(each, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
                for each in (ours, theirs)
            )
            warp[:, 2] /= scale
            fit, warp = cv2.findTransformECC(
                fixed, moving, warp, cv2.MOTION_AFFINE, _STOP, _NO_MASK, 3
            )
            warp[:, 2] *= scale
            if fit < 0.8:
                return 0.0
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        moved = cv2.warpAffine(theirs, warp, ours.shape[::-1], flags=flags)
        inside = tuple(slice(side // 12, side - side // 12) for side in ours.shape)
        one, other = (_detail(each)[inside].ravel() for each in (ours, moved))
        return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))
    return 0.0


def _detail(grey: NDArray[Any]) -> NDArray[np.float32]:
    """Compressed, so that the marks count, and not only the outlines that any version shares."""
    values = grey.astype(np.float32)
    return np.tanh(
        (cv2.GaussianBlur(values, (0, 0), 0.7) - cv2.GaussianBlur(values, (0, 0), 1.5)) / 2
    )
