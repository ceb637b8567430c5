"""Options of the commands that read labelled pictures."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

DataArgument = Annotated[
    Path, typer.Argument(metavar="DATA", help="A folder of class folders, a CSV, or a catalogue.")
]
ClassesOption = Annotated[
    str | None, typer.Option("--classes", metavar="A,B,...", help="Only these classes.")
]
LabelColumnOption = Annotated[
    str | None, typer.Option("--label-column", help="The table's column of media or classes.")
]
ArtistColumnOption = Annotated[
    str | None, typer.Option("--artist-column", help="The CSV's column of artists.")
]
IdColumnOption = Annotated[
    str | None,
    typer.Option("--id-column", help="The catalogue's column of accession numbers or paths."),
]
PicturesOption = Annotated[
    Path | None,
    typer.Option("--in", metavar="DIR", help="A catalogue's pictures, if they are not beside it."),
]


def class_list(text: str | None) -> list[str] | None:
    return [name.strip() for name in text.split(",") if name.strip()] if text else None
