"""A picture as a plan of strokes."""

from __future__ import annotations

import math
import zlib
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.names import choose
from artjudge.painter.analysis.density import DENSITIES
from artjudge.painter.analysis.manner import example_files, load_manner
from artjudge.painter.analysis.palette import main_colours, palette_file, read_palette
from artjudge.painter.media import DEFAULT_STYLES, MEDIA
from artjudge.painter.media.passes import ORDERS, SEGMENTED_ORDERS
from artjudge.painter.planners import PLANNERS
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.segmentation.methods import METHODS, load_segmenter
from artjudge.painter.settings import MAX_STROKES, Settings
from artjudge.painter.strokes.brushes import load_brush, template_files
from artjudge.painter.strokes.plan import Plan, pixels_per_point
from artjudge.painter.styles.schema import HatchPass
from artjudge.painter.styles.style_file import read_style

_DIGEST_SIDE, _DIGEST_STEP = 2, 64  # cells, and grey levels
_SKETCH_BUDGETS, _SKETCH_STYLISATIONS = (0.1, 1.0), (0.4, 1.0)
_REUSED_BYTES = 31 * 2**20
_LEAST_HATCHED = 0.25  # of a style's strokes
_LINES_A_STROKE = 4  # one broad stroke of a search does the work of this many hatched lines


def plan(pixels: Pixels, settings: Settings | None = None) -> Plan:
    """The strokes that paint `pixels`, uint8 (H, W, 3). For many pictures, keep a `Painter`."""
    return Painter(settings or Settings()).plan(pixels)


class Painter:
    """The settings, with the style, agent, brush, palette and segmenter that they name."""

    def __init__(self, settings: Settings, backbone_dir: Path | None = None) -> None:
        _keep_freed_memory()
        self.medium = choose(settings.medium or "oil", MEDIA, "medium")
        self.style = DEFAULT_STYLES[self.medium]
        if settings.style is not None:
            asked = self.medium if settings.medium else None
            self.medium, self.style = read_style(Path(settings.style), asked, DEFAULT_STYLES)
        order = choose(settings.order, ORDERS, "order")
        density = choose(settings.density, DENSITIES, "density")
        self.settings = replace(settings, order=order, density=density)
        self.planner = PLANNERS[choose(settings.planner, PLANNERS, "planner")](settings)
        self._brush = load_brush(settings.brush or "bristle")
        self._palette = None if settings.palette is None else read_palette(settings.palette)
        self.manner = load_manner(settings.like) if settings.like else None
        segment = settings.segment or ("kmeans-hsv" if order in SEGMENTED_ORDERS else None)
        self._segmenter = load_segmenter(segment, backbone_dir) if segment else None

    def plan(self, pixels: Pixels) -> Plan:
        return self.planner(pixels, self.config(pixels))

    def config(self, pixels: Pixels) -> PlanConfig:
        settings, palette = self.settings, self._palette
        zoom = pixels_per_point(*pixels.shape[:2])
        medium, budget = MEDIA[self.medium], self.budget(pixels)
        stylisation = _stylisation(budget / self.style.strokes) if medium.tightens else 1.0
        return PlanConfig(
            settings,
            self.medium,
            self.style,
            budget,
            self._brush,
            widths=((settings.min_brush or 0) / zoom, (settings.max_brush or math.inf) / zoom),
            palette=main_colours(pixels, palette) if isinstance(palette, int) else palette,
            foreground=self._segmenter(pixels) if self._segmenter else None,
            picture_seed=int(settings.seed) << 32 | _coarse_digest(pixels),
            manner=self.manner,
            stylisation=0.0 if settings.faithful else stylisation,
            hatches=self._hatches,
        )

    @property
    def _hatches(self) -> bool:
        """Single lines need many strokes, and have no shape that a brush or an agent could set."""
        settings = self.settings
        plain = settings.planner == "search" and self._brush.roughness == 1
        enough = (settings.strokes or math.inf) >= _LEAST_HATCHED * self.style.strokes
        return plain and enough and MEDIA[self.medium].glazing and not settings.faithful

    def budget(self, pixels: Pixels, detail: float = 1.0) -> int:
        """`detail` times the number given or the medium's own, but never over the number given.

        A small brush gets as many as it needs to cover the picture.
        """
        given, widest = self.settings.strokes, self.settings.max_brush or math.inf
        needed = math.prod(pixels.shape[:2]) / widest**2 * (6 if self._brush.is_round else 0.7)
        hatched = any(
            isinstance(one, HatchPass) and one.share for one in self.style.passes.values()
        )
        own = self.style.strokes / (_LINES_A_STROKE if hatched and not self._hatches else 1)
        wanted = detail * (given or own)
        return int(min(max(wanted, needed, 1), given or MAX_STROKES))


def _stylisation(budget: float) -> float:
    """`budget` is in multiples of the style's own.

    A larger one asks for detail. A smaller one leaves out so much that, with the whole style
    as well, the subject would be lost.
    """
    if budget > 1:
        return budget**-3
    return float(np.interp(budget, _SKETCH_BUDGETS, _SKETCH_STYLISATIONS))


def _keep_freed_memory() -> None:
    """Planning makes and drops hundreds of maps, and a map in fresh memory costs thrice as much.

    glibc gives freed blocks back to the system, unless it has freed a larger one before, of up to
    32 MB: see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(_REUSED_BYTES, np.uint8)


def _coarse_digest(pixels: Pixels) -> int:
    """32 bits that stand for a picture, and seldom change when it is resized or saved again."""
    cells = cv2.resize(pixels, (_DIGEST_SIDE, _DIGEST_SIDE), interpolation=cv2.INTER_AREA)
    return zlib.crc32((cells // _DIGEST_STEP).tobytes())


def input_files(settings: Settings) -> list[Path]:
    """The files that the settings name, which no painting may replace."""
    mask = None if settings.segment in METHODS else settings.segment
    pictures = [*template_files(settings.brush or "bristle"), *example_files(settings.like)]
    named = [
        mask,
        settings.style,
        palette_file(settings.palette),
        settings.regions,
        settings.region_table,
    ]
    return [Path(path) for path in (*named, *(picture.path for picture in pictures)) if path]
