"""Write verdicts one at a time, as CSV or as JSON lines, so that a long run shows as it goes."""

from __future__ import annotations

import csv
import json
from dataclasses import asdict
from typing import Any, TextIO

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.verdicts import Verdict
from artjudge.imaging.support.results import SCHEMA

_COLUMNS = ("path", "medium", "probability", "uncertain", "doubt", "brushwork", "error")
_FORMULA_STARTS = ("=", "+", "-", "@")


class JsonLines:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def __call__(self, result: Verdict | Unreadable) -> None:
        print(json.dumps({"schema": SCHEMA, **asdict(result)}), file=self._file, flush=True)


class CsvRows:
    """One row a picture, and a `p_<medium>` column for each medium that the judge knows.

    The first verdict names those media, so unreadable files ahead of it wait for it.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._writer: csv.DictWriter[str] | None = None
        self._waiting: list[dict[str, Any]] = []

    def __call__(self, result: Verdict | Unreadable) -> None:
        self._waiting.append(_row(result))
        if self._writer or isinstance(result, Verdict):
            self.write_waiting()

    def write_waiting(self) -> None:
        if not self._writer:
            columns = dict.fromkeys([*_COLUMNS, *(name for row in self._waiting for name in row)])
            # All text is quoted, for spreadsheets that also split cells at semicolons.
            self._writer = csv.DictWriter(
                self._file, list(columns), quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
            )
            self._writer.writeheader()
        self._writer.writerows(self._waiting)
        self._waiting.clear()
        self._file.flush()


def _row(result: Verdict | Unreadable) -> dict[str, Any]:
    # "./" keeps a spreadsheet from running a file name as a formula, and it is the same path.
    path = _as_text(result.path, "./")
    if isinstance(result, Unreadable):
        return {"path": path, "error": _as_text(result.reason)}
    return {
        "path": path,
        "medium": _as_text(result.medium),
        "probability": round(result.probabilities[result.medium], 4),
        "uncertain": str(result.uncertain).lower(),
        "doubt": _as_text(result.doubt or ""),
        "brushwork": _as_text(result.brushwork or "") if result.brushwork_applies else "",
        **{f"p_{name}": round(value, 4) for name, value in result.probabilities.items()},
    }


def _as_text(cell: str, guard: str = "'") -> str:
    return guard + cell if cell.lstrip().startswith(_FORMULA_STARTS) else cell
