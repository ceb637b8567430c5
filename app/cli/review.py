"""`artjudge review`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import JsonOption, note, print_json, say


@options.with_judge_options
def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The collection.")],
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to save decisions; FOLDER/review.csv by default."),
    ] = None,
    audit: Annotated[
        Path | None,
        typer.Option(metavar="CATALOGUE", help="Start with the records that `audit` doubts."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", help="By default, any free port.", show_default=False)
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Check and correct a folder's verdicts, on a local page."""
    page = artjudge.review(
        folder, labels=labels, audit=audit, port=port, browser=not no_browser, wait=False, **judging
    )
    if as_json:
        print_json(page.to_dict())
    else:
        say(page.url)
    sys.stdout.flush()
    note(f"Each decision is saved at once to {page.labels}. Ctrl-C ends the review.")
    page.wait()
