"""Tell the files that artjudge wrote from the user's own, and from those edited since.

Each holds a stamp, in its metadata or in a comment: "artjudge", the kind of file, and a checksum of
the whole file, taken while that checksum is all zeros. A painting's stamp also names its source.
"""

from __future__ import annotations

import hashlib
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

SIGNATURE = "artjudge paint"
SORTED_TREE, STUDY_SITE = "a sorted tree", "a study's site"
OUTPUT_FOLDERS = {
    ".artjudge-sorted.jsonl": SORTED_TREE,
    ".artjudge-demo": "the demo's folder",
    ".artjudge-study": STUDY_SITE,
}
"""The hidden file that marks each kind of folder that artjudge fills with pictures."""

OutputKind: TypeAlias = Literal["report", "table", "plot", "summary", "sidecar"]

_DIGITS = 16
_BLANK = "0" * _DIGITS
_STAMP = re.compile(
    rb"artjudge (?:paint (?P<source>[0-9a-f]{16})|(?P<kind>report|table|plot|summary|sidecar))"
    rb" (?P<checksum>[0-9a-f]{16})"
)
# What 0.2.0 wrote, which had no stamps.
_UNSTAMPED: dict[OutputKind, re.Pattern[bytes]] = {
    "report": re.compile(rb"(?s)\A<!doctype html>.{,999} artjudge</title>"),
    "summary": re.compile(rb'(?s)\A(### Gate: |<\?xml.{,200}name="artjudge gate")'),
    "plot": re.compile(rb"(Software\0|/Creator \(|<dc:title>)artjudge compare"),
}
_HEAD_BYTES = 16_384
_TAIL_BYTES = 2**18
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def stamp(kind: OutputKind) -> str:
    """What a file of this kind must hold for `sealed`."""
    return f"artjudge {kind} {_BLANK}"


def stamp_for(source: str) -> str:
    """What a painting must hold for `seal`. `source` is a digest in hexadecimal."""
    return f"{SIGNATURE} {source[:_DIGITS]} {_BLANK}"


def sealed(content: bytes) -> bytes:
    """`content` with the checksum of its stamp filled in, or unchanged if it has no stamp."""
    if not (found := _STAMP.search(content)):
        return content
    blank = _with_checksum(content, found, _BLANK)
    if found["kind"]:  # git may convert a text file's line ends, which is no edit
        blank = blank.replace(b"\r\n", b"\n")
    return _with_checksum(content, found, hashlib.sha256(blank).hexdigest()[:_DIGITS])


def seal(path: Path) -> None:
    """Fill in the checksum of a file that is complete."""
    path.write_bytes(sealed(path.read_bytes()))


def output_kind(path: Path) -> str | None:
    """Which kind of report, table or plot of artjudge's the file is, edited or not."""
    metadata = _metadata(path)
    if found := _STAMP.search(metadata):
        return found["kind"].decode() if found["kind"] else None
    return next((kind for kind, mark in _UNSTAMPED.items() if mark.search(metadata)), None)


def is_unedited_output(path: Path, kind: OutputKind) -> bool:
    """0.2.0's files have no checksum. Its tables and plots may have been edited for a paper."""
    if output_kind(path) != kind:
        return False
    content = path.read_bytes()
    return content == sealed(content) if _STAMP.search(content) else kind != "plot"


def output_folder_kind(folder: Path) -> str | None:
    """Such as "a sorted tree", or None for a folder that artjudge did not fill."""
    marked = (kind for mark, kind in OUTPUT_FOLDERS.items() if os.path.lexists(folder / mark))
    return next(marked, None)


def is_painted(path: Path) -> bool:
    return SIGNATURE.encode() in _metadata(path)


def source_of(path: Path) -> str | None:
    """The start of the digest of what the file was painted from, if it has a stamp."""
    found = _STAMP.search(_metadata(path))
    return found["source"].decode() if found and found["source"] else None


def is_unedited_painting(path: Path, source: str) -> bool:
    if source_of(path) != source[:_DIGITS]:
        return False
    content = path.read_bytes()
    return content == sealed(content)


def _metadata(path: Path) -> bytes:
    """The part of a file that would hold a stamp: its start, and the end of a text or a PDF."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
                if b"\0" in head and not head.startswith(b"%PDF"):
                    return head
                file.seek(max(len(head), path.stat().st_size - _TAIL_BYTES))
                return head + file.read()
    return b""


def _with_checksum(content: bytes, found: re.Match[bytes], checksum: str) -> bytes:
    changed = bytearray(content)
    changed[slice(*found.span("checksum"))] = checksum.encode()
    if content.startswith(_PNG_SIGNATURE):  # the chunk that holds the stamp ends with a CRC
        start = end = len(_PNG_SIGNATURE)
        while end < found.end():
            start, end = end, end + 12 + int.from_bytes(content[end : end + 4])
        changed[end - 4 : end] = zlib.crc32(changed[start + 4 : end - 4]).to_bytes(4)
    return bytes(changed)
