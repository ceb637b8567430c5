"""Write the pictures of one source so that only their pixels tell them apart."""

from __future__ import annotations

import io
import math
import secrets
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from PIL import Image

from artjudge.eval.study.key import Painting, Source
from artjudge.eval.study.pairing import SourcePictures
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError

FILE_PATTERN = "[0-9a-f]" * 16 + ".jpg"

_LARGEST_SIDE = 1024
_QUALITY = 92
_STRETCH_TOLERANCE = 0.02
_NOTICEABLE_ENLARGEMENT = 2


@dataclass(frozen=True)
class Written:
    source: Source
    stretched: list[str]
    """Paintings of another shape than the one that is shown."""
    enlarged: list[str]


def write_pictures(folder: Path, row: SourcePictures) -> Written:
    """Every file gets a random name, and the same format, width, height and length in bytes."""
    pictures = [*row.paintings, *filter(None, [row.photograph])]
    images, digests = zip(*map(_read, pictures), strict=True)
    paintings = images[: len(row.paintings)]
    shape = median(image.width / image.height for image in images[len(paintings) :] or paintings)
    side = min(max(max(image.size) for image in paintings), _LARGEST_SIDE)
    size = max(round(side * min(shape, 1)), 1), max(round(side / max(shape, 1)), 1)

    files = {f"{secrets.token_hex(8)}.jpg": _encode(image, size) for image in images}
    length = max(map(len, files.values()))
    for name in sorted(files):  # not in the methods' order, which the files' times would show
        (folder / name).write_bytes(files[name].ljust(length, b"\0"))  # a decoder ignores the tail

    names = list(files)
    entries = tuple(map(Painting, names, (picture.name for picture in row.paintings), digests))
    sizes = {entry.path: image.size for entry, image in zip(entries, paintings, strict=True)}
    return Written(
        Source(row.name, names[-1] if row.photograph else None, entries),
        [
            path
            for path, (w, h) in sizes.items()
            if abs(math.log(w / h / shape)) > _STRETCH_TOLERANCE
        ],
        [path for path, own in sizes.items() if _NOTICEABLE_ENLARGEMENT * max(own) <= side],
    )


def _read(picture: Picture) -> tuple[Image.Image, str]:
    held = picture.in_memory()  # so that the digest is of the very pixels that are shown
    try:
        return Image.fromarray(held.load(_LARGEST_SIDE)), held.digest()
    except UnreadablePictureError as error:
        raise ArtjudgeError(f"Cannot read {picture.name}: {error}. No study was made.") from error


def _encode(image: Image.Image, size: tuple[int, int]) -> bytes:
    encoded = io.BytesIO()
    image.resize(size, Image.Resampling.LANCZOS).save(
        encoded, "JPEG", quality=_QUALITY, subsampling=0
    )
    return encoded.getvalue()
