"""Floors and ceilings on any measure. One is cleared only where the whole interval clears it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from artjudge.eval.gate.checks import Check, Outcome
from artjudge.eval.measures.measure import Measure, SourceMeasure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.references.target import Target
from artjudge.eval.scoring.result import Score
from artjudge.eval.stats.intervals import Estimate, student_interval
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import plain_name
from artjudge.imaging.support.results import abridged, counted

KINDS = ("min", "max", "margin")

_MOST_PICTURES = 100_000
_FEWEST_FOR_SPREAD = 5


@dataclass(frozen=True)
class Limit:
    kind: str
    """`min`, `max`, or `margin` for the change from a baseline."""
    measure: Measure
    value: float

    @classmethod
    def parse(cls, key: str, value: object, where: str = "") -> Limit:
        """From a key such as `min-score` or `max_mse`."""
        kind, _, name = plain_name(key).partition("-")
        if kind not in KINDS:
            raise UsageError(
                f"Unknown limit '{key}'{where}. Write min-, max- or margin- before a measure's "
                "name, as in max-mse."
            )
        measure = find_measure(name, f"measure in '{key}'{where}:")
        if isinstance(value, bool) or not isinstance(value, (int, float, np.number)):
            raise UsageError(f"{key}{where} must be a number, not {value!r}.")
        lowest, highest = measure.span
        lowest, highest = (0, highest - lowest) if kind == "margin" else measure.span
        if not lowest <= value <= highest:
            raise UsageError(f"{key}{where} must be from {lowest} to {highest}, not {value}.")
        return cls(kind, measure, float(value))  # type: ignore[arg-type]

    def __str__(self) -> str:
        return f"{self.kind}-{plain_name(self.measure.short_name)}"

    def outcome(self, estimate: Estimate) -> Outcome:
        floor = self.kind == "min"
        if estimate.low >= self.value if floor else estimate.high <= self.value:
            return "pass"
        missed = estimate.high < self.value if floor else estimate.low > self.value
        return "fail" if missed else "inconclusive"


def gather_limits(
    target: Target, given: list[Limit], has_sources: bool, has_baseline: bool = False
) -> list[Limit]:
    """The default floors, then `given`, where the last of a kind wins. Refuses the meaningless."""
    floors = [
        (measure, measure.floor(target)) for measure in MEASURES.values() if measure.applies(target)
    ]
    defaults = [Limit("min", measure, floor) for measure, floor in floors if floor is not None]
    chosen = {str(limit): limit for limit in given}
    zeros = {name for name, limit in chosen.items() if limit.value == 0}
    if has_baseline and "min-score" in zeros:
        defaults = []  # this asks for drops alone
    if "min-realism" in zeros:  # photographs and junk lie around 0, on both sides
        del chosen["min-realism"]
        defaults = [limit for limit in defaults if str(limit) != "min-realism"]
    for limit in chosen.values():
        limit.measure.require(f"The limit {limit}", target, has_sources)
    return list(({str(limit): limit for limit in defaults} | chosen).values())


def limit_check(score: Score, limit: Limit) -> Check:
    measure, name = limit.measure, limit.measure.short_name
    figure, summary = score.summary.measures.get(measure.name), score.summary
    if isinstance(measure, SourceMeasure) and score.without_source:
        detail = (
            f"Not every picture has a source to measure it by: {abridged(score.without_source)}"
        )
        return Check(name, "incomplete", detail, None, limit.value)
    if figure is None:
        return Check(name, "inconclusive", f"It needs {measure.needs}.", None, limit.value)

    measure = measure.of_figure(figure)
    values = np.array([score.value_of(picture, measure) for picture in score.images], float)
    values = values[~np.isnan(values)]
    estimate = Estimate(figure.value, figure.low, figure.high)
    outcome, needed = limit.outcome(estimate), None
    found = format(estimate, "z.3f" if measure.spec.endswith(".2f") else measure.spec)
    bound = f"the {'floor' if limit.kind == 'min' else 'ceiling'} of {limit.value:g}"
    side = "below" if limit.kind == "min" else "above"
    if outcome != "inconclusive":
        detail = f"{found} {'clears' if outcome == 'pass' else f'is {side}'} {bound}."
    elif len(values) >= _FEWEST_FOR_SPREAD and limit.outcome(student_interval(values)) == "fail":
        # Copies, and the allowance for rare pictures not yet seen, widen an interval so that a pass
        # is safe. They are no reason to ask for more pictures of a painter that plainly misses.
        outcome, detail = "fail", f"{found} is {side} {bound}, by more than these pictures vary."
    else:
        needed = pictures_needed(lambda n: limit.outcome(measure.estimate(values, n)), figure.count)
        way = limit.outcome(Estimate(figure.value, figure.value, figure.value))
        detail = f"{found} straddles {bound}. {advice(needed, f', likely as a {way}')}"

    illegible = 2 * sum(summary.illegible.values()) > summary.files
    if illegible and outcome == "fail" and not isinstance(measure, SourceMeasure):
        outcome, detail = "inconclusive", f"{detail} The judge could not see most of the pictures."
    return Check(name, outcome, detail, estimate, limit.value, needed)


def pictures_needed(outcome_with: Callable[[int], Outcome], count: int) -> int | None:
    """The fewest pictures, more than `count`, that settle a check, rounded up to two digits."""
    start = max(count + 1, _FEWEST_FOR_SPREAD)
    needed = bisect_left(
        range(_MOST_PICTURES), True, lo=start, key=lambda n: outcome_with(n) != "inconclusive"
    )
    step = 10 ** max(len(str(needed)) - 2, 0)
    return -(-needed // step) * step if needed < _MOST_PICTURES else None


def advice(needed: int | None, likely: str = "") -> str:
    if needed is None:
        return "It is too near for any practical number of pictures to settle it."
    return f"About {counted(needed)} like these, in all, would settle it{likely}."
