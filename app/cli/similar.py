"""`artjudge similar`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli import options
from artjudge.cli.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.results import show


@options.with_judge_options
def command(
    picture: Annotated[Path, typer.Argument(metavar="PICTURE", help="The work to match.")],
    among: Annotated[Path, typer.Option("--in", metavar="DIR", help="The folder to search.")],
    top: Annotated[int, typer.Option(help="How many to list.")] = 10,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """List works with the same technique, whatever their subject, nearest first."""
    with progress_bar("Judging") as progress:
        result = artjudge.similar(picture, among, top=top, progress=progress, **judging)
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
