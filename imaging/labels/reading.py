"""Labelled pictures, from class folders, a label file or a catalogue."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture, collect, file_picture
from artjudge.imaging.labels.catalogue import Catalogue, CatalogueFile
from artjudge.imaging.labels.headings import ARTISTS, CLASS_HEADINGS, HEADINGS, PATHS
from artjudge.imaging.labels.layout import (
    SPLITS,
    class_name,
    normal_name,
    read_layout,
    wikiart_artists,
)
from artjudge.imaging.labels.locating import digest_in, locate
from artjudge.imaging.labels.table import NO_VALUE, Sheet, read_sheet
from artjudge.imaging.labels.workbook import WORKBOOK_SUFFIXES
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.results import abridged, counted

# Not any CSV: one that `classify --csv` left in the folder would pass for the truth.
_TABLE_NAMES = ("labels.csv", "labels.tsv", "metadata.csv")
_LEAST_DESCRIPTION_WORDS = 3  # "oil on canvas", where "red chalk" may be a class's name
_MOST_LONG_CLASS_NAMES = 20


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
    accession: str = ""
    """As the catalogue writes it."""
    process: str = ""
    """Of a print, where a catalogue's wording tells it."""


def read_labels(
    source: str | os.PathLike[str],
    *,
    label_column: str | None = None,
    artist_column: str | None = None,
    need_labels: bool = True,
    pictures: str | os.PathLike[str] | Sequence[Picture] | None = None,
    notes: list[str] | None = None,
    restored: Sheet | None = None,
) -> list[Labelled]:
    """Read a label file, a catalogue, a folder that holds `labels.csv`, or class folders.

    Args:
        source: The file, or the folder: `[split/]class/[artist/]picture`.
        label_column: The heading of the classes or the wording, if it has no usual name.
        artist_column: The heading of the artists, if it has no usual name.
        need_labels: Refuse a table that has no column of labels.
        pictures: What a table is joined to, or their folder. By default, the table's folder.
        notes: A list, to which is added whatever of a catalogue could not be joined or read.
        restored: The rows to read in place of the table's: see `label_file.current_labels`.
    """
    path = Path(source)
    table = table_in(path) if path.is_dir() else path
    named = {"label": label_column, "artist": artist_column}
    chosen = {field: (heading,) for field, heading in named.items() if heading}
    if not table:
        if chosen or pictures is not None:
            raise UsageError(f"{path} has no labels.csv to read. Give the CSV's path.")
        return _from_folders(collect(path))
    file = CatalogueFile(table, label_column, need_wording=need_labels, restored=restored)
    if pictures is None and not (need_labels and _is_catalogue(file)):
        return _from_table(table, chosen, need_labels, restored)
    if artist_column and not file.sheet.find([artist_column]):
        raise ArtjudgeError(f"{table} needs a column headed {artist_column!r}.")
    catalogue = file.join(_pictures_of(file) if pictures is None else collect(pictures))
    worded = _has_wording(file)
    if notes is not None:
        notes += catalogue.notes(wording=worded) + _notes_on_classes(catalogue) * worded
    return _from_catalogue(file, catalogue, worded, artist_column)


def is_catalogue(table: Path) -> bool:
    """Whether it is more than a CSV of paths and class names, and so must not be written to."""
    return table.stat().st_size > 0 and _is_catalogue(CatalogueFile(table))


def table_in(folder: Path) -> Path | None:
    tables = {path.name.lower(): path for path in folder.glob("*.[cCtT][sS][vV]")}
    return next((tables[name] for name in _TABLE_NAMES if name in tables), None)


def _is_catalogue(file: CatalogueFile) -> bool:
    sheet = file.sheet
    is_workbook = file.path.suffix.lower() in WORKBOOK_SUFFIXES
    has_classes = file.label_column or sheet.find(HEADINGS["label"])
    return is_workbook or not (sheet.find(HEADINGS["path"]) and has_classes) or _has_wording(file)


def _has_wording(file: CatalogueFile) -> bool:
    """Whether its labels describe works, as "oil on canvas" does, rather than name classes."""
    sheet = file.sheet
    if sheet.find(["digest"]) or normal_name(file.wording_heading) in CLASS_HEADINGS:
        return False
    by_number = not sheet.find(HEADINGS["path"])
    if by_number and not file.label_column:
        return True
    labels = [pair for pair in zip(file.labels, file.wordings, strict=True) if pair[0]]
    described = {pair for pair in labels if len(pair[0].split()) >= _LEAST_DESCRIPTION_WORDS}
    if 2 * sum(bool(wording) for _, wording in labels) < len(labels):
        return len(described) > _MOST_LONG_CLASS_NAMES and not file.label_column
    return by_number or any(wording for _, wording in described)


def _pictures_of(file: CatalogueFile) -> list[Picture]:
    """Those that its paths lead to, and if any row has none, all in its folder."""
    paths = [cell.replace("\\", "/") for cell in file.column(PATHS)]
    named = [file_picture(file.path.parent / path, path) for path in paths]
    pictures = {os.path.normpath(p.name): p for p in named if not p.fault}
    if any(picture.fault for picture in named):
        with suppress(ArtjudgeError):  # that there are none, which the join reports
            pictures = {os.path.normpath(p.name): p for p in collect(file.path.parent)} | pictures
    return list(pictures.values())


def _from_catalogue(
    file: CatalogueFile, catalogue: Catalogue, worded: bool, artist_column: str | None
) -> list[Labelled]:
    names = HEADINGS | {"artist": (artist_column,) if artist_column else ARTISTS}
    columns = {field: file.column(names[field]) for field in names} | {"label": file.labels}
    row_of_line = {line: index for index, (line, _) in enumerate(file.rows)}
    labelled = {}
    for record in catalogue.records:
        cells = {field: column[row_of_line[record.line]] for field, column in columns.items()}
        if worded:
            cells["label"] = record.wording.label if record.wording else ""
        for picture in record.pictures:
            row = _from_row(picture, cells, f"{file.path}, line {record.line}")
            process = (record.wording and record.wording.process) or ""
            labelled[picture.name] = replace(row, accession=record.accession, process=process)
    return list(labelled.values())


def _notes_on_classes(catalogue: Catalogue) -> list[str]:
    notes = [
        f"Read {catalogue.path} as a catalogue, in which a wording such as 'oil on canvas' means "
        "'oil'. If its labels are classes of your own, head their column 'label'."
    ]
    if vague := [r.text for r in catalogue.records if r.wording and not r.wording.label]:
        notes.append(
            f"No label for {counted(len(vague), 'record')} whose wording fits several classes: "
            f"{abridged([*map(repr, dict.fromkeys(vague))])}."
        )
    return notes


def _from_folders(pictures: list[Picture]) -> list[Labelled]:
    places = read_layout([picture.relative for picture in pictures])
    return [
        Labelled(picture, place.label, place.artist, place.split)
        for picture, place in zip(pictures, places, strict=True)
        if place
    ]


def _from_table(
    table: Path, chosen: dict[str, tuple[str]], need_labels: bool, restored: Sheet | None
) -> list[Labelled]:
    required = list(dict.fromkeys(["path", *["label"] * need_labels, *chosen]))
    found: dict[str, tuple[int, Labelled]] = {}
    sheet = read_sheet(table, HEADINGS | chosen, required).with_rows_of(restored)
    rows = [(line, cells) for line, _, cells in sheet.records()]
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
