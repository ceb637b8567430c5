"""The settings of `paint`: checked once, then made into a brief for each picture."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.brief import Brief
from artjudge.painter.brushes import load_brush, template_files
from artjudge.painter.media import MEDIA
from artjudge.painter.palette import PaletteSource, main_colours, palette_file, read_palette
from artjudge.painter.passes import SEGMENTED_ORDERS
from artjudge.painter.plan import MAX_STROKES, Plan
from artjudge.painter.planners import load_planner
from artjudge.painter.segment import METHODS, load_segmenter

_DEFAULT_SEGMENTER = "kmeans-hsv"


@dataclass(frozen=True)
class Settings:
    """All that goes into a plan. `artjudge.paint` documents each."""

    medium: str = "oil"
    strokes: int | None = None
    seed: int = 0
    planner: str = "search"
    agent: Path | None = None
    refine: bool = True
    brush: str | Path = "bristle"
    order: str = "blocking-in"
    segment: str | Path | None = None
    palette: PaletteSource | None = None
    warmth: float = 0.0
    density: str = "gradient"
    p_max: float = 0.25
    min_brush: float | None = None
    max_brush: float | None = None
    max_error: float | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(number, Integral) for number in (self.strokes or 0, self.seed)):
            raise UsageError("The number of strokes and the seed must be whole numbers.")
        check_range("number of strokes", self.strokes, 1, MAX_STROKES)
        check_range("seed", self.seed, 0, math.inf)
        check_range("warmth", self.warmth, 0, 1)
        check_range("p_max", self.p_max, 0.0001, 1)
        check_range("largest error", self.max_error, 0, 1)
        check_range("smallest brush", self.min_brush, 0.1, 10_000)
        check_range("largest brush", self.max_brush, self.min_brush or 0.1, 100_000)

    def input_files(self) -> list[Path | None]:
        mask = None if self.segment is None or self.segment in METHODS else Path(self.segment)
        templates = [picture.path for picture in template_files(self.brush)]
        return [mask, palette_file(self.palette), *templates]

    def load(self, backbone_dir: Path | None = None) -> Callable[[NDArray[np.uint8]], Plan]:
        """Read the agent, brush, palette and segmenter; return what plans a picture with them."""
        planner = load_planner(self.planner, self.agent, self.refine)
        brief_for = self.load_briefing(backbone_dir)
        return lambda pixels: planner(pixels, brief_for(pixels))

    def load_briefing(self, backbone_dir: Path | None) -> Callable[[NDArray[np.uint8]], Brief]:
        brush = load_brush(self.brush)
        palette = None if self.palette is None else read_palette(self.palette)
        segment = self.segment or (_DEFAULT_SEGMENTER if self.order in SEGMENTED_ORDERS else None)
        segmenter = load_segmenter(segment, backbone_dir) if segment else None

        def brief_for(pixels: NDArray[np.uint8]) -> Brief:
            return Brief(
                medium=self.medium,
                strokes=self.budget(pixels.shape[0] * pixels.shape[1]),
                seed=int(self.seed),
                brush=brush,
                order=self.order,
                density=self.density,
                p_max=self.p_max,
                min_brush=self.min_brush,
                max_brush=self.max_brush,
                max_error=self.max_error,
                warmth=self.warmth,
                palette=main_colours(pixels, palette) if isinstance(palette, int) else palette,
                foreground=segmenter(pixels) if segmenter else None,
            )

        return brief_for

    def budget(self, area: int, detail: float = 1.0) -> int:
        """`detail` times the number given or the medium's own, but never over the number given.

        A small brush gets as many as it needs to cover a picture of this area.
        """
        needed = area / (self.max_brush or math.inf) ** 2 * (6 if self.brush == "circle" else 0.7)
        wanted = detail * (self.strokes or MEDIA[self.medium].strokes)
        return int(min(max(wanted, needed, 1), self.strokes or MAX_STROKES))


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        bounds = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise UsageError(f"The {name} must be {bounds}, not {value}.")
