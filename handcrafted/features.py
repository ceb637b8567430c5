"""Colour and texture features of a picture's patches, after the BT-SVM paper's 1.3 and 1.4."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Patches = NDArray[np.uint8]
Levels = NDArray[np.uint8]
Floats = NDArray[np.float64]

FAMILIES = {
    "major_colours": slice(0, 6),
    "rgb_differences": slice(6, 54),
    "saturation_ratios": slice(54, 69),
    "glcm": slice(69, 109),
}
"""Where each family lies in the vector."""

_MAJOR_SHARES = (0.001, 0.005, 0.02)
_BINS = 16
# By the square root: on paper most values are small, and equal bins would leave half empty.
_BIN_STARTS = np.arange(_BINS) ** 2
_GREY_LEVELS = 32
_GLCM_DISTANCES = (1, 3)
_RARE = 1e-3  # share added to each saturation bin, so that an empty one gives a finite ratio

_SRGB = np.arange(256) / 255
_LINEAR = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4)
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_KELVINS = np.geomspace(1500, 15000, 512)
# The colour of a black body in CIE 1960 (u, v): Krystek's approximation (1985).
_PLANCKIAN_LOCUS = np.stack(
    [
        np.polyval([1.28641212e-7, 1.54118254e-4, 0.860117757], _KELVINS)
        / np.polyval([7.08145163e-7, 8.42420235e-4, 1], _KELVINS),
        np.polyval([4.20481691e-8, 4.22806245e-5, 0.317398726], _KELVINS)
        / np.polyval([1.61456053e-7, -2.89741816e-5, 1], _KELVINS),
    ],
    axis=1,
)


def colour_texture_features(patches: Patches) -> NDArray[np.float32]:
    """The `FAMILIES` of uint8 (n, H, W, 3) patches, pooled. A mirror image gives the same."""
    channels = _channels(patches)
    families = [
        _major_colours(channels),
        _rgb_differences(channels),
        _saturation_ratios(channels),
        _glcm(_grey(patches) // (256 // _GREY_LEVELS)),
    ]
    return np.concatenate(families).astype(np.float32)


HANDCRAFTED = {"colour+glcm": colour_texture_features}
"""Judges name their features, so those listed here never change: better ones get a new name."""


def traits(patches: Patches) -> dict[str, float]:
    """Three figures that a person can read.

    `saturation`: mean HSV saturation, in per cent. `colour_temperature`: of the mean colour, in
    kelvin; grey is 6,500 and lower is warmer. `texture`: the mean step between neighbouring
    pixels, in grey levels of 255.
    """
    import cv2  # slow to import, and a run that finds its pictures in the cache does without

    channels, grey = _channels(patches), _grey(patches)
    across, down = grey.reshape(-1, grey.shape[2]), np.hstack(list(grey))
    pairs = (across[:, 1:], across[:, :-1]), (down[1:], down[:-1])
    return {
        "saturation": float(_saturation(channels).mean() * 100 / 255),
        "colour_temperature": _colour_temperature(channels),
        "texture": sum(cv2.norm(one, other, cv2.NORM_L1) / one.size for one, other in pairs) / 2,
    }


def _channels(patches: Patches) -> Levels:
    """(3, pixels), from every second row: enough for a histogram, and blind to a mirror."""
    return _planes(patches[:, ::2]).reshape(3, -1)


def _planes(patches: Patches) -> Levels:
    """(3, n, H, W) from (n, H, W, 3)."""
    import cv2  # which takes a fifth of NumPy's time

    planes = cv2.split(patches.reshape(-1, *patches.shape[2:]))
    return np.array(planes, np.uint8).reshape(3, *patches.shape[:3])


def _grey(patches: Patches) -> Levels:
    red, green, blue = _planes(patches).astype(np.uint16)
    return ((77 * red + 150 * green + 29 * blue) >> 8).astype(np.uint8)


def _saturation(channels: Levels) -> Levels:
    """HSV saturation, from 0 to 255."""
    brightest = channels.max(axis=0)
    spread = (brightest - channels.min(axis=0)).astype(np.float32)
    return (255 * spread / np.maximum(brightest, 1)).astype(np.uint8)


def _shares(planes: Sequence[Levels], count: int) -> Floats:
    """The joint histogram of levels from 0 to `count`, with one axis for each plane. Sums to 1."""
    import cv2  # its histograms take a third of NumPy's time

    axes = len(planes)
    rows = [np.atleast_2d(plane) for plane in planes]
    counts = cv2.calcHist(rows, range(axes), None, [count] * axes, [0, count] * axes)
    return np.asarray(counts, np.float64).reshape([count] * axes) / planes[0].size


def _major_colours(channels: Levels) -> Floats:
    """Logs of how many colours, and how many tints whatever their lightness, pass each share."""
    colours = _shares(list(channels >> 4), 16)
    # Offset by half a cell, so that grey lies in the middle of one and its noise adds no tints.
    from_green = channels[::2].astype(np.int16) - channels[1] + 264
    tints = _shares(list((from_green >> 4).astype(np.uint8)), 64)
    return np.log1p(
        [(found > share).sum() for found in (colours, tints) for share in _MAJOR_SHARES]
    )


def _rgb_differences(channels: Levels) -> Floats:
    """Roots of the histograms of |R - G|, |G - B| and |B - R|."""
    following = channels[[1, 2, 0]]
    differences = np.maximum(channels, following) - np.minimum(channels, following)
    histograms = [np.add.reduceat(_shares([levels], 256), _BIN_STARTS) for levels in differences]
    return np.sqrt(np.concatenate(histograms))


def _saturation_ratios(channels: Levels) -> Floats:
    """Logs of each saturation bin's count over the least saturated bin's."""
    shares = _shares([_saturation(channels) // (256 // _BINS)], _BINS) + _RARE
    return np.log(shares[1:] / shares[0])


def _glcm(levels: Levels) -> Floats:
    """Five statistics in four directions at each distance."""
    rows = []
    for step in _GLCM_DISTANCES:
        near, far = slice(None, -step), slice(step, None)
        across = _co_occurrence(levels[:, :, near], levels[:, :, far])
        down = _co_occurrence(levels[:, near], levels[:, far])
        falling = _co_occurrence(levels[:, near, near], levels[:, far, far])
        rising = _co_occurrence(levels[:, near, far], levels[:, far, near])
        # A mirror swaps the diagonals, so they are given as the lesser and the greater.
        rows += [across, down, np.minimum(falling, rising), np.maximum(falling, rising)]
    return np.concatenate(rows)


def _co_occurrence(first: Levels, second: Levels) -> Floats:
    """Log contrast, homogeneity, energy, entropy and correlation (Haralick, 1973)."""
    matrix = np.mean([_shares(pair, _GREY_LEVELS) for pair in zip(first, second, strict=True)], 0)
    matrix = (matrix + matrix.T) / 2
    level = np.arange(_GREY_LEVELS)
    squared_steps = np.subtract.outer(level, level) ** 2
    marginal = matrix.sum(axis=0)
    variance = marginal @ (level - marginal @ level) ** 2
    contrast = (matrix * squared_steps).sum()
    present = matrix[matrix > 0]
    return np.array(
        [
            np.log1p(contrast),
            (matrix / (1 + squared_steps)).sum(),
            np.sqrt((matrix**2).sum()),
            -present @ np.log2(present),
            1 - contrast / (2 * variance) if variance > 1e-12 else 1,
        ]
    )


def _colour_temperature(channels: Levels) -> float:
    mean = np.array([_shares([channel], 256) @ _LINEAR for channel in channels])
    x, y, z = _TO_XYZ @ (mean + 1e-6)  # so that black is neutral
    colour = np.array([4 * x, 6 * y]) / (x + 15 * y + 3 * z)
    return float(_KELVINS[np.linalg.norm(_PLANCKIAN_LOCUS - colour, axis=1).argmin()])
