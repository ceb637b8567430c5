"""The unevenness of a real sheet or canvas, which shows through all that lies on it."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.plan import Floats, Plan, pixels_per_point

# The size of the bumps in points, and their deviation as a share of the light: the sheet's bow, its
# cockles, the flocks of its fibres, and its surface.
_BUMPS = ((220, 0.022), (55, 0.01), (11, 0.005), (3, 0.006))
_BY_CHANNEL = (0.9, 1.0, 1.3)  # where it is darker, it is warmer too
_ZOOM = 0.6  # pixels a point in the map
_LIGHTEST = 1.0  # deviations above the mean: no part is much lighter than the ground's colour
_STRIP = 64  # rows


def uneven(picture: NDArray[np.uint8], plan: Plan) -> NDArray[np.uint8]:
    """The rendered picture, changed in place by the plan's `unevenness`."""
    if not plan.unevenness:
        return picture
    gains, (height, width) = _gains(plan), picture.shape[:2]
    down, across = gains.shape[0] / height, gains.shape[1] / width
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for top in range(0, height, _STRIP):
        strip = picture[top : top + _STRIP]
        to_map = np.array([[across, 0, (across - 1) / 2], [0, down, (top + 0.5) * down - 0.5]])
        gain = cv2.warpAffine(gains, to_map, strip.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
        strip[:] = cv2.multiply(strip, gain, dtype=cv2.CV_8U)
    return picture


def _gains(plan: Plan) -> Floats:
    # The ground's tint varies, so paintings get different sheets.
    # NumPy keeps the stream of RandomState fixed.
    rng = np.random.RandomState([plan.seed % 2**32, *(round(1000 * part) for part in plan.ground)])
    sides = np.array(plan.size) / pixels_per_point(*plan.size)
    width, height = np.ceil(sides * _ZOOM).astype(int).tolist()
    changes = np.zeros((height, width), np.float32)
    for size, deviation in _BUMPS:
        white = rng.standard_normal((sides[::-1] / size).astype(int) + 1).astype(np.float32)
        changes += deviation * cv2.resize(white, (width, height), interpolation=cv2.INTER_CUBIC)
    changes -= changes.mean()
    changes -= _LIGHTEST * changes.std()
    return np.asarray(1 + plan.unevenness * changes[..., None] * _BY_CHANNEL, np.float32)
