"""Send a worker's result back without its picture, which the receiver has: pixels are large."""

from __future__ import annotations

import io
import pickle
from typing import Any

from artjudge.imaging.inputs import Picture


def without_picture(result: object, picture: Picture) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            return "picture" if value is picture else None

    Pickler(file := io.BytesIO()).dump(result)
    return file.getvalue()


def with_picture(sent: bytes, picture: Picture) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Picture:
            return picture

    return Unpickler(io.BytesIO(sent)).load()
