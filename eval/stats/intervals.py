"""Confidence intervals for means over pictures, and for differences between two sets."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

LEVEL = 0.95
MOST_PICTURES = 100_000
# Half a picture, as in Jeffreys' interval for a proportion.
_UNSEEN_WEIGHT = 0.5


@dataclass(frozen=True)
class Estimate:
    """A figure and its confidence interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(x, spec or "z.2f") for x in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def score_interval(scores: ArrayLike, level: float = LEVEL) -> Estimate:
    """Mean of scores that lie in [0, 1].

    Scores pile up at both ends, so ten pictures often show none of the rare failures, and a
    bootstrap or Student's t is then far too sure. Each end of this interval allows for half a
    picture at the extreme on its side: it is a quantile of the Bayesian bootstrap with that
    point added, taken from the beta distribution of the same mean and variance.
    """
    values = np.asarray(scores, np.float64)
    return _bounded(float(values.mean()), float(values.var()), len(values), level)


def pictures_to_settle(scores: ArrayLike, threshold: float) -> int | None:
    """How many pictures like these would put the interval on one side of `threshold`.

    None where the mean is too near the threshold for any practical number.
    """
    values = np.asarray(scores, np.float64)
    mean, variance = float(values.mean()), float(values.var())

    def settled(count: int) -> bool:
        estimate = _bounded(mean, variance, count, LEVEL)
        return estimate.low >= threshold or estimate.high < threshold

    count = bisect_left(range(MOST_PICTURES), True, lo=len(values), key=settled)
    return count if count < MOST_PICTURES else None


def student_interval(values: ArrayLike, level: float = LEVEL) -> Estimate:
    """Mean with Student's t interval. Needs two values."""
    sample = np.asarray(values, np.float64)
    mean = float(sample.mean())
    reach = t_quantile(len(sample) - 1, level) * float(sample.std(ddof=1)) / len(sample) ** 0.5
    return Estimate(mean, mean - reach, mean + reach)


def paired_difference(first: ArrayLike, second: ArrayLike, level: float = LEVEL) -> Estimate:
    """Mean of `first - second`, for scores in [0, 1] of pictures made from the same sources.

    Student's t decides whether zero is inside, so that a small, steady change is found; one
    added tie keeps a few equal differences from looking certain. An end that decides nothing
    also allows for rare large differences, as `score_interval` does.
    """
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    mean = float(differences.mean())
    student = student_interval(np.append(differences, 0.0), level)
    bounded = score_interval((differences + 1) / 2, level)
    low = student.low if student.low > 0 else min(student.low, 2 * bounded.low - 1)
    high = student.high if student.high < 0 else max(student.high, 2 * bounded.high - 1)
    return Estimate(mean, max(low, -1.0), min(high, 1.0))


def difference(first: Estimate, second: Estimate, correlation: float = 0.0) -> Estimate:
    """`first - second` from their own intervals (Zou and Donner's MOVER), at the same level."""

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0.0))

    value = first.value - second.value
    return Estimate(
        value,
        value - combined(first.value - first.low, second.high - second.value),
        value + combined(first.high - first.value, second.value - second.low),
    )


def t_quantile(freedom: float, level: float) -> float:
    """Half the width of a two-sided interval, in standard errors."""
    return float(stdtrit(freedom, (1 + level) / 2))


def _bounded(mean: float, variance: float, count: int, level: float) -> Estimate:
    low = _lower_bound(mean, variance, count, level)
    high = 1 - _lower_bound(1 - mean, variance, count, level)
    return Estimate(mean, min(low, mean), max(high, mean))


def _lower_bound(mean: float, variance: float, count: int, level: float) -> float:
    if mean < 1e-9:
        return 0.0
    total = count + _UNSEEN_WEIGHT
    centre = count * mean / total
    spread = (count * (variance + mean**2) / total - centre**2) / (total + 1)
    strength = centre * (1 - centre) / spread - 1
    return float(betaincinv(centre * strength, (1 - centre) * strength, (1 - level) / 2))
