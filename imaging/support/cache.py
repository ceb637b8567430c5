"""Features on disk: bounded, shared between processes, and never a reason for a run to fail.

Each entry is one file, written whole and then renamed, with a checksum over its key and content.
Whatever cannot be read or written is a miss.
"""

from __future__ import annotations

import hashlib
import math
import os
import random
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors.numpy import load, save

from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError

DEFAULT_LIMIT_GIB = 10.0

_LAYOUT = "features-1"  # a new layout gets a new folder
_CHECKSUM_BYTES = 32
_OUR_FILE = re.compile(r"([0-9a-f]{64}|\.[0-9a-f]{32})\.entry")  # an entry, or a killed run's draft
_SHARD_BYTES = 32 * 2**20
_SWEEP_SHARE = 1 / 16


def cache_folder() -> Path:
    """`ARTJUDGE_CACHE`, or the user's cache folder."""
    chosen = os.environ.get("ARTJUDGE_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("artjudge", appauthor=False)


class FeatureCache:
    """Named arrays by key. The key must hold everything that shapes them.

    Keys are hashed into 256 folders. Now and then a `put` sweeps the few that make up its shard,
    dropping what was used longest ago until the shard is within its share of the limit. So no
    process needs a lock, an index or a scan of the whole cache.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or cache_folder()) / _LAYOUT
        limit = _limit_bytes()
        # A small cache gets fewer shards, so that each still holds hundreds of entries.
        self._shards = 2 ** min(8, max(1, limit // _SHARD_BYTES).bit_length() - 1)
        self._shard_limit = limit / self._shards

    def get(self, key: str) -> dict[str, NDArray[Any]] | None:
        content = self.get_bytes(key)
        return None if content is None else load(content)

    def put(self, key: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.put_bytes(key, save({name: np.asarray(a, order="C") for name, a in arrays.items()}))

    def get_bytes(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            with path.open("rb", buffering=0) as file:
                checksum, content = file.read(_CHECKSUM_BYTES), file.readall()
        except OSError:
            return None
        if checksum != _checksum(path, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put_bytes(self, key: str, content: bytes) -> None:
        path = self._path(key)
        if len(content) > self._shard_limit:
            return
        with suppress(OSError), replacing(path) as draft:
            draft.write_bytes(_checksum(path, content) + content)
        # By chance, since short runs share no counter: four times while the free share fills.
        # SystemRandom leaves the caller's random state alone.
        chance = 4 * len(content) / (_SWEEP_SHARE * self._shard_limit)
        if random.SystemRandom().random() < chance:
            self._sweep(int(path.parent.name, 16) % self._shards)

    def _path(self, key: str) -> Path:
        name = hashlib.sha256(key.encode()).hexdigest()
        return self.folder / name[:2] / f"{name}.entry"

    def _sweep(self, shard: int) -> None:
        files = []
        for number in range(shard, 256, self._shards):
            with suppress(OSError), os.scandir(self.folder / f"{number:02x}") as entries:
                for entry in entries:
                    if _OUR_FILE.fullmatch(entry.name):
                        with suppress(OSError):  # another process may be sweeping too
                            status = entry.stat()
                            files.append((status.st_mtime_ns, status.st_size, entry.path))
        room = self._shard_limit * (1 - _SWEEP_SHARE)
        for _, size, path in sorted(files, reverse=True):
            room -= size
            if room < 0:
                with suppress(OSError):
                    Path(path).unlink()


def _checksum(path: Path, content: bytes) -> bytes:
    checksum = hashlib.sha256(path.name.encode())
    checksum.update(content)
    return checksum.digest()


def _limit_bytes() -> int:
    text = os.environ.get("ARTJUDGE_CACHE_GIB") or str(DEFAULT_LIMIT_GIB)
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return int(float(text) * 2**30)
    raise UsageError(f"ARTJUDGE_CACHE_GIB is {text!r}. Set it to a number of GiB, such as 2.5.")
