"""Find the picture that a label file's row means, after the file or the picture has moved."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from artjudge.imaging.inputs import Picture, collect, file_picture
from artjudge.imaging.support.errors import ArtjudgeError

Cells = Mapping[str, str]

_DIGEST = re.compile(r"[0-9a-f]{64}")
_LOST = "the picture that was labelled is gone or changed; label it again, or clear its digest"


def locate(folder: Path, rows: Sequence[Cells]) -> list[Picture]:
    """Each row's picture. `folder` holds the label file.

    A row's `path` starts from there, or ends in its `found_in`. If it has a `digest`, only a file
    with those bytes will do, and it is looked for under any name.
    """
    pictures = [_at_its_path(folder, cells) for cells in rows]
    lost = [cells for cells, each in zip(rows, pictures, strict=True) if each.fault == _LOST]
    wanted = {digest_in(cells) for cells in lost}
    found: dict[str, Picture] = {}
    known = {os.path.realpath(each.path) for each in pictures if each.path and not each.fault}
    for cells, picture in zip(rows, pictures, strict=True):
        if digest_in(cells) in wanted and not picture.fault:
            found[digest_in(cells)] = picture
    for picture in _pictures_near(folder, lost):
        if len(found) == len(wanted):
            break
        unclaimed = os.path.realpath(picture.path or "") not in known
        if unclaimed and (digest := digest_of(picture)) in wanted:
            found.setdefault(digest, picture)
    return [
        replace(found[digest_in(cells)], relative=each.relative)
        if each.fault == _LOST and digest_in(cells) in found
        else each
        for cells, each in zip(rows, pictures, strict=True)
    ]


def digest_in(cells: Cells) -> str:
    digest = cells["digest"].lower()
    return digest if _DIGEST.fullmatch(digest) else ""


def digest_of(picture: Picture) -> str:
    """Or "" for a file that cannot be read."""
    with suppress(ArtjudgeError):
        return picture.digest()
    return ""


def _at_its_path(folder: Path, cells: Cells) -> Picture:
    path, digest = Path(cells["path"].replace("\\", "/")), digest_in(cells)
    tails = range(len(path.parts)) if cells["found_in"] else ()
    places = [folder / path, *(Path(cells["found_in"], *path.parts[tail:]) for tail in tails)]
    for place in places:
        picture = file_picture(place, path.as_posix())
        if not picture.fault and (not digest or digest_of(picture) == digest):
            return picture
    first = file_picture(places[0], path.as_posix())
    return replace(first, fault=_LOST) if digest else first


def _pictures_near(folder: Path, lost: Sequence[Cells]) -> Iterator[Picture]:
    """Those of the folders that the rows came from, or where these are gone, of `folder`."""
    origins = dict.fromkeys(cells["found_in"] for cells in lost)
    for root in dict.fromkeys(Path(each) if os.path.isdir(each) else folder for each in origins):  # noqa: PTH112
        with suppress(ArtjudgeError):
            yield from collect(root)
