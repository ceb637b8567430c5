"""`artjudge benchmark`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import label_options, options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, note, progress_bar
from artjudge.cli.common.results import show


@options.with_judge_options
def command(
    data: label_options.DataArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write the two plots here."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Which split, or `all`. By default `test`, if there is one.")
    ] = None,
    classes: label_options.ClassesOption = None,
    label_column: label_options.LabelColumnOption = None,
    artist_column: label_options.ArtistColumnOption = None,
    pictures: label_options.PicturesOption = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Measure a judge on labelled pictures: F1 by class, confusion and calibration."""
    with progress_bar("Judging") as progress:
        result = artjudge.benchmark(
            data,
            output,
            split=split,
            classes=label_options.class_list(classes),
            label_column=label_column,
            artist_column=artist_column,
            pictures=pictures,
            progress=progress,
            **judging,
        )
    show(result, as_json)
    plots = "confusion.png and calibration.png"
    note(f"Wrote {plots} in {output}" if output else f"Add -o DIR for {plots}.")
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
