"""The irregularity of real materials, as a seamless table of smooth noise."""

from __future__ import annotations

import itertools
from functools import lru_cache

import cv2
import numpy as np

from artjudge.painter.strokes.kernels import helper
from artjudge.painter.strokes.plan import Floats

_SIDE = 512
_CELLS_A_BUMP = 4.0
# Sums of Gaussian blurs of white noise: (sigma, share).
_CLOUDY = ((0.7, 0.2), (1.4, 1.4), (2.8, 1.4), (5.6, 1.7))
_EVEN = ((1.2, 1.0), (3.5, -0.85))


@lru_cache(maxsize=2)
def noise_table(seed: int) -> Floats:
    """Two planes of mean 0 and deviation 1, for `noise` and for `grit`."""
    # NumPy keeps the stream of RandomState fixed, so a stored plan always renders alike.
    white = np.random.RandomState(seed % 2**32).standard_normal((2, _SIDE, _SIDE))
    frequency = np.fft.fftfreq(_SIDE)[:, None] ** 2 + np.fft.rfftfreq(_SIDE) ** 2
    gains = [
        sum(share * np.exp(-2 * (np.pi * sigma) ** 2 * frequency) for sigma, share in blurs)
        for blurs in (_CLOUDY, _EVEN)
    ]
    table = np.fft.irfft2(np.fft.rfft2(white) * gains)
    table = (table - table.mean((1, 2), keepdims=True)) / table.std((1, 2), keepdims=True)
    return np.pad(table, ((0, 0), (0, 1), (0, 1)), mode="wrap").astype(np.float32)


@helper
def noise(table: Floats, x: float, y: float) -> float:
    """Bumps about one unit wide, among finer and coarser ones."""
    return _lookup(table, 0, x, y)


@helper
def grit(table: Floats, x: float, y: float) -> float:
    """Bumps about one unit wide and evenly spread, as on paper: it has no blotches."""
    return _lookup(table, 1, x, y)


@helper
def _lookup(table: Floats, plane: int, x: float, y: float) -> float:
    x, y = x * _CELLS_A_BUMP + 2.0**20, y * _CELLS_A_BUMP + 2.0**20
    j, i = int(x), int(y)
    x, y = x - j, y - i
    j, i = j & (_SIDE - 1), i & (_SIDE - 1)
    upper = table[plane, i, j] + (table[plane, i, j + 1] - table[plane, i, j]) * x
    lower = table[plane, i + 1, j] + (table[plane, i + 1, j + 1] - table[plane, i + 1, j]) * x
    return upper + (lower - upper) * y


def sheet_of(
    plane: Floats, shape: tuple[int, int], zoom: float, bump: tuple[float, float]
) -> Floats:
    """A plane of the table at every pixel, with bumps this many points wide and high."""
    across, down = (_CELLS_A_BUMP / zoom / size for size in bump)
    # A slight shear hides the table's repeats.
    to_table = np.array([[across, 0.13 * down, 0], [-0.07 * across, down, 0]])
    to_table[:, 2] = to_table[:, :2].sum(axis=1) / 2
    # OpenCV is ten times as quick inside a table as past its edge. So the sheet is made in blocks,
    # each of which starts in the first of four copies, and is too small to leave the others.
    copies, sheet = np.tile(plane[:-1, :-1], (2, 2)), np.empty(shape, np.float32)
    steps, flags = to_table[:, :2], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    side = max(int((_SIDE - 1) / np.abs(steps).sum(axis=1).max()), 1)
    backward = side * np.minimum(steps, 0).sum(axis=1)
    for top, left in itertools.product(range(0, shape[0], side), range(0, shape[1], side)):
        block = sheet[top : top + side, left : left + side]
        moved = np.column_stack([steps, (to_table @ (left, top, 1) + backward) % _SIDE - backward])
        block[:] = cv2.warpAffine(copies, moved, block.shape[::-1], None, flags, cv2.BORDER_WRAP)
    return sheet
