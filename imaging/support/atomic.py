"""Write a file so that an interrupted run leaves the old one or the new one, never half."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, with its suffix, that becomes `path` on success.

    A file that is replaced keeps its mode and its group, since other users may share it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        with suppress(OSError):  # there is no earlier file, or the file system has no owners
            shutil.copymode(path, draft)
            if hasattr(os, "chown"):
                os.chown(draft, -1, path.stat().st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
