"""`artjudge paint`."""

import gc
import inspect
import os
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from artjudge.cli.common.console import INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import show
from artjudge.painter.settings import Settings


def _print_style(medium: str | None) -> None:
    if medium is None:
        return
    from artjudge.imaging.support.names import choose
    from artjudge.painter.media import DEFAULT_STYLES
    from artjudge.painter.styles.style_file import style_toml

    medium = choose(medium, DEFAULT_STYLES, "medium")
    typer.echo(style_toml(medium, DEFAULT_STYLES[medium]), nl=False)
    raise typer.Exit


def command(
    paths: Annotated[list[Path], typer.Argument(help="Pictures, folders, or saved plans (.json).")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file for one picture, else a folder.")
    ],
    scale: Annotated[float, typer.Option(help="Size, in multiples of the source's.")] = 1.0,
    format: Annotated[
        str | None, typer.Option(help="For a folder: png (default), jpg, svg, json, gif or mp4.")
    ] = None,
    export: Annotated[
        list[str] | None, typer.Option(help="Further formats to write beside it: 'json,svg,gif'.")
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace files that are edited, or of other sources."),
    ] = False,
    backbone_dir: Annotated[
        Path | None,
        typer.Option(help="A folder with the backbone of the learned segmenter and the dial."),
    ] = None,
    print_style: Annotated[
        str | None,
        typer.Option(
            metavar="MEDIUM",
            help="Print a medium's style as TOML, to edit for --style, and stop.",
            callback=_print_style,
            is_eager=True,
        ),
    ] = None,
    as_json: JsonOption = False,
    **settings: Any,
) -> None:
    """Paint pictures, stroke by stroke, in oil, watercolor, pencil, pastel, ink or marker."""
    gc.set_threshold(200_000)  # loading numba makes many objects, and none is garbage
    # The painter shares out the cores itself, and these libraries' idle threads would spin.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    from artjudge.api.paint import paint

    with progress_bar("Painting") as progress:
        result = paint(
            paths,
            output,
            scale=scale,
            format=format,
            export=[name.strip() for names in export or [] for name in names.split(",")],
            overwrite=overwrite,
            backbone_dir=backbone_dir,
            progress=progress,
            **settings,
        )
    gc.freeze()  # sweeping up numba's objects at exit would take a tenth of the whole run
    show(result, as_json)
    if result.unreadable or result.unreadable_works:
        raise typer.Exit(INCOMPLETE)


def _parameter(setting: Field[Any]) -> inspect.Parameter:
    option = typer.Option(help=setting.metadata["help"], rich_help_panel=setting.metadata["panel"])
    kind = (*get_args(setting.type), setting.type)[0]
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.POSITIONAL_OR_KEYWORD,
        default=setting.default,
        annotation=Annotated[kind, option],
    )


# In the signature that typer reads, the painter's settings stand for `**settings`.
_paths, _output, *_rest, _ = inspect.signature(command).parameters.values()
command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [_paths, _output, *map(_parameter, fields(Settings)), *_rest]
)
