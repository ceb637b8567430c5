"""Pictures inside a page."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from artjudge.imaging.inputs import Picture, file_picture
from artjudge.imaging.support.errors import UnreadablePictureError

LARGEST_SIDE, SMALLEST_SIDE = 640, 128

_PAGE_PIXELS = 40_000_000  # shared out among the thumbnails, which keeps a page near 10 MB


@dataclass(frozen=True)
class Thumbnail:
    url: str
    width: int
    height: int

    @classmethod
    def of(cls, image: Image.Image) -> Thumbnail:
        quality = 75 if max(image.size) > 1.5 * SMALLEST_SIDE else 55
        return cls(data_url(image, "WEBP", quality=quality, method=2), *image.size)


class Previews:
    """Reduced copies of the pictures that a page shows."""

    def __init__(self, pictures: Iterable[Picture] = ()) -> None:
        # A name may be shared: by pictures in memory, or by a file and its earlier version.
        self._given: dict[str, list[Picture]] = {}
        for picture in pictures:
            self._given.setdefault(picture.name, []).append(picture)

    def load(self, path: str, digest: str | None, side: int) -> Image.Image | None:
        """At most `side` pixels a side. None if the picture has gone or changed."""
        for picture in self._given.get(path) or [file_picture(Path(path), path)]:
            with suppress(UnreadablePictureError):
                if picture.digest() == digest:
                    image = Image.fromarray(picture.load(side))
                    image.thumbnail((side, side), Image.Resampling.LANCZOS)
                    return image
        return None

    def thumbnail(self, path: str, digest: str | None, side: int) -> Thumbnail | None:
        image = self.load(path, digest, side)
        return Thumbnail.of(image) if image else None


def thumbnail_side(total: int) -> int:
    """The longest side, in pixels, for a page of `total` thumbnails."""
    return int(min(max((_PAGE_PIXELS / max(total, 1)) ** 0.5, SMALLEST_SIDE), LARGEST_SIDE))


def data_url(image: Image.Image, kind: str, **options: Any) -> str:
    encoded = io.BytesIO()
    image.save(encoded, kind, **options)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(encoded.getvalue()).decode()}"
