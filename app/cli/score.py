"""`artjudge score`."""

from __future__ import annotations

from typing import Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import note_written, show
from artjudge.cli.common.score_options import (
    LpipsOption,
    RealismModelOption,
    RealismOption,
    TableOption,
)


@options.with_judge_options
def command(
    paths: options.PathsArgument,
    medium: options.MediumOption,
    references: options.ReferencesOption = None,
    sources: options.SourcesOption = None,
    abstraction: options.AbstractionOption = False,
    lpips: LpipsOption = False,
    realism: RealismOption = True,
    realism_model: RealismModelOption = None,
    save: options.SaveOption = None,
    report: options.ReportOption = None,
    table: TableOption = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Score whether pictures read as a medium, look made by hand, and keep their sources."""
    with progress_bar("Judging") as progress:
        result = artjudge.score(
            paths,
            medium,
            references=references,
            sources=sources,
            abstraction=abstraction,
            lpips=lpips,
            realism=realism and (realism_model or True),
            table=table,
            save=save,
            report=report,
            progress=progress,
            **judging,
        )
    show(result, as_json, wrap=True)
    note_written(save, report, table)
    raise typer.Exit(0 if result.complete else INCOMPLETE)
