"""The colours that a painting is limited to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from artjudge.imaging.decode import decode
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError
from artjudge.painter.strokes.plan import Floats

PaletteSource = int | str | Path | Sequence[str]

MAX_COLOURS = 256
_FROM_A_PICTURE = 24


def read_palette(source: PaletteSource) -> int | Floats:
    """The number of colours to take from each picture, or the colours themselves, (count, 3)."""
    if isinstance(source, int) or (isinstance(source, str) and re.fullmatch(r"\d{1,5}", source)):
        return _counted(int(source))
    if file := palette_file(source):
        try:
            return main_colours(decode(file, 256), _FROM_A_PICTURE)
        except UnreadablePictureError as error:
            raise UsageError(f"Cannot take a palette from {file}: {error}") from error
    if isinstance(source, (str, Path)):
        source = re.findall(r"\w+\([^)]*\)|[^,;\s]+", str(source))
    _counted(len(source))
    return np.array([_colour(name) for name in source], np.float32) / 255


def palette_file(source: PaletteSource | None) -> Path | None:
    """The picture that `source` names, if it names one."""
    named = isinstance(source, Path) or (isinstance(source, str) and re.search(r"\.\w+$", source))
    return Path(str(source)) if named else None


def main_colours(pixels: NDArray[np.uint8], count: int) -> Floats:
    """At most `count` colours that stand for the picture: median cut, refined by k-means."""
    sample = Image.fromarray(cv2.resize(pixels, (128, 128), interpolation=cv2.INTER_NEAREST))
    reduced = np.asarray(sample.quantize(count, kmeans=20).convert("RGB"))
    return np.unique(reduced.reshape(-1, 3), axis=0).astype(np.float32) / 255


def _counted(count: int) -> int:
    if not 1 <= count <= MAX_COLOURS:
        raise UsageError(f"A palette holds 1 to {MAX_COLOURS} colours, not {count}.")
    return count


def _colour(name: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(f"#{name}" if re.fullmatch("[0-9a-fA-F]{6}", name) else name)[:3]
    except ValueError as error:
        raise UsageError(
            f"{name!r} is not a colour. A palette is a number, a picture, "
            "or colours such as '#1d3557,tan,white'."
        ) from error
