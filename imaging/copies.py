"""Find copies of one picture.

A signature finds those that are resized, recompressed or mirrored. Layout alone cannot tell a copy
from a second painting of one photograph, so it also samples fine detail. Both come from the cosine
transform, in which a mirror only changes signs. A thin crop or a change of brightness defeats the
signature, and is found by a like layout together with near backbone features.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Any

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
_BOUNDS = np.cumsum([3 * len(_TONES), len(_LAYOUT)])
# Of each part, the numbers that a mirror keeps, and then those whose signs it changes.
_COLUMNS = [
    part[_FREQUENCIES[part, 1] % 2 == parity]
    for part in np.split(np.arange(len(_FREQUENCIES)), _BOUNDS)
    for parity in (0, 1)
]
_EDGES = np.cumsum([0, *map(len, _COLUMNS)]).tolist()

# Tones in grey levels; layout and detail as shares of their own size. In detail, copies differ by
# under 0.2, and a faithful painting and its source by 0.4.
_TOLERANCES = (3.0, 0.06, 0.25)
_BLOCK = 128
# Grey levels added to the size of the layout and of the detail, so that noise is not blown up.
_FLOORS = (0.02, 0.2)
_LEAST_FAMILIARITY = 0.5  # below it, as for noise, features do not tell pictures apart
_NEAR = 0.3  # in `feature_gaps`; distinct works, even by one hand, lie further apart
_SAME_LAYOUT = 0.9  # correlation; features alone are also near for two scenes in one manner


def signature(pixels: NDArray[np.uint8]) -> Signatures:
    """A few hundred numbers, from uint8 (H, W, 3)."""
    small = Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.BICUBIC)
    planes = (_TO_YCC @ np.asarray(small).reshape(-1, 3).T).reshape(3, _SIDE, _SIDE)
    spectra = _BASIS @ planes @ _BASIS.T
    tones, *parts = np.split(spectra[_CHANNELS, *_FREQUENCIES.T], _BOUNDS)
    scaled = [
        part / (np.linalg.norm(part) + floor) for part, floor in zip(parts, _FLOORS, strict=True)
    ]
    return np.concatenate([tones, *scaled]).astype(np.float32)


def layouts(one: Signatures) -> Signatures:
    """A signature's coarse part, of length 1 at most, and that of its mirror image."""
    layout = one[_BOUNDS[0] : _BOUNDS[1]]
    return np.stack([layout, np.where(_LAYOUT[:, 1] % 2, -layout, layout)])


def copy_groups(signatures: ArrayLike) -> NDArray[np.intp]:
    """For each signature, the index of the first of its copies: its own, if it has none before."""
    order, table = _by_brightness(signatures)
    groups = np.full(len(table), -1)
    for start in range(0, len(table), _BLOCK):
        leaders = start + np.flatnonzero(groups[order[start : start + _BLOCK]] < 0)
        if not len(leaders):
            continue
        places, gaps = _nearby(table[leaders], table, start)
        near = order[places]
        for leader, is_copy in zip(order[leaders], gaps <= 1, strict=True):
            if groups[leader] < 0:
                members = near[is_copy & (groups[near] < 0)]
                groups[members] = members.min()
    return groups


def feature_gaps(ours: NDArray[Any], theirs: NDArray[Any]) -> NDArray[np.float32]:
    """(ours, theirs) distances between rows of `comparable`; NaN if either is unfamiliar."""
    squares = np.einsum("ij,ij->i", ours, ours)[:, None] + np.einsum("ij,ij->i", theirs, theirs)
    return np.sqrt(np.maximum(squares - 2 * ours @ theirs.T, 0))


def comparable(embedding: ArrayLike, familiarity: float, width: float) -> NDArray[np.float32]:
    """An embedding in units of `width`, the median distance between two works."""
    scale = 1 / width if familiarity >= _LEAST_FAMILIARITY else np.nan
    return np.asarray(embedding, np.float32) * np.float32(scale)


def near_copy_groups(signatures: Signatures, features: NDArray[Any]) -> NDArray[np.intp]:
    """As `copy_groups`, and with slightly changed copies. `features` are rows of `comparable`."""
    groups = copy_groups(signatures)
    firsts = np.unique(groups)
    features, views = features[firsts], np.array([layouts(one) for one in signatures[firsts]])
    leaders, leads = np.arange(len(groups)), np.ones(len(firsts), bool)
    for start in range(0, len(firsts), _BLOCK):
        gaps = feature_gaps(features[start : start + _BLOCK], features[: start + _BLOCK])
        # Only to a leader, so that a chain of small steps does not make one picture of a film.
        for row, near in enumerate(gaps < _NEAR, start):
            found = np.flatnonzero(near[:row] & leads[:row])
            found = found[(views[found, 0] @ views[row].T).max(axis=1) >= _SAME_LAYOUT]
            if len(found):
                leaders[firsts[row]], leads[row] = firsts[found[0]], False
    return leaders[groups]


def matches(signatures: ArrayLike, others: ArrayLike) -> NDArray[np.intp]:
    """For each signature, the index of its closest copy among `others`, or -1."""
    order, table = _by_brightness(signatures)
    other_order, other_table = _by_brightness(others)
    distinct = np.diff(other_table, axis=0, prepend=np.float32(np.inf)).any(axis=1)
    other_order, other_table = other_order[distinct], other_table[distinct]
    found = np.full(len(table), -1)
    for start in range(0, len(table), _BLOCK):
        places, gaps = _nearby(table[start : start + _BLOCK], other_table)
        if len(places):
            closest = other_order[places[gaps.argmin(axis=1)]]
            found[order[start : start + _BLOCK]] = np.where(gaps.min(axis=1) <= 1, closest, -1)
    return found


def _by_brightness(signatures: ArrayLike) -> tuple[NDArray[np.intp], Signatures]:
    """An order set by content, so that results do not depend on the order of files."""
    table = np.asarray(signatures, np.float32).reshape(-1, len(_FREQUENCIES))
    order = np.lexsort(table[:, _BOUNDS[1] :: -1].T)
    return order, table[np.ix_(order, np.concatenate(_COLUMNS))]


def _nearby(
    block: Signatures, table: Signatures, first: int = 0
) -> tuple[NDArray[np.intp], NDArray[np.floating]]:
    """The rows of `table`, from `first`, that may be copies of one in `block`, and their gaps.

    A gap is the largest of the three parts' squared distances, each as a share of its tolerance,
    mirrored or not. Brightness and then layout rule out most rows. No index can divide paintings
    of one source, which differ only in hundreds of small numbers, so those take a matrix product.
    """
    brightness, tolerance = table[:, 0], _TOLERANCES[0]
    low = bisect_left(brightness, block[0, 0] - tolerance, first)
    places = np.arange(low, bisect_right(brightness, block[-1, 0] + tolerance))
    for part in (1, 2):
        even, odd = _distances(block, table, places, part)
        even -= np.abs(odd, out=odd)
        places = places[even.min(axis=0) <= 1]
    parts = [_distances(block, table, places, part) for part in range(3)]
    views = [np.max([even + sign * odd for even, odd in parts], axis=0) for sign in (-1, 1)]
    return places, np.minimum(*views)


def _distances(
    block: Signatures, table: Signatures, places: NDArray[np.intp], part: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """A part's squared distances in tolerances: the first less the second, or plus if mirrored."""
    start, middle, end = _EDGES[2 * part : 2 * part + 3]
    precision: Any = np.float32 if part else np.float64  # tones are large beside their differences
    ours, theirs = block[:, start:end].astype(precision), table[places, start:end]
    scale, split = _TOLERANCES[part] ** -2, middle - start
    even = (-2 * scale * ours[:, :split]) @ theirs[:, :split].T
    even += scale * np.einsum("ij,ij->i", ours, ours)[:, None]
    even += scale * np.einsum("ij,ij->i", theirs, theirs, dtype=precision)
    return even, (2 * scale * ours[:, split:]) @ theirs[:, split:].T
