"""Results in the two forms that every output is made from: a JSON document, and tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

SCHEMA = 1
"""Version of every JSON document that a command prints."""

_MOST_NAMED = 10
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

    def records(self) -> list[dict[str, Any]]:
        """The rows of `to_frame`."""
        document = self.to_dict()
        return list(document.get("images", document.get("sets", [document])))

    def to_frame(self) -> pandas.DataFrame:
        """A pandas table, with one row for each picture, or for each run of a comparison."""
        import pandas  # the caller's own: nothing else needs it

        return pandas.json_normalize(self.records())

    def notes(self) -> list[str]:
        """What a reader should know beside the tables."""
        return []

    def _repr_html_(self) -> str:
        from jinja2 import Template  # slow to import, and only a notebook needs it

        source = Path(__file__).with_name("notebook.html").read_text("utf-8")
        return Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
            tables=self.tables(), notes=self.notes(), most=_MOST_NOTEBOOK_ROWS, counted=counted
        )


def counted(count: int, noun: str = "picture") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def abridged(names: Sequence[str]) -> str:
    """A list for a message, which stays short for a long one."""
    rest = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (f"; and {rest} more" if rest > 0 else "")
