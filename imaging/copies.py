"""Find copies of one picture: resized, recompressed or mirrored.

Layout alone cannot tell a copy from a second painting of the same photograph, so a signature also
samples fine detail. Both come from the cosine transform, in which a mirror only changes signs.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Signatures = NDArray[np.float32]

_SIDE = 128
_BASIS = np.cos(np.pi * np.outer(np.arange(_SIDE), np.arange(_SIDE) + 0.5) / _SIDE) / _SIDE
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])


def _ring(low: int, high: int, step: int = 1) -> NDArray[np.intp]:
    """Every `step`th (row, column) frequency whose distance from zero is in [low, high)."""
    radius = np.hypot(*np.indices((_SIDE, _SIDE)))
    return np.argwhere((low <= radius) & (radius < high))[::step]


_TONES, _LAYOUT, _DETAIL = _ring(0, 3), _ring(1, 7), _ring(40, 72, 7)
_FREQUENCIES = np.concatenate([_TONES, _TONES, _TONES, _LAYOUT, _DETAIL])
_CHANNELS = np.repeat([0, 1, 2, 0], [len(_TONES)] * 3 + [len(_LAYOUT) + len(_DETAIL)])
_MIRROR = np.where(_FREQUENCIES[:, 1] % 2, -1, 1).astype(np.float32)
_BOUNDS = np.cumsum([3 * len(_TONES), len(_LAYOUT)])

_TONE_TOLERANCE = 3.0  # grey levels
_LAYOUT_TOLERANCE = 0.06  # this and the next, as shares of the part's own size
_DETAIL_TOLERANCE = 0.25  # copies differ by under 0.2, a faithful painting and its source by 0.4
# Grey levels added to the size of the layout and of the detail, so that noise is not blown up.
_FLOORS = (0.02, 0.2)


def signature(pixels: NDArray[np.uint8]) -> Signatures:
    """A few hundred numbers, from uint8 (H, W, 3)."""
    small = Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.BICUBIC)
    planes = np.moveaxis(np.asarray(small) @ _TO_YCC.T, 2, 0)
    spectra = _BASIS @ planes @ _BASIS.T
    tones, *parts = np.split(spectra[_CHANNELS, *_FREQUENCIES.T], _BOUNDS)
    scaled = [
        part / (np.linalg.norm(part) + floor) for part, floor in zip(parts, _FLOORS, strict=True)
    ]
    return np.concatenate([tones, *scaled]).astype(np.float32)


def copy_groups(signatures: ArrayLike) -> NDArray[np.intp]:
    """For each signature, the index of the first of its copies: its own, if it has none before."""
    signatures = _table(signatures)
    copies_of = _index(signatures)
    groups = np.full(len(signatures), -1)
    # In an order set by content, so that the groups do not depend on the order of files.
    for leader in np.lexsort(signatures[:, : _BOUNDS[1]].T):
        if groups[leader] < 0:
            members = copies_of(signatures[leader])
            members = members[groups[members] < 0]
            groups[members] = members.min()
    return groups


def matches(signatures: ArrayLike, others: ArrayLike) -> NDArray[np.intp]:
    """For each signature, the index of its closest copy among `others`, or -1."""
    copies_of = _index(_table(others))
    return np.array([next(iter(copies_of(row)), -1) for row in _table(signatures)], np.intp)


def _table(signatures: ArrayLike) -> Signatures:
    return np.asarray(signatures, np.float32).reshape(-1, len(_MIRROR))


def _index(signatures: Signatures) -> Callable[[Signatures], NDArray[np.intp]]:
    """A search for the copies of one signature, closest first."""
    from scipy.spatial import KDTree  # slow to import, and `signature` does not need it

    layout = slice(*_BOUNDS)
    tree = KDTree(signatures[:, layout])

    def copies_of(one: Signatures) -> NDArray[np.intp]:
        views = np.stack([one, one * _MIRROR])
        near = np.unique(np.concatenate(tree.query_ball_point(views[:, layout], _LAYOUT_TOLERANCE)))
        near = near.astype(np.intp)
        gaps = _gaps(signatures[near, None] - views).min(axis=1)
        order = np.argsort(gaps, kind="stable")
        return near[order[gaps[order] <= 1]]

    return copies_of


def _gaps(differences: Signatures) -> NDArray[np.float64]:
    """The largest of the three parts' distances, each as a share of its tolerance."""
    tolerances = _TONE_TOLERANCE, _LAYOUT_TOLERANCE, _DETAIL_TOLERANCE
    distances = [np.linalg.norm(part, axis=-1) for part in np.split(differences, _BOUNDS, axis=-1)]
    return np.max(np.stack(distances, axis=-1) / tolerances, axis=-1)
