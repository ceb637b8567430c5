"""`artjudge compare`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import note_written, show
from artjudge.cli.common.score_options import (
    AgainstOption,
    ByOption,
    LpipsOption,
    RealismModelOption,
    RealismOption,
    SeedsOption,
    TableOption,
)


@options.with_judge_options
def command(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN RUN...", help="Folders of pictures, or files from --save."),
    ],
    medium: options.MediumOption,
    seeds: SeedsOption = False,
    by: ByOption = None,
    against: AgainstOption = None,
    references: options.ReferencesOption = None,
    sources: options.SourcesOption = None,
    lpips: LpipsOption = False,
    realism: RealismOption = True,
    realism_model: RealismModelOption = None,
    report: options.ReportOption = None,
    table: TableOption = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plot realism against fidelity: .pdf, .svg or .png."),
    ] = None,
    figure: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw sources by methods, with details: .pdf or .png."),
    ] = None,
    rows: Annotated[
        list[str] | None,
        typer.Option("--show", metavar="SOURCE", help="A row of --figure. Give it once for each."),
    ] = None,
    votes: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the result of `artjudge study`: its votes folder."),
    ] = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Rank methods, and say which differences between them are real."""
    with progress_bar("Judging") as progress:
        result = artjudge.compare(
            runs,
            medium,
            seeds=seeds,
            by=by,
            against=against,
            references=references,
            sources=sources,
            lpips=lpips,
            realism=realism and (realism_model or True),
            report=report,
            table=table,
            plot=plot,
            figure=figure,
            show=rows or (),
            votes=votes,
            progress=progress,
            **judging,
        )
    show(result, as_json, wrap=True)
    note_written(report, table, plot, figure)
    raise typer.Exit(0 if result.complete else INCOMPLETE)
