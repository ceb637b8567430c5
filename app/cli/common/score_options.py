"""Options that `score`, `gate`, `compare` and `curves` share."""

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
RealismModelOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="realism-2, or `realism` for that of 0.2.0. By default a saved run's, else realism-2.",
    ),
]
TableOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a .csv, .md or .tex table, with one row a run."),
]
SeedsOption = Annotated[
    bool, typer.Option("--seeds", help="Each folder's subfolders are seeds of one method.")
]
ByOption = Annotated[
    str | None,
    typer.Option(metavar="MEASURE", help="Rank by realism (default), score, psnr, lpips..."),
]
AgainstOption = Annotated[
    str | None, typer.Option(metavar="RUN", help="Test each run against this control alone.")
]
