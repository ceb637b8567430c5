"""Confidence intervals for means over pictures, and for differences between two sets.

Where pictures repeat, `count` says how many independent ones they are worth: see `effective_count`.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95
# Half a picture, as in Jeffreys' interval for a proportion.
_UNSEEN_WEIGHT = 0.5
_PADDING = 0.76  # of one arm of Student's interval, for both ends together: 1.38 times its width
_FALLS_LIKELIER = 0.3  # pictures collapse more often than they pass for real
_LEAST_REACH = 0.04  # two deviations of 0.02, so that a few equal values do not look certain


@dataclass(frozen=True)
class Estimate:
    """A figure and its confidence interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(x, spec or "z.2f") for x in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"

    def __float__(self) -> float:
        return self.value

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def within(self, lowest: float, highest: float) -> Estimate:
        low, high = max(self.low, lowest), min(self.high, highest)
        return Estimate(self.value, min(low, self.value), max(high, self.value))


def effective_count(groups: Iterable[Hashable]) -> float:
    """Kish's effective sample size, where the pictures of one group are copies of each other."""
    sizes = np.array(list(Counter(groups).values()), float)
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def score_interval(scores: ArrayLike, level: float = LEVEL, count: float = 0) -> Estimate:
    """Mean of scores that lie in [0, 1].

    Scores pile up at both ends, so ten pictures often show none of the rare failures, and a
    bootstrap or Student's t is then far too sure. Each end of this interval allows for half a
    picture at the extreme on its side: it is a quantile of the Bayesian bootstrap with that
    point added, taken from the beta distribution of the same mean and variance.
    """
    values = np.asarray(scores, np.float64)
    mean, variance, count = float(values.mean()), float(values.var()), count or len(values)
    low = _lower_bound(mean, variance, count, level)
    high = 1 - _lower_bound(1 - mean, variance, count, level)
    return Estimate(mean, min(low, mean), max(high, mean))


def student_interval(values: ArrayLike, level: float = LEVEL, count: float = 0) -> Estimate:
    """Mean with Student's t interval, which is endless for a single picture."""
    sample = np.asarray(values, np.float64)
    mean, freedom = float(sample.mean()), (count or len(sample)) - 1
    if freedom < 0.5:
        return Estimate(mean, -math.inf, math.inf)
    reach = t_quantile(freedom, level) * float(sample.std()) / math.sqrt(freedom)
    return Estimate(mean, mean - reach, mean + reach)


def padded_interval(values: ArrayLike, level: float = LEVEL, count: float = 0) -> Estimate:
    """Student's, for values that mostly lie close together between 0 and 1.

    Now and then a picture falls to 0 or rises to 1, and a small sample often has none that does.
    Each end therefore reaches further toward its extreme, by a share of Student's own width.
    """
    found = student_interval(values, level, count)
    count = count or np.size(values)
    reach = max(found.high - found.value, _LEAST_REACH / math.sqrt(count))
    toward_zero = min(max(found.value + _FALLS_LIKELIER, 0.1), 0.9)
    below, above = (reach * (1 + _PADDING * share) for share in (toward_zero, 1 - toward_zero))
    return Estimate(found.value, found.value - below, found.value + above)


def error_interval(errors: ArrayLike, level: float = LEVEL, count: float = 0) -> Estimate:
    """Student's, with the upper end taken on the log scale: errors have a long upper tail."""
    found = student_interval(errors, level, count)
    if found.value <= 0:
        return found
    high = found.value * math.exp(min(found.high / found.value - 1, 50))
    return Estimate(found.value, found.low, high)


def paired_difference(differences: ArrayLike, level: float = LEVEL, count: float = 0) -> Estimate:
    """Mean of the differences between pictures made from the same sources.

    Student's t, with one tie added so that a few equal differences do not look certain.
    """
    sample = np.asarray(differences, np.float64)
    tied = student_interval(np.append(sample, 0.0), level, (count or len(sample)) + 1)
    mean, reach = float(sample.mean()), tied.high - tied.value
    return Estimate(mean, min(tied.low, mean - reach), max(tied.high, mean + reach))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first - second` from their own intervals (Zou and Donner's MOVER), at the same level."""
    value = first.value - second.value
    return Estimate(
        value,
        value - math.hypot(first.value - first.low, second.high - second.value),
        value + math.hypot(first.high - first.value, second.value - second.low),
    )


def holm(tests: Sequence[Callable[[float], Estimate]], level: float = LEVEL) -> list[Estimate]:
    """Holm's step-down method, from tests that each give a difference's interval at any level.

    Each interval is at the level that decided it. The chance that any excludes a true zero is at
    most `1 - level`.
    """
    found: dict[int, Estimate] = {}
    undecided = list(range(len(tests)))
    while undecided:
        found |= {index: tests[index](1 - (1 - level) / len(undecided)) for index in undecided}
        still = [index for index in undecided if not found[index].excludes_zero]
        undecided = still if still != undecided else []
    return list(found.values())


def t_quantile(freedom: float, level: float) -> float:
    """Half the width of a two-sided interval, in standard errors."""
    from scipy.special import stdtrit  # slow to import, and `classify` does not need it

    return float(stdtrit(freedom, (1 + level) / 2))


def _lower_bound(mean: float, variance: float, count: float, level: float) -> float:
    from scipy.special import betaincinv  # likewise

    if mean < 1e-9:
        return 0.0
    total = count + _UNSEEN_WEIGHT
    centre = count * mean / total
    spread = (count * (variance + mean**2) / total - centre**2) / (total + 1)
    strength = centre * (1 - centre) / spread - 1
    return float(betaincinv(centre * strength, (1 - centre) * strength, (1 - level) / 2))
