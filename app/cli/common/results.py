"""Print what a public function returned."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.cli.common.console import note, print_json, print_table, say

if TYPE_CHECKING:
    from artjudge.imaging.support.results import Result


def show(result: Result, as_json: bool, wrap: bool = False) -> None:
    """With `wrap`, lines keep to the terminal's width in a pipe or a log too."""
    if as_json:
        print_json(result.to_dict())
    else:
        for index, table in enumerate(result.tables()):
            if index:
                say("")
            if table.title:
                say(table.title, wrap)
            print_table(table.headers, table.rows, wrap)
    show_notes(result, wrap)


def show_notes(result: Result, wrap: bool = False) -> None:
    for text in result.notes():
        note(text, wrap)


def note_written(*paths: Path | None) -> None:
    for path in filter(None, paths):
        note(f"Wrote {path}")
