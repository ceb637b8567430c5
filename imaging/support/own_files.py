"""Tell the files that `artjudge paint` wrote from the user's own."""

from __future__ import annotations

from pathlib import Path

SIGNATURE = "artjudge paint"
"""Stands in the metadata, near the start, of every format that the painter writes."""

_HEAD_BYTES = 16_384


def is_painted(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return SIGNATURE.encode() in file.read(_HEAD_BYTES)
    except PermissionError:
        return False
