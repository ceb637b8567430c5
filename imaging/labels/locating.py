"""Find the picture that a label file's row means, after the file or the picture has moved."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from artjudge.imaging.inputs import Picture, collect, file_picture
from artjudge.imaging.labels.identity import PICTURE_ID, Identity, digest_of, identify, picture_id
from artjudge.imaging.support.errors import ArtjudgeError

Cells = Mapping[str, str]

LOST = "the picture that was labelled is gone or changed; label it again, or clear its digest"

_DIGEST = re.compile(r"[0-9a-f]{64}")

composed = partial(unicodedata.normalize, "NFC")
"""A name in the Unicode form that keyboards type. macOS stores accents apart from their letters."""


def locate(folder: Path, rows: Sequence[Cells], search: bool = True) -> list[Picture]:
    """Each row's picture. `folder` holds the label file.

    A row's `path` starts from there, or ends in its `found_in`. If it has a `digest`, only a file
    with those bytes, or with its `picture_id`, will do. With `search`, that file is looked for
    under any name.
    """
    names_in = cache(_names_in)
    pictures = [_at_its_path(folder, cells, names_in) for cells in rows]
    lost = [index for index, picture in enumerate(pictures) if picture.fault == LOST]
    if not (lost and search):
        return pictures
    found: dict[str, Picture] = {}
    for cells, picture in zip(rows, pictures, strict=True):
        if not picture.fault:
            found |= dict.fromkeys(filter(None, identity_in(cells)), picture)
    wanted = {key: index for index in lost for key in identity_in(rows[index]) if key}
    waiting = set(wanted.values()) - {wanted[key] for key in found.keys() & wanted.keys()}
    claimed = {os.path.realpath(picture.path or "") for picture in pictures if not picture.fault}
    for picture in _pictures_near(folder, [rows[index] for index in lost]):
        if not waiting:
            break
        if os.path.realpath(picture.path or "") not in claimed:
            for key in wanted.keys() & identify(picture):
                found.setdefault(key, picture)
                waiting.discard(wanted[key])
    for index in lost:
        if keys := [key for key in identity_in(rows[index]) if key in found]:
            pictures[index] = replace(found[keys[0]], relative=pictures[index].relative)
    return pictures


def digest_in(cells: Cells) -> str:
    digest = cells["digest"].lower()
    return digest if _DIGEST.fullmatch(digest) else ""


def identity_in(cells: Cells) -> Identity:
    """Empty without a digest: clearing that one cell gives the label to the file at `path`."""
    digest, stated = digest_in(cells), cells.get("picture_id", "").lower()
    return Identity(digest, stated if digest and PICTURE_ID.fullmatch(stated) else "")


def path_in(cells: Cells) -> Path:
    return Path(cells["path"].replace("\\", "/"))


def _at_its_path(folder: Path, cells: Cells, names_in: Callable[[Path], dict[str, str]]) -> Picture:
    path, stated = path_in(cells), identity_in(cells)
    tails = range(len(path.parts)) if cells["found_in"] else ()
    places = [folder / path, *(Path(cells["found_in"], *path.parts[tail:]) for tail in tails)]
    for place in places:
        picture = file_picture(_as_on_disk(place, names_in), path.as_posix())
        if not picture.fault and _has_identity(picture, stated):
            return picture
    first = file_picture(places[0], path.as_posix())
    return replace(first, fault=LOST) if stated.digest else first


def _has_identity(picture: Picture, stated: Identity) -> bool:
    if not stated.digest or digest_of(picture) == stated.digest:
        return True
    return bool(stated.picture_id) and picture_id(picture) == stated.picture_id


def _as_on_disk(path: Path, names_in: Callable[[Path], dict[str, str]]) -> Path:
    """`path`, with each part in the Unicode form that the disk has."""
    if str(path).isascii() or os.path.lexists(path) or path.parent == path:
        return path
    parent = _as_on_disk(path.parent, names_in)
    return parent / names_in(parent).get(composed(path.name), path.name)


def _names_in(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):
        return {composed(path.name): path.name for path in folder.iterdir()}
    return {}


def _pictures_near(folder: Path, lost: Sequence[Cells]) -> Iterator[Picture]:
    """Those of the folders that the rows came from, or where these are gone, of `folder`."""
    origins = dict.fromkeys(cells["found_in"] for cells in lost)
    for root in dict.fromkeys(Path(name) if os.path.isdir(name) else folder for name in origins):  # noqa: PTH112
        with suppress(ArtjudgeError):
            yield from collect(root)
