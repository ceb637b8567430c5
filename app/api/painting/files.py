"""What `paint` reads, and where each painting goes: never onto an input, nor onto another."""

from __future__ import annotations

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture, PictureSource, collect
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError, UsageError
from artjudge.imaging.support.own_files import is_painted, is_unedited_painting, source_of
from artjudge.painter.export.files import FORMATS, check_format, format_of


def collect_sources(
    sources: PictureSource | Iterable[PictureSource], output: Path
) -> list[Picture]:
    """The pictures and plans, less the paintings that an earlier run left in a source folder."""
    single = isinstance(sources, (str, os.PathLike)) or hasattr(sources, "shape")
    given: list[Any] = [sources] if single or not isinstance(sources, Iterable) else list(sources)
    named = {Path(source).resolve() for source in given if isinstance(source, (str, os.PathLike))}
    pictures = collect(given)
    inside = output.resolve()
    if named.isdisjoint([inside, *inside.parents]):
        return pictures
    pictures = [
        picture
        for picture in pictures
        if picture.path is None
        or (path := picture.path.resolve()) in named
        or not (path.is_relative_to(inside) and is_painted(path))
    ]
    if not pictures:
        raise ArtjudgeError(f"There are only the earlier paintings in {output}. Give pictures.")
    return pictures


def is_plan(picture: Picture) -> bool:
    return picture.path is not None and format_of(picture.path) == "json" and not picture.fault


def destinations(
    pictures: Sequence[Picture], output: Path, file_format: str | None, exports: Sequence[str]
) -> list[list[Path]]:
    """For each picture, its main file and then its further exports."""
    formats = [name.lower().removeprefix(".") for name in (file_format or "png", *exports)]
    looks_like_file = format_of(output) in FORMATS or output.suffix.lower() in PICTURE_SUFFIXES
    if os.path.isdir(output) or not looks_like_file:  # noqa: PTH112 - takes any name
        mains = [output / f"{stem}.{formats[0]}" for stem in _distinct_stems(pictures)]
    elif len(pictures) > 1:
        raise UsageError(f"{len(pictures)} pictures do not fit in {output}. Name a folder.")
    elif file_format and formats[0] != format_of(output):
        raise UsageError(f"{output} is not a {formats[0]} file. Leave out the format.")
    else:
        formats[0], mains = format_of(output), [output]
    for name in formats:
        check_format(name)
    further = [name for name in dict.fromkeys(formats) if name != formats[0]]
    return [[main, *(main.with_suffix(f".{name}") for name in further)] for main in mains]


def origin(picture: Picture) -> str:
    """The digest of the source. For a plan, that of the picture which it was made from."""
    return (picture.path and is_plan(picture) and source_of(picture.path)) or picture.digest()


def objection(source: Picture, path: Path) -> str | None:
    """Why a painting of `source` may not take the place of this file."""
    try:
        if is_unedited_painting(path, origin(source)):
            return None
    except UnreadablePictureError:
        return None  # nothing will be painted, and the run says why
    what = "is not a painting of artjudge's"
    if source_of(path):
        what = "has been edited, or is of another source"
    elif is_painted(path):
        what = "is an earlier release's painting, which does not name its source"
    return f"{what}, and painting would overwrite it. Choose another output, or add --overwrite"


def _distinct_stems(pictures: Sequence[Picture]) -> list[str]:
    """cat.jpg and cat.png keep their suffixes; two of cat.jpg are numbered."""
    stems = [_stem(picture) for picture in pictures]
    counts = Counter(map(_folded, stems))
    taken = {stem for stem, count in counts.items() if count == 1}
    numbers: Counter[str] = Counter()
    for index, picture in enumerate(pictures):
        if counts[_folded(stems[index])] > 1:
            stem = whole = picture.relative
            while _folded(stem) in taken:
                numbers[whole] += 1
                stem = f"{whole}-{numbers[whole] + 1}"
            taken.add(_folded(stem))
            stems[index] = stem
    return stems


def _stem(picture: Picture) -> str:
    if picture.path is None:
        return picture.key.strip("<>").replace(" ", "-")
    return picture.relative[: -len(".json")] if is_plan(picture) else picture.key


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
