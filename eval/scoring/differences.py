"""Which differences between runs are real, with Holm's correction over all that are tested."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from artjudge.eval.measures.measure import Measure
from artjudge.eval.scoring.runs import without_rounding
from artjudge.eval.scoring.seeds import Method
from artjudge.eval.stats.intervals import (
    Estimate,
    difference,
    effective_count,
    holm,
    paired_difference,
)
from artjudge.eval.stats.seeds import SeedVariance, with_seeds

_PAIRED_SHARE = 0.8  # of the smaller run; under it, a few equal names are taken for chance


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    difference: Estimate
    """`first - second`, at the level at which Holm's method tested it."""
    pairs: int
    """Sources compared one to one, or 0 where the two were compared as wholes."""
    winner: str | None
    verdict: str


def shared_sources(first: Method, second: Method) -> list[str]:
    """Sources of one name, and of one file where both know it. None, if too few are shared."""
    theirs = set(second.sources)
    shared = [
        key
        for key in first.sources
        if key in theirs
        and len((first.source_digests(key) | second.source_digests(key)) - {None}) < 2
    ]
    return shared if len(shared) >= _PAIRED_SHARE * min(len(first.sources), len(theirs)) else []


def differences_in(
    measure: Measure,
    methods: Mapping[str, Method],
    contrasts: Mapping[tuple[str, str], Sequence[str]],
) -> tuple[Difference, ...]:
    """`contrasts` has the `shared_sources` of each two methods that are to be tested."""
    tests = [_test(methods[a], methods[b], shared, measure) for (a, b), shared in contrasts.items()]
    estimates = holm([interval for interval, _ in tests])
    differences = []
    for names, estimate, (_, paired) in zip(contrasts, estimates, tests, strict=True):
        winner, verdict = None, "cannot tell"
        if estimate.excludes_zero:
            winner, loser = names if measure.sign * estimate.value > 0 else names[::-1]
            verdict = f"{winner} {'beats' if measure.better else 'is above'} {loser}"
            if all(len(methods[name].seeds) == 1 for name in names):
                verdict += " in these two runs"
        differences.append(Difference(*names, estimate, paired, winner, verdict))
    return tuple(differences)


def _test(
    first: Method, second: Method, shared: Sequence[str], measure: Measure
) -> tuple[Callable[[float], Estimate], int]:
    """`first - second` at any level, and how many sources it pairs."""
    if not (sources := second.having(measure, first.having(measure, shared))):
        return _unpaired_test(first, second, measure), 0
    ours, theirs = (method.values(measure, sources) for method in (first, second))
    changes = without_rounding(np.nanmean(ours, axis=0) - np.nanmean(theirs, axis=0), measure)
    count = effective_count((first.originals(key), second.originals(key)) for key in sources)
    variances = [SeedVariance.of(values) for values in (ours, theirs)]
    reach = measure.span[1] - measure.span[0]

    def interval(level: float) -> Estimate:
        over_sources = paired_difference(changes, level, count)
        return with_seeds(over_sources, variances, level).within(-reach, reach)

    return interval, len(sources)


def _unpaired_test(first: Method, second: Method, measure: Measure) -> Callable[[float], Estimate]:
    if _digests(first) == _digests(second) and not first.seeds[0].summary.fidelity:
        return lambda level: Estimate(0, 0, 0)  # the same files, under other names
    return lambda level: difference(first.estimate(measure, level), second.estimate(measure, level))


def _digests(method: Method) -> list[str]:
    return sorted(picture.digest for seed in method.seeds for picture in seed.images)
