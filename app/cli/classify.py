"""`artjudge classify`."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import label_options, options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, csv_output, note, progress_bar
from artjudge.cli.common.results import note_written, show, show_notes


@options.with_judge_options
def command(
    paths: options.PathsArgument,
    as_json: JsonOption = False,
    as_jsonl: Annotated[
        bool, typer.Option("--jsonl", help="Print one JSON line a picture, as each is judged.")
    ] = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print one CSV row a picture, as each is judged.")
    ] = False,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Decisions from `review`, which win over the judge."),
    ] = None,
    catalogue: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add a catalogue's own columns, and Getty AAT terms."),
    ] = None,
    id_column: label_options.IdColumnOption = None,
    xmp: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write an XMP sidecar for each sure or decided artwork."),
    ] = None,
    sort_into: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Link each picture into DIR/<medium> or DIR/uncertain."),
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Sort by copying, not by linking.")] = False,
    report: options.ReportOption = None,
    **judging: Any,
) -> None:
    """Name the medium and the brushwork of each picture."""
    from artjudge.eval.collection.catalogued import AAT_COLUMNS, catalogue_cells
    from artjudge.eval.collection.streams import CsvRows, JsonLines
    from artjudge.imaging.labels.catalogue import CatalogueFile

    if as_json + as_jsonl + as_csv > 1:
        raise artjudge.UsageError("Choose one of --json, --jsonl and --csv.")
    for flag, given in ((".csv", as_csv), (".jsonl", as_jsonl)):
        if given and paths[-1].suffix.lower() == flag:
            option = f"--{flag[1:]}"
            raise artjudge.UsageError(
                f"{option} prints its rows. For a file: {option} > {paths[-1]}"
            )
    file = catalogue and CatalogueFile(catalogue, id_column=id_column, need_wording=False)
    stream: CsvRows | JsonLines | None = JsonLines(sys.stdout) if as_jsonl else None
    if as_csv:
        columns = dict.fromkeys([*AAT_COLUMNS, *file.headings] if file else ())
        stream = CsvRows(csv_output(), list(columns), catalogue_cells)
    rows_show_progress = stream and sys.stdout.isatty()
    with nullcontext() if rows_show_progress else progress_bar("Judging") as progress:
        result = artjudge.classify(
            paths,
            labels=labels,
            catalogue=file,
            id_column=id_column,
            xmp=xmp,
            sort_into=sort_into,
            copy=copy,
            report=report,
            on_picture=stream,
            keep=stream is None,
            picture_ids=as_csv,
            progress=progress,
            **judging,
        )
    if stream:
        stream.end(result.skipped)
        show_notes(result)
    else:
        show(result, as_json)
    if sort_into:
        note(f"Sorted {result.summary.count:,} into {sort_into}")
    note_written(report)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
