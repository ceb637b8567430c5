"""Rank scored runs, and say which of the differences between them are real."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.fidelity import MEASURES
from artjudge.eval.scoring.result import SET_MEASURES, Score
from artjudge.eval.scoring.runs import pair_runs, paired_values
from artjudge.eval.scoring.scorer import per_picture
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.eval.stats.intervals import (
    LEVEL,
    Estimate,
    difference,
    paired_difference,
    score_interval,
)
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.results import SCHEMA, Result, Table, counted

BY = {"score": "score", "brushwork": "brushwork_score", "distance": "reference_distance"}
"""What runs can be ranked by, and its field in a summary."""

_WITH_INTERVALS = ("psnr", "ssim")  # all five would not fit across a terminal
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
                "summary": asdict(run.summary),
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

    def tables(self) -> list[Table]:
        rows = [
            (
                f"{each.first} - {each.second}",
                format(each.difference, "+z.3f"),
                counted(each.pairs, "pair") if each.pairs else "unpaired",
                each.verdict,
            )
            for each in self.differences
        ]
        title = f"Differences in {self.by}, with 95% intervals"
        if len(rows) > 1:
            title += f" corrected for {len(rows)} comparisons"
        differences = Table(title, ("Runs", "Difference", "Compared", "Verdict"), rows)
        return [self._ranking_table(), *self._fidelity_tables(), differences]

    def notes(self) -> list[str]:
        notes = [f"{name}: {note}" for name, run in self.runs.items() for note in run.notes()]
        if not _same_references(self.runs):
            notes.append("The runs had different references, so their distances are left out.")
        return notes

    def _ranking_table(self) -> Table:
        summaries = [run.summary for run in self.runs.values()]
        alike = _same_references(self.runs)
        columns = {
            name: found
            for name in SET_MEASURES
            if (found := next(filter(None, (getattr(each, name) for each in summaries)), None))
            and (alike or "distance" not in name)
        }
        covered = alike and summaries[0].coverage is not None
        rows = []
        for rank, (name, summary) in enumerate(zip(self.runs, summaries, strict=True), 1):
            row = [f"{rank}. {name}", f"{summary.count:,}"]
            for column in columns:
                estimate = getattr(summary, column)
                row.append(format(estimate, SET_MEASURES[column][2]) if estimate else "")
            if covered and (cover := summary.coverage):
                row.append(f"{cover.value:.0%} (real {cover.expected:.0%})")
            rows.append(row)
        anchors = [each.anchor_words(SET_MEASURES[name][2]) for name, each in columns.items()]
        for label in anchors[0]:
            if any(cells := [each[label] for each in anchors]):
                rows.append([label, "", *cells, *[""] * covered])
        headers = [
            "Run",
            "n",
            *(SET_MEASURES[name][0] for name in columns),
            *["Coverage"] * covered,
        ]
        return Table(f"As {self.medium}, best {self.by} first", headers, rows)

    def _fidelity_tables(self) -> list[Table]:
        rows = [
            [
                name,
                f"{run.summary.fidelity_count:,}",
                f"{run.summary.score.value:.2f}",
                *(
                    format(found[key] if key in _WITH_INTERVALS else found[key].value, measure.spec)
                    for key, measure in MEASURES.items()
                ),
            ]
            for name, run in self.runs.items()
            if (found := run.summary.fidelity)
        ]
        headers = ["Run", "n", "Score", *(measure.label for measure in MEASURES.values())]
        title = "Fidelity beside the score: a copy of the photograph wins one and loses the other"
        return [Table(title, headers, rows)] if rows else []


def compare_runs(runs: Mapping[str, Score], by: str) -> Comparison:
    """The runs share a judge and a medium. Bonferroni's correction covers every pair of them."""
    measure = BY[by]
    for name, run in runs.items():
        if getattr(run.summary, measure) is None:
            needs = f"references and {FEWEST_PICTURES} distinct pictures"
            needs = needs if by == "distance" else "a medium that the brushwork classifier knows"
            raise UsageError(f"{name} has no {by} figure, which needs {needs}. Use --by score.")
    if by == "distance" and not _same_references(runs):
        raise UsageError("The runs had different references. Score them against one set.")
    better = -1 if by == "distance" else 1
    names = sorted(runs, key=lambda name: -better * getattr(runs[name].summary, measure).value)
    pairs = list(combinations(names, 2))
    level = 1 - (1 - LEVEL) / len(pairs)
    differences = []
    for first, second in pairs:
        estimate, paired = _difference(runs[first], runs[second], measure, level)
        winner, verdict = None, "cannot tell"
        if estimate.low > 0 or estimate.high < 0:
            winner, loser = (first, second) if better * estimate.value > 0 else (second, first)
            verdict = f"{winner} beats {loser}"
        differences.append(Difference(first, second, estimate, paired, winner, verdict))
    best = runs[names[0]]
    ranked = {name: runs[name] for name in names}
    return Comparison(best.judge, best.medium, by, ranked, tuple(differences))


def _difference(first: Score, second: Score, measure: str, level: float) -> tuple[Estimate, int]:
    smaller = min(len(first.images), len(second.images))
    paired = len(pair_runs(first, second)) >= _PAIRED_SHARE * smaller
    if measure == "reference_distance":
        one, other = (getattr(run.summary, measure).parts for run in (first, second))
        influences = paired_values(first, second, "influence") if paired else np.empty((2, 0))
        # Only the pictures' share of the covariance: leaving out the references' widens it.
        covariance = influences.prod(axis=0).sum() / (first.summary.count * second.summary.count)
        correlation = float(np.clip(covariance / (one.error * other.error), -1, 1))
        estimate = difference(one.interval(level), other.interval(level), correlation)
        return estimate, influences.shape[1]
    if paired:
        ours, theirs = paired_values(first, second, measure)
        return paired_difference(ours, theirs, level), len(ours)
    one, other = (
        score_interval(per_picture(run.images, measure), level) for run in (first, second)
    )
    return difference(one, other), 0


def _same_references(runs: Mapping[str, Score]) -> bool:
    return len({run.references and run.references.fingerprint for run in runs.values()}) == 1
