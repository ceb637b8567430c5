"""Paint, measure, adjust: a bracketing search for the drives that give the levels asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

MOST_ROUNDS = 10
NEAR_ENOUGH = 0.03

_USUAL_LEVELS, _USUAL_DRIVES = (0, 0.25, 0.75, 1), (0, 0.33, 0.7, 1)
_SLOPE = 1.3  # the level that a unit of drive usually adds
_LEAST_STEP = 0.2  # of the bracket, so that a curved response cannot stall the search
_NARROWEST = 0.04

Result = TypeVar("Result")


def bracket_search(
    levels: Sequence[float],
    attempt: Callable[[list[float]], tuple[Result, Sequence[float | None]]],
) -> tuple[Result, int]:
    """The attempt that came nearest to the levels, and the number of rounds that were made.

    `attempt` takes a drive for each level, and gives its result and what each measured. A drive
    whose measure is None stays where it started.
    """
    starts = np.interp(levels, _USUAL_LEVELS, _USUAL_DRIVES).tolist()
    searches = list(map(_Search, levels, starts))
    best: tuple[float, Result] | None = None
    tried: list[list[float]] = []
    while (
        len(tried) < MOST_ROUNDS and (drives := [search.drive for search in searches]) not in tried
    ):
        tried.append(drives)
        result, measured = attempt(drives)
        miss = sum(
            search.note(value) ** 2 for search, value in zip(searches, measured, strict=True)
        )
        if best is None or miss < best[0]:
            best = miss, result
    assert best is not None
    return best[1], len(tried)


@dataclass
class _Search:
    level: float
    drive: float
    ends: dict[bool, tuple[float, float]] = field(default_factory=dict)
    """The latest (drive, miss) that went over the level, and that which stayed under it."""

    def note(self, measured: float | None) -> float:
        """Take in a measure, and move the drive. Gives the miss."""
        miss = 0.0 if measured is None else measured - self.level
        if abs(miss) <= NEAR_ENOUGH:
            return miss
        repeats = (miss > 0) in self.ends
        self.ends[miss > 0] = self.drive, miss
        if len(self.ends) == 2:
            (low, under), (high, over) = self.ends[False], self.ends[True]
            if abs(high - low) > _NARROWEST:
                part = min(max(under / (under - over), _LEAST_STEP), 1 - _LEAST_STEP)
                self.drive = low + part * (high - low)
                return miss
            # So narrow a bracket reflects only the strokes' randomness: drop it, and step on.
            self.ends, repeats = {miss > 0: (self.drive, miss)}, False
        step = miss / _SLOPE * (2 if repeats else 1)
        self.drive = min(max(self.drive - step, 0.0), 1.0)
        return miss
