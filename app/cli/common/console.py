"""What every command prints with: results to stdout, progress and notes to stderr."""

from __future__ import annotations

import io
import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TextIO

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

GATE_FAILED = 1
WRONG_USAGE = 2
INCOMPLETE = 3
INTERRUPTED = 130  # as shells report Ctrl-C

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_PIPE_WIDTH = 10_000  # so that a path in a pipe or a log stays on one line


def printable(text: str) -> str:
    """Spell out control characters and undecodable bytes, which a file name may hold."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def note(text: str, wrap: bool = False) -> None:
    lines = printable(text).split("\n")
    if wrap:
        options: Any = {"break_long_words": False, "break_on_hyphens": False}  # keep paths whole
        lines = [textwrap.fill(line, _width(), **options) for line in lines]
    print(*lines, sep="\n", file=sys.stderr)


def say(text: str, wrap: bool = False) -> None:
    print(printable(textwrap.fill(text, _width()) if wrap else text))


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def csv_output() -> TextIO:
    """Stdout, in UTF-8 whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    return sys.stdout


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], wrap: bool = False) -> None:
    """With `wrap`, cells are wrapped in a pipe or a log too."""
    columns = [Column(Text(printable(header)), overflow="fold") for header in headers]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _width() if wrap else _PIPE_WIDTH).print(table)


def _width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield the `progress(done, total)` callback that the public functions take."""
    if not sys.stderr.isatty():  # a disabled bar still prints an empty line, in older rich
        yield lambda done, total: None
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
