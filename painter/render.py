"""A plan as pixels, at any scale."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.media import MEDIA
from artjudge.painter.media.support import uneven
from artjudge.painter.media.surfaces.surface import Surface
from artjudge.painter.strokes.plan import Plan, pixels_per_point

MAX_PIXELS = 110_000_000
MAX_SIDE = 65_500  # JPEG's own limit

# Bristles and paper tooth are about a point wide: a small picture is painted larger, and reduced.
_LEAST_ZOOM = 1.9


def scaled_size(size: tuple[int, int], scale: float) -> tuple[int, int]:
    width, height = (max(1, round(side * scale)) for side in size)
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        most = min(math.sqrt(MAX_PIXELS / (size[0] * size[1])), MAX_SIDE / max(size))
        raise UsageError(
            f"A painting of {width} x {height} pixels is past the limit of "
            f"{MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} a side. "
            f"Use a scale of {math.floor(most * 100) / 100:g} or less."
        )
    return width, height


def render(plan: Plan, scale: float = 1.0) -> NDArray[np.uint8]:
    """The finished picture, uint8 (H, W, 3), `scale` times the size of the source."""
    size = scaled_size(plan.size, scale)
    surface = _blank(plan, size)
    for layer in plan.layers():
        surface.lay(layer)
        surface.settle()
    return uneven(_reduced(surface, size), plan)


def stages(plan: Plan, scale: float, count: int) -> Iterator[NDArray[np.uint8]]:
    """About `count` pictures from the blank surface to the finished one, which `render` gives."""
    size = scaled_size(plan.size, scale)
    surface = _blank(plan, size)
    # The first strokes are the largest, so they get more frames.
    marks = np.unique(np.rint(np.linspace(0, 1, count)[:-1] ** 2 * len(plan.strokes)).astype(int))
    done = 0
    for layer in plan.layers():
        cuts = marks[(marks >= done) & (marks < done + len(layer))] - done
        *shown, rest = np.split(layer, cuts)
        for strokes in shown:
            surface.lay(strokes)
            yield uneven(_reduced(surface, size), plan)
        surface.lay(rest)
        surface.settle()
        done += len(layer)
    yield uneven(_reduced(surface, size), plan)


def _blank(plan: Plan, size: tuple[int, int]) -> Surface:
    # From the source's proportions, which a very small size would round away.
    zoom = max(pixels_per_point(*size), _LEAST_ZOOM)
    width, height = (
        max(1, round(side * zoom / pixels_per_point(*plan.size))) for side in plan.size
    )
    if zoom > _LEAST_ZOOM:
        width, height = size
    return MEDIA[plan.medium].surface(plan, width, height)


def _reduced(surface: Surface, size: tuple[int, int]) -> NDArray[np.uint8]:
    picture = surface.view()
    if surface.shape == size[::-1]:
        return picture
    # An average over each pixel would blur the grain away.
    return np.array(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))
