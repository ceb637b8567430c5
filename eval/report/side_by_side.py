"""Each source beside what every run made of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from artjudge.eval.measures.measure import Measure, SetMeasure
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.thumbnails import Thumbnail, judged_picture, thumbnail
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.imaging.inputs import Picture, pairing_key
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


def side_by_side(
    result: Comparison, pictures: Mapping[str, Sequence[Picture]], sources: Sequence[Picture]
) -> SideBySide:
    measure = find_measure(result.by)
    if isinstance(measure, SetMeasure):
        measure = find_measure("realism" if "realism" in result.tests else "score")
    paired = {name for e in result.differences if e.pairs for name in (e.first, e.second)}
    shared: dict[str, dict[str, ScoredPicture]] = defaultdict(dict)
    for name, run in result.runs.items():
        for each in run.images if name in paired else ():
            if measure.name in each.measures:
                shared[pairing_key(each.relative)][name] = each
    values = {
        key: {name: each.measures[measure.name] for name, each in found.items()}
        for key, found in shared.items()
        if len(found) > 1
    }
    spreads = {key: max(each.values()) - min(each.values()) for key, each in values.items()}
    given = {name: {each.name: each for each in pictures.get(name, ())} for name in result.runs}
    originals = {each.name: each for each in sources}

    def row(key: str) -> Row:
        known = [(e.source, e.source_digest) for e in shared[key].values() if e.source]
        paintings = []
        for name in result.runs:
            seen = shared[key].get(name)
            picture = judged_picture(given[name], seen.path, seen.digest) if seen else None
            paintings.append((thumbnail(picture, _SIDE), values[key].get(name)))
        source = thumbnail(judged_picture(originals, *known[0]), _SIDE) if known else None
        return Row(key, spreads[key], source, paintings)

    largest = sorted(spreads, key=lambda key: -spreads[key])
    shown = largest[: max(_MOST_THUMBNAILS // (len(result.runs) + 1), 1)]
    return SideBySide(measure, list(map_in_order(row, shown)), len(largest))
