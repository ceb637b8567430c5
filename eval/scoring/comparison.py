"""Rank scored runs, or methods with several seeds, against each other or against a control."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.measure import FIDELITY, Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.caveats import arithmetic_caveats, seed_caveats, size_caveats
from artjudge.eval.scoring.differences import Difference, differences_in, shared_sources
from artjudge.eval.scoring.result import (
    Score,
    cell,
    figure_columns,
    summary_document,
    typical_words,
)
from artjudge.eval.scoring.runs import comparable
from artjudge.eval.scoring.seeds import Method, line_up_methods
from artjudge.eval.scoring.votes import Votes
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import SCHEMA, Result, Table, abridged, counted

_OTHER_SCALES = "since the runs had different references or models, or counted copies differently"


@dataclass(frozen=True)
class Comparison(Result):
    """What `compare` returns."""

    judge: JudgeId
    medium: str
    by: str
    against: str | None
    """The control, if each run was tested against it alone."""
    runs: Mapping[str, Score] = field(repr=False)
    """Best first. With seeds, each holds all the pictures of one method."""
    tests: Mapping[str, tuple[Difference, ...]] = field(repr=False)
    """For each measure that every run has. Each is corrected on its own."""
    methods: Mapping[str, Method] = field(repr=False)
    """The same runs, with their pictures lined up by source."""
    seeds: Mapping[str, Mapping[str, Score]] = field(repr=False)
    """For each method, the result of each of its seeds. Empty if single runs were compared."""
    votes: Votes | None = field(default=None, repr=False)
    subject: str = ""
    """What the figures are, where they are not those of finished pictures."""
    remarks: tuple[str, ...] = ()
    """Further notes, on how the runs were found."""

    @property
    def ranking(self) -> tuple[str, ...]:
        return tuple(self.runs)

    @property
    def differences(self) -> tuple[Difference, ...]:
        """In the measure that the runs are ranked by."""
        return self.tests[find_measure(self.by).name]

    @property
    def unpaired(self) -> tuple[Difference, ...]:
        """Between runs that share too few sources."""
        return tuple(test for test in self.tests.get("score", self.differences) if not test.pairs)

    @property
    def complete(self) -> bool:
        runs = [run for seeds in self.seeds.values() for run in seeds.values()]
        return all(run.complete for run in runs or self.runs.values())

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
        """The run that `differs` and `gap` speak of: the control, or else the first."""
        return self.against or self.ranking[0]

    def gap(self, run: str, measure: Measure) -> Estimate | None:
        """`run - yardstick`, if that was tested."""
        for test in self.tests.get(measure.name, ()):
            if (test.first, test.second) == (run, self.yardstick):
                return test.difference
            if (test.second, test.first) == (run, self.yardstick):
                found = test.difference
                return Estimate(-found.value, -found.high, -found.low)
        return None

    def differs(self, run: str, measure: Measure) -> bool:
        return bool((gap := self.gap(run, measure)) and gap.excludes_zero)

    def counts(self, run: str) -> dict[str, str]:
        """The cells that stand before a run's figures, by heading: pictures, seeds and strokes."""
        cells = {"n": f"{self.runs[run].summary.files:,}"}
        if self.seeds:
            cells["Seeds"] = str(len(self.seeds[run]))
        if any(other.strokes for other in self.runs.values()):
            cells["Strokes"] = f"{strokes:,.0f}" if (strokes := self.runs[run].strokes) else ""
        return cells

    def to_dict(self) -> dict[str, Any]:
        ranking = [
            {
                "rank": rank,
                "name": name,
                "references": run.references and asdict(run.references),
                "summary": summary_document(run.summary),
                "strokes": run.strokes,
                "seeds": [
                    {"name": seed, "summary": summary_document(scored.summary)}
                    for seed, scored in self.seeds.get(name, {}).items()
                ],
                "unreadable": [asdict(file) for file in run.unreadable],
                "skipped": [asdict(file) for file in run.skipped],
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
            "votes": self.votes and self.votes.to_dict(),
            "notes": self.notes(),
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
                if self.tests.get(measure.name):
                    record |= figure_columns(f"{measure.name}_difference", self.gap(name, measure))
            if self.votes:
                record |= figure_columns("strength", self.votes.strengths.get(name))
                record["strength_differs"] = self.votes.differs(name, self.yardstick)
            record |= {"versus": self.yardstick, "seeds": len(self.methods[name].seeds)}
            records.append(record | {"strokes": run.strokes})
        return records

    def tables(self, wide: bool = False) -> list[Table]:
        """A terminal has room for the intervals of `by` alone, and a `wide` page for more."""
        heading = f"{self.subject or f'As {self.medium}'}, best {self.by} first"
        groups = {
            "": heading + f". * differs from {self.yardstick}" * (len(self.runs) > 1),
            FIDELITY: "Fidelity: a copy of the photograph would win it",
        }
        tables = [
            self._table(title, group, wide)
            for group, title in groups.items()
            if any(measure.group == group for measure in self.measures)
        ]
        tables += [self.differences_table()] * bool(self.differences)
        return tables + (self.votes.tables() if self.votes else [])

    def differences_table(self) -> Table:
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
        title += " over seeds and sources" * bool(self.seeds)
        if len(rows) > 1:
            title += f", corrected for {len(rows)} comparisons (Holm)"
        return Table(title, ("Runs", "Difference", "Compared", "Verdict"), rows)

    def notes(self) -> list[str]:
        """A note that every run has is given once."""
        by_run = {name: run.notes() for name, run in self.runs.items()}
        common = set.intersection(*map(set, by_run.values())) if len(by_run) > 1 else set()
        notes = [
            f"{'Every run' if note in common else name}: {note}"
            for name, found in by_run.items()
            for note in found
        ]
        return [*dict.fromkeys(notes), *self.caveats()]

    def caveats(self) -> list[str]:
        """The notes that are about the comparison, and not about one run."""
        notes = list(self.remarks)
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
        notes += size_caveats(self.runs) + arithmetic_caveats(self.runs)
        notes += seed_caveats(self.runs, self.seeds)
        return notes + (self.votes.notes() if self.votes else [])

    def _table(self, title: str, group: str, wide: bool) -> Table:
        measures = [measure for measure in self.measures if measure.group == group]
        headings = ["n"] if group else list(self.counts(self.yardstick))
        rows = []
        typical: dict[str, dict[str, str]] = {}
        for rank, (name, run) in enumerate(self.runs.items(), 1):
            row = [f"{rank}. {name}", *(self.counts(name)[heading] for heading in headings)]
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
            cells = [typical[measure.name][label].partition(" ")[0] for measure in measures]
            rows += [[label, *[""] * len(headings), *cells]] * any(cells)
        return Table(title, ["Run", *headings, *(measure.label for measure in measures)], rows)


def compare_runs(
    runs: Mapping[str, Score], by: str | None = None, against: str | None = None
) -> Comparison:
    """Single runs that share a judge and a medium. See `compare_methods`."""
    return compare_methods({name: {name: run} for name, run in runs.items()}, by, against)


def compare_methods(
    seeds: Mapping[str, Mapping[str, Score]], by: str | None = None, against: str | None = None
) -> Comparison:
    """Rank methods, and test the differences between them.

    Args:
        seeds: For each method, its runs by name. All share a judge and a medium.
        by: The measure to rank by. By default realism, or the score if a run lacks it.
        against: The method that each other one is tested against. By default every pair is tested.
    """
    every_run = {name: run for runs in seeds.values() for name, run in runs.items()}
    scores = [run for runs in seeds.values() for run in runs.values()]
    shared = [candidate for candidate in MEASURES.values() if comparable(scores, candidate)]
    measure = find_measure(by or ("realism" if MEASURES["realism"] in shared else "score"))
    for name, run in every_run.items():
        if measure.name not in run.summary.measures:
            raise UsageError(f"{name} has no {by}, which needs {measure.needs}. Or use --by score.")
    if measure not in shared:
        raise UsageError(f"Cannot rank by {by}, {_OTHER_SCALES}. Score the runs alike.")

    methods = line_up_methods({name: runs.values() for name, runs in seeds.items()})
    pooled = {name: method.pooled() for name, method in methods.items()}
    values = {name: run.summary.measures[measure.name].value for name, run in pooled.items()}
    names = sorted(values, key=lambda name: -measure.sign * values[name])
    pairs = [(n, against) for n in names if n != against] if against else combinations(names, 2)
    contrasts = {(one, other): shared_sources(methods[one], methods[other]) for one, other in pairs}
    return Comparison(
        scores[0].judge,
        scores[0].medium,
        measure.short_name,
        against,
        runs={name: pooled[name] for name in names},
        tests={tested.name: differences_in(tested, methods, contrasts) for tested in shared},
        methods={name: methods[name] for name in names},
        seeds=seeds if len(scores) > len(seeds) else {},
    )
