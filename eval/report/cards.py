"""Pictures as a report shows them: a thumbnail, a verdict and maps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.report.thumbnails import Previews, Thumbnail, thumbnail_side
from artjudge.imaging.support.workers import map_in_order


@dataclass(frozen=True)
class Card:
    verdict: Verdict
    value: float
    """What cards are ranked by: realism, the score, or the probability of the medium named."""
    run: str
    thumbnail: Thumbnail | None
    """None where a saved run's file has gone or changed."""


def make_cards(
    ranked: Sequence[tuple[Verdict, float]], previews: Previews, total: int, run: str = ""
) -> list[Card]:
    """A card for each (verdict, value). `total` is how many the whole page will hold."""
    side = thumbnail_side(total)
    shown = map_in_order(lambda row: previews.thumbnail(row[0].path, row[0].digest, side), ranked)
    return [Card(*row, run, thumbnail) for row, thumbnail in zip(ranked, shown, strict=True)]
