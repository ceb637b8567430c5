"""Blurs at any radius."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import Floats


def blurred(image: Floats, sigma: float) -> Floats:
    """A Gaussian blur whose cost does not grow with `sigma`."""
    height, width = image.shape[:2]
    step = max(1, int(sigma / 1.5))
    if step == 1:
        return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma))
    reduced = (-(-width // step), -(-height // step))
    small = cv2.resize(image, reduced, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), (width, height)))


def smooth_loop(loop: NDArray[Any], sigma: float) -> NDArray[np.float32]:
    """The same along a closed loop, (count,) or (count, 2)."""
    reach = int(3 * sigma)
    around = loop[np.arange(-reach, len(loop) + reach) % len(loop)].astype(np.float32)
    smooth = cv2.GaussianBlur(around.reshape(len(around), -1), (1, 2 * reach + 1), 0, sigmaY=sigma)
    return np.asarray(smooth[reach:-reach].reshape(loop.shape), np.float32)


def domain_transform(image: Floats, guide: Floats, sigma: float, tolerance: float) -> Floats:
    """A blur that stops at the guide's edges: the domain transform (Gastal and Oliveira 2011).

    `sigma` is in pixels. A step of `tolerance` in the guide's colour counts as that far.
    """
    result = np.array(np.atleast_3d(image), np.float32, order="C")
    gain = np.full((1, 4), sigma / tolerance / 3, np.float32)
    gain[0, 3] = 1
    padded = cv2.copyMakeBorder(guide, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    across, down = (
        cv2.exp(np.maximum(cv2.transform(cv2.absdiff(guide, before), gain) * (-1.6 / sigma), -9))
        for before in (padded[1:, :-1], padded[:-1, 1:])
    )
    for _ in range(3):  # each at half the reach, which hides the streaks of the one before
        _recursive_filter(result, np.asarray(across, np.float32), np.asarray(down, np.float32))
        across, down = across * across, down * down
    return result.reshape(image.shape)


def rolling_guidance(picture: Floats, sigma: float, tolerance: float = 0.1) -> Floats:
    """What is smaller than `sigma` goes, and the rest stays sharp (Zhang et al. 2014)."""
    guide = blurred(picture, sigma)
    for _ in range(3):
        guide = domain_transform(picture, guide, 2.5 * sigma, tolerance)
    return guide


@compiled
def _recursive_filter(image: Floats, across: Floats, down: Floats) -> None:
    """Each pixel takes a share of its neighbour: from the left, the right, above and below."""
    height, width, channels = image.shape
    for row in range(height):
        for x in range(1, width):
            for c in range(channels):
                image[row, x, c] += across[row, x] * (image[row, x - 1, c] - image[row, x, c])
        for x in range(width - 1, 0, -1):
            for c in range(channels):
                image[row, x - 1, c] += across[row, x] * (image[row, x, c] - image[row, x - 1, c])
    for step in range(2 * height - 2):
        row = step + 1 if step < height - 1 else 2 * height - 3 - step
        other, link = (row - 1, row) if step < height - 1 else (row + 1, row + 1)
        for x in range(width):
            for c in range(channels):
                image[row, x, c] += down[link, x] * (image[other, x, c] - image[row, x, c])
