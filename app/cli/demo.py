"""`artjudge demo`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import artjudge
from artjudge.cli import options
from artjudge.cli.console import JsonOption, note, progress_bar
from artjudge.cli.results import show


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write it all.")
    ] = Path("artjudge-demo"),
    as_json: JsonOption = False,
    judge: options.JudgeOption = None,
    backbone_dir: options.BackboneDirOption = None,
    device: options.DeviceOption = "auto",
    cache: options.CacheOption = True,
    ray: options.RayOption = None,
) -> None:
    """Paint sample photographs, score them against real works, and write a report."""
    with progress_bar("Painting and judging") as progress:
        result = artjudge.demo(
            output,
            judge=judge,
            backbone_dir=backbone_dir,
            device=device,
            cache=cache,
            ray=ray,
            progress=progress,
        )
    show(result, as_json)
    note(f"Open the report: {result.report.resolve().as_uri()}")
