"""`artjudge paint`."""

from __future__ import annotations

import gc
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from artjudge.cli.console import INCOMPLETE, JsonOption, note, print_json, print_table, progress_bar


def _planning(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Planning")


def command(
    paths: Annotated[list[Path], typer.Argument(help="Pictures, folders, or saved plans (.json).")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file for one picture, else a folder.")
    ],
    medium: Annotated[
        str | None, typer.Option(help="oil (default), watercolor, pencil or pastel.")
    ] = None,
    strokes: Annotated[
        int | None, typer.Option(help="The most strokes to use. Each medium has its default.")
    ] = None,
    scale: Annotated[float, typer.Option(help="Size, in multiples of the source's.")] = 1.0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same picture.")] = 0,
    brush: Annotated[
        str | None,
        typer.Option(help="bristle (default), circle, rectangle, triangle, or a template folder."),
    ] = None,
    palette: Annotated[
        str | None,
        typer.Option(help="A number of colours, a picture, or colours: '#1d3557,tan,white'."),
    ] = None,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help="For a folder: png (default), jpg, svg, json, gif or mp4."),
    ] = None,
    export: Annotated[
        list[str] | None, typer.Option(help="Further formats to write beside it: 'json,svg,gif'.")
    ] = None,
    planner: Annotated[str, _planning("How strokes are found: search or ddpg.")] = "search",
    agent: Annotated[
        Path | None, _planning("For ddpg: a folder from `artjudge train --planner ddpg`.")
    ] = None,
    refine: Annotated[
        bool, _planning("For ddpg: end with gradient descent on the strokes.")
    ] = True,
    order: Annotated[
        str, _planning("blocking-in, detail-first, background-first or alla-prima.")
    ] = "blocking-in",
    segment: Annotated[
        str | None,
        _planning("Find the subject: kmeans-rgb, kmeans-hsv, learned, adapted, or a mask file."),
    ] = None,
    warmth: Annotated[float, _planning("Move toward the warmth of real oils, 0 to 1.")] = 0.0,
    density: Annotated[str, _planning("Where strokes start: gradient or gmm.")] = "gradient",
    p_max: Annotated[
        float, _planning("Ceiling on sampling probability; lower spreads strokes evenly.")
    ] = 0.25,
    min_brush: Annotated[float | None, _planning("Least stroke width, in source pixels.")] = None,
    max_brush: Annotated[float | None, _planning("Most stroke width, in source pixels.")] = None,
    max_error: Annotated[
        float | None, _planning("Stop at this root mean square error, 0 to 1.")
    ] = None,
    backbone_dir: Annotated[
        Path | None, _planning("A folder that holds the learned segmenter's backbone.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Paint pictures, stroke by stroke, in oil, watercolor, pencil or pastel."""
    gc.set_threshold(200_000)  # loading numba makes many objects, and none is garbage
    from artjudge.api.paint import paint
    from artjudge.imaging.inputs import shown

    with progress_bar("Painting") as progress:
        result = paint(
            paths,
            output,
            medium=medium,
            strokes=strokes,
            scale=scale,
            seed=seed,
            planner=planner,
            agent=agent,
            refine=refine,
            brush=brush,
            order=order,
            segment=segment,
            palette=palette,
            warmth=warmth,
            density=density,
            p_max=p_max,
            min_brush=min_brush,
            max_brush=max_brush,
            max_error=max_error,
            format=file_format,
            export=[name.strip() for names in export or [] for name in names.split(",")],
            backbone_dir=backbone_dir,
            progress=progress,
        )
    gc.freeze()  # sweeping up numba's objects at exit would take a tenth of the whole run
    if as_json:
        images = [
            asdict(each) | {"path": shown(each.path), "exports": list(map(shown, each.exports))}
            for each in result.images
        ]
        unreadable = [asdict(each) for each in result.unreadable]
        print_json({"schema": 1, "images": images, "unreadable": unreadable})
    elif result.images:
        rows = [
            (shown(each.path), each.source, str(each.strokes), f"{each.seconds:.1f}")
            for each in result.images
        ]
        print_table(("Painting", "Source", "Strokes", "Seconds"), rows)
    for each in result.unreadable:
        note(f"Could not paint {each.path}: {each.reason}")
    if result.unreadable:
        raise typer.Exit(INCOMPLETE)
