"""One check of a gate, and its outcome."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from artjudge.eval.gate.blame import Blamed
from artjudge.eval.stats.intervals import Estimate

Outcome: TypeAlias = Literal["pass", "inconclusive", "fail", "incomplete"]

_WORST_FIRST: tuple[Outcome, ...] = ("incomplete", "fail", "inconclusive", "pass")


@dataclass(frozen=True)
class Check:
    name: str
    outcome: Outcome
    detail: str
    estimate: Estimate | None = None
    limit: float = 0
    pictures_needed: int | None = None
    """For an inconclusive check, about how many pictures in all would settle it."""
    blamed: tuple[Blamed, ...] = ()
    """For a limit that failed: the pictures on its wrong side, worst first."""


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=_WORST_FIRST.index)
