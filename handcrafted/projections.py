"""Reduce thousands of backbone features to a few directions that a node can choose from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.handcrafted.tree import Floats

_COMPONENTS = 16
_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # for features whose variances sum to 1


@dataclass(frozen=True)
class Projections:
    directions: Floats
    """(d, k), to be applied to the features as they come."""
    values: Floats
    """(n, k) for the training pictures, as they would be for pictures by a new artist."""


def project(
    learned: Floats, positive: NDArray[np.bool_], weights: Floats, groups: NDArray[np.intp]
) -> Projections:
    """A ridge regression toward the node's answer, then the leading principal components."""
    mean = np.average(learned, axis=0, weights=weights)
    scale = 1 / (np.maximum(learned.std(axis=0), 1e-6) * np.sqrt(max(1, learned.shape[1])))
    root = np.sqrt(weights)
    weighted = (learned - mean) * scale * root[:, None]
    variances, vectors = np.linalg.eigh(weighted @ weighted.T)
    target = np.where(positive, 1.0, -1.0)
    target -= np.average(target, weights=weights)

    residuals = [
        _held_out_residuals(vectors, variances, penalty, target * root, groups)
        for penalty in _PENALTIES
    ]
    best = int(np.argmin([residual @ residual for residual in residuals]))
    ridge = vectors @ (vectors.T @ (target * root) / (variances + _PENALTIES[best]))

    leading = np.flatnonzero(variances > 1e-6)[::-1][:_COMPONENTS]
    components = vectors[:, leading] / np.sqrt(variances[leading])
    directions = scale[:, None] * (weighted.T @ np.column_stack([ridge, components]))
    values = learned @ directions
    values[:, 0] = mean @ directions[:, 0] + target - residuals[best] / root
    return Projections(directions, values)


def _held_out_residuals(
    vectors: Floats, variances: Floats, penalty: float, target: Floats, groups: NDArray[np.intp]
) -> Floats:
    """Each picture's residual under a ridge regression fitted without its group, in closed form."""
    inverse = 1 / (variances + penalty)
    dual = vectors @ (inverse * (vectors.T @ target))
    residuals = np.empty_like(target)
    for group in np.unique(groups):
        rows = groups == group
        residuals[rows] = np.linalg.solve((vectors[rows] * inverse) @ vectors[rows].T, dual[rows])
    return residuals
