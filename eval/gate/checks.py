"""Pass or fail a scored set. It passes only where the whole interval is on the right side."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeAlias

from artjudge.eval.measures.fidelity import MEASURES
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import pair_runs, paired_values
from artjudge.eval.scoring.scorer import Scorer, per_picture
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.eval.stats.intervals import (
    MOST_PICTURES,
    Estimate,
    paired_difference,
    pictures_to_settle,
)
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import Result, Table, abridged, counted

Outcome: TypeAlias = Literal["pass", "inconclusive", "fail", "incomplete"]

SMALLEST_DROP = 0.01
"""A mean drop below this is within what two machines' arithmetic can differ by."""

_WORST_FIRST: tuple[Outcome, ...] = ("incomplete", "fail", "inconclusive", "pass")
_FEWEST_PAIRS = 5  # below it, even a drop in every picture may not be told from chance
_NAMED_DROP = 0.1


@dataclass(frozen=True)
class Limits:
    min_score: float | None = None
    min_brushwork: float | None = None
    max_distance: float | None = None
    min_psnr: float | None = None
    min_ssim: float | None = None

    def check(self, scorer: Scorer, has_sources: bool) -> None:
        """Refuse a limit that means nothing, before any picture is judged."""
        spans = {"max_distance": 2, "min_psnr": 100}
        for name, value in vars(self).items():
            option, highest = "--" + name.replace("_", "-"), spans.get(name, 1)
            if value is not None and not 0 <= value <= highest:
                raise UsageError(f"{option} must be from 0 to {highest}, not {value}.")
        if self.min_brushwork is not None and scorer.medium not in scorer.judge.brushworks:
            raise UsageError(
                f"{scorer.medium} has no brushwork score. Drop --min-brushwork, which is for: "
                f"{', '.join(scorer.judge.brushworks) or 'no class of this judge'}."
            )
        if self.max_distance is not None and not scorer.references:
            raise UsageError(f"--max-distance needs references for {scorer.medium}: --references.")
        if (self.min_psnr is not None or self.min_ssim is not None) and not has_sources:
            raise UsageError("--min-psnr and --min-ssim need the photographs: give --sources DIR.")


@dataclass(frozen=True)
class Check:
    name: str
    outcome: Outcome
    estimate: Estimate | None
    limit: float
    detail: str
    pictures_needed: int | None = None
    """For an inconclusive check, about how many pictures in all would settle it."""


@dataclass(frozen=True)
class Gate(Result):
    """True only if it passed, so that `assert artjudge.gate(...)` means what it says."""

    outcome: Outcome
    checks: tuple[Check, ...]
    score: Score
    config: str | None = None
    """The file that settings were read from."""

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = (f"{each.name}: {each.outcome}. {each.detail}" for each in self.checks)
        return "\n".join([self.headline, *lines])

    @property
    def headline(self) -> str:
        pictures = counted(self.score.summary.count)
        return f"Gate: {self.outcome} ({pictures} as {self.score.medium})"

    def to_dict(self) -> dict[str, Any]:
        """The score's document, so that it serves as a saved run, with `gate` added."""
        checks = [asdict(each) for each in self.checks]
        verdict = {"passed": self.passed, "outcome": self.outcome, "checks": checks}
        return {**self.score.to_dict(), "gate": {**verdict, "config": self.config}}

    def tables(self) -> list[Table]:
        return [*self.score.summary_tables(), self.checks_table()]

    def checks_table(self) -> Table:
        rows = [(each.name, each.outcome, each.detail) for each in self.checks]
        return Table(self.headline, ("Check", "Outcome", "Why"), rows)

    def notes(self) -> list[str]:
        return self.score.notes() + [f"Settings read from {self.config}"] * bool(self.config)


def decide(score: Score, limits: Limits, threshold: float, baseline: Score | None) -> Gate:
    """`threshold` is the floor on the score where `limits` has none."""
    summary = score.summary
    floor = threshold if limits.min_score is None else limits.min_score
    checks = [_score_check("score", score, "score", floor)]
    if limits.min_brushwork is not None:
        checks.append(_score_check("brushwork", score, "brushwork_score", limits.min_brushwork))
    if limits.max_distance is not None:
        checks.append(_distance_check(score, limits.max_distance))
    for name, limit in (("psnr", limits.min_psnr), ("ssim", limits.min_ssim)):
        if limit is None:
            continue
        if score.without_source or not summary.fidelity:
            detail = (
                f"Not every picture has a source to measure it by: {abridged(score.without_source)}"
            )
            checks.append(Check(name, "incomplete", None, limit, detail))
        else:
            estimate, count = summary.fidelity[name], summary.fidelity_count
            needed = _rough_count(estimate, limit, count)
            checks.append(_bound_check(name, estimate, limit, needed, MEASURES[name].spec))
    if baseline:
        checks.append(_baseline_check(score, baseline))
    if score.unreadable:
        detail = f"Could not read: {abridged([each.path for each in score.unreadable])}"
        checks.append(Check("readable", "incomplete", None, 0, detail))
    elif not score.complete:
        detail = "No picture has a source of the same name. Check --sources."
        checks.append(Check("sources", "incomplete", None, 0, detail))
    outcome = min((each.outcome for each in checks), key=_WORST_FIRST.index)
    return Gate(outcome, tuple(checks), score)


def _score_check(name: str, score: Score, measure: str, floor: float) -> Check:
    needed = pictures_to_settle(per_picture(score.images, measure), floor)
    return _bound_check(name, getattr(score.summary, measure), floor, needed, ".3f")


def _distance_check(score: Score, ceiling: float) -> Check:
    distance = score.summary.reference_distance
    if distance is None:
        detail = f"A distance needs {FEWEST_PICTURES} distinct pictures."
        return Check("distance", "inconclusive", None, ceiling, detail, FEWEST_PICTURES)
    needed = _rough_count(distance, ceiling, score.summary.count)
    return _bound_check("distance", distance, ceiling, needed, "z.3f", ceiling=True)


def _bound_check(
    name: str, found: Estimate, limit: float, needed: int | None, spec: str, ceiling: bool = False
) -> Check:
    estimate = Estimate(found.value, found.low, found.high)
    figure = format(estimate, spec)
    bound = f"the {'ceiling' if ceiling else 'floor'} of {limit:g}"
    if estimate.high <= limit if ceiling else estimate.low >= limit:
        return Check(name, "pass", estimate, limit, f"{figure} clears {bound}.")
    if estimate.low > limit if ceiling else estimate.high < limit:
        side = "above" if ceiling else "below"
        return Check(name, "fail", estimate, limit, f"{figure} is {side} {bound}.")
    if needed is None:
        advice = "It is too near for any practical number of pictures to settle it."
    else:
        needed = _rounded_up(needed)
        way = "pass" if (estimate.value < limit) == ceiling else "fail"
        advice = f"About {counted(needed)} like these, in all, would settle it, likely as a {way}."
    detail = f"{figure} straddles {bound}. {advice}"
    return Check(name, "inconclusive", estimate, limit, detail, needed)


def _baseline_check(score: Score, baseline: Score) -> Check:
    now, before = paired_values(score, baseline, "score")
    pairs = [(score.images[i], baseline.images[j]) for i, j in pair_runs(score, baseline)]
    if not pairs:
        detail = (
            f"No picture is named as one in the baseline, such as {baseline.images[0].relative}."
            " Keep the names between runs, or save a new baseline."
        )
        return Check("baseline", "incomplete", None, SMALLEST_DROP, detail)
    change = paired_difference(now, before)
    found = f"The score changed by {change:+z.3f} over {counted(len(now), 'pair')}"
    check = Check("baseline", "pass", change, SMALLEST_DROP, f"{found}: no real drop.")
    if change.value <= -SMALLEST_DROP and change.high < 0:
        check = replace(check, outcome="fail", detail=f"{found}: a real drop.")
    elif change.value <= -SMALLEST_DROP and len(now) < _FEWEST_PAIRS:
        needed = 2 * _FEWEST_PAIRS
        detail = f"{found}: too few to tell. About {needed} pairs would settle a large drop."
        check = replace(check, outcome="inconclusive", detail=detail, pictures_needed=needed)

    pairs.sort(key=lambda each: each[0].score - each[1].score)
    drops = [
        f"{new.relative} {old.score:.2f} to {new.score:.2f}"
        for new, old in pairs
        if old.score - new.score >= _NAMED_DROP
    ]
    kept = {name for each in pairs for name in (each[0].relative, each[1].relative)}
    lost = [each.relative for each in baseline.images if each.relative not in kept]
    if lost and check.outcome != "fail":
        detail = f"{found}, but pictures are missing. Make them, or save a new baseline."
        check = replace(check, outcome="incomplete", detail=detail, pictures_needed=None)
    lists = {
        "Largest drops": drops,
        "Only in the baseline": lost,
        "Not in the baseline": [e.relative for e in score.images if e.relative not in kept],
    }
    more = "".join(f" {words}: {abridged(names)}." for words, names in lists.items() if names)
    return replace(check, detail=check.detail + more)


def _rough_count(estimate: Estimate, limit: float, count: int) -> int | None:
    """An interval narrows with the root of the count."""
    gap = abs(estimate.value - limit)
    reach = (
        estimate.high - estimate.value if limit > estimate.value else estimate.value - estimate.low
    )
    if count < 2:
        return _FEWEST_PAIRS  # one picture says nothing of the spread
    if count * reach**2 >= MOST_PICTURES * gap**2:
        return None
    return max(math.ceil(count * (reach / gap) ** 2), count + 1)


def _rounded_up(count: int) -> int:
    step = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // step) * step
