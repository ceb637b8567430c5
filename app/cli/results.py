"""Print what a public function returned."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.cli.console import note, print_json, print_table, say

if TYPE_CHECKING:
    from artjudge.imaging.support.results import Result


def show(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        for index, table in enumerate(result.tables()):
            if index:
                say("")
            if table.title:
                say(table.title)
            print_table(table.headers, table.rows)
    show_notes(result)


def show_notes(result: Result) -> None:
    for text in result.notes():
        note(text)


def note_written(*paths: Path | None) -> None:
    for path in filter(None, paths):
        note(f"Wrote {path}")
