"""Pass or fail a scored set: every check, and the result that they add up to."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from artjudge.eval.gate.baseline import Change, baseline_check
from artjudge.eval.gate.checks import Check, Outcome, worst
from artjudge.eval.gate.limits import Limit, limit_check
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.scoring.result import Score
from artjudge.imaging.support.results import Result, Table, abridged


@dataclass(frozen=True)
class Gate(Result):
    """True only if it passed, so that `assert artjudge.gate(...)` means what it says."""

    outcome: Outcome
    checks: tuple[Check, ...]
    changes: tuple[Change, ...]
    """Of each measure since the baseline."""
    score: Score
    config: str | None = None
    """The file that settings were read from."""
    caveats: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = (f"{check.name}: {check.outcome}. {check.detail}" for check in self.checks)
        return "\n".join([self.headline, *lines])

    @property
    def headline(self) -> str:
        return f"Gate: {self.outcome} ({self.score.title})"

    def to_dict(self) -> dict[str, Any]:
        """The score's document, so that it serves as a saved run, with `gate` added."""
        verdict = {
            "passed": self.passed,
            "outcome": self.outcome,
            "checks": [asdict(check) for check in self.checks],
            "changes": [asdict(change) for change in self.changes],
            "config": self.config,
        }
        return {**self.score.to_dict(), "gate": verdict}

    def records(self) -> list[dict[str, Any]]:
        return self.score.records()

    def tables(self) -> list[Table]:
        rows = [(check.name, check.outcome, check.detail) for check in self.checks]
        return [*self.evidence_tables(), Table(self.headline, ("Check", "Outcome", "Why"), rows)]

    def evidence_tables(self) -> list[Table]:
        rows = [
            (
                measure.label,
                format(change.estimate, measure.change_spec),
                f"{change.margin:g}",
                change.outcome,
            )
            for change in self.changes
            if (measure := MEASURES[change.measure])
        ]
        headers = ("Measure", "Change, 95% interval", "Margin", "Outcome")
        changes = [Table("Since the baseline", headers, rows)] if rows else []
        return [*self.score.summary_tables(), *changes]

    def notes(self) -> list[str]:
        settings = [f"Settings read from {self.config}"] * bool(self.config)
        return [*self.score.notes(), *self.caveats, *settings]


def decide(
    score: Score, limits: list[Limit], baseline: Score | None = None, config: str | None = None
) -> Gate:
    checks = [limit_check(score, limit) for limit in limits if limit.kind != "margin"]
    checks.sort(key=lambda check: check.name != "score")
    changes: tuple[Change, ...] = ()
    caveats = []
    if baseline:
        margins = {limit.measure.name: limit.value for limit in limits if limit.kind == "margin"}
        check, changes = baseline_check(score, baseline, margins)
        checks.append(check)
        if baseline.arithmetic not in (None, score.arithmetic):
            caveats.append(
                f"The baseline was judged in {baseline.arithmetic}, which this machine lacks, and "
                f"this run in {score.arithmetic}. Save the baseline here to remove the difference."
            )
    if any(picture.of_own_source is not None for picture in score.images):
        checks.append(_own_source_check(score))
    if illegible := score.summary.illegible:
        reasons = "; ".join(f"{count:,} {why}" for why, count in illegible.items())
        detail = (
            f"The judge cannot see enough of the {score.summary.files:,} pictures: {reasons}. "
            "Make them 224 pixels or more a side, and of an ordinary shape."
        )
        checks.append(Check("doubts", "inconclusive", detail))
    if score.unreadable:
        detail = f"Could not read: {abridged([file.path for file in score.unreadable])}"
        checks.append(Check("readable", "incomplete", detail))
    elif not score.complete:
        detail = "No picture has a source of the same name. Check --sources."
        checks.append(Check("sources", "incomplete", detail))
    outcome = worst(check.outcome for check in checks)
    return Gate(outcome, tuple(checks), changes, score, config, tuple(caveats))


def _own_source_check(score: Score) -> Check:
    if not score.mismatched:
        return Check("own source", "pass", "Each picture is nearer to its own than to the others.")
    detail = (
        f"No nearer to its own source than to the others: {abridged(score.mismatched)}. "
        "Check that the painter follows its source, and that the names match."
    )
    return Check("own source", "fail", detail)
