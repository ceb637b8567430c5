"""Pass or fail a scored set: every check, and the result that they add up to."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from artjudge.eval.gate.baseline import Change, baseline_check
from artjudge.eval.gate.blame import Blamed, past_limit
from artjudge.eval.gate.checks import Check, Outcome, worst
from artjudge.eval.gate.limits import Limit, limit_check
from artjudge.eval.measures.measure import Measure
from artjudge.eval.measures.table import MEASURES, find_measure
from artjudge.eval.scoring.caveats import size_caveats
from artjudge.eval.scoring.result import Score
from artjudge.imaging.support.results import Result, Table, abridged

_MOST_BLAMED = 5  # in a table's row


@dataclass(frozen=True)
class Fault:
    """A measure that did not pass, and the pictures to blame."""

    measure: Measure
    outcome: Outcome
    limit: float | None
    """None where it fell short of the baseline."""
    blamed: tuple[Blamed, ...]

    @property
    def title(self) -> str:
        against = "the baseline" if self.limit is None else f"the limit of {self.limit:g}"
        return f"{self.measure.label}, against {against}"

    @property
    def names(self) -> str:
        named = [f"{p.relative} {p.values(self.measure)}".strip() for p in self.blamed]
        rest = len(named) - _MOST_BLAMED
        return "; ".join(named[:_MOST_BLAMED]) + f"; and {rest} more" * (rest > 0)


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
    baseline: Score | None = field(default=None, repr=False)

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = (f"{check.name}: {check.outcome}. {check.detail}" for check in self.checks)
        blame = (f"{fault.title}: {fault.names}" for fault in self.faults)
        return "\n".join([self.headline, *lines, *blame])

    @property
    def headline(self) -> str:
        return f"Gate: {self.outcome} ({self.score.title})"

    @property
    def faults(self) -> list[Fault]:
        """Failures first, and among them those in which a picture collapsed."""
        changes = sorted(self.changes, key=lambda change: not change.collapsed)
        found = [Fault(MEASURES[c.measure], c.outcome, None, c.blamed) for c in changes if c.blamed]
        found += [
            Fault(find_measure(check.name), check.outcome, check.limit, check.blamed)
            for check in self.checks
            if check.blamed
        ]
        return sorted(found, key=lambda fault: fault.outcome != "fail")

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
        blame = [(fault.title, fault.outcome, fault.names) for fault in self.faults]
        evidence = [
            *self.score.summary_tables(),
            self.changes_table(),
            Table("Pictures to blame, worst first", ("Measure", "Outcome", "Pictures"), blame),
        ]
        verdict = Table(self.headline, ("Check", "Outcome", "Why"), rows)
        return [*(table for table in evidence if table.rows), verdict]

    def changes_table(self) -> Table:
        rows = [
            (measure.label, format(c.estimate, measure.change_spec), f"{c.margin:g}", c.outcome)
            for c in self.changes
            if (measure := MEASURES[c.measure])
        ]
        headers = ("Measure", "Change, 95% interval", "Margin", "Outcome")
        return Table("Since the baseline", headers, rows)

    def notes(self) -> list[str]:
        settings = [f"Settings read from {self.config}"] * bool(self.config)
        return [*self.score.notes(), *self.caveats, *settings]


def decide(
    score: Score, limits: list[Limit], baseline: Score | None = None, config: str | None = None
) -> Gate:
    checks = [_limit_check(score, limit) for limit in limits if limit.kind != "margin"]
    checks.sort(key=lambda check: check.name != "score")
    changes: tuple[Change, ...] = ()
    caveats = []
    if baseline:
        margins = {limit.measure.name: limit.value for limit in limits if limit.kind == "margin"}
        check, changes = baseline_check(score, baseline, margins)
        checks.append(check)
        caveats += size_caveats({"this run": score, "the baseline": baseline})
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
    return Gate(outcome, tuple(checks), changes, score, config, tuple(caveats), baseline)


def _limit_check(score: Score, limit: Limit) -> Check:
    check = limit_check(score, limit)
    if check.outcome != "fail":
        return check
    return replace(check, blamed=past_limit(score, limit.measure, limit.value, limit.kind == "min"))


def _own_source_check(score: Score) -> Check:
    if not score.mismatched:
        return Check("own source", "pass", "Each picture is nearer to its own than to the others.")
    detail = (
        f"No nearer to its own source than to the others: {abridged(score.mismatched)}. "
        "Check that the painter follows its source, and that the names match."
    )
    return Check("own source", "fail", detail)
