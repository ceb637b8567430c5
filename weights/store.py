"""The one reader and writer of stored models: named arrays with a versioned JSON header."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError

SHIPPED = Path(__file__).parent

Arrays = dict[str, NDArray[Any]]
Header = dict[str, Any]
Migration = Callable[[Header, Arrays], tuple[Header, Arrays]]


def write_model(
    path: Path,
    kind: str,
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    version: int = 1,
) -> None:
    """Write a safetensors file. `kind` says in plain words what it is, such as "reference set"."""
    document = json.dumps({"kind": kind, "format": version, **header})
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        draft.write_bytes(save(packed, {"artjudge": document}))


def read_model(
    path: Path,
    kind: str,
    cure: str = "Restore it, or build it again.",
    migrations: Sequence[Migration] = (),
) -> tuple[Header, Arrays]:
    """What `write_model` wrote. `migrations` lead from each version of `kind` to the next."""
    try:
        with safe_open(path, "numpy") as stored:
            header = json.loads((stored.metadata() or {})["artjudge"])
            arrays = {name: stored.get_tensor(name) for name in stored.offset_keys()}
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise ArtjudgeError(
            f"{path} is missing, damaged or not a {kind} ({error}). {cure}"
        ) from error
    if header.pop("kind") != kind:
        raise ArtjudgeError(f"{path} is not a {kind}. Check the path.")
    if (version := header.pop("format")) > 1 + len(migrations):
        raise ArtjudgeError(f"{path} has format {version}, which is newer. Upgrade artjudge.")
    for migrate in migrations[version - 1 :]:
        header, arrays = migrate(header, arrays)
    return header, arrays
