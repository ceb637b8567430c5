"""ICC profiles for the colour tags of HEIC, AVIF and PNG: the code points of ITU-T H.273."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_D65 = (0.3127, 0.3290)
_P3 = (0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
_SRGB = (0.640, 0.330, 0.300, 0.600, 0.150, 0.060), _D65
# Code: the (x, y) of red, green and blue, and of white.
_WIDE_GAMUTS = {
    9: ((0.708, 0.292, 0.170, 0.797, 0.131, 0.046), _D65),  # BT.2020
    11: (_P3, (0.314, 0.351)),  # DCI-P3
    12: (_P3, _D65),  # Display P3
}
_LINEAR, _PQ = 8, 16
_PAPER_WHITE = 203 / 10_000  # of PQ's peak, by ITU-R BT.2408


@lru_cache(maxsize=16)
def cicp_profile(primaries: int, transfer: int) -> bytes | None:
    """None for what is shown as sRGB: the video gamuts and curves, and unspecified ones."""
    if primaries not in _WIDE_GAMUTS and transfer not in (_LINEAR, _PQ):
        return None
    from imagecodecs import cms_profile

    corners, white = _WIDE_GAMUTS.get(primaries, _SRGB)
    curve = _linear_light(np.linspace(0, 1, 1024), transfer).astype(np.float32)
    return cms_profile("rgb", whitepoint=white, primaries=corners, transferfunction=curve)


def _linear_light(signal: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    if transfer == _LINEAR:
        return signal
    if transfer == _PQ:  # highlights above paper white are clipped
        root = signal ** (32 / 2523)
        light = ((root - 107 / 128).clip(0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305)
        return (light / _PAPER_WHITE).clip(0, 1)
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
