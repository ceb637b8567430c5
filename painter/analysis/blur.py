"""Blurs at any radius."""

import cv2
import numpy as np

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
