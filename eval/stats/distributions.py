"""Histograms that set a run's pictures beside real works, small enough to keep in a saved run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

_BINS = 20


@dataclass(frozen=True)
class Series:
    name: str
    mean: float
    counts: tuple[int, ...]
    """Pictures in each of the equal bins. The outer bins take what lies beyond them."""


@dataclass(frozen=True)
class Distribution:
    title: str
    low: float
    high: float
    series: tuple[Series, ...]

    @classmethod
    def of(
        cls, title: str, samples: Mapping[str, ArrayLike], span: tuple[float, float] | None = None
    ) -> Distribution:
        """Empty samples are left out. Without `span`, the axis holds all but the extremes."""
        arrays = {name: np.asarray(values) for name, values in samples.items() if np.size(values)}
        if span is None:
            ends = np.array([np.quantile(values, [0.02, 0.98]) for values in arrays.values()])
            span = float(ends.min()), max(float(ends.max()), float(ends.min()) + 1e-3)
        series = tuple(
            Series(
                name,
                float(values.mean()),
                tuple(np.histogram(values.astype(float).clip(*span), _BINS, span)[0].tolist()),
            )
            for name, values in arrays.items()
        )
        return cls(title, *span, series)
