"""Segment a picture into a few areas, by merging the basins of a watershed."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred, smooth_loop
from artjudge.painter.strokes.plan import Floats, Shapes, pixels_per_point

Segments = NDArray[np.intp]

_LAB_WEIGHTS = np.array([0.8, 1.5, 1.3], np.float32)  # hue separates objects better than lightness
_BOUNDARY_SLOPE, _BOUNDARY_HEIGHT = 3.0, 2.2
_MERGED_A_ROUND = 0.15
_FAINTEST = 80  # the cost of a border that a photograph in 80 shapes seldom falls below


def weighted_lab(picture: Floats) -> Floats:
    return np.asarray(
        cv2.transform(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab), np.diag(_LAB_WEIGHTS))
    )


def gradient_magnitude(colours: Floats) -> Floats:
    """How much they change from one pixel to the next."""
    squares = cv2.Sobel(colours, -1, 1, 0) ** 2 + cv2.Sobel(colours, -1, 0, 1) ** 2
    return np.asarray(cv2.sqrt(cv2.transform(squares, np.full((1, 3), 1 / 64))))


def segment(
    picture: Floats, weight: Floats, count: int, boundaries: Floats | float = 0.0
) -> Segments:
    """Up to `count` connected areas, numbered from 0. They are smaller where `weight` is high.

    A watershed's basins are merged, first across the faintest borders and between the smallest.
    Borders along the `boundaries` of objects, a map from 0 to 1, are the last to go.
    """
    lab = weighted_lab(picture)
    slope = gradient_magnitude(lab)
    basins = _basins(lab, slope + _BOUNDARY_SLOPE * boundaries)
    # In gravel or foliage, an edge must stand out from all the others.
    height = np.sqrt(slope / (1 + 0.6 * blurred(np.minimum(slope, 4), 5)))
    height += _BOUNDARY_HEIGHT * boundaries
    pairs, crests = [], []
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        border = basins[here] != basins[there]
        pairs.append([basins[here][border], basins[there][border]])
        crests.append(np.maximum(height[here][border], height[there][border]))
    crest = np.concatenate(crests)
    ends, borders = np.hstack(pairs), np.stack([np.ones_like(crest), crest])
    sums = _summed(basins, [np.ones_like(weight), weight, *cv2.split(lab)])
    owners = np.arange(sums.shape[1])
    while (left := sums.shape[1]) > 1:
        ends, borders = _distinct(ends, borders, left)
        costs = _costs(ends, borders, sums)
        # A plain picture has few shapes, and any more would be slivers along their edges.
        surplus = left - count if left > count else int(costs.min() < _FAINTEST)
        if not surplus:
            break
        merged = _merge(ends, costs, sums[1], min(int(left * _MERGED_A_ROUND) + 1, surplus))
        owners, ends, sums = merged[owners], merged[ends], _summed(merged, sums)
    return owners[basins]


def polygons(segments: Segments, importance: Floats) -> Shapes:
    """Each area in a few straight cuts, the largest first. What matters is cut more closely."""
    zoom = pixels_per_point(*segments.shape)
    loops = []
    for number in range(segments.max() + 1):
        area = (segments == number).view(np.uint8)
        loops += cv2.findContours(area, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    shapes = []
    for loop in sorted(loops, key=cv2.contourArea, reverse=True):
        path = loop[:, 0]
        thickness = cv2.contourArea(loop) / len(path)
        slack = min(1.7 - 1.3 * importance[path[:, 1], path[:, 0]].mean(), 0.3 + 0.3 * thickness)
        corners = cv2.approxPolyDP(smooth_loop(path, 1.4), float(slack * zoom), True)[:, 0]
        if len(corners) > 2:
            shapes.append(((corners.astype(np.float64) + 0.5) / zoom).round(2))
    return tuple(shapes)


def _basins(lab: Floats, slope: Floats) -> Segments:
    floor = blurred(slope, 0.9) + 1e-3 * np.random.default_rng(0).random(slope.shape, np.float32)
    lowest = floor <= cv2.erode(floor, np.ones((5, 5), np.uint8))
    markers = np.pad(np.cumsum(lowest, dtype=np.int32).reshape(lowest.shape) * lowest, 1)
    colours = cv2.convertScaleAbs(lab + np.array([0, 64, 64], np.float32), alpha=2)
    cv2.watershed(cv2.copyMakeBorder(colours, 1, 1, 1, 1, cv2.BORDER_REPLICATE), markers)
    # OpenCV marks the divides, and its frame, with -1. Each such pixel joins a neighbour.
    basins = markers[1:-1, 1:-1].astype(np.float32)
    while basins.min() <= 0:
        basins = np.where(basins > 0, basins, cv2.dilate(basins, np.ones((3, 3), np.uint8)))
    return basins.astype(np.intp) - 1


def _summed(groups: Segments, rows: Any) -> NDArray[np.float64]:
    return np.stack([np.bincount(groups.ravel(), row.ravel()) for row in rows])


def _distinct(ends: Segments, borders: Floats, count: int) -> tuple[Segments, Floats]:
    """Each pair of neighbours once, with the length and the summed height of its border."""
    apart = ends[0] != ends[1]
    pairs, which = np.unique(
        (ends.min(axis=0) * count + ends.max(axis=0))[apart], return_inverse=True
    )
    return np.stack(np.divmod(pairs, count)), _summed(which, borders[:, apart])


def _costs(ends: Segments, borders: Floats, sums: Floats) -> Floats:
    """The cost of merging across each border."""
    (length, height), weight, colours = borders, sums[1], sums[2:] / sums[0]
    first, second = ends
    contrast = np.linalg.norm(colours[:, first] - colours[:, second], axis=0)
    size = weight[first] * weight[second] / (weight[first] + weight[second])
    steepness = (height / length + 0.01) ** 3.2
    return np.asarray((contrast + 2) ** 0.8 * steepness * size**0.55 / length**0.2)


def _merge(ends: Segments, costs: Floats, weight: Floats, most: int) -> Segments:
    """The new number of each area, once `most` of them have joined a larger neighbour."""
    order = np.argsort(costs, kind="stable")
    small, large = np.where(weight[ends[0]] < weight[ends[1]], ends, ends[::-1])[:, order]
    chosen = np.sort(np.unique(small, return_index=True)[1])[:most]
    owners = np.arange(len(weight))
    owners[small[chosen]] = large[chosen]
    while (owners != (above := owners[owners])).any():
        owners = above
    return np.unique(owners, return_inverse=True)[1]


def shared_borders(labels: NDArray[np.integer], boundaries: Floats) -> tuple[Floats, Floats]:
    """For each two shapes, the length of their border, and the sum of `boundaries` along it."""
    count = labels.max() + 1
    lengths, sums = np.zeros((2, count, count))
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        border = labels[here] != labels[there]
        pairs = labels[here][border], labels[there][border]
        np.add.at(lengths, pairs, 1)
        np.add.at(sums, pairs, boundaries[here][border])
    return lengths + lengths.T, sums + sums.T
