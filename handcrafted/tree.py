"""The binary tree of SVMs that names a picture's brushwork. Needs only numpy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from artjudge.handcrafted.normalisation import ProbabilityNormalisation

BRUSHWORKS = ("ink", "watercolor", "pencil", "marker")
"""In the order in which the tree splits them off."""

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Node:
    """One SVM, with a radial kernel: is it this class, or one of those further down?"""

    columns: NDArray[np.int64]
    """Which of the node's `candidates` were selected."""
    mean: Floats
    deviation: Floats
    """With `mean`, the probability normalisation of the features selected."""
    scale: Floats
    """Of each normalised feature in the kernel, exp(-|scale * difference|^2)."""
    support: Floats
    dual: Floats
    bias: Floats
    """With `dual`, gives log-odds: Platt's scaling is folded in."""

    def probability(self, features: Floats) -> Floats:
        """(n,) from the node's (n, c) `candidates`."""
        normalisation = ProbabilityNormalisation(self.mean, self.deviation)
        points = normalisation.apply(features[:, self.columns])
        kernel = _radial_kernel(points * self.scale, self.support)
        return (1 + np.tanh((kernel @ self.dual + self.bias) / 2)) / 2


@dataclass(frozen=True, eq=False)
class BrushworkTree:
    """Each node splits off one class; the last class is what remains."""

    classes: tuple[str, ...]
    projection: Floats
    """(d, k): from learned features to a score for each class, then principal components."""
    offset: Floats
    nodes: tuple[Node, ...]

    def probabilities(self, handcrafted: ArrayLike, learned: ArrayLike) -> NDArray[np.float64]:
        """(n, classes), each row summing to 1, from (n, h) and (n, d) features."""
        columns = []
        remaining = np.ones(len(np.asarray(handcrafted)))
        for probability in self.node_probabilities(handcrafted, learned):
            columns.append(remaining * probability)
            remaining = remaining * (1 - probability)
        return np.stack([*columns, remaining], axis=1)

    def node_probabilities(self, handcrafted: ArrayLike, learned: ArrayLike) -> list[Floats]:
        """For each node, (n,): the probability of its class, given none of those above it."""
        projected = np.asarray(learned, np.float64) @ self.projection + self.offset
        return [
            node.probability(candidates(handcrafted, projected, level, len(self.classes)))
            for level, node in enumerate(self.nodes)
        ]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"projection": self.projection, "offset": self.offset}
        for name, node in zip(self.classes[:-1], self.nodes, strict=True):
            arrays |= {f"{name}.{part.name}": getattr(node, part.name) for part in fields(Node)}
        return arrays

    @classmethod
    def from_arrays(
        cls, classes: tuple[str, ...], arrays: Mapping[str, NDArray[Any]]
    ) -> BrushworkTree:
        nodes = (
            Node(*(arrays[f"{name}.{part.name}"] for part in fields(Node))) for name in classes[:-1]
        )
        return cls(classes, arrays["projection"], arrays["offset"], tuple(nodes))


def candidates(handcrafted: ArrayLike, projected: Floats, level: int, class_count: int) -> Floats:
    """What the node at `level` selects from: its margin, the components, the handcrafted features.

    The margin is by how much the node's class outscores the best of those further down.
    """
    margin = projected[:, level] - projected[:, level + 1 : class_count].max(axis=1)
    return np.column_stack([margin, projected[:, class_count:], np.asarray(handcrafted)])


def _radial_kernel(first: Floats, second: Floats) -> Floats:
    """exp(-|a - b|^2) for each row a of `first` and b of `second`."""
    first, second = first.astype(np.float64), second.astype(np.float64)
    return np.exp(2 * first @ second.T - (first**2).sum(axis=1)[:, None] - (second**2).sum(axis=1))
