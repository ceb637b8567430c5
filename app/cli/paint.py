"""`artjudge paint`."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from artjudge.cli.console import (
    INCOMPLETE,
    JsonOption,
    note,
    print_json,
    print_table,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from artjudge.api.paint import Painting


def _planning(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Planning")


def _dial(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Abstraction")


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
    abstraction: Annotated[
        float | None, _dial("How hard to read, from 0 (as plain as the source) to 1.", "LEVEL")
    ] = None,
    regions: Annotated[
        Path | None, _dial("Your own regions: a picture with one flat colour for each.", "MASK")
    ] = None,
    region_table: Annotated[
        Path | None, _dial("Columns: region (its colour), category, level, parent.", "CSV")
    ] = None,
    backbone_dir: Annotated[
        Path | None, _planning("A folder with the backbone of the learned segmenter and the dial.")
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
            abstraction=abstraction,
            regions=regions,
            region_table=region_table,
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
        _print_tables(result.images)
    for painting in result.images:
        if painting.dial and painting.dial.doubt:
            note(f"{shown(painting.path)}: {painting.dial.doubt}.")
    for each in result.unreadable:
        note(f"Could not paint {each.path}: {each.reason}")
    if result.unreadable:
        raise typer.Exit(INCOMPLETE)


def _print_tables(paintings: Sequence[Painting]) -> None:
    from artjudge.imaging.inputs import shown

    def measured(value: float | None, reached: bool) -> str:
        return "not measured" if value is None else f"{value:.2f}" + " (missed)" * (not reached)

    rows, regions = [], []
    for each in paintings:
        name = shown(each.path)
        rows.append([name, each.source, str(each.strokes), f"{each.seconds:.1f}"])
        if each.dial:
            rows[-1] += [measured(each.abstraction, each.dial.reached), str(each.dial.rounds)]
            regions += [
                [name, r.region, r.category, f"{r.level:g}", measured(r.abstraction, r.reached)]
                for r in each.dial.regions
            ]
    headers = ("Painting", "Source", "Strokes", "Seconds", "Abstraction", "Rounds")
    print_table(headers[: len(rows[0])], rows)
    if regions:
        say("")
        print_table(("Painting", "Region", "Category", "Level", "Abstraction"), regions)
