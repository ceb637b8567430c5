"""Pictures inside a page."""

from __future__ import annotations

import base64
import io
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from artjudge.imaging.inputs import Picture, file_picture
from artjudge.imaging.sample import stored_preview
from artjudge.imaging.support.cache import FeatureCache, TemporaryCache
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
    """Reduced copies of the pictures that a page shows.

    Args:
        pictures: Those just judged, which may be in memory.
        store: Where scoring kept its previews. It spares a second decode, and it still has a
            baseline's pictures once their files have been painted over.
    """

    def __init__(self, pictures: Iterable[Picture] = (), store: FeatureCache | None = None) -> None:
        self._store = store
        self._given = defaultdict(list)  # the pictures in memory of two runs share their names
        for picture in pictures:
            self._given[picture.name].append(picture)

    def load(self, path: str, digest: str | None, side: int) -> Image.Image | None:
        """At most `side` pixels a side. None if the file has gone or changed, and was not kept."""
        stored = stored_preview(self._store, digest) if self._store and digest else None
        if image := stored or self._decoded(path, digest, side):
            image.thumbnail((side, side), Image.Resampling.LANCZOS)
        return image

    def _decoded(self, path: str, digest: str | None, side: int) -> Image.Image | None:
        for picture in self._given.get(path) or [file_picture(Path(path), path)]:
            with suppress(UnreadablePictureError):
                if picture.digest() == digest:
                    return Image.fromarray(picture.load(side))
        return None

    def thumbnail(self, path: str, digest: str | None, side: int) -> Thumbnail | None:
        image = self.load(path, digest, side)
        return Thumbnail.of(image) if image else None


def preview_store(cache: bool, report: object, save: object = None) -> FeatureCache | None:
    """Where scoring keeps previews, for a report now or for a saved run's later on.

    Without the feature cache, a report's are kept in a temporary folder.
    """
    if cache and (report or save):
        return FeatureCache()
    return TemporaryCache() if report else None


def thumbnail_side(total: int) -> int:
    """The longest side, in pixels, for a page of `total` thumbnails."""
    return int(min(max((_PAGE_PIXELS / max(total, 1)) ** 0.5, SMALLEST_SIDE), LARGEST_SIDE))


def data_url(image: Image.Image, kind: str, **options: Any) -> str:
    encoded = io.BytesIO()
    image.save(encoded, kind, **options)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(encoded.getvalue()).decode()}"
