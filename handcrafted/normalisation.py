"""Probability normalisation: each feature becomes its place in the training distribution."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

_LEAST_DEVIATION = 1e-3  # for a feature that training never saw move


@dataclass(frozen=True, eq=False)
class ProbabilityNormalisation:
    """Maps each feature into [0, 1] by the distribution function of a logistic fitted to it.

    That is within 0.01 of the normal distribution function, and needs only numpy.
    """

    mean: NDArray[np.float32]
    deviation: NDArray[np.float32]

    @classmethod
    def fit(cls, features: ArrayLike) -> ProbabilityNormalisation:
        """From (n, h) training features."""
        values = np.asarray(features, np.float64)
        deviation = np.maximum(values.std(axis=0), _LEAST_DEVIATION)
        return cls(values.mean(axis=0).astype(np.float32), deviation.astype(np.float32))

    def apply(self, features: ArrayLike) -> NDArray[np.float32]:
        """(..., h) to (..., h); the training mean goes to 0.5."""
        standard = (np.asarray(features, np.float32) - self.mean) / self.deviation
        return (1 + np.tanh(np.float32(1.702 / 2) * standard)) / 2
