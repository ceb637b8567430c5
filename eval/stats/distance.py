"""How far a set of pictures lies from a set of references, and how much of it they cover."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.stats.intervals import LEVEL, Estimate, t_quantile

Floats = NDArray[np.floating[Any]]

FEWEST_PICTURES = 3
"""A distance needs two pictures a side, and its interval a third."""

_BLOCK = 2048  # pictures; past it, pairs are taken within blocks, so that the cost stays linear
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Distance:
    """An unbiased squared MMD, with what it takes to draw its interval at any level."""

    value: float
    error: float
    """The jackknife's standard error, over the pictures of both sides."""
    freedom: float
    floor: float
    """What the biased estimate would add. The unbiased one is never below minus this."""

    def interval(self, level: float = LEVEL) -> Estimate:
        """The estimate is skewed and its error grows with it, so work on its square root."""
        root = math.sqrt(max(self.value + self.floor, 1e-12))
        reach = t_quantile(self.freedom, level) * self.error / (2 * root)
        low, high = (max(root + side * reach, 0.0) ** 2 - self.floor for side in (-1, 1))
        return Estimate(self.value, min(low, self.value), max(high, self.value))


def kernel_distance(
    pictures: Floats,
    references: Floats,
    width: float,
    same: NDArray[np.intp] | None = None,
    count: float = 0,
) -> tuple[Distance, Floats]:
    """Squared MMD under a Gaussian kernel, and each picture's influence on it. Lower is nearer.

    Both arrays are (count, features). `same` gives, for each picture, the row of `references`
    that is a copy of it, or -1: such a pair would pull the distance down, and is left out.
    `count` is how many independent pictures they are worth, where some repeat.
    """
    to_references = np.empty(len(pictures))
    to_pictures = np.zeros(len(references))
    pairs = np.full(len(references), len(pictures))
    for rows in _blocks(len(pictures)):
        across = gaussian_kernel(pictures[rows], references, width)
        copies = np.zeros(across.shape, bool)
        if same is not None:
            copies = same[rows, None] == np.arange(len(references))
        across[copies] = 0
        to_references[rows] = across.sum(axis=1) / (len(references) - copies.sum(axis=1))
        to_pictures += across.sum(axis=0)
        pairs -= copies.sum(axis=0)
    return distance_from_means(
        _mean_kernel_within(pictures, width),
        to_references,
        _mean_kernel_within(references, width),
        to_pictures / np.maximum(pairs, 1),
        count,
    )


def distance_from_means(
    among_pictures: Floats,
    to_references: Floats,
    among_references: Floats,
    to_pictures: Floats,
    count: float = 0,
) -> tuple[Distance, Floats]:
    """The same, from each picture's and each reference's mean kernel with the others."""
    value = among_pictures.mean() + among_references.mean() - 2 * to_references.mean()
    sides = ((among_pictures, to_references), (among_references, to_pictures))
    counts = np.array([max(count or len(among_pictures), 2), len(among_references)])
    influences = [
        2 * (len(own) - 1) / (len(own) - 2) * (own - own.mean()) - 2 * (other - other.mean())
        for own, other in sides
    ]
    variances = np.array([side.var(ddof=1) for side in influences]) / counts + 1e-24
    freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()  # Welch-Satterthwaite
    floor = sum((1 - own.mean()) / len(own) for own, _ in sides)
    error = math.sqrt(variances.sum())
    return Distance(float(value), error, float(freedom), float(floor)), influences[0]


def coverage(pictures: Floats, references: Floats) -> tuple[float, Floats]:
    """Share of the references that have a picture among their nearest neighbours (Naeem et al.).

    With it comes each picture's influence, from the references that it alone covers.
    """
    among = squared_distances(references, references)
    reach = np.sort(among, axis=1)[:, _neighbours(len(references))]
    near = np.empty((len(pictures), len(references)), bool)
    for rows in _blocks(len(pictures)):
        near[rows] = squared_distances(pictures[rows], references) <= reach
    alone = near[:, near.sum(axis=0) == 1].sum(axis=1) / len(references)
    return float(near.any(axis=0).mean()), (len(pictures) - 1) * (alone - alone.mean())


def expected_coverage(count: int, references: int) -> float:
    """The coverage of `count` more works drawn as the references were."""
    others = references - 1 - np.arange(_neighbours(references))
    return float(1 - np.prod(others / (others + count)))


def kernel_width(features: Floats) -> float:
    """The median distance between two pictures."""
    sample = features[_blocks(len(features))[0]]
    squares = squared_distances(sample, sample)[np.triu_indices(len(sample), 1)]
    return math.sqrt(np.median(squares)) or 1.0


def gaussian_kernel(first: Floats, second: Floats, width: float) -> Floats:
    return np.exp(-squared_distances(first, second) / width**2)


def squared_distances(first: Floats, second: Floats) -> Floats:
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.maximum(squares, 0)


def _neighbours(references: int) -> int:
    # Fewer in a small set, where five neighbours would let one picture cover half of it.
    return min(_NEIGHBOURS, max(references // 20, 1))


def _mean_kernel_within(features: Floats, width: float) -> Floats:
    means = np.empty(len(features))
    for rows in _blocks(len(features)):
        kernel = gaussian_kernel(features[rows], features[rows], width)
        means[rows] = (kernel.sum(axis=1) - kernel.diagonal()) / (len(rows) - 1)
    return means


def _blocks(count: int) -> list[NDArray[np.intp]]:
    """Shuffled, since a folder's order keeps alike pictures together."""
    return np.array_split(np.random.default_rng(0).permutation(count), -(-count // _BLOCK))
