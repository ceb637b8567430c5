"""Paint pictures stroke by stroke."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from pathlib import Path

from artjudge.api.painting.files import collect_sources, destinations, is_plan, objection, origin
from artjudge.api.painting.result import Painting, Paintings
from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import READABLE_SUFFIXES, decode
from artjudge.imaging.inputs import STILL_SUFFIXES, Picture, PictureSource
from artjudge.imaging.support.errors import ArtjudgeError, Unreadable, UsageError
from artjudge.imaging.support.outputs import check_outputs
from artjudge.imaging.support.workers import map_in_order
from artjudge.painter.abstraction.readings import DialReport
from artjudge.painter.analysis.palette import PaletteSource
from artjudge.painter.export.files import export as write_files
from artjudge.painter.export.plan_file import read_plan
from artjudge.painter.first_run import compiling_renderer
from artjudge.painter.planning import Painter, input_files
from artjudge.painter.render import render, scaled_size
from artjudge.painter.settings import Settings, check_range
from artjudge.painter.strokes.plan import Plan

_LARGE = 6_000_000  # pixels
_Painted = tuple[Plan, float | None, DialReport | None]


def paint(
    sources: PictureSource | Iterable[PictureSource],
    output: str | os.PathLike[str],
    *,
    medium: str | None = None,
    strokes: int | None = None,
    scale: float = 1.0,
    seed: int = Settings.seed,
    style: str | os.PathLike[str] | None = None,
    like: str | Path | None = None,
    faithful: bool = Settings.faithful,
    planner: str = Settings.planner,
    agent: str | os.PathLike[str] | None = None,
    refine: bool = Settings.refine,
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
    overwrite: bool = False,
    backbone_dir: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Paintings:
    """Paint each source, or render it again if it is a saved plan (a .json file).

    Args:
        sources: Files, folders, PIL images, arrays or tensors.
        output: For one picture a file, whose suffix gives the format; else a folder, which will
            mirror the source tree.
        medium: oil (the default), watercolor, pencil, pastel, ink or marker.
        strokes: The most strokes to use. Each medium has its own default.
        scale: The painting's size, in multiples of the source's.
        seed: The same seed and settings give the same picture.
        style: A TOML file that changes the medium's tones, paints and passes.
        like: realism, impressionism, post-impressionism, expressionism or abstract, or a folder of
            works, whose palette, tones and marks to take.
        faithful: Spend everything on likeness, and end with gradient descent.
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
        overwrite: Replace any file in the way but an input. Without it, only artjudge's own
            unedited painting of the same source is replaced.
        backbone_dir: The folder that holds the backbone of the learned segmenter and the dial.
        progress: Called with the number of pictures done, and their total.

    Example:
        >>> result = artjudge.paint("photos/", "paintings/", medium="pastel", export=["json"])
        >>> result.images[0].path, result.images[0].strokes
    """
    given = locals()
    settings = Settings(**{setting.name: given[setting.name] for setting in fields(Settings)})
    check_range("scale", scale, 0.001, 10_000)
    pictures = collect_sources(sources, Path(output))
    if settings != Settings() and any(map(is_plan, pictures)):
        raise UsageError(
            "A saved plan fixes its medium, brush and strokes. Give it only a scale and formats, "
            "or paint the picture again."
        )
    exports = [export] if isinstance(export, str) else export
    files = destinations(pictures, Path(output), format, exports)
    inputs = [*input_files(settings), *(picture.path for picture in pictures)]
    source_for = {path: pic for pic, paths in zip(pictures, files, strict=True) for path in paths}
    check_outputs(
        {"-o": source_for}, inputs, lambda p: None if overwrite else objection(source_for[p], p)
    )
    painter, large = Painter(settings, backbone_dir), threading.Lock()
    compiling: AbstractContextManager[Callable[[], object]] = nullcontext(lambda: None)
    if not all(map(is_plan, pictures)):
        compiling = compiling_renderer(painter.medium, painter.style)

    def turn_for(size: tuple[int, int]) -> AbstractContextManager[object]:
        """Large paintings wait for one another: each uses every core, and much memory."""
        return large if size[0] * size[1] > _LARGE else nullcontext()

    def paint_one(job: tuple[Picture, Sequence[Path]]) -> Painting | Unreadable:
        (picture, paths), start = job, time.perf_counter()
        try:
            if picture.path and is_plan(picture):
                plan, measured, dial = read_plan(picture.path), None, None
                with turn_for(scaled_size(plan.size, scale)):
                    write_files(plan, paths, scale, origin(picture))
            else:
                pixels = picture.load()
                with turn_for(scaled_size((pixels.shape[1], pixels.shape[0]), scale)):
                    plan, measured, dial = paint_pixels(pixels, paths, origin(picture))
        except (ArtjudgeError, OSError) as error:  # such as a name that is too long
            if isinstance(error, UsageError) and len(pictures) == 1:
                raise
            return Unreadable(picture.name, str(error))
        seconds, count = time.perf_counter() - start, len(plan.strokes)
        return Painting(paths[0], picture.name, count, seconds, tuple(paths[1:]), measured, dial)

    done: list[Painting | Unreadable] = []
    report = progress or (lambda done, total: None)
    with compiling as await_renderer:
        paint_pixels = _load(painter, scale, backbone_dir, await_renderer)
        report(0, len(pictures))
        for outcome in map_in_order(paint_one, zip(pictures, files, strict=True)):
            done.append(outcome)
            report(len(done), len(pictures))
    return Paintings(
        tuple(outcome for outcome in done if isinstance(outcome, Painting)),
        tuple(outcome for outcome in done if isinstance(outcome, Unreadable)),
        tuple(Unreadable(*fault) for fault in painter.manner.unreadable) if painter.manner else (),
    )


def _load(
    painter: Painter, scale: float, backbone_dir: Path | None, await_renderer: Callable[[], object]
) -> Callable[[Pixels, Sequence[Path], str], _Painted]:
    """What paints one picture into its files."""
    settings = painter.settings

    def plainly(pixels: Pixels, paths: Sequence[Path], source: str) -> _Painted:
        plan = painter.plan(pixels)
        await_renderer()
        write_files(plan, paths, scale, source)
        return plan, None, None

    if settings.abstraction is None and not settings.regions:
        return plainly
    # These load ONNX Runtime and scikit-learn, which a plain painting does without.
    from artjudge.painter.abstraction.dial import Dial
    from artjudge.painter.abstraction.measure import AmbiguityModel
    from artjudge.painter.abstraction.user_regions import regions_of

    model = AmbiguityModel(backbone_dir)
    regions = regions_of(settings, model.table)

    def to_level(pixels: Pixels, paths: Sequence[Path], source: str) -> _Painted:
        dial = Dial(model, pixels, settings.abstraction, regions)
        plan, rounds = dial.plan(painter, scale)
        write_files(plan, paths, scale, source)
        # The file itself is measured, as `score` would find it, compression and all.
        file = next((path for path in paths if path.suffix.lower() in STILL_SUFFIXES), paths[0])
        painting = decode(file) if file.suffix.lower() in READABLE_SUFFIXES else render(plan, scale)
        return plan, *dial.assess(painting, rounds)

    return to_level
