"""`artjudge teach`."""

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
    labels: Annotated[
        Path,
        typer.Argument(
            metavar="LABELS",
            help="The label file of `review`, a CSV, a catalogue, or a folder of class folders.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write the judge.")
    ],
    pictures: Annotated[
        Path | None,
        typer.Option("--in", metavar="DIR", help="The collection, if it is not beside LABELS."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the judge that is in DIR.")
    ] = False,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Adapt a judge to your corrections, or add a class from a few examples."""
    with progress_bar("Teaching") as progress:
        result = artjudge.teach(
            labels, output, pictures=pictures, overwrite=overwrite, progress=progress, **judging
        )
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
