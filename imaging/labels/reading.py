"""Labelled pictures, from class folders or from a CSV."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture, collect
from artjudge.imaging.labels.layout import (
    SPLITS,
    class_name,
    normal_name,
    read_layout,
    wikiart_artists,
)
from artjudge.imaging.labels.locating import digest_in, locate
from artjudge.imaging.labels.table import NO_VALUE, read_rows
from artjudge.imaging.support.errors import ArtjudgeError, UsageError

# Not any CSV: one that `classify --csv` left in the folder would pass for the truth.
_TABLE_NAMES = ("labels.csv", "labels.tsv", "metadata.csv")
HEADINGS = {
    "path": ("path", "file", "filename", "filepath", "image", "image path", "picture"),
    "label": ("medium", "label", "class"),
    "artist": ("artist", "artist name", "author", "painter", "creator"),
    "split": ("split", "subset"),
    "fold": ("fold",),
    "era": ("era",),
    "movement": ("movement", "style"),
    "digest": ("digest",),
    "found_in": ("found_in",),
}


@dataclass(frozen=True)
class Labelled:
    """A picture and what is known of it. Names are in lower case, and "" where absent."""

    picture: Picture
    label: str
    artist: str = ""
    split: str = ""
    """`train`, `test`, `val`, or any other name that the source gives."""
    fold: int | None = None
    era: str = ""
    movement: str = ""


def read_labels(
    source: str | os.PathLike[str],
    *,
    label_column: str | None = None,
    artist_column: str | None = None,
    need_labels: bool = True,
) -> list[Labelled]:
    """Read a CSV, a folder that holds `labels.csv`, or `[split/]class/[artist/]picture` folders."""
    path = Path(source)
    table = table_in(path) if path.is_dir() else path
    named = {"label": label_column, "artist": artist_column}
    chosen = {field: (heading,) for field, heading in named.items() if heading}
    if table:
        return _from_table(table, chosen, need_labels)
    if chosen:
        raise UsageError(f"{path} has no labels.csv to take a column from. Give the CSV's path.")
    return _from_folders(collect(path))


def table_in(folder: Path) -> Path | None:
    tables = {path.name.lower(): path for path in folder.glob("*.[cCtT][sS][vV]")}
    return next((tables[name] for name in _TABLE_NAMES if name in tables), None)


def _from_folders(pictures: list[Picture]) -> list[Labelled]:
    places = read_layout([picture.relative for picture in pictures])
    return [
        Labelled(picture, place.label, place.artist, place.split)
        for picture, place in zip(pictures, places, strict=True)
        if place
    ]


def _from_table(table: Path, chosen: dict[str, tuple[str]], need_labels: bool) -> list[Labelled]:
    required = list(dict.fromkeys(["path", *["label"] * need_labels, *chosen]))
    found: dict[str, tuple[int, Labelled]] = {}
    rows = list(read_rows(table, HEADINGS | chosen, required))
    pictures = locate(table.parent, [cells for _, cells in rows])
    for (line, cells), picture in zip(rows, pictures, strict=True):
        where = f"{table}, line {line}"
        if not cells["path"]:
            raise ArtjudgeError(f"{where} names no picture. Fill in its path, or delete the row.")
        item = _from_row(picture, cells, where)
        if item.picture.fault and not item.label and not _has_picture_suffix(cells["path"]):
            continue  # a note or a total under the table
        key = os.path.normpath(table.parent / item.picture.relative) + digest_in(cells)
        first_line, first = found.setdefault(key, (line, item))
        if replace(item, picture=first.picture) != first:
            raise ArtjudgeError(
                f"{where} and line {first_line} disagree about {cells['path']}. Delete one."
            )
    labelled = [item for _, item in found.values()]
    if not labelled:
        raise ArtjudgeError(f"{table} has no rows under its header. Add one for each picture.")
    if all(item.picture.fault for item in labelled):
        raise ArtjudgeError(
            f"None of the pictures in {table} exists, such as {labelled[0].picture.name}. "
            "Give each path in full, or from the folder that holds the CSV."
        )
    if any(item.artist for item in labelled):
        return labelled
    artists = wikiart_artists([item.picture.relative for item in labelled])
    return [replace(item, artist=name) for item, name in zip(labelled, artists, strict=True)]


def label_in(cell: str) -> str:
    name = normal_name(cell)
    return "" if name in NO_VALUE else class_name(name.rstrip("."))


def _from_row(picture: Picture, cells: dict[str, str], where: str) -> Labelled:
    names = {field: normal_name(cell) for field, cell in cells.items()}
    names = {field: "" if name in NO_VALUE else name for field, name in names.items()}
    fold = re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", names["fold"])
    if names["fold"] and not fold:
        raise ArtjudgeError(f"{where}: the fold is {cells['fold']!r}. Make it a whole number.")
    return Labelled(
        picture,
        label_in(cells["label"]),
        names["artist"],
        SPLITS.get(names["split"].rstrip("."), names["split"]),
        int(fold[1]) if fold else None,
        names["era"],
        names["movement"],
    )


def _has_picture_suffix(path: str) -> bool:
    return Path(path).suffix.lower() in PICTURE_SUFFIXES
