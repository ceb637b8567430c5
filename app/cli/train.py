"""`artjudge train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import artjudge
from artjudge.cli import label_options, options
from artjudge.cli.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.results import show


def command(
    data: label_options.DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write the judge.")
    ],
    backbone: Annotated[
        str, typer.Option(help="A timm name, or a shipped judge whose design to take.")
    ] = "dinov2",
    classes: label_options.ClassesOption = None,
    label_column: label_options.LabelColumnOption = None,
    artist_column: label_options.ArtistColumnOption = None,
    finetune: Annotated[
        bool, typer.Option("--finetune", help="Train the backbone too. Resumes if cut off.")
    ] = False,
    epochs: Annotated[int | None, typer.Option(help="Of fine-tuning; 20 by default.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the judge that is in DIR.")
    ] = False,
    as_json: JsonOption = False,
    backbone_dir: options.BackboneDirOption = None,
    device: options.DeviceOption = "auto",
    cache: options.CacheOption = True,
) -> None:
    """Fit a judge, with its references, on your own labelled pictures."""
    with progress_bar("Training") as progress:
        result = artjudge.train(
            data,
            output,
            backbone=backbone,
            classes=label_options.class_list(classes),
            label_column=label_column,
            artist_column=artist_column,
            finetune=finetune,
            epochs=epochs,
            overwrite=overwrite,
            backbone_dir=backbone_dir,
            device=device,
            cache=cache,
            progress=progress,
        )
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.cross_validation.unreadable else 0)
