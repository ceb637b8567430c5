"""From a backbone's tokens to the numbers that describe one patch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Stages = Sequence[Floats]
"""One patch's (1 + cells, channels) array at each stage. The first row sums the stage up."""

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


def reduction_arrays(reductions: Iterable[ChannelReduction]) -> dict[str, Floats]:
    return {
        f"{stage}.{name}": array
        for stage, reduction in enumerate(reductions)
        for name, array in vars(reduction).items()
    }


def reductions_from(arrays: Mapping[str, Floats]) -> tuple[ChannelReduction, ...]:
    return tuple(
        ChannelReduction(arrays[f"{stage}.centre"], arrays[f"{stage}.directions"])
        for stage in range(len(arrays) // 2)
    )


def standardised(tokens: Floats) -> Floats:
    """Each token at zero mean and unit deviation, as a transformer's next block reads it."""
    centred = tokens - tokens.mean(axis=1, keepdims=True)
    return np.asarray(centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-12))


def moments(tokens: Floats) -> Floats:
    """The summary row, then the mean and the deviation over cells."""
    return np.concatenate([tokens[0], tokens[1:].mean(axis=0), tokens[1:].std(axis=0)])
