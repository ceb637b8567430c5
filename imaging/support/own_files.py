"""Tell the files that `artjudge paint` wrote from the user's own, and from those edited since.

Every format holds a stamp in its metadata, near its start: the signature, the digest of the source,
and a checksum of the whole file, taken while that checksum is all zeros.
"""

from __future__ import annotations

import hashlib
import re
import zlib
from pathlib import Path

SIGNATURE = "artjudge paint"

_DIGITS = 16
_STAMP = re.compile(SIGNATURE.encode() + rb" ([0-9a-f]{16}) ([0-9a-f]{16})")
_HEAD_BYTES = 16_384


def stamp_for(source: str) -> str:
    """What a file's metadata must hold for `seal`. `source` is a digest in hexadecimal."""
    return f"{SIGNATURE} {source[:_DIGITS]} {'0' * _DIGITS}"


def seal(path: Path) -> None:
    """Fill in the checksum of a file that is complete."""
    path.write_bytes(_sealed(path.read_bytes()))


def is_painted(path: Path) -> bool:
    return SIGNATURE.encode() in _head(path)


def source_of(path: Path) -> str | None:
    """The start of the digest of what the file was painted from, if it has a stamp."""
    found = _STAMP.search(_head(path))
    return found[1].decode() if found else None


def is_unedited_painting(path: Path, source: str) -> bool:
    return source_of(path) == source[:_DIGITS] and (content := path.read_bytes()) == _sealed(
        content
    )


def _head(path: Path) -> bytes:
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except PermissionError:
        return b""


def _sealed(content: bytes) -> bytes:
    blank = _with_checksum(content, b"0" * _DIGITS)
    return _with_checksum(content, hashlib.sha256(blank).hexdigest()[:_DIGITS].encode())


def _with_checksum(content: bytes, checksum: bytes) -> bytes:
    found = _STAMP.search(content)
    assert found
    changed = bytearray(content)
    changed[found.start(2) : found.end(2)] = checksum
    if content.startswith(b"\x89PNG"):  # whose chunks each end with a check of their own
        start = content.rfind(b"eXIf", 0, found.start())
        end = start + 4 + int.from_bytes(content[start - 4 : start])
        changed[end : end + 4] = zlib.crc32(changed[start:end]).to_bytes(4)
    return bytes(changed)
