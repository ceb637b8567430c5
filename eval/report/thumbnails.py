"""Pictures inside a page."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from artjudge.imaging.inputs import Picture, file_picture
from artjudge.imaging.support.errors import UnreadablePictureError

LARGEST_SIDE, SMALLEST_SIDE = 640, 128


@dataclass(frozen=True)
class Thumbnail:
    url: str
    width: int
    height: int

    @classmethod
    def of(cls, image: Image.Image) -> Thumbnail:
        quality = 75 if max(image.size) > 1.5 * SMALLEST_SIDE else 55
        return cls(data_url(image, "WEBP", quality=quality, method=2), *image.size)


def thumbnail(picture: Picture | None, side: int = LARGEST_SIDE) -> Thumbnail | None:
    """None for a picture that is gone, or that can no longer be read."""
    try:
        image = Image.fromarray(picture.load(side)) if picture else None
    except UnreadablePictureError:
        return None
    if image:
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return Thumbnail.of(image) if image else None


def judged_picture(given: Mapping[str, Picture], path: str, digest: str | None) -> Picture | None:
    """One that was just judged, or else a saved run's file, if it has not changed since."""
    picture = given.get(path) or file_picture(Path(path), path)
    try:
        return picture if path in given or picture.digest() == digest else None
    except UnreadablePictureError:
        return None


def data_url(image: Image.Image, kind: str, **options: Any) -> str:
    encoded = io.BytesIO()
    image.save(encoded, kind, **options)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(encoded.getvalue()).decode()}"
