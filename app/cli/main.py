"""The `artjudge` program: its commands, and the exit status of each kind of error."""

from __future__ import annotations

import io
import sys
import warnings
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from artjudge.cli.console import INCOMPLETE, WRONG_USAGE, note
from artjudge.imaging.support.errors import ArtjudgeError, UsageError

COMMANDS = (
    "demo",
    "classify",
    "score",
    "gate",
    "compare",
    "paint",
    "similar",
    "train",
    "benchmark",
    "references",
)

app = typer.Typer(
    help="Judge which medium a picture reads as, score paintings against real ones, and paint.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    app.command(_name)(import_module(f"artjudge.cli.{_name}").command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"artjudge {version('artjudge')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    warnings.filterwarnings("ignore", module=r"PIL\.")  # chatter about metadata that is not used
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file name may not fit its encoding
    try:
        app()
    except (ArtjudgeError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else INCOMPLETE)
