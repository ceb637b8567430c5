"""Bradley-Terry strengths from paired votes, with intervals over participants and sources.

Method i is chosen over method j with probability `expit(strength[i] - strength[j])`. The votes of
one participant are alike, and so are the votes on one source, so variances are clustered both ways.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import LEVEL, Estimate, t_quantile

Indices = NDArray[np.integer[Any]]

_WIDEST_REACH = 20.0  # log-odds: where the votes do not bound an interval
_VIRTUAL_VOTES = 1e-3  # between every two methods, so that a pair without votes can be solved
_MOST_STEPS = 200
_TOLERANCE = 1e-8

# What a plan assumes before any vote is in.
_POWER = 0.8
_PARTICIPANT_SPREAD, _SOURCE_SPREAD = 0.5, 0.7  # standard deviations of a gap, in log-odds
_FEWEST_PARTICIPANTS, _MOST_PARTICIPANTS = 5, 500


@dataclass(frozen=True)
class PairedVotes:
    """Arrays with one entry for each vote. All but `first_won` hold indices from 0."""

    participant: Indices
    source: Indices
    first: Indices
    second: Indices
    first_won: Floats
    """1 where the method `first` was chosen, 0 where `second` was, and 0.5 for a tie."""


@dataclass(frozen=True)
class Strengths:
    values: Floats
    """(methods,), in log-odds, with a mean of 0."""
    covariances: Floats
    """(4, methods, methods): of independent votes, then clustered by participant, by source, and by
    each participant's votes on one source."""
    freedom: int

    def of(self, method: int, level: float = LEVEL) -> Estimate:
        return self._contrast(np.eye(len(self.values))[method], level)

    def gap(self, first: int, second: int, level: float = LEVEL) -> Estimate:
        """The log-odds that `first` is chosen over `second`."""
        unit = np.eye(len(self.values))
        return self._contrast(unit[first] - unit[second], level)

    def _contrast(self, weights: Floats, level: float) -> Estimate:
        independent, participants, sources, both = self.covariances @ weights @ weights
        # The two-way sum, `participants + sources - both`, with no part of it allowed below zero.
        variance = max(independent, both) + max(participants - both, 0) + max(sources - both, 0)
        reach = t_quantile(self.freedom, level) * math.sqrt(variance) if self.freedom else math.inf
        value = float(self.values @ weights)
        return Estimate(value, value - min(reach, _WIDEST_REACH), value + min(reach, _WIDEST_REACH))


def fit_strengths(votes: PairedVotes, methods: int) -> Strengths:
    """Firth's estimate, which stays finite when a method wins every vote."""
    wins = np.full((methods, methods), _VIRTUAL_VOTES) * (1 - np.eye(methods))
    np.add.at(wins, (votes.first, votes.second), votes.first_won)
    np.add.at(wins, (votes.second, votes.first), 1 - votes.first_won)
    values = np.zeros(methods)
    for _ in range(_MOST_STEPS):
        chances = 1 / (1 + np.exp(values - values[:, None]))
        weights = (wins + wins.T) * chances * chances.T
        covariance = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-12, hermitian=True)
        own = np.diag(covariance)
        leverages = weights * (own + own[:, None] - 2 * covariance)
        gradient = wins - (wins + wins.T) * chances + leverages * (0.5 - chances)
        step = covariance @ gradient.sum(axis=1)
        if abs(step).max() < _TOLERANCE:
            break
        values += step / (1 + abs(step).max())  # damped: full steps overshoot on lopsided votes

    residuals = votes.first_won - chances[votes.first, votes.second]
    influences = residuals[:, None] * (covariance[votes.first] - covariance[votes.second])
    both = votes.participant * (votes.source.max() + 1) + votes.source
    clustered = [_clustered(influences, by) for by in (votes.participant, votes.source, both)]
    freedom = min(len(np.unique(votes.participant)), len(np.unique(votes.source))) - 1
    return Strengths(values, np.array([covariance, *clustered]), freedom)


def vote_share(outcomes: Floats, participant: Indices, source: Indices) -> Estimate:
    """The mean of `outcomes` (1, 0, or 0.5 for a tie), with the same kind of interval."""
    first = np.zeros(len(outcomes), int)
    gap = fit_strengths(PairedVotes(participant, source, first, first + 1, outcomes), 2).gap(0, 1)
    low, high = (1 / (1 + math.exp(-end)) for end in (gap.low, gap.high))
    return Estimate(float(outcomes.mean()), low, high).within(0, 1)


def participants_needed(share: float, methods: int, sources: int, pairs: int) -> int | None:
    """How many find, four times in five, that one method wins `share` of its votes with another.

    Each participant votes on `pairs` pairs, and the test allows for comparing every two methods.
    None where no number would do, since the sources are too few.
    """
    level = 1 - (1 - LEVEL) / math.comb(methods, 2)
    per_participant = _PARTICIPANT_SPREAD**2 + (methods - 1) / (pairs * share * (1 - share))
    for count in range(_FEWEST_PARTICIPANTS, _MOST_PARTICIPANTS + 1):
        freedom = min(count, sources) - 1
        error = math.sqrt(per_participant / count + _SOURCE_SPREAD**2 / sources)
        reach = t_quantile(freedom, level) + t_quantile(freedom, 2 * _POWER - 1)
        if reach * error <= math.log(share / (1 - share)):
            return count
    return None


def _clustered(influences: Floats, clusters: Indices) -> Floats:
    """The jackknife's covariance, to first order, from leaving out one cluster at a time."""
    names, members = np.unique(clusters, return_inverse=True)
    sums = np.zeros((len(names), influences.shape[1]))
    np.add.at(sums, members, influences)
    sums -= sums.mean(axis=0)
    return np.asarray(sums.T @ sums * len(names) / max(len(names) - 1, 1))
