"""`artjudge demo`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import JsonOption, note, progress_bar, say
from artjudge.cli.common.results import show


@options.with_judge_options
def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write it all.")
    ] = Path("artjudge-demo"),
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Paint sample photographs, score them against real works, and write a report."""
    with progress_bar("Painting and judging") as progress:
        result = artjudge.demo(output, progress=progress, **judging)
    if not as_json:
        say(" ".join(result.findings()), wrap=True)
        say("")
    show(result, as_json, wrap=True)
    note(f"Open the report: {result.report.resolve().as_uri()}")
