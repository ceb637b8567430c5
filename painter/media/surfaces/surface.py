"""What every medium's canvas or paper has in common. It is given strokes, never the source."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.support.workers import worker_count
from artjudge.painter.media.surfaces.grain import noise_table
from artjudge.painter.strokes import shapes
from artjudge.painter.strokes.plan import TOOL, Floats, Plan, Strokes, Tool, pixels_per_point

Band = tuple[int, int]
"""A range of rows."""

_PIXELS_A_BAND = 200_000
_PIXELS_A_STRIP = 50_000


class RenderParams(NamedTuple):
    """What a compiled loop needs to make one mark."""

    zoom: float
    outline: NDArray[np.float64]
    templates: NDArray[np.uint8]
    noise: Floats
    rough: float
    labels: shapes.Labels


def by_tool(strokes: Strokes) -> Iterator[tuple[Tool, Strokes]]:
    """The strokes in order, cut wherever the tool changes."""
    for run in np.split(strokes, np.flatnonzero(np.diff(strokes[:, TOOL])) + 1):
        if len(run):
            yield Tool(int(run[0, TOOL])), np.ascontiguousarray(run)


def in_bands(shape: tuple[int, ...], loop: Callable[..., None], *arguments: object) -> None:
    """Run a loop whose last argument is a `Band`, on every core if the sheet is large."""
    height, width = shape
    count = min(worker_count(), 1 + height * width // _PIXELS_A_BAND)
    cuts = np.linspace(0, height, count + 1).astype(int).tolist()
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda band: loop(*arguments, band), pairwise(cuts)))


class Surface(ABC):
    def __init__(self, plan: Plan, width: int, height: int) -> None:
        self.shape = (height, width)
        self.zoom = pixels_per_point(width, height)
        self.ground = np.array(plan.ground, np.float32)
        self.noise = noise_table(plan.seed)
        self.outlines, brush = plan.shapes, plan.brush
        size = tuple(int(side / self.zoom * shapes.ZOOM) + 2 for side in self.shape)
        labels = shapes.labels_of(plan.clips, size, shapes.ZOOM)
        self.params = RenderParams(
            self.zoom, brush.outline, brush.templates, self.noise, brush.roughness, labels
        )
        self.prepare()

    def in_bands(self, loop: Callable[..., None], *arguments: object) -> None:
        in_bands(self.shape, loop, *arguments)

    def in_strips(self, work: Callable[[slice], object]) -> None:
        """Run array code on a few rows at a time, so that its temporaries stay in the cache."""
        rows = 1 + _PIXELS_A_STRIP // self.shape[1]

        def loop(band: Band) -> None:
            for top in range(*band, rows):
                work(slice(top, min(top + rows, band[1])))

        self.in_bands(loop)

    def prepare(self) -> None:  # noqa: B027 - the canvas needs the plan for it
        """Make the blank surface."""

    @abstractmethod
    def lay(self, strokes: Strokes) -> None:
        """Add strokes, all of one layer."""

    def settle(self) -> None:  # noqa: B027 - oil does not dry
        """Finish a layer: let it dry, or rub it in."""

    @abstractmethod
    def view(self) -> NDArray[np.uint8]:
        """The picture as it stands, (H, W, 3) sRGB."""
