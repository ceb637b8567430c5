"""From a backbone's activations to the numbers that describe one view.

After Yang and Min (2019): Gram matrices of several stages, beside the last layer. Judges name
their descriptor, so one that is listed here never changes: a better one gets a new name.
Each is written once, for one view in NumPy and for a batch in torch: see `activations`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import (
    Activations,
    Array,
    Floats,
    deviation,
    standardised,
    unit_length,
)

# Just short of whitening (0.5): weak directions count, but their noise does not take over.
_WHITENING = 0.4
# Of the Frobenius norm: smaller singular values count only in part, as under float32's rounding.
_SMALLEST_SINGULAR_VALUE = 1e-4
_LARGEST_GAIN = 1.65  # at the square root of 3, the largest singular value would change its sign


@dataclass(frozen=True, eq=False)
class ChannelReduction:
    """A stage's principal channels. A Gram matrix of them all would have millions of entries."""

    centre: Floats
    directions: Floats
    """(channels, kept)."""

    @classmethod
    def fit(cls, cells: Floats, kept: int) -> ChannelReduction:
        """From (n, channels) cells of sample patches. No label is used."""
        variances, vectors = np.linalg.eigh(np.cov(cells, rowvar=False))
        variances, vectors = variances[::-1][:kept], vectors[:, ::-1][:, :kept]
        scale = np.maximum(variances, 1e-6 * variances[0] + 1e-12) ** -_WHITENING
        return cls(cells.mean(axis=0), (vectors * scale).astype(np.float32, order="C"))

    def gram(self, cells: Array, constant: Callable[[Floats], Array] = np.asarray) -> Array:
        """The Gram descriptor of (..., cells, channels): the upper triangle of `gram_root`.

        The square root lets faint texture count too. `constant` is that of the `Activations`.
        """
        root = gram_root((cells - constant(self.centre)) @ constant(self.directions))
        side = root.shape[-1]
        return root.reshape(*root.shape[:-2], -1)[..., constant(_upper_triangle(side))]


def gram_root(cells: Array) -> Array:
    """(..., k, k): the square root of the Gram matrix of (..., n, k) cells, over n.

    With Q the orthogonal factor of X's polar decomposition, that of X'X is Q'X. Newton-Schulz steps
    find Q by matrix products alone, which a GPU runs in batches, unlike an eigendecomposition.
    """
    norm = (cells**2).sum(axis=(-2, -1), keepdims=True) ** 0.5
    factor = cells / (norm + 1e-12)
    smallest = _SMALLEST_SINGULAR_VALUE
    while smallest < 1 - 1e-6:
        gain = min((3 / (1 + smallest + smallest**2)) ** 0.5, _LARGEST_GAIN)
        square = (-0.5 * gain**3) * (factor.swapaxes(-2, -1) @ factor)
        factor = (1.5 * gain) * factor + factor @ square
        smallest = gain * smallest * (1.5 - 0.5 * (gain * smallest) ** 2)
    return factor.swapaxes(-2, -1) @ cells / cells.shape[-2] ** 0.5


@cache
def _upper_triangle(side: int) -> NDArray[Any]:
    return np.flatnonzero(np.triu(np.ones((side, side))))


@dataclass(frozen=True)
class Descriptor:
    """A Gram matrix for each block, and then a summary."""

    prepare: Callable[[Array], Array]
    """Applied to a block's tokens before anything is read from them."""
    summarise: Callable[[Activations, dict[int, Array]], list[Array]]
    """From a view's activations, and the prepared cells of each block that is read."""
    stem: int = 0
    """How many leading Grams come from the network's first layer."""
    pooled: bool = False
    """The summary ends with SigLIP's unit embedding, so every block is run."""

    def cells(self, activations: Activations, blocks: Sequence[int]) -> dict[int, Array]:
        return {b: self.prepare(activations.tokens[b]) for b in blocks or activations.stages}


def _last_layer(activations: Activations, cells: dict[int, Array]) -> list[Array]:
    return [activations.summary(max(cells))]


def _moments(activations: Activations, cells: dict[int, Array]) -> list[Array]:
    """Each block's class token, then the mean and the deviation over its cells."""
    parts = []
    for block, tokens in cells.items():
        parts += [standardised(activations.summary(block)), tokens.mean(axis=-2), deviation(tokens)]
    return parts


def _means(activations: Activations, cells: dict[int, Array]) -> list[Array]:
    return [tokens.mean(axis=-2) for tokens in cells.values()]


def _means_and_embedding(activations: Activations, cells: dict[int, Array]) -> list[Array]:
    return [*_means(activations, cells), unit_length(activations.embedding)]


DESCRIPTORS = {
    "grams+last-layer": Descriptor(lambda tokens: tokens, _last_layer, stem=1),
    "grams+moments": Descriptor(standardised, _moments),
    "grams+means": Descriptor(standardised, _means),
    "grams+means+embedding": Descriptor(standardised, _means_and_embedding, pooled=True),
}
