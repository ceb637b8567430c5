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
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache as memoised
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors.numpy import load, save

from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError

Value = TypeVar("Value")

DEFAULT_LIMIT_GIB = 10.0

_LAYOUT = "features-1"  # a new layout gets a new folder
_CHECKSUM_BYTES = 32
_OUR_FILE = re.compile(r"([0-9a-f]{64}|\.[0-9a-f]{32})\.entry")  # an entry, or a killed run's draft
_SHARD_BYTES = 32 * 2**20
_SWEEP_SHARE = 1 / 16
_IMPORT = re.compile(rb"from (artjudge\.[\w.]+) import ([\w, ]*)")


@dataclass(frozen=True)
class Codec(Generic[Value]):
    """How a kind of value is stored."""

    encode: Callable[[Value], bytes]
    decode: Callable[[bytes], Value]


BYTES: Codec[bytes] = Codec(bytes, bytes)
ARRAYS: Codec[Any] = Codec(
    lambda arrays: save({name: np.asarray(array, order="C") for name, array in arrays.items()}),
    load,
)
"""For a dictionary of named arrays."""


def get_or_compute(
    cache: FeatureCache | None,
    key: str,
    compute: Callable[[], Value],
    codec: Codec[Value] = ARRAYS,
    keep: Callable[[], bool] = lambda: True,
) -> Value:
    """The value under `key`, or else what `compute` gives, which is stored if `keep()` agrees.

    The key must hold everything that shapes the value: for the code, its `code_digest`.
    """
    if cache and (stored := cache.get_bytes(key)) is not None:
        return codec.decode(stored)
    value = compute()
    if cache and keep():
        cache.put_bytes(key, codec.encode(value))
    return value


@memoised
def code_digest(*modules: str, imports: bool = True) -> str:
    """A hash of these modules' source and, with `imports`, of all that they import of artjudge.

    `imaging.support` is left out, since it shapes no value.
    """
    sources: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name in sources or name.startswith("artjudge.imaging.support"):
            continue
        sources[name] = _source(name)
        for module, names in _IMPORT.findall(sources[name]) if imports else ():
            waiting.append(module.decode())
            waiting += [f"{module.decode()}.{n}" for n in re.findall(r"\w+", names.decode())]
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


def _source(module: str) -> bytes:
    """Read without importing it. Empty for a name that is no module."""
    parts = module.split(".")
    package = find_spec(".".join(parts[:2])) if parts[0] == "artjudge" else None
    for folder in (package and package.submodule_search_locations) or ():
        stem = Path(folder, *parts[2:])
        for path in (stem.with_suffix(".py"), stem / "__init__.py"):
            if path.is_file():
                return path.read_bytes()
    return b""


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
        self.put_bytes(key, ARRAYS.encode(arrays))

    def __contains__(self, key: str) -> bool:
        return os.path.exists(self._path(key))  # noqa: PTH110 - Path.exists raises in a closed folder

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


class TemporaryCache(FeatureCache):
    """In a folder of its own, which is deleted with it."""

    def __init__(self) -> None:
        super().__init__(folder := Path(tempfile.mkdtemp(prefix="artjudge-")))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)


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
