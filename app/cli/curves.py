"""`artjudge curves`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import note_written, show
from artjudge.cli.common.score_options import AgainstOption, ByOption, SeedsOption, TableOption


@options.with_judge_options
def command(
    runs: Annotated[
        list[Path],
        typer.Argument(
            metavar="RUN...",
            help="Each a plan, a GIF, an MP4 or a folder of numbered frames, or a folder of those.",
        ),
    ],
    medium: options.MediumOption = "oil",
    sources: options.SourcesOption = None,
    seeds: SeedsOption = False,
    by: ByOption = None,
    against: AgainstOption = None,
    strokes: Annotated[
        int | None,
        typer.Option(metavar="N", help="Strokes in a finished picture, where a run does not say."),
    ] = None,
    points: Annotated[int, typer.Option(metavar="N", help="Stroke counts to score at.")] = 8,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the curves: .pdf, .svg or .png.")
    ] = None,
    table: TableOption = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Measure realism and fidelity against strokes, and compare the areas under the curves."""
    with progress_bar("Judging") as progress:
        result = artjudge.curves(
            runs,
            medium,
            sources=sources,
            seeds=seeds,
            by=by,
            against=against,
            strokes=strokes,
            points=points,
            plot=plot,
            table=table,
            progress=progress,
            **judging,
        )
    show(result, as_json, wrap=True)
    note_written(plot, table)
    raise typer.Exit(0 if result.complete else INCOMPLETE)
