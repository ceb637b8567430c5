"""What a backbone makes of views, and the arithmetic on it that NumPy and torch share.

Code that reads activations is written once: with operators, `mean(axis=...)` and the functions
here, on the last two axes. It then runs on one view in NumPy, and on a batch on a GPU.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Array = Any
"""A NumPy array or a torch tensor."""

STAGES = 5


@dataclass(frozen=True, eq=False)
class Activations:
    """By block, counted from 1. A convolutional network's blocks are its feature maps.

    Every array is float32, and may have a leading axis of views.
    """

    tokens: Mapping[int, Array]
    """(..., cells, channels), in reading order, as the block leaves them."""
    class_tokens: Mapping[int, Array]
    """(..., channels). Empty for a network that has none."""
    stages: tuple[int, ...]
    """Five blocks that span the network."""
    embedding: Array = None
    """SigLIP's pooled output, in the space of its texts, if every block was run. Of any length."""
    constant: Callable[[Floats], Array] = np.asarray
    """Brings a model's own array to the tokens' device, where it stays: never give it a new one."""

    def summary(self, block: int) -> Array:
        """The class token, or else the mean over cells."""
        return self.class_tokens[block] if self.class_tokens else self.tokens[block].mean(axis=-2)


def spanning_blocks(depth: int) -> tuple[int, ...]:
    return tuple(sorted({int(np.ceil(end)) for end in np.linspace(0, depth, STAGES + 1)[1:]}))


def namespace(array: Array) -> Any:
    """The module `numpy` or `torch`, whichever the array belongs to."""
    return np if isinstance(array, np.ndarray | np.generic) else sys.modules["torch"]


def concatenated(parts: Sequence[Array]) -> Array:
    """Along the last axis."""
    return namespace(parts[0]).concatenate(list(parts), axis=-1)


def standardised(tokens: Array) -> Array:
    """Each token at zero mean and unit deviation, as a transformer's next block reads it."""
    centred = tokens - tokens.mean(axis=-1, keepdims=True)
    return centred * ((centred**2).mean(axis=-1, keepdims=True) + 1e-12) ** -0.5


def deviation(cells: Array) -> Array:
    """(..., channels) from (..., cells, channels): the standard deviation over the cells."""
    return ((cells - cells.mean(axis=-2, keepdims=True)) ** 2).mean(axis=-2) ** 0.5


def unit_length(vectors: Array) -> Array:
    """Along the last axis."""
    return vectors / ((vectors**2).sum(axis=-1, keepdims=True) ** 0.5 + 1e-12)
