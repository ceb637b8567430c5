"""Oil on canvas: colour and thickness of paint, seen under a raking light."""

from __future__ import annotations

import itertools
import math
from functools import cached_property, partial

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces.grain import sheet_of
from artjudge.painter.media.surfaces.oil import bristles, soft_brush
from artjudge.painter.media.surfaces.oil.dabs import dabs_of
from artjudge.painter.media.surfaces.oil.handling import HANDLINGS
from artjudge.painter.media.surfaces.oil.marks import HEIGHT
from artjudge.painter.media.surfaces.surface import Band, Surface, by_tool, in_bands
from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import BLEND, TOOL, WIDTH, Floats, Plan, Strokes, Tool

_AT_ONCE = 4096  # strokes
_STRIP = 160  # rows
_THREAD = 2.0  # points apart
_UNEVEN, _SLUBS = 1.2, 0.6  # deviations of a thread's place, in radians, and of its height
_THREADS_SHARE, _PRIMING_SHARE = 0.25, 0.8


class Canvas(Surface):
    """A large painting is never held whole in wet paint.

    A bristle brush reads the paint under it, so its strokes are laid in turn on a canvas of a
    half or a third of the size. So are the broad, blended layers that a soft brush starts with.
    `view` enlarges that canvas strip by strip, and lays the later strokes on each at full size.
    """

    def __init__(self, plan: Plan, width: int, height: int) -> None:
        super().__init__(plan, width, height)
        self.factor = min(max(round(self.zoom / 3), 1), 3)
        self.reduced = self.params._replace(zoom=self.zoom / self.factor)
        soft = itertools.takewhile(partial(_is_soft, self.params.rough), plan.layers())
        bristled = np.flatnonzero(np.isin(plan.strokes[:, TOOL], list(HANDLINGS)))
        reduced = max(sum(map(len, soft)), bristled.max(initial=-1) + 1)
        self.reduced_left = reduced if self.factor > 1 else math.inf
        self.later: list[tuple[Strokes, Floats]] = []
        size = (-(-height // self.factor), -(-width // self.factor))
        self.paint = np.empty((*size, 4), np.float32)
        self.paint[:] = np.tile(np.append(self.ground, np.float32(0)), (size[1], 1))
        self.weave = sheet_of(self.noise[0], size, self.reduced.zoom, (1.1, 1.0))
        self.wet_size = tuple(int(n * soft_brush.WET_ZOOM / self.zoom + 2) for n in self.shape)
        self.wet: Floats | None = np.tile(self.ground, (*self.wet_size, 1))

    @cached_property
    def tooth(self) -> Floats:
        """The height of the bare canvas, of deviation about 1: its threads, and its priming."""
        rows, columns = (self._threads(side) for side in self.weave.shape)
        return _PRIMING_SHARE * self.weave + rows[:, None] + columns

    def _threads(self, pixels: int) -> Floats:
        """Their heights. They vary in thickness and spacing, as a regular grid looks printed."""
        threads = (np.arange(pixels) + 0.5) / self.reduced.zoom / _THREAD
        line = self.noise[1, 0, ::2]
        irregular = np.interp(threads, range(len(line)), line, period=len(line))
        heights = np.cos(2 * np.pi * threads + _UNEVEN * irregular) + _SLUBS * irregular
        return np.asarray(_THREADS_SHARE * heights, np.float32)

    def lay(self, strokes: Strokes) -> None:
        for start in range(0, len(strokes), _AT_ONCE):
            for tool, run in by_tool(strokes[start : start + _AT_ONCE]):
                if tool in HANDLINGS:
                    marks = (
                        dabs_of(run, self.noise, self.params.rough) if tool is Tool.DABS else run
                    )
                    bristles.pull(self.paint, self.tooth, marks, self.reduced, HANDLINGS[tool])
                    self.wet = None
                else:
                    self._lay_softly(run)
                self.reduced_left -= len(run)

    def _lay_softly(self, strokes: Strokes) -> None:
        if self.wet is None:
            small = cv2.resize(self.paint, self.wet_size[::-1], interpolation=cv2.INTER_AREA)
            self.wet = np.ascontiguousarray(small[..., :HEIGHT], np.float32)
        carried = soft_brush.pick_up(self.wet, strokes, self.noise, self.params.labels)
        if self.reduced_left > 0:
            arguments = (self.paint, self.weave, 0, strokes, carried, self.reduced)
            in_bands(self.weave.shape, soft_brush.brush, *arguments)
        else:
            self.later.append((strokes, carried))

    def view(self) -> NDArray[np.uint8]:
        picture = np.empty((*self.shape, 3), np.uint8)
        self.in_bands(self._finish, picture)
        return picture

    def _finish(self, picture: NDArray[np.uint8], band: Band) -> None:
        factor, margin = self.factor, 2 + int(self.zoom / 5)
        gains, lifts = np.empty((2, self.shape[1]), np.float32)
        for top in range(*band, _STRIP):
            rows = (top, min(top + _STRIP, band[1]))
            first, last = max(top // factor - margin, 0), rows[1] // factor + margin + 1
            paint, weave = (
                np.asarray(cv2.resize(plane[first:last], None, None, factor, factor), np.float32)
                for plane in (self.paint, self.weave)
            )
            first *= factor
            for batch, carried in self.later:
                soft_brush.brush(
                    paint, weave, first, batch, carried, self.params, (first, first + len(paint))
                )
            _light(picture, paint, weave, gains, lifts, first, self.zoom, rows)


def _is_soft(rough: float, layer: Strokes) -> bool:
    return bool(rough * np.mean(layer[:, WIDTH] * layer[:, BLEND]) > 0.8)


@compiled
def _light(
    picture: NDArray[np.uint8],
    paint: Floats,
    weave: Floats,
    gains: Floats,
    lifts: Floats,
    first: int,
    zoom: float,
    band: Band,
) -> None:
    """From the upper left. The weave shows where the paint is thin.

    `gains` and `lifts` are room for one row.
    """
    height, width = picture.shape[:2]
    reach = 1 + int(zoom / 5)
    zero, one, steep = np.float32(0), np.float32(1), np.float32(zoom / (2 * reach))
    for row in range(band[0], band[1]):
        above, here, below = (
            paint[max(row - reach, 0) - first],
            paint[row - first],
            paint[min(row + reach, height - 1) - first],
        )
        for column in range(width):
            x = np.uint64(column)
            left, right = (
                np.uint64(max(column - reach, 0)),
                np.uint64(min(column + reach, width - 1)),
            )
            rise = np.float32(0.6) * (here[right, HEIGHT] - here[left, HEIGHT])
            rise += np.float32(0.8) * (below[x, HEIGHT] - above[x, HEIGHT])
            bare = max(np.float32(0.17) - np.float32(0.2) * here[x, HEIGHT], np.float32(0.07))
            slope = rise * steep + bare * weave[row - first, x]
            slope /= one + abs(slope)
            gleam = max(slope - np.float32(0.25), zero)
            gains[x] = np.float32(255) + np.float32(33) * slope
            lifts[x] = np.float32(0.5) + np.float32(10) * slope + np.float32(40) * gleam
        for column in range(width):
            x = np.uint64(column)
            for channel in range(3):
                value = here[x, channel] * gains[x] + lifts[x]
                picture[row, x, channel] = np.uint8(min(max(value, zero), np.float32(255)))
