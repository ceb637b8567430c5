"""`artjudge study`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common.console import JsonOption, note, progress_bar
from artjudge.cli.common.results import show
from artjudge.cli.common.score_options import SeedsOption


def _text(words: str) -> Any:
    return typer.Option(metavar="TEXT", help=words, rich_help_panel="What participants read")


def command(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN RUN...", help="Folders of pictures, or files from --save."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder for the site.")
    ],
    sources: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The photographs, shown above each pair.")
    ] = None,
    seeds: SeedsOption = False,
    question: Annotated[
        str | None, _text("Asked of each pair. By default: which looks more made by hand?")
    ] = None,
    intro: Annotated[str, _text("For the first page, such as a statement of consent.")] = "",
    send_to: Annotated[str, _text("Where to send the code, such as your address.")] = "",
    pairs: Annotated[
        int | None, typer.Option(metavar="N", help="Pairs for each participant (default 40).")
    ] = None,
    votes: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the key and the answers. By default OUTPUT-votes."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier study that has no answers.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a static site on which people choose, blind, between the runs' pictures.

    `artjudge compare --votes` reads their answers.
    """
    optional: dict[str, Any] = {"question": question, "pairs": pairs}
    with progress_bar("Writing the pictures") as progress:
        result = artjudge.study(
            runs,
            output,
            sources=sources,
            seeds=seeds,
            intro=intro,
            send_to=send_to,
            votes=votes,
            overwrite=overwrite,
            progress=progress,
            **{name: value for name, value in optional.items() if value is not None},
        )
    show(result, as_json, wrap=True)
    note(f"Try it: {(result.site / 'index.html').resolve().as_uri()}")
    note(f"Publish or send the folder {result.site}. It names no method.")
    note(f"Keep {result.votes} private: it holds the key. Save the answers there.")
    note(f"Then run `artjudge compare` on the same runs, with --votes {result.votes}")
