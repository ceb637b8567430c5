"""Which differences between runs are real, with Holm's correction over all that are tested."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from artjudge.eval.measures.measure import Measure
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import PairedValues, Pairs, pair_runs
from artjudge.eval.stats.intervals import (
    Estimate,
    difference,
    effective_count,
    holm,
    paired_difference,
)

_PAIRED_SHARE = 0.8  # of the smaller run; under it, a few equal names are taken for chance


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    difference: Estimate
    """`first - second`, at the level at which Holm's method tested it."""
    pairs: int
    """Pictures compared one to one, or 0 where the two runs were compared as wholes."""
    winner: str | None
    verdict: str


def shared_sources(first: Score, second: Score) -> Pairs:
    """Pictures of one name, and of one source where both runs know it. None, if too few are."""
    pairs = [
        (one, other)
        for one, other in pair_runs(first, second)
        if len({one.source_digest, other.source_digest} - {None}) < 2
    ]
    return pairs if len(pairs) >= _PAIRED_SHARE * min(len(first.images), len(second.images)) else []


def differences_in(
    measure: Measure, runs: Mapping[str, Score], contrasts: Mapping[tuple[str, str], Pairs]
) -> tuple[Difference, ...]:
    """`contrasts` has the `shared_sources` of each two runs that are to be tested."""
    tests = [_test(runs[a], runs[b], pairs, measure) for (a, b), pairs in contrasts.items()]
    estimates = holm([interval for interval, _ in tests])
    differences = []
    for names, estimate, (_, paired) in zip(contrasts, estimates, tests, strict=True):
        winner, verdict = None, "cannot tell"
        if estimate.excludes_zero:
            winner, loser = names if measure.sign * estimate.value > 0 else names[::-1]
            verdict = f"{winner} {'beats' if measure.better else 'is above'} {loser}"
        differences.append(Difference(*names, estimate, paired, winner, verdict))
    return tuple(differences)


def _test(
    first: Score, second: Score, pairs: Pairs, measure: Measure
) -> tuple[Callable[[float], Estimate], int]:
    """`first - second` at any level, and how many pairs it rests on."""
    reach = measure.span[1] - measure.span[0]
    if found := PairedValues.of(first, second, pairs, measure):
        values, count = found.values, found.count
        return lambda at: paired_difference(values, at, count).within(-reach, reach), len(values)
    if _digests(first) == _digests(second) and not first.summary.fidelity:
        return lambda at: Estimate(0, 0, 0), 0  # the same files, under other names
    return lambda at: difference(_whole(first, measure, at), _whole(second, measure, at)), 0


def _digests(run: Score) -> Sequence[str]:
    return sorted(picture.digest for picture in run.images)


def _whole(run: Score, measure: Measure, level: float) -> Estimate:
    figure = run.summary.measures[measure.name]
    having = [picture for picture in run.images if run.value_of(picture, measure) is not None]
    if figure.parts or not having:
        return figure.parts.interval(level) if figure.parts else figure
    values = np.array([run.value_of(picture, measure) for picture in having])
    return measure.estimate(values, effective_count(picture.original for picture in having), level)
