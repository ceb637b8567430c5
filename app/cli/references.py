"""`artjudge references`."""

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
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]",
            help="Real works to build from: a flat folder, a WikiArt-style tree or the DRAM "
            "layout. Without -o, a folder of built sets to list.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Where to build the sets.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace sets of the same names in DIR.")
    ] = False,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """List the judge's reference sets, or build new ones from your own pictures."""
    with progress_bar("Judging") as progress:
        result = artjudge.references(
            folder, output, overwrite=overwrite, progress=progress, **judging
        )
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
