"""A parse tree: the regions of a picture, each inside its parent."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

SIDE = 224
"""Regions are kept on the picture squeezed to a square of this side."""

_LEAST_PART = 0.02  # of the picture

Labels = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class ParseTree:
    """Node 0 is the whole scene, and a parent comes before its children."""

    parents: tuple[int, ...]
    """-1 for the root."""
    labels: Labels
    """(SIDE, SIDE): the lowest node that holds each pixel."""

    @cached_property
    def regions(self) -> Labels:
        """The nodes that have pixels of their own. Together they tile the picture."""
        return np.unique(self.labels)

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """The part of the picture that each of `regions` takes up."""
        return np.bincount(self.labels.ravel())[self.regions] / self.labels.size

    def masks(self) -> NDArray[np.bool_]:
        """(nodes, SIDE, SIDE): each node with all that lies below it."""
        masks = self.labels == np.arange(len(self.parents))[:, None, None]
        for node in range(len(self.parents) - 1, 0, -1):
            masks[self.parents[node]] |= masks[node]
        return masks

    def divided(self, other: ParseTree) -> tuple[ParseTree, Labels]:
        """This tree with its regions cut into parts along the other's, as further nodes.

        Also gives, for each node, the node of this tree that it is or was cut from.
        """
        parents, labels = list(self.parents), self.labels.copy()
        for node in self.regions:
            parts = [(self.labels == node) & (other.labels == region) for region in other.regions]
            parts = [part for part in parts if part.mean() >= _LEAST_PART]
            for part in parts if len(parts) > 1 else ():
                labels[part] = len(parents)
                parents.append(int(node))
        owners = np.array([*range(len(self.parents)), *parents[len(self.parents) :]])
        return ParseTree(tuple(parents), labels), owners
