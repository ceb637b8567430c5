"""From a backbone's activations to the numbers that describe one view.

After Yang and Min (2019): Gram matrices of several stages, beside the last layer. Judges name
their descriptor, so one that is listed here never changes: a better one gets a new name.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from artjudge.imaging.backbones.activations import Activations, Floats

# Just short of whitening (0.5): weak directions count, but their noise does not take over.
_WHITENING = 0.4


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

    def gram(self, cells: Floats) -> Floats:
        """Upper triangle of the Gram matrix's square root, in which faint texture counts too."""
        reduced = (cells - self.centre) @ self.directions
        values, vectors = np.linalg.eigh(reduced.T @ reduced / len(reduced))
        root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
        return np.asarray(root[np.triu_indices(len(root))], np.float32)


@dataclass(frozen=True)
class Descriptor:
    """A Gram matrix for each block, and then a summary."""

    prepare: Callable[[Floats], Floats]
    """Applied to a block's tokens before anything is read from them."""
    summarise: Callable[[Activations, dict[int, Floats]], list[Floats]]
    """From a view's activations, and the prepared cells of each block that is read."""
    stem: int = 0
    """How many leading Grams come from the network's first layer."""
    pooled: bool = False
    """The summary ends with SigLIP's unit embedding, so every block is run."""

    def cells(self, activations: Activations, blocks: Sequence[int]) -> dict[int, Floats]:
        return {b: self.prepare(activations.tokens[b]) for b in blocks or activations.stages}


def standardised(tokens: Floats) -> Floats:
    """Each token at zero mean and unit deviation, as a transformer's next block reads it."""
    centred = tokens - tokens.mean(axis=-1, keepdims=True)
    return np.asarray(centred / np.sqrt((centred**2).mean(axis=-1, keepdims=True) + 1e-12))


def _last_layer(activations: Activations, cells: dict[int, Floats]) -> list[Floats]:
    return [activations.summary(max(cells))]


def _moments(activations: Activations, cells: dict[int, Floats]) -> list[Floats]:
    """Each block's class token, then the mean and the deviation over its cells."""
    return [
        part
        for block, each in cells.items()
        for part in (standardised(activations.summary(block)), each.mean(axis=0), each.std(axis=0))
    ]


def _means_and_embedding(activations: Activations, cells: dict[int, Floats]) -> list[Floats]:
    assert activations.embedding is not None
    unit = activations.embedding / np.linalg.norm(activations.embedding)
    return [*(each.mean(axis=0) for each in cells.values()), unit]


DESCRIPTORS = {
    "grams+last-layer": Descriptor(np.asarray, _last_layer, stem=1),
    "grams+moments": Descriptor(standardised, _moments),
    "grams+means+embedding": Descriptor(standardised, _means_and_embedding, pooled=True),
}
