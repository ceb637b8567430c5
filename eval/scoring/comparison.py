"""Rank scored runs, against each other or against a control."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.differences import Difference, differences_in, shared_sources
from artjudge.eval.scoring.result import (
    Score,
    cell,
    figure_columns,
    summary_document,
    typical_words,
)
from artjudge.eval.scoring.runs import comparable
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import SCHEMA, Result, Table, abridged, counted

_OTHER_SCALES = "since the runs had different references or models, or counted copies differently"


@dataclass(frozen=True)
class Comparison(Result):
    judge: JudgeId
    medium: str
    by: str
    against: str | None
    """The control, if each run was tested against it alone."""
    runs: Mapping[str, Score] = field(repr=False)
    """Best first."""
    tests: Mapping[str, tuple[Difference, ...]] = field(repr=False)
    """For each measure that every run has. Each is corrected on its own."""

    @property
    def ranking(self) -> tuple[str, ...]:
        return tuple(self.runs)

    @property
    def differences(self) -> tuple[Difference, ...]:
        """In the measure that the runs are ranked by."""
        return self.tests[find_measure(self.by).name]

    @property
    def unpaired(self) -> tuple[Difference, ...]:
        """Between runs that share too few sources. Every picture has a score to be paired by."""
        return tuple(test for test in self.tests["score"] if not test.pairs)

    @property
    def complete(self) -> bool:
        return all(run.complete for run in self.runs.values())

    @property
    def measures(self) -> list[Measure]:
        """Those that any run has, less those that the runs have on different scales."""
        shared = []
        for name, measure in MEASURES.items():
            having = [run for run in self.runs.values() if name in run.summary.measures]
            shared += [measure] * comparable(having, measure)
        return shared

    @property
    def yardstick(self) -> str:
        """The run that `differs` speaks of: the control, or else the first."""
        return self.against or self.ranking[0]

    def differs(self, run: str, measure: Measure) -> bool:
        return any(
            test.winner and {test.first, test.second} == {run, self.yardstick}
            for test in self.tests.get(measure.name, ())
        )

    def to_dict(self) -> dict[str, Any]:
        ranking = [
            {
                "rank": rank,
                "name": name,
                "references": run.references and asdict(run.references),
                "summary": summary_document(run.summary),
                "unreadable": [asdict(file) for file in run.unreadable],
            }
            for rank, (name, run) in enumerate(self.runs.items(), 1)
        ]
        return {
            "schema": SCHEMA,
            "judge": asdict(self.judge),
            "medium": self.medium,
            "by": self.by,
            "against": self.against,
            "ranking": ranking,
            "differences": [asdict(test) for test in self.differences],
            "tests": {name: [*map(asdict, tests)] for name, tests in self.tests.items()},
        }

    def records(self) -> list[dict[str, Any]]:
        """One for each run, best first."""
        records = []
        for name, run in self.runs.items():
            record: dict[str, Any] = {"run": name, "n": run.summary.files}
            for measure in self.measures:
                record |= figure_columns(measure.name, run.summary.measures.get(measure.name))
                if measure.name in self.tests:
                    record[f"{measure.name}_differs"] = self.differs(name, measure)
            records.append(record)
        return records

    def tables(self, wide: bool = False) -> list[Table]:
        """A terminal has room for the intervals of `by` alone, and a `wide` page for more."""
        rows = [
            (
                f"{test.first} - {test.second}",
                format(test.difference, find_measure(self.by).change_spec),
                counted(test.pairs, "pair") if test.pairs else "unpaired",
                test.verdict,
            )
            for test in self.differences
        ]
        title = f"Differences in {self.by}, with 95% intervals"
        if len(rows) > 1:
            title += f" corrected for {len(rows)} comparisons (Holm)"
        differences = Table(title, ("Runs", "Difference", "Compared", "Verdict"), rows)
        heading = f"As {self.medium}, best {self.by} first. * differs from {self.yardstick}"
        tables = [self._table(heading, "", wide)]
        if any(measure.group for measure in self.measures):
            tables.append(
                self._table("Fidelity: a copy of the photograph would win it", FIDELITY, wide)
            )
        return [*tables, differences]

    def notes(self) -> list[str]:
        notes = [f"{name}: {note}" for name, run in self.runs.items() for note in run.notes()]
        if unpaired := [f"{test.first} and {test.second}" for test in self.unpaired]:
            notes.append(
                "These runs were not painted from the same sources under the same names, so a gap "
                f"between them may come from the subjects and not the painter: {abridged(unpaired)}"
            )
        for name, measure in MEASURES.items():
            lacking = [key for key, run in self.runs.items() if name not in run.summary.measures]
            if len(lacking) < len(self.runs) and measure not in self.measures:
                notes.append(f"{measure.label} is left out, {_OTHER_SCALES}.")
            elif name == "realism" and 0 < len(lacking) < len(self.runs):
                notes.append(f"No realism for {abridged(lacking)}. Score the pictures again.")
        if len(kinds := {run.arithmetic for run in self.runs.values()} - {None}) > 1:
            notes.append(
                f"The runs were judged in {' and '.join(sorted(map(str, kinds)))}, which alone can "
                "move a score by 0.02. Score them on one device."
            )
        return notes

    def _table(self, title: str, group: str, wide: bool) -> Table:
        measures = [measure for measure in self.measures if measure.group == group]
        rows = []
        typical: dict[str, dict[str, str]] = {}
        for rank, (name, run) in enumerate(self.runs.items(), 1):
            row = [f"{rank}. {name}", f"{run.summary.files:,}"]
            for measure in measures:
                if not (figure := run.summary.measures.get(measure.name)):
                    row.append("")
                    continue
                typical.setdefault(measure.name, typical_words(figure, measure))
                whole = (wide and measure.listed) or measure.short_name == self.by
                mark = " *" * self.differs(name, measure)
                row.append(cell(figure if whole else figure.value, measure) + mark)
            rows.append(row)
        for label in next(iter(typical.values())):
            if any(
                cells := [typical[measure.name][label].partition(" ")[0] for measure in measures]
            ):
                rows.append([label, "", *cells])
        return Table(title, ["Run", "n", *(measure.label for measure in measures)], rows)


def compare_runs(
    runs: Mapping[str, Score], by: str | None = None, against: str | None = None
) -> Comparison:
    """The runs share a judge and a medium. By default: realism, or the score if one lacks it."""
    shared = [
        candidate for candidate in MEASURES.values() if comparable(list(runs.values()), candidate)
    ]
    measure = find_measure(by or ("realism" if MEASURES["realism"] in shared else "score"))
    for name, run in runs.items():
        if measure.name not in run.summary.measures:
            raise UsageError(f"{name} has no {by}, which needs {measure.needs}. Or use --by score.")
    if measure not in shared:
        raise UsageError(f"Cannot rank by {by}, {_OTHER_SCALES}. Score the runs alike.")
    names = sorted(runs, key=lambda n: -measure.sign * runs[n].summary.measures[measure.name].value)
    pairs = [(n, against) for n in names if n != against] if against else combinations(names, 2)
    contrasts = {(one, other): shared_sources(runs[one], runs[other]) for one, other in pairs}
    tests = {candidate.name: differences_in(candidate, runs, contrasts) for candidate in shared}
    best, ranked = runs[names[0]], {name: runs[name] for name in names}
    return Comparison(best.judge, best.medium, measure.short_name, against, ranked, tests)
