"""Pictures as a report shows them: a thumbnail, a verdict and maps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.report.thumbnails import (
    LARGEST_SIDE,
    SMALLEST_SIDE,
    Thumbnail,
    judged_picture,
    thumbnail,
)
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.workers import map_in_order

_PAGE_PIXELS = 40_000_000  # shared out among the thumbnails, which keeps a page near 10 MB


@dataclass(frozen=True)
class Card:
    verdict: Verdict
    value: float
    """What cards are ranked by: realism, the score, or the probability of the medium named."""
    run: str
    thumbnail: Thumbnail | None
    """None where a saved run's file has gone or changed."""


def make_cards(
    ranked: Sequence[tuple[Verdict, float]], pictures: Iterable[Picture], total: int, run: str = ""
) -> list[Card]:
    """A card for each (verdict, value). `total` is how many the whole page will hold."""
    side = int(min(max((_PAGE_PIXELS / max(total, 1)) ** 0.5, SMALLEST_SIDE), LARGEST_SIDE))
    given = {picture.name: picture for picture in pictures}

    def card(verdict: Verdict, value: float) -> Card:
        picture = judged_picture(given, verdict.path, verdict.digest)
        return Card(verdict, value, run, thumbnail(picture, side))

    return list(map_in_order(lambda each: card(*each), ranked))
