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
    """The handcrafted features selected."""
    projection: Floats
    """(d, k): the directions selected in the learned features. They follow `columns`."""
    mean: Floats
    deviation: Floats
    """With `mean`, the probability normalisation of the features selected."""
    scale: Floats
    """Of each normalised feature in the kernel, exp(-|scale * difference|^2)."""
    support: Floats
    dual: Floats
    bias: Floats
    """With `dual`, gives log-odds: Platt's scaling is folded in."""

    def probability(self, handcrafted: Floats, learned: Floats) -> Floats:
        """(n,) from (n, h) and (n, d)."""
        selected = np.hstack([handcrafted[:, self.columns], learned @ self.projection])
        points = ProbabilityNormalisation(self.mean, self.deviation).apply(selected)
        kernel = radial_kernel(points * self.scale, self.support)
        return (1 + np.tanh((kernel @ self.dual + self.bias) / 2)) / 2


@dataclass(frozen=True, eq=False)
class BrushworkTree:
    """Each node splits off one class; the last class is what remains."""

    classes: tuple[str, ...]
    nodes: tuple[Node, ...]

    def probabilities(self, handcrafted: ArrayLike, learned: ArrayLike) -> NDArray[np.float64]:
        """(n, classes), each row summing to 1, from (n, h) and (n, d) features."""
        features = np.asarray(handcrafted, np.float64), np.asarray(learned, np.float64)
        remaining = np.ones(len(features[0]))
        columns = []
        for node in self.nodes:
            probability = node.probability(*features)
            columns.append(remaining * probability)
            remaining = remaining * (1 - probability)
        return np.stack([*columns, remaining], axis=1)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"classes": np.array([BRUSHWORKS.index(name) for name in self.classes])}
        for name, node in zip(self.classes[:-1], self.nodes, strict=True):
            arrays |= {f"{name}.{part.name}": getattr(node, part.name) for part in fields(Node)}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> BrushworkTree:
        classes = tuple(BRUSHWORKS[index] for index in arrays["classes"])
        nodes = (
            Node(*(arrays[f"{name}.{part.name}"] for part in fields(Node))) for name in classes[:-1]
        )
        return cls(classes, tuple(nodes))


def radial_kernel(first: Floats, second: Floats) -> Floats:
    """exp(-|a - b|^2) for each row a of `first` and b of `second`."""
    first, second = first.astype(np.float64), second.astype(np.float64)
    return np.exp(2 * first @ second.T - (first**2).sum(axis=1)[:, None] - (second**2).sum(axis=1))
