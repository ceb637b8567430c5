"""Each source beside what every run made of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.thumbnails import Previews, Thumbnail
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.imaging.inputs import pairing_key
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
    measure = find_measure(result.by)
    if isinstance(measure, SetMeasure):
        measure = find_measure("realism" if "realism" in result.tests else "score")
    paired = {name for gap in result.differences if gap.pairs for name in (gap.first, gap.second)}
    shared: dict[str, dict[str, ScoredPicture]] = defaultdict(dict)
    for name, run in result.runs.items():
        for picture in run.images if name in paired else ():
            if measure.name in picture.measures:
                shared[pairing_key(picture.relative)][name] = picture
    values = {
        key: {name: picture.measures[measure.name] for name, picture in found.items()}
        for key, found in shared.items()
        if len(found) > 1
    }
    spreads = {key: max(row.values()) - min(row.values()) for key, row in values.items()}

    def row(key: str) -> Row:
        known = [(seen.source, seen.source_digest) for seen in shared[key].values() if seen.source]
        paintings = []
        for name in result.runs:
            seen = shared[key].get(name)
            shown = previews.thumbnail(seen.path, seen.digest, _SIDE) if seen else None
            paintings.append((shown, values[key].get(name)))
        source = previews.thumbnail(*known[0], _SIDE) if known else None
        return Row(key, spreads[key], source, paintings)

    largest = sorted(spreads, key=lambda key: -spreads[key])
    shown = largest[: max(_MOST_THUMBNAILS // (len(result.runs) + 1), 1)]
    return SideBySide(measure, list(map_in_order(row, shown)), len(largest))
