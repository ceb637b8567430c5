"""`artjudge audit`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import label_options, options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, csv_output, progress_bar
from artjudge.cli.common.results import note_written, show, show_notes


@options.with_judge_options
def command(
    catalogue: Annotated[
        Path, typer.Argument(metavar="CATALOGUE", help="A CSV or XLSX file, one row a work.")
    ],
    among: label_options.PicturesOption = None,
    label_column: label_options.LabelColumnOption = None,
    id_column: label_options.IdColumnOption = None,
    as_json: JsonOption = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print every record as a CSV row, most doubtful first.")
    ] = False,
    report: options.ReportOption = None,
    **judging: Any,
) -> None:
    """List the records of a catalogue that their pictures contradict."""
    if as_json and as_csv:
        raise artjudge.UsageError("Choose one of --json and --csv.")
    with progress_bar("Judging") as progress:
        result = artjudge.audit(
            catalogue,
            among,
            label_column=label_column,
            id_column=id_column,
            report=report,
            progress=progress,
            **judging,
        )
    if as_csv:
        result.write_csv(csv_output())
        show_notes(result)
    else:
        show(result, as_json)
    note_written(report)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
