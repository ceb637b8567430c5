"""The qualitative figure of a paper: sources by methods, with an enlarged detail under each."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from artjudge.eval.report.plot import short_names, styled
from artjudge.eval.report.side_by_side import disagreements
from artjudge.eval.report.thumbnails import Previews
from artjudge.eval.scoring.comparison import Comparison
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.imaging.inputs import Picture, pairing_key
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.figures import check_figure, write_figure
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_ROWS, _MOST_ROWS = 4, 20
_WIDTH, _GAP, _ROW_GAP = 7.0, 0.03, 0.07  # inches
_COLUMN = (0.9, 1.3)  # least and most, in inches, so that four rows fit on a page
_LINE, _LETTER = 0.15, 0.07  # a heading's, in inches
_DPI = 400
_DECODED_SIDE = 2400
_ZOOM = 4
_DETAIL_SHAPE = 0.6  # height over width
_SEARCH_WIDTH = 192
_MARK = "#ffd400"

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of a picture."""


@dataclass(frozen=True)
class _Row:
    images: list[Image.Image | None]
    """One for each column. None where a source's file is gone."""
    shape: float
    """Height over width."""
    detail: Edges


def check_qualitative(path: PathLike | None, show: Sequence[str]) -> None:
    if show and path is None:
        raise UsageError("--show names the rows of a figure: give --figure FILE too.")
    if isinstance(show, str) or len(show) > _MOST_ROWS:
        raise UsageError(f"--show takes a list of up to {_MOST_ROWS} sources.")
    check_figure("--figure", path)


def write_qualitative(
    path: PathLike, result: Comparison, pictures: Sequence[Picture], show: Sequence[str] = ()
) -> None:
    """`pictures` are those that were just judged, and their sources. `show` names the rows."""
    paintings = _chosen_rows(result, show)
    has_sources = any(painting.source for row in paintings for painting in row)
    previews = Previews(pictures)
    rows = [_row(row, previews, has_sources) for row in paintings]
    with styled():
        headings = ["Source"] * has_sources + short_names(result.ranking)
        write_figure(path, _figure(rows, headings), _DPI)


def differing_region(paintings: Sequence[Image.Image], shape: float) -> Edges:
    """Where the paintings differ most, apart from their overall colour."""
    from scipy.ndimage import gaussian_filter  # slow to import

    width, height = _SEARCH_WIDTH, min(max(round(_SEARCH_WIDTH * shape), 1), 8 * _SEARCH_WIDTH)
    small = np.array([image.resize((width, height), Image.Resampling.BOX) for image in paintings])
    centred = small - small.mean(axis=(1, 2), keepdims=True)
    across = min(width // _ZOOM, max(int(height / _DETAIL_SHAPE), 1))
    down = min(max(round(across * _DETAIL_SHAPE), 1), height)
    spread = gaussian_filter(centred.std(axis=0).sum(axis=2), down / 3, mode="constant")
    row, column = np.unravel_index(spread.argmax(), spread.shape)
    left = np.clip(column - across // 2, 0, width - across)
    top = np.clip(row - down // 2, 0, height - down)
    return left / width, top / height, (left + across) / width, (top + down) / height


def _chosen_rows(result: Comparison, show: Sequence[str]) -> list[list[ScoredPicture]]:
    """By default spread evenly from the largest disagreement down, so that none is hand-picked."""
    _, sources = disagreements(result)
    rows = {key: [*row.values()] for key, row in sources.items() if len(row) == len(result.runs)}
    if not rows:
        raise UsageError("--figure needs sources that every run has painted, under the same names.")
    if not show:
        parts = np.array_split(list(rows), min(_ROWS, len(rows)))
        return [rows[part[0]] for part in parts]
    named = {Path(row[0].source).stem: row for row in rows.values() if row[0].source} | rows
    return [named[choose(pairing_key(name), named, "source for --show:")] for name in show]


def _row(paintings: Sequence[ScoredPicture], previews: Previews, has_source: bool) -> _Row:
    images = []
    for painting in paintings:
        if not (image := previews.load(painting.path, painting.digest, _DECODED_SIDE)):
            raise ArtjudgeError(
                f"--figure needs {painting.path}, which has been moved or changed since it was "
                "scored. Give its folder in place of the saved run."
            )
        images.append(image)
    known = ((seen.source, seen.source_digest) for seen in paintings if seen.source)
    source = next(filter(None, (previews.load(*file, _DECODED_SIDE) for file in known)), None)
    shape = (source or images[0]).height / (source or images[0]).width
    return _Row([*[source] * has_source, *images], shape, differing_region(images, shape))


def _figure(rows: Sequence[_Row], headings: Sequence[str]) -> Figure:
    from matplotlib.figure import Figure  # slow to import

    column = float(np.clip((_WIDTH + _GAP) / len(headings) - _GAP, *_COLUMN))
    width = len(headings) * (column + _GAP) - _GAP
    titles = [textwrap.fill(heading, int(column / _LETTER)) for heading in headings]
    heights = [column * (min(row.shape, 2) + _DETAIL_SHAPE) + _GAP + _ROW_GAP for row in rows]
    height = sum(heights) + _LINE * (1 + max(title.count("\n") for title in titles))
    figure = Figure((width, height))

    def add_axes(place: int, bottom: float, tall: float) -> Axes:
        left = place * (column + _GAP)
        return figure.add_axes((left / width, bottom / height, column / width, tall / height))

    for number, row in enumerate(rows):
        bottom = sum(heights[number + 1 :])
        for place, image in enumerate(row.images):
            detail = add_axes(place, bottom, column * _DETAIL_SHAPE)
            above = bottom + column * _DETAIL_SHAPE + _GAP
            whole = add_axes(place, above, column * min(row.shape, 2))
            _draw(whole, detail, image, row, round(column * _DPI))
            if number == 0:
                whole.set_title(titles[place], fontsize=8, pad=3)
    return figure


def _draw(whole: Axes, detail: Axes, image: Image.Image | None, row: _Row, pixels: int) -> None:
    from matplotlib.patches import Rectangle

    for axes in (whole, detail):
        axes.set_axis_off()
    if image is None:
        return
    left, top, right, bottom = row.detail
    box = (left * image.width, top * image.height, right * image.width, bottom * image.height)
    size = pixels, max(round(pixels * min(row.shape, 2)), 1)
    lanczos = Image.Resampling.LANCZOS
    enlarged = image.resize((pixels, round(pixels * _DETAIL_SHAPE)), lanczos, box)
    # "none" keeps these pixels as they are in a PDF or an SVG.
    whole.imshow(image.resize(size, lanczos), extent=(0, 1, row.shape, 0), interpolation="none")
    detail.imshow(enlarged, aspect="auto", interpolation="none")
    corner, tall = (left, top * row.shape), (bottom - top) * row.shape
    whole.add_patch(Rectangle(corner, right - left, tall, fill=False, ec=_MARK, lw=0.7))
    detail.add_patch(Rectangle((0, 0), 1, 1, fill=False, ec=_MARK, transform=detail.transAxes))
