"""Pictures as a report shows them: a thumbnail and its verdict, beside its source."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from artjudge.eval.collection.classification import Classification, Classified
from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.report.thumbnails import Previews, Thumbnail, thumbnail_side
from artjudge.eval.scoring.result import Score
from artjudge.imaging.support.workers import map_in_order

File = tuple[str, str | None]
"""A picture's path and its digest."""


@dataclass(frozen=True)
class Card:
    verdict: Verdict
    value: float
    """What cards are ranked by: realism, the score, or how sure the judge is."""
    value_name: str
    group: str
    """What the picture is counted as, and can be filtered by."""
    thumbnail: Thumbnail | None
    """None where a saved run's file has gone or changed."""
    run: str = ""
    source: Thumbnail | None = None


def classified_cards(result: Classification, previews: Previews) -> list[Card]:
    files = [(verdict.path, verdict.digest) for verdict in result.images]
    shown = load_thumbnails(files, previews, thumbnail_side(len(files)))
    return [
        Card(verdict, _confidence(verdict), "confidence", _group(verdict), shown[file])
        for verdict, file in zip(result.images, files, strict=True)
    ]


def score_cards(runs: Mapping[str, Score], previews: Previews, total: int = 0) -> list[Card]:
    """`total` is how many cards the whole page will hold, if it has others too."""
    scored = [(name, run, seen) for name, run in runs.items() for seen in run.images]
    files: list[File] = [(seen.path, seen.digest) for _, _, seen in scored]
    sources = [(seen.source, seen.source_digest) for _, _, seen in scored if seen.source]
    side = thumbnail_side(max(total, len(files)) + len(sources))
    shown = load_thumbnails([*files, *sources], previews, side)
    return [
        Card(
            seen,
            run.headline_of(seen),
            run.headline.name,
            _group(seen),
            shown[seen.path, seen.digest],
            name,
            shown[seen.source, seen.source_digest] if seen.source else None,
        )
        for name, run, seen in scored
    ]


def load_thumbnails(
    files: Iterable[File], previews: Previews, side: int
) -> dict[File, Thumbnail | None]:
    """Each distinct file is loaded once."""
    distinct = list(dict.fromkeys(files))
    loaded = map_in_order(lambda file: previews.thumbnail(*file, side), distinct)
    return dict(zip(distinct, loaded, strict=True))


def _confidence(verdict: Classified) -> float:
    return 1.0 if verdict.decided else verdict.probability * verdict.familiarity


def _group(verdict: Verdict) -> str:
    """As the tally of `classify` counts it, so that a page has one count for each medium."""
    if verdict.not_artwork:
        return "not an artwork"
    return "uncertain" if verdict.uncertain else verdict.medium
