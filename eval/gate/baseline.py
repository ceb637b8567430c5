"""Guard every measure against a saved run: a test of non-inferiority, picture by picture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.gate.blame import Blamed, worsened
from artjudge.eval.gate.checks import Check, Outcome, worst
from artjudge.eval.gate.limits import advice, pictures_needed
from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import PairedValues, Pairs, comparable, pair_runs
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import LEVEL, Estimate, paired_difference
from artjudge.imaging.support.results import abridged, counted

# A drop inside the margin still fails at this confidence, if it is this share of the margin. Both
# are strict, since a dozen measures are tested and a new seed can move every picture alike.
_CERTAIN, _STEADY_SHARE = 0.9995, 0.4
# Familiarity is 0 for a blank page or noise. A loose painting's goes from 0.6 to 0.04 by its seed.
_FAMILIAR, _UNFAMILIAR = 0.5, 0.002
_NAMED_DROP, _MOST_DROPS = 0.1, 3
_SUMMARIES = {
    "pass": "no real drop: every measure is within its margin",
    "inconclusive": "too little evidence that nothing has dropped",
    "fail": "a real drop",
}


@dataclass(frozen=True)
class Change:
    """Of one measure since the baseline."""

    measure: str
    outcome: Outcome
    estimate: Estimate
    margin: float
    collapsed: tuple[str, ...]
    pictures_needed: int | None
    blamed: tuple[Blamed, ...]
    """Unless it passed: the pictures that got worse, worst first."""


def change_outcome(measure: Measure, changes: Floats, margin: float, count: float) -> Outcome:
    """A measure with no better end must not move either way."""
    if _collapsed(measure, changes, margin).any():
        return "fail"
    sign = measure.sign if measure.better else -1 if changes.mean() > 0 else 1
    gain, certain = (paired_difference(sign * changes, level, count) for level in (LEVEL, _CERTAIN))
    if gain.high < -margin or (certain.high < 0 and gain.value <= -_STEADY_SHARE * margin):
        return "fail"
    return "pass" if gain.low >= -margin else "inconclusive"


def baseline_check(
    score: Score, baseline: Score, margins: Mapping[str, float]
) -> tuple[Check, tuple[Change, ...]]:
    """`margins` holds those that the user set, by the names of their measures."""
    pairs = pair_runs(score, baseline)
    if not pairs:
        detail = (
            f"No picture is named as one in the baseline, such as {baseline.images[0].relative}."
            " Keep the names between runs, or save a new baseline."
        )
        return Check("baseline", "incomplete", detail), ()
    kept = {picture.relative for pair in pairs for picture in pair}
    lost = [seen.relative for seen in baseline.images if seen.relative not in kept]
    new = [seen.relative for seen in score.images if seen.relative not in kept]

    blank = [
        now.relative
        for now, before in pairs
        if before.familiarity >= _FAMILIAR and now.familiarity < _UNFAMILIAR
    ]
    changes = {}
    for name, measure in MEASURES.items():
        # A measure of the whole set moves with which pictures are in it.
        other_set = isinstance(measure, SetMeasure) and (lost or new)
        found = PairedValues.of(score, baseline, pairs, measure)
        if found and comparable([score, baseline], measure) and not other_set:
            figure = baseline.summary.measures[name]
            measure = measure.of_figure(figure)
            margin = margins.get(name, measure.margin_from(figure))
            changes[name] = _change(measure, found, margin, blank if name == "score" else ())

    outcome = worst(change.outcome for change in changes.values())
    faults = [change for change in changes.values() if change.outcome != "pass"]
    needed = None
    sentences = [f"Over {counted(len(pairs), 'pair')}, {_SUMMARIES[outcome]}."]
    if outcome == "inconclusive":
        counts = [change.pictures_needed or 0 for change in faults]
        needed = max(counts) if all(counts) else None
        sentences.append(advice(needed))
    if lost and outcome != "fail":
        outcome, needed = "incomplete", None
        sentences.append("Pictures are missing. Make them, or save a new baseline.")
    failed = [change for change in faults if change.outcome == "fail"]
    blamed = (picture.relative for change in failed or faults for picture in change.blamed)
    lists = {
        "Worse": [_label(change) for change in failed],
        "Perhaps past its margin": [_label(change) for change in faults if change not in failed],
        "To blame": list(dict.fromkeys(blamed)),
        "Collapsed": sorted({name for change in faults for name in change.collapsed}),
        "Largest drops in score": _drops(pairs)[:_MOST_DROPS],
        "Only in the baseline": lost,
        "Not in the baseline": new,
        "Not guarded, as the runs do not share them": [
            name for name in baseline.summary.measures if name not in changes
        ],
    }
    sentences += [f"{words}: {abridged(names)}." for words, names in lists.items() if names]
    change = changes["score"]
    check = Check("baseline", outcome, " ".join(sentences), change.estimate, change.margin, needed)
    return check, tuple(changes.values())


def _change(measure: Measure, found: PairedValues, margin: float, blank: Sequence[str]) -> Change:
    """`blank` names the pictures that the judge no longer takes for pictures."""
    names = (now.relative for now, _ in found.pairs)
    fallen = compress(names, _collapsed(measure, found.values, margin))
    collapsed = tuple(dict.fromkeys([*fallen, *blank]))

    def outcome_with(count: float) -> Outcome:
        return change_outcome(measure, found.values, margin, count)

    outcome = "fail" if blank else outcome_with(found.count)
    needed = pictures_needed(outcome_with, len(found.pairs)) if outcome == "inconclusive" else None
    reach = measure.span[1] - measure.span[0]
    estimate = paired_difference(found.values, LEVEL, found.count).within(-reach, reach)
    blamed = () if outcome == "pass" else worsened(measure, found, margin, collapsed)
    return Change(measure.name, outcome, estimate, margin, collapsed, needed, blamed)


def _label(change: Change) -> str:
    return MEASURES[change.measure].label


def _collapsed(measure: Measure, changes: Floats, margin: float) -> NDArray[np.bool_]:
    return -measure.sign * changes >= max(measure.collapse, margin)


def _drops(pairs: Pairs) -> list[str]:
    return [
        f"{now.relative} {before.score:.2f} to {now.score:.2f}"
        for now, before in sorted(pairs, key=lambda pair: round(pair[0].score - pair[1].score, 2))
        if before.score - now.score >= _NAMED_DROP
    ]
