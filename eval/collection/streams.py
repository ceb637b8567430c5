"""Write verdicts one at a time, as CSV or as JSON lines, so that a long run shows as it goes."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from artjudge.eval.collection.classification import Classified
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import Skipped, shown
from artjudge.imaging.labels.table import as_text
from artjudge.imaging.support.results import SCHEMA

_COLUMNS = ("path", "medium", "probability", "uncertain", "doubt", "brushwork", "error")
# After the probabilities, so that the columns before them keep their places.
_LAST_COLUMNS = (
    *("candidates", "not_artwork", "copy_of", "region", "decided", "judged_as", "skipped"),
    *("found_in", "digest", "picture_id", "inherited_from", "inherited_as"),
    *("kind", "process", "sure_of", "suspected"),
)


class JsonLines:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def __call__(self, result: Classified | Unreadable | Skipped, **more: bool) -> None:
        print(json.dumps({"schema": SCHEMA, **asdict(result), **more}), file=self._file, flush=True)

    def end(self, skipped: Sequence[Skipped]) -> None:
        for file in skipped:
            self(file, skipped=True)


class CsvRows:
    """One row a file, and a `p_<medium>` column for each medium that the judge knows.

    The first verdict names those media, so unreadable files ahead of it wait for it.

    Args:
        columns: The headings of a catalogue's columns, which come last.
        cells: Gives a file's text for those, by heading.
    """

    def __init__(
        self,
        file: TextIO,
        columns: Sequence[str] = (),
        cells: Callable[[Classified | Unreadable], Mapping[str, str]] = lambda _: {},
    ) -> None:
        self._file, self._cells = file, cells
        ours = (*_COLUMNS, *_LAST_COLUMNS)
        self._headings = {
            name: as_text(name) + " (catalogue)" * (name in ours or name.startswith("p_"))
            for name in columns
        }
        self._writer: csv.DictWriter[str] | None = None
        self._waiting: list[dict[str, Any]] = []

    def __call__(self, result: Classified | Unreadable) -> None:
        row = _row(result)
        cells = self._cells(result)
        row |= {heading: as_text(cells.get(name, "")) for name, heading in self._headings.items()}
        self._waiting.append(row)
        if self._writer or isinstance(result, Classified):
            self._write_waiting()

    def end(self, skipped: Sequence[Skipped]) -> None:
        self._waiting += [_row(file) | {"skipped": "true"} for file in skipped]
        self._write_waiting()

    def _write_waiting(self) -> None:
        if not self._writer:
            media = [name for row in self._waiting for name in row if name.startswith("p_")]
            media = [name for name in media if name not in self._headings.values()]
            # All text is quoted, for spreadsheets that also split cells at semicolons.
            self._writer = csv.DictWriter(
                self._file,
                [*_COLUMNS, *media, *_LAST_COLUMNS, *self._headings.values()],
                quoting=csv.QUOTE_NONNUMERIC,
                lineterminator="\n",
            )
            self._writer.writeheader()
        self._writer.writerows(self._waiting)
        self._waiting.clear()
        self._file.flush()


def _row(result: Classified | Unreadable | Skipped) -> dict[str, Any]:
    # "./" keeps a spreadsheet from running a file name as a formula, and it is the same path.
    places = {"path": as_text(result.path, "./")}
    if not isinstance(result, Classified):
        return places | {"error": as_text(result.reason)}
    flags = ("uncertain", "not_artwork", "decided")
    return places | {
        "medium": as_text(result.medium),
        "probability": round(result.probability, 4),
        "doubt": as_text(result.doubt or ""),
        "brushwork": as_text(result.brushwork or "") if result.brushwork_applies else "",
        "candidates": as_text(" or ".join(result.candidates)),
        "copy_of": as_text(result.copy_of or "", "./"),
        "region": json.dumps(result.region) if result.region else "",
        **{
            name: getattr(result, name) or ""
            for name in ("kind", "process", "sure_of", "suspected")
        },
        "judged_as": as_text(result.judged_as),
        "found_in": shown(Path(result.path).absolute().parents[result.relative.count("/")]),
        "digest": result.digest,
        "picture_id": result.picture_id or "",
        "inherited_from": as_text(result.inherited_from or "", "./"),
        "inherited_as": as_text(result.medium) if result.inherited_from else "",
        **{name: str(getattr(result, name)).lower() for name in flags},
        **{f"p_{name}": round(value, 4) for name, value in result.probabilities.items()},
    }
