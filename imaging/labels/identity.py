"""Identify a picture by its image data alone, so that a label survives an edit of metadata.

Label files store these ids, so what is hashed for a format must never change.
"""

from __future__ import annotations

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from artjudge.imaging.decode import unreadable_on_failure
from artjudge.imaging.formats.tiff import TIFF_STARTS
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import ArtjudgeError

PICTURE_ID = re.compile(r"p[0-9a-f]{32}")
"""The letter keeps a spreadsheet from reading an id as a number."""

_JPEG_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_JPEG_SCAN, _JPEG_FIRST_METADATA, _JPEG_END = b"\xda", b"\xe0", b"\xff\xd9"
_PNG_IMAGE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"fdAT")
_WEBP_IMAGE_CHUNKS = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")


class Identity(NamedTuple):
    digest: str
    """SHA-256 of the file's bytes."""
    picture_id: str
    """Hash of its image data, or "" if unknown."""


def identify(picture: Picture) -> Identity:
    """Both hashes, from one read. They are "" for a file that cannot be read."""
    loaded = picture.in_memory()
    return Identity(digest_of(loaded), picture_id(loaded))


def digest_of(picture: Picture) -> str:
    """Or "" for a file that cannot be read."""
    with suppress(ArtjudgeError):
        return picture.digest()
    return ""


def picture_id(picture: Picture) -> str:
    """A hash that keywords, captions, ratings and dates do not change. "" if unreadable."""
    with suppress(ArtjudgeError), unreadable_on_failure():
        hashed, size = hashlib.sha256(), 0
        for part in _image_data(picture.in_memory()):
            hashed.update(part)
            size += len(part)
        return f"p{hashed.hexdigest()[:32]}" if size else ""
    return ""


def _image_data(picture: Picture) -> Iterable[bytes]:
    """The coded data of the common formats, which is quick to find. Of the others, the pixels."""
    if isinstance(data := picture.content, bytes):
        if data.startswith(b"\xff\xd8"):
            return _jpeg_data(data)
        if data.startswith(b"\x89PNG"):
            return _png_data(data)
        if data.startswith(TIFF_STARTS):
            return _tiff_data(data)
        if data[8:12] == b"WEBP":
            return _webp_data(data)
    pixels = picture.load()
    return repr(pixels.shape).encode(), pixels.tobytes()


def _jpeg_data(data: bytes) -> Iterator[bytes]:
    """Tables, frame header and scans, without what phones append after the end marker."""
    position, tables = 2, list[bytes]()
    while segment := _JPEG_SEGMENT.search(data, position):
        position = segment.start(2) + max(2, int.from_bytes(segment[2]))
        if segment[1] == _JPEG_SCAN:
            # Editors reorder and merge the segments that hold the tables.
            yield bytes(sorted(b"".join(tables)))
            yield data[segment.start() :].partition(_JPEG_END)[0]
            return
        if segment[1] < _JPEG_FIRST_METADATA:
            tables.append(data[segment.end() : position])


def _png_data(data: bytes) -> Iterator[bytes]:
    position = 8
    while (kind := data[position + 4 : position + 8]) not in (b"", b"IEND"):
        end = position + 8 + int.from_bytes(data[position : position + 4])
        if kind in _PNG_IMAGE_CHUNKS:
            yield data[position + 8 : end]
        position = end + 4


def _webp_data(data: bytes) -> Iterator[bytes]:
    position = 12
    while (kind := data[position : position + 4]).strip(b"\0"):
        end = position + 8 + int.from_bytes(data[position + 4 : position + 8], "little")
        if kind in _WEBP_IMAGE_CHUNKS:
            yield data[position + 8 : end]
        position = end + end % 2


def _tiff_data(data: bytes) -> Iterator[bytes]:
    """The strips or tiles of every page that is no thumbnail."""
    import tifffile  # slow to import

    with tifffile.TiffFile(io.BytesIO(data)) as file:
        pages = [page.aspage() for page in file.pages]
        for page in [page for page in pages if not page.is_reduced] or pages:
            yield f"{page.imagewidth} {page.imagelength} {int(page.photometric)}".encode()
            if page.colormap is not None:
                yield page.colormap.astype("<u2").tobytes()
            for offset, count in zip(page.dataoffsets, page.databytecounts, strict=True):
                yield data[offset : offset + count]
