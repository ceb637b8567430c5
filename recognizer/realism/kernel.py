"""A function of features: a linear part, and a sum of Gaussian kernels on the training examples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Floats


@dataclass(frozen=True, eq=False)
class KernelExpansion:
    """The two large arrays are 8-bit levels, with a step for each column.

    The kernel is exp(2 x.y - x.x - y.y). Only x.y is taken in the principal components, so what
    they miss of a picture still counts as distance. An example's own y.y is part of its `dual`.
    """

    centre: Floats
    scale: Floats
    projection: NDArray[np.int8]
    projection_step: Floats
    support: NDArray[np.int8]
    support_step: Floats
    dual: Floats
    """(rows of `support`, outputs)."""
    linear: Floats
    """(features + 1, outputs): the last row is the offset."""

    def __call__(self, features: Floats) -> Floats:
        """(n, outputs) from (n, features)."""
        projection, support = self._expanded
        points = (features - self.centre) * self.scale
        exponents = (2 * points @ projection) @ support.T - squared_lengths(points)[:, None]
        return np.exp(exponents) @ self.dual + points @ self.linear[:-1] + self.linear[-1]

    @cached_property
    def _expanded(self) -> tuple[Floats, Floats]:
        return self.projection * self.projection_step, self.support * self.support_step


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def quantised(columns: Floats) -> tuple[NDArray[np.int8], Floats]:
    step = np.abs(columns).max(axis=0) / 127 + 1e-12
    return np.rint(columns / step).astype(np.int8), step.astype(np.float32)
