"""A lock between processes, which may be different users'."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_EVERYONE = 0o666  # the file stays behind, and the next user must be able to open it


@contextmanager
def locked(path: Path, seconds: float = -1) -> Iterator[None]:
    """Hold the lock file `path`. Raises `TimeoutError` after `seconds`; by default it waits."""
    from filelock import FileLock  # slow to import

    with FileLock(path, seconds, mode=_EVERYONE):
        yield
