"""The shapes that a stroke can have: four made in code, or the user's own templates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError

TEMPLATE_SHAPE = (128, 256)
MAX_TEMPLATES = 256

_ALONG = np.linspace(-1, 1, 1025)
TEMPLATES = "templates"


@dataclass(frozen=True, eq=False)
class Brush:
    name: str
    outline: NDArray[np.float64]
    """The stroke's share of its full width, from its start to its end."""
    roughness: float = 0.15
    """How ragged its edge may be: 1 allows the medium's full texture."""
    growth: float = 1.0
    """How much wider its strokes are made, as they cover less than others of their width."""
    max_taper: float = 0.45
    is_round: bool = False
    templates: NDArray[np.uint8] = field(
        default_factory=lambda: np.zeros((0, *TEMPLATE_SHAPE), np.uint8)
    )
    """(count, *TEMPLATE_SHAPE), 255 where there is paint. Empty for a shape made in code."""


BRUSHES = {
    brush.name: brush
    for brush in (
        Brush("bristle", (1 - np.abs(_ALONG) ** 5) ** 0.4 * (0.94 - 0.06 * _ALONG), roughness=1.0),
        Brush("circle", np.sqrt(1 - _ALONG**2), growth=1.6, is_round=True),
        Brush("rectangle", np.ones_like(_ALONG), max_taper=0.0),
        Brush("triangle", (1 - _ALONG) / 2, growth=1.4, max_taper=0.0),
    )
}


def template_brush(templates: Sequence[NDArray[np.uint8]]) -> Brush:
    return Brush(TEMPLATES, np.ones_like(_ALONG), templates=np.stack(templates))


def template_files(brush: str | Path) -> Sequence[Picture]:
    """The pictures that `brush` points to; none if it names a shape."""
    if brush in BRUSHES:
        return []
    if not Path(brush).exists():
        raise UsageError(
            f"There is no brush {str(brush)!r}. Choose {', '.join(BRUSHES)}, "
            "or give a folder of pictures of single strokes."
        )
    pictures = collect(brush)
    if len(pictures) > MAX_TEMPLATES:
        raise UsageError(f"{brush} holds over {MAX_TEMPLATES} brush templates. Keep fewer there.")
    return pictures


def load_brush(brush: str | Path) -> Brush:
    """A shape by its name, or the templates in a folder."""
    if pictures := template_files(brush):
        return template_brush([_template(picture) for picture in pictures])
    return BRUSHES[str(brush)]


def _template(picture: Picture) -> NDArray[np.uint8]:
    """Paint is whatever differs from the corners, so dark on light and light on dark both work."""
    try:
        pixels = picture.load(max(TEMPLATE_SHAPE)).astype(np.float32)
    except UnreadablePictureError as error:
        raise UsageError(f"Cannot read the brush template {picture.name}: {error}") from error
    backdrop = np.median(pixels[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0)
    paint = np.abs(pixels - backdrop).max(axis=2)
    if paint.max() < 16:
        raise UsageError(
            f"The brush template {picture.name} shows no stroke. "
            "Draw one dark stroke on white or on transparency, or a white one on black."
        )
    marked = paint > 0.15 * paint.max()
    left, top, width, height = cv2.boundingRect(marked.astype(np.uint8))
    paint = np.minimum(paint / np.percentile(paint[marked], 75), 1)
    paint = paint[top : top + height, left : left + width]
    lengthwise = paint if width >= height else paint.T
    fitted = cv2.resize(lengthwise, TEMPLATE_SHAPE[::-1], interpolation=cv2.INTER_AREA)
    return np.rint(fitted * 255).astype(np.uint8)
