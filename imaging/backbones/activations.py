"""What a backbone makes of one view."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

STAGES = 5


@dataclass(frozen=True, eq=False)
class Activations:
    """By block, counted from 1. A convolutional network's blocks are its feature maps."""

    tokens: Mapping[int, Floats]
    """(cells, channels), in reading order, as the block leaves them."""
    class_tokens: Mapping[int, Floats]
    """Empty for a network that has none."""
    stages: tuple[int, ...]
    """Five blocks that span the network."""
    embedding: Floats | None = None
    """SigLIP's pooled output, in the space of its texts, if every block was run. Of any length."""

    def summary(self, block: int) -> Floats:
        """The class token, or else the mean over cells."""
        return self.class_tokens[block] if self.class_tokens else self.tokens[block].mean(axis=0)


def spanning_blocks(depth: int) -> tuple[int, ...]:
    return tuple(sorted({int(np.ceil(end)) for end in np.linspace(0, depth, STAGES + 1)[1:]}))
