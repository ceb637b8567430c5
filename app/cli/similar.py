"""`artjudge similar`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import show


@options.with_judge_options
def command(
    among: Annotated[Path, typer.Option("--in", metavar="DIR", help="The folder to search.")],
    picture: Annotated[
        Path | None, typer.Argument(metavar="[PICTURE]", help="The work to match.")
    ] = None,
    text: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS", help='Search by words, such as "red chalk", not by a picture.'
        ),
    ] = None,
    top: Annotated[int, typer.Option(help="How many to list.")] = 10,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """List works with the same technique as a picture, or that words describe."""
    with progress_bar("Judging") as progress:
        result = artjudge.similar(picture, among, text=text, top=top, progress=progress, **judging)
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
