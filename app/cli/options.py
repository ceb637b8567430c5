"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

_JUDGE = "Judge"

PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Pictures, or folders to walk.")
]
JudgeOption = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="NAME|DIR",
        help="A shipped judge (densenet, fast), or a folder from `artjudge train`.",
        rich_help_panel=_JUDGE,
    ),
]
BackboneDirOption = Annotated[
    Path | None,
    typer.Option(
        "--backbone-dir",
        metavar="DIR",
        help="Read the backbone's weights from this folder, not from the hub.",
        rich_help_panel=_JUDGE,
    ),
]
DeviceOption = Annotated[
    str, typer.Option("--device", help="auto, cpu, cuda or mps.", rich_help_panel=_JUDGE)
]
CacheOption = Annotated[
    bool,
    typer.Option(
        "--cache/--no-cache",
        help="Keep features between runs. ARTJUDGE_CACHE moves them.",
        rich_help_panel=_JUDGE,
    ),
]
RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="local|ADDRESS",
        help="Share the work out with Ray (extra `ray`).",
        rich_help_panel=_JUDGE,
    ),
]

MediumOption = Annotated[
    str, typer.Option("--medium", help="What the pictures should pass as, such as oil.")
]
ReferencesOption = Annotated[
    str | None,
    typer.Option(
        "--references",
        metavar="NAME|DIR",
        help="Real works to measure against: a set that `artjudge references` lists or built, "
        "or a folder of pictures. By default, the medium's own set.",
    ),
]
SourcesOption = Annotated[
    Path | None,
    typer.Option(
        "--sources", metavar="DIR", help="The photographs that were painted. Adds fidelity."
    ),
]
AbstractionOption = Annotated[
    bool,
    typer.Option("--abstraction", help="With --sources: measure how hard each picture is to read."),
]
SaveOption = Annotated[
    Path | None,
    typer.Option("--save", metavar="RUN.json", help="Keep the run, for `compare` or a baseline."),
]
ReportOption = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", help="Write a self-contained page."),
]
