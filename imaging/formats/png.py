"""Open a PNG past Pillow's limit on metadata, and check the sums that Pillow skips."""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from PIL.PngImagePlugin import PngImageFile

from artjudge.imaging.formats.cicp import cicp_profile

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_TEXTS = (b"tEXt", b"zTXt", b"iTXt")
_MOST_TEXT = 2**20  # bytes in all; Pillow refuses a file with more in one chunk
_MOST_PROFILE = 2**26


def open_png(file: IO[bytes]) -> PngImageFile:
    """Short texts stay, since EXIF and XMP in one may turn the picture."""
    dropped, profile, tagged, room = set(), None, None, _MOST_TEXT
    for index, (kind, body, checksum) in enumerate(_chunks(file)):
        if zlib.crc32(body, zlib.crc32(kind)) != int.from_bytes(checksum):
            if kind[:1].isupper():  # which marks a chunk that the picture needs
                raise OSError(f"its {kind.decode('latin-1')} data fails its checksum")
            dropped.add(index)
        elif kind == b"cICP":
            tagged = cicp_profile(*body[:2])
        elif kind == b"iCCP":
            profile = _inflated(body.partition(b"\0")[2][1:], _MOST_PROFILE)
            if len(profile) >= _MOST_TEXT:
                dropped.add(index)
        elif kind in _TEXTS:
            if (size := _text_size(kind, body, room)) < room:
                room -= size
            else:
                dropped.add(index)
    if dropped:
        parts = [_SIGNATURE]
        for index, (kind, body, checksum) in enumerate(_chunks(file)):
            if index not in dropped:
                parts += [len(body).to_bytes(4), kind, body, checksum]
        file = io.BytesIO(b"".join(parts))
    file.seek(0)
    image = PngImageFile(file)
    image.info["icc_profile"] = profile or tagged
    return image


def _chunks(file: IO[bytes]) -> Iterator[tuple[bytes, bytes, bytes]]:
    file.seek(len(_SIGNATURE))
    while len(head := file.read(8)) == 8:
        length, kind = struct.unpack(">I4s", head)
        if kind == b"IEND":
            yield kind, b"", zlib.crc32(kind).to_bytes(4)
            return
        yield kind, file.read(length), file.read(4)


def _text_size(kind: bytes, body: bytes, most: int) -> int:
    rest = body.partition(b"\0")[2]
    if kind == b"zTXt":
        return len(_inflated(rest[1:], most))
    if kind == b"iTXt" and rest.startswith(b"\1"):
        return len(_inflated(rest[2:].split(b"\0", 2)[-1], most))
    return len(body)


def _inflated(data: bytes, most: int) -> bytes:
    with suppress(zlib.error):
        return zlib.decompressobj().decompress(data, most)
    return b""
