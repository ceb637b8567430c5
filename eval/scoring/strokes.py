"""How many strokes a painting took, where a plan beside it or a table in its folder says so."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from statistics import fmean

from artjudge.imaging.inputs import Picture, pair
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.support.errors import ArtjudgeError

STROKES_TABLE = "strokes.csv"

_HEADINGS = {
    "strokes": ("strokes", "stroke count", "num strokes", "n strokes", "number of strokes"),
    "path": ("path", "file", "filename", "name", "image", "picture", "input", "source"),
}


def mean_strokes(pictures: Sequence[Picture]) -> float | None:
    """None unless every picture's count is known: a mean of some would not be the run's."""
    counts = stroke_counts(pictures)
    return None if None in counts else fmean(filter(None, counts))


def stroke_counts(pictures: Sequence[Picture]) -> list[float | None]:
    """From a table in the folder that each picture was found under, or else from its plan."""
    by_folder: dict[Path, list[int]] = {}
    for index, picture in enumerate(pictures):
        if picture.path:
            depth = len(PurePosixPath(picture.relative).parts)
            by_folder.setdefault(Path(*picture.path.parts[:-depth]), []).append(index)
    listed: dict[int, float] = {}
    for folder, indices in by_folder.items():
        names = [pictures[index].relative for index in indices]
        for table in sorted(folder.glob("[!.]*.[cC][sS][vV]"), key=_is_strokes_table):
            listed |= {indices[row]: count for row, count in _listed(table, names).items()}
    return [listed.get(index) or _planned(picture) for index, picture in enumerate(pictures)]


def _is_strokes_table(table: Path) -> bool:
    return table.name.lower() == STROKES_TABLE


def _listed(table: Path, names: Sequence[str]) -> dict[int, float]:
    """The count for each of `names` that the table has. One row without a name counts for all."""
    try:
        rows = [
            (cells["path"].replace("\\", "/"), _count(cells["strokes"], f"{table}, line {line}"))
            for line, cells in read_rows(table, _HEADINGS, ["strokes"])
            if cells["strokes"]
        ]
        if len(rows) == 1 and not rows[0][0] and _is_strokes_table(table):
            return dict.fromkeys(range(len(names)), rows[0][1])
        paths = [path for path, _ in rows]
        pairs = pair(names, paths) or pair(names, [PurePosixPath(path).name for path in paths])
    except ArtjudgeError:
        if _is_strokes_table(table):
            raise
        return {}  # a table about something else, such as a training log
    return {ours: rows[theirs][1] for ours, theirs in pairs}


def _count(cell: str, where: str) -> float:
    with suppress(ValueError):
        if 1 <= (count := float(cell.replace(",", "").replace(" ", ""))) < math.inf:
            return count
    raise ArtjudgeError(f"{where}: {cell!r} is not a number of strokes. Write one, such as 500.")


def _planned(picture: Picture) -> float | None:
    """From a JSON file of the same name whose `strokes` is a list or a number, as in a plan."""
    if picture.path and (plan := picture.path.with_suffix(".json")).is_file():
        with suppress(ArtjudgeError, OSError, ValueError, KeyError, TypeError, RecursionError):
            strokes = json.loads(plan.read_bytes())["strokes"]
            return _count(str(len(strokes) if isinstance(strokes, list) else strokes), "")
    return None
