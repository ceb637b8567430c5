"""`artjudge compare`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli import options
from artjudge.cli.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.results import note_written, show


@options.with_judge_options
def command(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN RUN...", help="Folders of pictures, or files from --save."),
    ],
    medium: options.MediumOption,
    by: Annotated[
        str, typer.Option(help="The measure to rank by: score, distance, psnr...")
    ] = "score",
    references: options.ReferencesOption = None,
    sources: options.SourcesOption = None,
    report: options.ReportOption = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Rank methods, and say which differences between them are real."""
    with progress_bar("Judging") as progress:
        result = artjudge.compare(
            runs,
            medium,
            by=by,
            references=references,
            sources=sources,
            report=report,
            progress=progress,
            **judging,
        )
    show(result, as_json)
    note_written(report)
    raise typer.Exit(0 if result.complete else INCOMPLETE)
