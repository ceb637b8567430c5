"""The `artjudge` program: its commands, and the exit status of each kind of error."""

from __future__ import annotations

import sys
import warnings
from importlib import import_module

import typer

from artjudge.cli.console import INCOMPLETE, WRONG_USAGE, note
from artjudge.imaging.errors import ArtjudgeError, UsageError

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


def main() -> None:
    warnings.filterwarnings("ignore", module=r"PIL\.")  # chatter about metadata that is not used
    try:
        app()
    except (ArtjudgeError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else INCOMPLETE)
