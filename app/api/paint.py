"""Paint pictures stroke by stroke."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from artjudge.api.paint_dial import DialSettings, Painter
from artjudge.api.paint_files import collect_sources, destinations, is_plan, refuse_overwriting
from artjudge.api.paint_settings import Settings, check_range
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import PictureSource
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import choose
from artjudge.painter.abstraction.readings import Outcome
from artjudge.painter.density import DENSITIES
from artjudge.painter.export import export as write_files
from artjudge.painter.media import MEDIA
from artjudge.painter.palette import PaletteSource
from artjudge.painter.passes import ORDERS
from artjudge.painter.plan import Plan
from artjudge.painter.plan_file import read_plan
from artjudge.painter.planners import PLANNERS
from artjudge.painter.render import scaled_size


@dataclass(frozen=True)
class Painting:
    path: Path
    source: str
    strokes: int
    seconds: float
    exports: tuple[Path, ...]
    """The further files beside `path`."""
    abstraction: float | None = None
    """As measured on the finished picture, where a level was asked for and it can be measured."""
    dial: Outcome | None = None
    """The level that was asked for, and whether it was reached."""


@dataclass(frozen=True)
class Paintings:
    images: tuple[Painting, ...]
    unreadable: tuple[Unreadable, ...]
    """The sources that could not be painted, each with the reason."""


def paint(
    sources: PictureSource | Iterable[PictureSource],
    output: str | os.PathLike[str],
    *,
    medium: str | None = None,
    strokes: int | None = None,
    scale: float = 1.0,
    seed: int = Settings.seed,
    planner: str = Settings.planner,
    agent: str | os.PathLike[str] | None = None,
    refine: bool = True,
    brush: str | Path | None = None,
    order: str = Settings.order,
    segment: str | Path | None = None,
    palette: PaletteSource | None = None,
    warmth: float = Settings.warmth,
    density: str = Settings.density,
    p_max: float = Settings.p_max,
    min_brush: float | None = None,
    max_brush: float | None = None,
    max_error: float | None = None,
    abstraction: float | None = None,
    regions: str | os.PathLike[str] | None = None,
    region_table: str | os.PathLike[str] | None = None,
    format: str | None = None,
    export: Sequence[str] = (),
    backbone_dir: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Paintings:
    """Paint each source, or render it again if it is a saved plan (a .json file).

    Args:
        sources: Files, folders, PIL images, arrays or tensors.
        output: For one picture a file, whose suffix gives the format; else a folder, which will
            mirror the source tree.
        medium: oil (the default), watercolor, pencil or pastel.
        strokes: The most strokes to use. Each medium has its own default.
        scale: The painting's size, in multiples of the source's.
        seed: The same seed and settings give the same picture.
        planner: search, or ddpg for the learned one.
        agent: For ddpg: a folder that `train(planner="ddpg")` wrote, in place of the shipped agent.
        refine: For ddpg: end with gradient descent on the strokes.
        brush: bristle (the default), circle, rectangle, triangle, or a folder of templates.
        order: blocking-in, detail-first, background-first or alla-prima.
        segment: How to find the subject, which gets more of the detail: kmeans-rgb, kmeans-hsv,
            learned, adapted, or a mask file that is white on it.
        palette: How many colours to take from the source, the colours themselves, or a picture
            to take them from.
        warmth: How far to move toward the colour temperature of real oils, 0 to 1.
        density: The map that anchors are drawn from: gradient or gmm.
        p_max: The ceiling on a pixel's sampling probability; lower spreads strokes more evenly.
        min_brush: The least width of a stroke, in pixels of the source.
        max_brush: The most.
        max_error: Stop once the root mean square error, 0 to 1, is down to this.
        abstraction: How hard the painting should be to read, from 0 (as plain as the source) to 1.
        regions: For `abstraction`: a mask in which each flat colour is a region.
        region_table: A CSV that gives regions of the mask a category, a level or a parent.
        format: For a folder: png (the default), jpg, svg, json, gif or mp4.
        export: Further formats to write beside each painting.
        backbone_dir: The folder that holds the backbone of the learned segmenter and the dial.
        progress: Called with the number of pictures done, and their total.
    """
    settings = Settings(
        medium=choose(medium or Settings.medium, MEDIA, "medium"),
        strokes=strokes,
        seed=seed,
        planner=choose(planner, PLANNERS, "planner"),
        agent=None if agent is None else Path(agent),
        refine=refine,
        brush=brush or Settings.brush,
        order=choose(order, ORDERS, "order"),
        segment=segment,
        palette=palette,
        warmth=warmth,
        density=choose(density, DENSITIES, "density"),
        p_max=p_max,
        min_brush=min_brush,
        max_brush=max_brush,
        max_error=max_error,
    )
    dial = DialSettings(
        abstraction,
        None if regions is None else Path(regions),
        None if region_table is None else Path(region_table),
    )
    check_range("scale", scale, 0.001, 10_000)
    pictures = collect_sources(sources, Path(output))
    if (medium or brush or dial.is_on or settings != Settings()) and any(map(is_plan, pictures)):
        raise UsageError(
            "A saved plan fixes its medium, brush and strokes. Give it only a scale and formats, "
            "or paint the picture again."
        )
    exports = [export] if isinstance(export, str) else export
    files = destinations(pictures, Path(output), format, exports)
    inputs = [dial.regions, dial.region_table, *settings.input_files()]
    inputs += [picture.path for picture in pictures]
    refuse_overwriting(inputs, (path for paths in files for path in paths), Path(output))
    paint_one = dial.load(settings, backbone_dir) if dial.is_on else _plain(settings, backbone_dir)

    images, unreadable = [], []
    report = progress or (lambda done, total: None)
    report(0, len(pictures))
    for done, (picture, paths) in enumerate(zip(pictures, files, strict=True), 1):
        start = time.perf_counter()
        try:
            if picture.path and is_plan(picture):
                plan, measured, outcome = read_plan(picture.path), None, None
                write_files(plan, paths, scale)
            else:
                pixels = picture.load()
                scaled_size((pixels.shape[1], pixels.shape[0]), scale)
                plan, measured, outcome = paint_one(pixels, paths, scale)
        except ArtjudgeError as error:
            if isinstance(error, UsageError) and len(pictures) == 1:
                raise
            unreadable.append(Unreadable(picture.name, str(error)))
        else:
            seconds, count = time.perf_counter() - start, len(plan.strokes)
            images.append(
                Painting(
                    paths[0], picture.name, count, seconds, tuple(paths[1:]), measured, outcome
                )
            )
        report(done, len(pictures))
    return Paintings(tuple(images), tuple(unreadable))


def _plain(settings: Settings, backbone_dir: Path | None) -> Painter:
    make_plan = settings.load(backbone_dir)

    def paint_one(pixels: Pixels, paths: Sequence[Path], scale: float) -> tuple[Plan, None, None]:
        plan = make_plan(pixels)
        write_files(plan, paths, scale)
        return plan, None, None

    return paint_one
