"""The irregularity of real materials, as a seamless table of smooth noise."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from artjudge.painter.footprint import helper
from artjudge.painter.plan import Floats

_SIDE = 512
_CELLS_A_BUMP = 4.0


@lru_cache(maxsize=2)
def noise_table(seed: int) -> Floats:
    """Mean 0 and deviation 1, with a little of the next finer octave and of two coarser ones."""
    # NumPy keeps the stream of RandomState fixed, so a stored plan always renders alike.
    white = np.random.RandomState(seed % 2**32).standard_normal((_SIDE, _SIDE))
    frequency = np.fft.fftfreq(_SIDE)[:, None] ** 2 + np.fft.rfftfreq(_SIDE) ** 2
    octaves = ((0.7, 0.3), (1.4, 1.0), (2.8, 0.5), (5.6, 0.3))
    gain = sum(
        share * sigma * np.exp(-2 * (np.pi * sigma) ** 2 * frequency) for sigma, share in octaves
    )
    table = np.fft.irfft2(np.fft.rfft2(white) * gain)
    table = (table - table.mean()) / table.std()
    return np.pad(table, (0, 1), mode="wrap").astype(np.float32)


@helper
def noise(table: Floats, x: float, y: float) -> float:
    """The table's value at a place; its bumps are about one unit wide."""
    x, y = x * _CELLS_A_BUMP + 2.0**20, y * _CELLS_A_BUMP + 2.0**20
    left, top = int(x), int(y)
    x, y = x - left, y - top
    left, top = left & (_SIDE - 1), top & (_SIDE - 1)
    upper = table[top, left] + (table[top, left + 1] - table[top, left]) * x
    lower = table[top + 1, left] + (table[top + 1, left + 1] - table[top + 1, left]) * x
    return upper + (lower - upper) * y


def blurred(image: Floats, sigma: float) -> Floats:
    """A Gaussian blur whose cost does not grow with `sigma`."""
    height, width = image.shape[:2]
    step = max(1, int(sigma / 1.5))
    if step == 1:
        return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma))
    reduced = (-(-width // step), -(-height // step))
    small = cv2.resize(image, reduced, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), (width, height)))
