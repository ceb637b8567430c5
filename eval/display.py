"""Results in the two forms that every output is made from: a JSON document, and tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from artjudge.eval.verdicts import SCHEMA

_MOST_NOTEBOOK_ROWS = 50


@dataclass(frozen=True)
class Table:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Result:
    """What a command returns. It displays as its tables in a notebook."""

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        return {"schema": SCHEMA, **asdict(self)}

    def tables(self) -> list[Table]:
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What a reader should know beside the tables."""
        return []

    def _repr_html_(self) -> str:
        from artjudge.eval.pages import render

        return render(
            "notebook.html", tables=self.tables(), notes=self.notes(), most=_MOST_NOTEBOOK_ROWS
        )


def counted(count: int, noun: str = "picture") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
