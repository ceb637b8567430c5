"""Reduce thousands of backbone features to a few directions that a node can choose from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.handcrafted.tree import Floats

_COMPONENTS = 8
_PENALTY = 0.3  # for features whose variances sum to 1; choosing it anew in each fit did worse
_INTERCEPT = 1000  # its variance as a feature: large enough to go unpenalised, and to come last
_LEAST_DEVIATION = 0.01  # of the mean over features, so that a dead channel stays quiet


@dataclass(frozen=True)
class Projections:
    directions: Floats
    """(d, k), to be applied to the features as they come."""
    offset: Floats
    values: Floats
    """(n, k) for the training pictures, as they would be for pictures by a new artist."""


def project(
    learned: Floats,
    classes: NDArray[np.intp],
    weights: Floats,
    groups: NDArray[np.intp],
    prior: Floats | None = None,
) -> Projections:
    """A ridge regression's score for each class, then the leading principal components.

    `prior`, (d, classes), is added to the regression's weights.
    """
    weights = weights / np.bincount(classes, weights)[classes]  # priors are left to the nodes
    root = np.sqrt(weights / weights.mean())[:, None]
    mean, deviation = np.average(learned, axis=0, weights=weights), learned.std(axis=0)
    least = _LEAST_DEVIATION * deviation.mean() or 1.0
    scale = 1 / (np.maximum(deviation, least) * np.sqrt(len(deviation)))
    weighted = (learned - mean) * scale * root
    # The intercept must be fitted anew without each group, or centring would give its labels away.
    variances, vectors = np.linalg.eigh(weighted @ weighted.T + _INTERCEPT * root @ root.T)
    target = (np.eye(classes.max() + 1)[classes] - 1 / (classes.max() + 1)) * root

    inverse = vectors / (variances + _PENALTY) @ vectors.T
    ridge = inverse @ target

    leading = np.flatnonzero(variances[:-1] > 1e-6)[::-1][:_COMPONENTS]
    components = vectors[:, leading] / np.sqrt(variances[leading])
    directions = (scale[:, None] * (weighted.T @ np.hstack([ridge, components]))).astype(np.float32)
    offset = -mean @ directions
    values = learned @ directions + offset
    values[:, : target.shape[1]] = (target - _held_out_residuals(inverse, ridge, groups)) / root
    if prior is not None:
        scores = slice(target.shape[1])
        directions[:, scores] += prior
        offset[scores] -= mean @ prior
        values[:, scores] += (learned - mean) @ prior
    return Projections(directions, offset, values)


def _held_out_residuals(inverse: Floats, dual: Floats, groups: NDArray[np.intp]) -> Floats:
    """Each picture's residual under a ridge regression fitted without its group, in closed form."""
    residuals = np.empty_like(dual)
    for group in np.unique(groups):
        rows = groups == group
        residuals[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
    return residuals
