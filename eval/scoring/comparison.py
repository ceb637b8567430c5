"""Rank scored runs, and say which of the differences between them are real."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.result import Score, anchor_words, cell, summary_document
from artjudge.eval.scoring.runs import PairedValues, comparable, pair_runs
from artjudge.eval.stats.intervals import (
    LEVEL,
    Estimate,
    difference,
    effective_count,
    paired_difference,
)
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import SCHEMA, Result, Table, counted

_OTHER_SCALES = "since the runs had different references or models"
_PAIRED_SHARE = 0.8  # of the smaller run; under it, a few equal names are taken for chance


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    difference: Estimate
    """`first - second`. All of a comparison's intervals hold together with 95% confidence."""
    pairs: int
    """Pictures compared one to one, or 0 where the two runs were compared as wholes."""
    winner: str | None
    verdict: str


@dataclass(frozen=True)
class Comparison(Result):
    judge: JudgeId
    medium: str
    by: str
    runs: Mapping[str, Score] = field(repr=False)
    """Best first."""
    differences: tuple[Difference, ...]

    @property
    def ranking(self) -> tuple[str, ...]:
        return tuple(self.runs)

    @property
    def complete(self) -> bool:
        return all(run.complete for run in self.runs.values())

    def to_dict(self) -> dict[str, Any]:
        ranking = [
            {
                "rank": rank,
                "name": name,
                "references": run.references and asdict(run.references),
                "summary": summary_document(run.summary),
                "unreadable": [asdict(each) for each in run.unreadable],
            }
            for rank, (name, run) in enumerate(self.runs.items(), 1)
        ]
        return {
            "schema": SCHEMA,
            "judge": asdict(self.judge),
            "medium": self.medium,
            "by": self.by,
            "ranking": ranking,
            "differences": [asdict(each) for each in self.differences],
        }

    @property
    def measures(self) -> list[Measure]:
        """Those that any run has, less those that the runs have on different scales."""
        shared = []
        for name, measure in MEASURES.items():
            having = [run for run in self.runs.values() if name in run.summary.measures]
            shared += [measure] * comparable(having, measure)
        return shared

    def tables(self) -> list[Table]:
        rows = [
            (
                f"{each.first} - {each.second}",
                format(each.difference, find_measure(self.by).change_spec),
                counted(each.pairs, "pair") if each.pairs else "unpaired",
                each.verdict,
            )
            for each in self.differences
        ]
        title = f"Differences in {self.by}, with 95% intervals"
        if len(rows) > 1:
            title += f" corrected for {len(rows)} comparisons"
        differences = Table(title, ("Runs", "Difference", "Compared", "Verdict"), rows)
        tables = [self._table(f"As {self.medium}, best {self.by} first", group="")]
        if any(each.group for each in self.measures):
            tables.append(self._table("Fidelity: a copy of the photograph would win it", FIDELITY))
        return [*tables, differences]

    def notes(self) -> list[str]:
        notes = [f"{name}: {note}" for name, run in self.runs.items() for note in run.notes()]
        had = {name: None for run in self.runs.values() for name in run.summary.measures}
        if apart := [name for name in had if MEASURES[name] not in self.measures]:
            notes.append(f"Left out, {_OTHER_SCALES}: {', '.join(apart)}.")
        if len(kinds := {run.arithmetic for run in self.runs.values()} - {None}) > 1:
            notes.append(
                f"The runs were judged in {' and '.join(sorted(map(str, kinds)))}, which alone can "
                "move a score by 0.01. Score them on one device."
            )
        return notes

    def _table(self, title: str, group: str) -> Table:
        """All intervals would not fit across a terminal, so lesser measures show none."""
        measures = [each for each in self.measures if each.group == group]
        by = find_measure(self.by)
        rows = []
        anchors: dict[str, dict[str, str]] = {}
        for rank, (name, run) in enumerate(self.runs.items(), 1):
            row = [f"{rank}. {name}", f"{run.summary.files:,}"]
            for measure in measures:
                if figure := run.summary.measures.get(measure.name):
                    anchors.setdefault(measure.name, anchor_words(figure, measure))
                whole = measure.listed or measure is by or not figure
                row.append(cell(figure if whole else figure.value, measure))  # type: ignore[union-attr]
            rows.append(row)
        for label in next(iter(anchors.values())):
            if any(cells := [anchors[each.name][label] for each in measures]):
                rows.append([label, "", *cells])
        return Table(title, ["Run", "n", *(each.label for each in measures)], rows)


def compare_runs(runs: Mapping[str, Score], by: str) -> Comparison:
    """The runs share a judge and a medium. Bonferroni's correction covers every pair of them."""
    measure = find_measure(by)
    for name, run in runs.items():
        if measure.name not in run.summary.measures:
            raise UsageError(f"{name} has no {by}, which needs {measure.needs}. Or use --by score.")
    if not comparable(list(runs.values()), measure):
        raise UsageError(f"Cannot rank by {by}, {_OTHER_SCALES}. Score the runs alike.")
    names = sorted(runs, key=lambda n: -measure.sign * runs[n].summary.measures[measure.name].value)
    pairs = list(combinations(names, 2))
    differences = []
    for first, second in pairs:
        interval, paired = _contrast(runs[first], runs[second], measure)
        estimate = interval(1 - (1 - LEVEL) / len(pairs))
        winner, verdict = None, "cannot tell"
        if estimate.excludes_zero:
            winner, loser = (first, second)[:: 1 if measure.sign * estimate.value > 0 else -1]
            verdict = f"{winner} {'beats' if measure.better else 'is above'} {loser}"
        differences.append(Difference(first, second, estimate, paired, winner, verdict))
    best = runs[names[0]]
    ranked = {name: runs[name] for name in names}
    return Comparison(best.judge, best.medium, measure.short_name, ranked, tuple(differences))


def _contrast(
    first: Score, second: Score, measure: Measure
) -> tuple[Callable[[float], Estimate], int]:
    """`first - second` at any level, and how many pairs it rests on: 0 for two runs as wholes."""
    found = PairedValues.of(first, second, pair_runs(first, second), measure)
    reach = measure.span[1] - measure.span[0]
    paired = found and len(found.pairs) >= _PAIRED_SHARE * min(
        len(first.images), len(second.images)
    )

    def interval(level: float) -> Estimate:
        if found and paired:
            return paired_difference(found.values, level, found.count).within(-reach, reach)
        return difference(_whole(first, measure, level), _whole(second, measure, level))

    return interval, len(found.pairs) if found and paired else 0


def _whole(run: Score, measure: Measure, level: float) -> Estimate:
    figure = run.summary.measures[measure.name]
    having = [each for each in run.images if run.value_of(each, measure) is not None]
    if figure.parts or not having:
        return figure.parts.interval(level) if figure.parts else figure
    values = np.array([run.value_of(each, measure) for each in having])
    return measure.estimate(values, effective_count(each.original for each in having), level)
