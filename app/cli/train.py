"""`artjudge train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import label_options, options
from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import show


def _agent(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="The painting agent")


@options.with_options("backbone_dir", "device", "cache")
def command(
    data: label_options.DataArgument,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Where to write the judge or agent."),
    ],
    backbone: Annotated[
        str | None,
        typer.Option(help="A timm name, or a shipped judge whose design to take."),
    ] = None,
    classes: label_options.ClassesOption = None,
    label_column: label_options.LabelColumnOption = None,
    artist_column: label_options.ArtistColumnOption = None,
    pictures: label_options.PicturesOption = None,
    finetune: Annotated[
        bool,
        typer.Option(
            "--finetune",
            help="Train the backbone too, or start from the shipped agent. Resumes if cut off.",
        ),
    ] = False,
    epochs: Annotated[int | None, typer.Option(help="Of fine-tuning; 20 by default.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the judge or agent that is in DIR.")
    ] = False,
    planner: Annotated[
        str | None, _agent("ddpg: fit the painter's agent, on any pictures. Resumes if cut off.")
    ] = None,
    steps: Annotated[int | None, _agent("Updates of the actor; 20,000 by default.")] = None,
    reward: Annotated[str | None, _agent("l2 (default) or wgan.")] = None,
    as_json: JsonOption = False,
    **runtime: Any,
) -> None:
    """Fit a judge, with its references, on your own labelled pictures; or the painting agent."""
    with progress_bar("Training") as progress:
        result = artjudge.train(
            data,
            output,
            backbone=backbone,
            classes=label_options.class_list(classes),
            label_column=label_column,
            artist_column=artist_column,
            pictures=pictures,
            finetune=finetune,
            epochs=epochs,
            planner=planner,
            steps=steps,
            reward=reward,
            overwrite=overwrite,
            progress=progress,
            **runtime,
        )
    show(result, as_json)
    raise typer.Exit(INCOMPLETE if result.unreadable else 0)
