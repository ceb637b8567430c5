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
    planes = cv2.split(np.asarray(image, np.float32))
    down, across = _links(guide, sigma, tolerance)
    turned = np.empty_like(across)
    for _ in range(3):  # each at half the reach, which hides the streaks of the one before
        for plane in planes:
            # Rows are filtered as columns, because those can all be done side by side.
            _filter_columns(cv2.transpose(plane, turned), across)
            _filter_columns(cv2.transpose(turned, plane), down)
        across, down = across * across, down * down
    return np.asarray(cv2.merge(planes), np.float32).reshape(image.shape)


def _links(guide: Floats, sigma: float, tolerance: float) -> tuple[Floats, Floats]:
    """The share that each pixel takes of the one above; and, transposed, of the one to its left."""
    gain = np.full((1, 4), sigma / tolerance / 3, np.float32)
    gain[0, 3] = 1
    gain *= -1.6 / sigma
    padded = cv2.copyMakeBorder(guide, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    down, across = (
        cv2.exp(np.maximum(cv2.transform(cv2.absdiff(guide, before), gain), -9, dtype=np.float32))
        for before in (padded[:-1, 1:], padded[1:, :-1])
    )
    return np.asarray(down), np.asarray(cv2.transpose(across))


def rolling_guidance(picture: Floats, sigma: float, tolerance: float = 0.1) -> Floats:
    """What is smaller than `sigma` goes, and the rest stays sharp (Zhang et al. 2014)."""
    guide = blurred(picture, sigma)
    for _ in range(3):
        guide = domain_transform(picture, guide, 2.5 * sigma, tolerance)
    return guide


@compiled
def _filter_columns(plane: Any, links: Floats) -> None:
    """Each pixel takes a share of the one above it, and then of the one below."""
    height, width = plane.shape
    for step in range(1, 2 * height - 1):
        link = step if step < height else 2 * height - 1 - step
        row, other = (link, link - 1) if step < height else (link - 1, link)
        for x in range(width):
            plane[row, x] += links[link, x] * (plane[other, x] - plane[row, x])
