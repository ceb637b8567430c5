"""Widen an interval over sources so that it also allows for a method's seeds.

A method's mean varies with the sources drawn and with the seeds drawn. The two half-widths are
combined in quadrature, each with its own Student's t, because a pooled number of degrees of
freedom is too sure when two or three seeds happen to agree.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import Estimate, t_quantile


@dataclass(frozen=True)
class SeedVariance:
    """How much the mean of one method varies with its seeds."""

    seeds: int
    total: float
    """The variance of the mean, estimated from the seeds' own means. 0 for one seed."""
    residual: float
    """The part of `total` that is noise in single pictures, which an interval over sources has."""

    @classmethod
    def of(cls, values: Floats) -> SeedVariance:
        """`values` is (seeds, sources), with NaN where a seed lacks a source."""
        values = values[~np.isnan(values).all(axis=1)]
        if len(values) < 2:
            return cls(1, 0, 0)
        total = float(np.nanmean(values, axis=1).var(ddof=1)) / len(values)
        seeds, sources = values.shape
        if sources < 2 or np.isnan(values).any():
            return cls(seeds, total, 0)
        noise = values - values.mean(axis=0) - values.mean(axis=1, keepdims=True) + values.mean()
        variance = float(np.square(noise).sum()) / ((seeds - 1) * (sources - 1))
        return cls(seeds, total, variance / values.size)


def with_seeds(estimate: Estimate, methods: Sequence[SeedVariance], level: float) -> Estimate:
    """Widen `estimate`, an interval over sources at `level`, for one method or a difference of two.

    A method with one seed is taken to vary from seed to seed as much as the other does.
    """
    known = [method for method in methods if method.seeds > 1]
    if len(known) < len(methods):
        known = [replace(method, total=method.total * (method.seeds + 1)) for method in known]
    if (total := sum(method.total for method in known)) < 1e-24:
        return estimate
    welch = total**2 / sum(method.total**2 / (method.seeds - 1) for method in known)
    # Welch's degrees of freedom are too many for a few seeds whose effects are far from normal.
    fewest = min(method.seeds - 1 for method in known)
    freedom = min(welch, (welch + fewest) / 2)
    counted_already = NormalDist().inv_cdf((1 + level) / 2) ** 2 * sum(m.residual for m in known)
    reach = math.sqrt(max(t_quantile(freedom, level) ** 2 * total - counted_already, 0))
    value = estimate.value
    below, above = value - estimate.low, estimate.high - value
    return Estimate(value, value - math.hypot(below, reach), value + math.hypot(above, reach))
