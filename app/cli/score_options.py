"""Options that `score`, `gate` and `compare` share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

LpipsOption = Annotated[
    bool, typer.Option("--lpips", help="With --sources: add LPIPS, which needs VGG-16 (550 MB).")
]
RealismOption = Annotated[
    bool, typer.Option(help="Measure realism. It needs the default judge's backbone.")
]
TableOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a .csv, .md or .tex table, with one row a run."),
]
