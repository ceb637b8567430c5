"""How much of a generated picture is blank: one colour, a gradient, unpainted canvas or noise.

A backbone recognises an oil that fills a quarter of the picture as readily as one that fills all of
it, so the blank share is measured apart, on a grid of cells.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from artjudge.imaging.colour import Pixels

_GRID, _SAMPLES = 24, 8  # cells a side, and pixels sampled along a cell's side
_WINDOWS = (4, 4), (2, 12), (12, 2)  # in cells; a smaller even area is a part of the picture
# A window is even if its cells' mean colours deviate by less than this many grey levels, plus this
# share of the deviation inside a cell, which is what averaging leaves of noise.
_EVEN_LEVELS, _EVEN_SHARE = 0.6, 0.1
# Coarse noise averages out less. Unlike hatching, it is about as strong in each cell of a window.
_LOUD_LEVELS, _LOUD_SHARE, _LOUD_SPREAD = 20, 0.2, 1.45
_NOISE_LEVELS = 14  # a deviation inside a cell above the grain of paper or canvas
_GRADIENT_LEVELS = 0.6  # mean second difference of a cell's samples; rounding alone gives up to 0.5
_PAPER_DARKEST, _PAPER_CHROMA = 150, 70  # of the darkest channel, and from it to the lightest
_SAME_COLOUR = 14
_GROUND_SHARE = 0.3  # of the drawn cells' pixels, if the sheet shows between the marks


class BlankShares(NamedTuple):
    """Shares of the picture's area, from 0 to 1."""

    paper: float
    """Blank, as the sheet round a drawing may be: pale, or the colour between its marks."""
    other: float
    """Any other even colour, and noise."""
    gradient: float
    """Not even, but without any texture. A wash or a digital sky may be so, and paint is not."""


def is_paper_colour(colours: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each (..., 3) colour is white, cream or pale grey."""
    return np.asarray(
        (colours.min(axis=-1) > _PAPER_DARKEST) & (np.ptp(colours, axis=-1) < _PAPER_CHROMA)
    )


def blank_shares(pixels: Pixels) -> BlankShares:
    """From uint8 (H, W, 3)."""
    image = Image.fromarray(pixels)
    means = np.asarray(image.resize((_GRID, _GRID), Image.Resampling.BOX), np.float32)
    sampled = np.asarray(image.resize((_GRID * _SAMPLES,) * 2, Image.Resampling.NEAREST))
    cells = sampled.reshape(_GRID, _SAMPLES, _GRID, _SAMPLES, 3).transpose(0, 2, 4, 1, 3)
    cells = cells.reshape(_GRID, _GRID, 3, -1).astype(np.float32)
    within = cells.std(axis=-1).mean(axis=-1)

    blank = np.any([_in_even_window(means, within, shape) for shape in _WINDOWS], axis=0)

    smooth = blank & (within < _NOISE_LEVELS)
    paper = smooth & is_paper_colour(means)
    if smooth.any() and not blank.all():
        ground = np.median(means[smooth], axis=0)
        shows = np.abs(cells[~blank] - ground[:, None]).max(axis=1) < _SAME_COLOUR
        if shows.mean() > _GROUND_SHARE:
            paper |= smooth & (np.abs(means - ground).max(axis=-1) < _SAME_COLOUR)
    gradient = _textureless(cells) & ~blank
    return BlankShares(*(float(part.mean()) for part in (paper, blank & ~paper, gradient)))


def _textureless(cells: NDArray[Any]) -> NDArray[np.bool_]:
    """For each of (grid, grid, 3, samples) cells, whether it lies in a window without texture."""
    squares = np.ascontiguousarray(cells.reshape(_GRID**2, -1).T)
    squares = squares.reshape(3, _SAMPLES, _SAMPLES, _GRID, _GRID)
    bends = [np.abs(np.diff(squares, 2, axis)).mean(axis=(0, 1, 2)) for axis in (1, 2)]
    smooth = np.mean(bends, axis=0) < _GRADIENT_LEVELS
    covered = [_covered(_windows(smooth, shape).min(axis=0), shape) for shape in _WINDOWS]
    return np.any(covered, axis=0)


def _windows(grid: NDArray[Any], shape: tuple[int, int]) -> NDArray[Any]:
    """(cells of a window, rows, columns, ...). NumPy reduces a first axis many times faster."""
    windows = np.moveaxis(sliding_window_view(grid, shape, axis=(0, 1)), (-2, -1), (0, 1))
    return np.ascontiguousarray(windows).reshape(-1, *windows.shape[2:])


def _covered(windows: NDArray[np.bool_], shape: tuple[int, int]) -> NDArray[np.bool_]:
    """The cells in any of these windows, each of which is marked at its first cell."""
    padded = np.pad(windows, [(side - 1,) * 2 for side in shape])
    return np.asarray(_windows(padded, shape).any(axis=0))


def _in_even_window(
    means: NDArray[Any], within: NDArray[Any], shape: tuple[int, int]
) -> NDArray[np.bool_]:
    """For each cell, from the cells' mean colours and the deviations within them."""
    between = _windows(means, shape).std(axis=0).mean(axis=-1)
    deviations = _windows(within, shape)
    grain = deviations.min(axis=0)
    loud = (grain > _LOUD_LEVELS) & (deviations.max(axis=0) < _LOUD_SPREAD * grain)
    even = between < _EVEN_LEVELS + np.where(loud, _LOUD_SHARE, _EVEN_SHARE) * grain
    return _covered(even, shape)
