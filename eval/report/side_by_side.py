"""Each source beside what every run made of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.thumbnails import Previews, Thumbnail
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.imaging.support.workers import map_in_order

_MOST_THUMBNAILS = 240
_SIDE = 400


@dataclass(frozen=True)
class Row:
    name: str
    spread: float
    source: Thumbnail | None
    paintings: Sequence[tuple[Thumbnail | None, float | None]]
    """In the order of the ranking, each with its value."""


@dataclass(frozen=True)
class SideBySide:
    measure: Measure
    rows: Sequence[Row]
    """The largest disagreements first."""
    total: int


def side_by_side(result: Comparison, previews: Previews) -> SideBySide:
    measure, sources = disagreements(result)

    def row(key: str) -> Row:
        paintings = sources[key]
        known = [(seen.source, seen.source_digest) for seen in paintings.values() if seen.source]
        cells = [
            (previews.thumbnail(seen.path, seen.digest, _SIDE), seen.measures[measure.name])
            if (seen := paintings.get(name))
            else (None, None)
            for name in result.runs
        ]
        source = previews.thumbnail(*known[0], _SIDE) if known else None
        return Row(key, _spread(paintings, measure), source, cells)

    shown = list(sources)[: max(_MOST_THUMBNAILS // (len(result.runs) + 1), 1)]
    return SideBySide(measure, list(map_in_order(row, shown)), len(sources))


def disagreements(result: Comparison) -> tuple[Measure, dict[str, dict[str, ScoredPicture]]]:
    """A measure of single pictures, and each shared source's paintings by run.

    The sources on which the runs differ most come first. A method is shown by its first seed.
    """
    measure = find_measure(result.by)
    if isinstance(measure, SetMeasure):
        measure = find_measure("realism" if "realism" in result.tests else "score")
    paired = {name for gap in result.differences if gap.pairs for name in (gap.first, gap.second)}
    sources: dict[str, dict[str, ScoredPicture]] = defaultdict(dict)
    for name, method in result.methods.items():
        for seed in method.pictures if name in paired else ():
            for key, picture in seed.items():
                if measure.name in picture.measures:
                    sources[key].setdefault(name, picture)
    shared = [(key, paintings) for key, paintings in sources.items() if len(paintings) > 1]
    return measure, dict(sorted(shared, key=lambda entry: -_spread(entry[1], measure)))


def _spread(paintings: Mapping[str, ScoredPicture], measure: Measure) -> float:
    values = [picture.measures[measure.name] for picture in paintings.values()]
    return max(values) - min(values)
