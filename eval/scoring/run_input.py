"""The pictures of a run that is to be scored, and what their files say beyond their pixels."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import median_low

from artjudge.eval.judge.batches import Pictures
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.strokes import mean_strokes
from artjudge.imaging.inputs import Picture, Skipped, collect
from artjudge.imaging.support.errors import UnreadablePictureError

_SIZED = 15  # pictures, evenly spread, whose headers give the run's size


@dataclass(frozen=True)
class RunInput:
    pictures: list[Picture]
    skipped: tuple[Skipped, ...]
    strokes: float | None

    @classmethod
    def of(cls, given: Pictures) -> RunInput:
        skipped: list[Skipped] = []
        pictures = collect(given, skipped=skipped)
        return cls(pictures, tuple(skipped), mean_strokes(pictures))

    def added_to(self, score: Score) -> Score:
        """`score`, which is of these pictures, with their skipped files, strokes and size."""
        side = median_short_side(self.pictures)
        return replace(score, skipped=self.skipped, strokes=self.strokes, short_side=side)


def median_short_side(pictures: Sequence[Picture]) -> int | None:
    sides = []
    for picture in pictures[:: len(pictures) // _SIZED + 1]:
        with suppress(UnreadablePictureError):
            sides.append(min(picture.size()))
    return median_low(sides) if sides else None
