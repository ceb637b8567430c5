"""`artjudge score`."""

from __future__ import annotations

from typing import Any

import typer

import artjudge
from artjudge.cli import options
from artjudge.cli.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.results import note_written, show


@options.with_judge_options
def command(
    paths: options.PathsArgument,
    medium: options.MediumOption,
    references: options.ReferencesOption = None,
    sources: options.SourcesOption = None,
    abstraction: options.AbstractionOption = False,
    save: options.SaveOption = None,
    report: options.ReportOption = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Score how well pictures pass as a medium, and how near they lie to real works."""
    with progress_bar("Judging") as progress:
        result = artjudge.score(
            paths,
            medium,
            references=references,
            sources=sources,
            abstraction=abstraction,
            save=save,
            report=report,
            progress=progress,
            **judging,
        )
    show(result, as_json)
    note_written(save, report)
    raise typer.Exit(0 if result.complete else INCOMPLETE)
