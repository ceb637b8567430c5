"""Belief propagation on a tree, where one pass up and one down give the exact marginals."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

Chances = NDArray[np.float64]
"""(nodes, categories), each row a distribution."""


def propagate(parents: Sequence[int], evidence: Chances, compatibility: Chances) -> Chances:
    """Each node's marginal in the Markov random field over the tree.

    Args:
        parents: The parent of each node, which comes before it; node 0 is the root.
        evidence: The unary terms. A row may hold zeros, which rule categories out.
        compatibility: The positive binary term, by the parent's category and then the child's.
    """
    beliefs = normalised(evidence)
    upward = np.ones_like(beliefs)
    for node in range(len(parents) - 1, 0, -1):
        upward[node] = compatibility @ beliefs[node]
        beliefs[parents[node]] = normalised(beliefs[parents[node]] * upward[node])
    for node in range(1, len(parents)):
        downward = (beliefs[parents[node]] / upward[node]) @ compatibility
        beliefs[node] = normalised(beliefs[node] * downward)
    return beliefs


def ambiguity(chances: Chances) -> NDArray[np.float64]:
    """Of each row: 0 where one category is certain, 1 where all are as likely."""
    return np.asarray(entr(chances).sum(axis=-1) / np.log(chances.shape[-1]))


def normalised(weights: Chances) -> Chances:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float64)
