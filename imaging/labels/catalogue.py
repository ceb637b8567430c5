"""A museum's catalogue as it was exported, joined to its pictures, with its wording read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels import headings
from artjudge.imaging.labels.joining import join_by_accession, join_by_path
from artjudge.imaging.labels.layout import normal_name
from artjudge.imaging.labels.table import NO_VALUE, Sheet, read_sheet
from artjudge.imaging.labels.wording import WORDINGS_FILE, Wording, WordingTable
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.results import abridged, counted

_NO_FILE = "no file has its number"


@dataclass(frozen=True)
class Record:
    """One row of a catalogue."""

    line: int
    accession: str
    title: str
    artist: str
    text: str
    """What it says of the medium, as written."""
    wording: Wording | None
    """What that means, or None if it is empty or could not be read."""
    cells: Mapping[str, str] = field(repr=False)
    """The whole row, by heading."""
    pictures: tuple[Picture, ...] = ()
    fault: str = ""
    """Why it has no pictures."""

    @property
    def name(self) -> str:
        return self.accession or f"line {self.line}"


@dataclass(frozen=True)
class Catalogue:
    path: Path
    records: tuple[Record, ...]
    without_record: tuple[Picture, ...]

    def record_of(self, picture_name: str) -> Record | None:
        return next(iter(self.records_of(picture_name)), None)

    def records_of(self, picture_name: str) -> list[Record]:
        """Several only if they agree on its medium."""
        return self._by_picture.get(picture_name, [])

    def accession_of(self, picture: Picture) -> str | None:
        record = self.record_of(picture.name)
        return record.accession or None if record else None

    def unread(self) -> dict[str, int]:
        """How many records have each wording that could not be read, the commonest first."""
        texts = Counter(r.text for r in self.records if r.text and not r.wording)
        return dict(texts.most_common())

    def notes(self, wording: bool = True) -> list[str]:
        """What could not be joined and, with `wording`, what could not be read."""
        notes = []
        if lost := [record for record in self.records if record.fault]:
            names = [r.name + f" ({r.fault})" * (r.fault != _NO_FILE) for r in lost]
            notes.append(f"No picture for {counted(len(lost), 'record')}: {abridged(names)}.")
        if extra := [picture.name for picture in self.without_record]:
            notes.append(f"No record for {counted(len(extra))}: {abridged(extra)}.")
        if wording and (unread := self.unread()):
            notes.append(
                f"Could not read the wording of {counted(sum(unread.values()), 'record')}: "
                f"{abridged([repr(text) for text in unread])}. To explain one, add it to "
                f"{self.path.with_name(WORDINGS_FILE)}, under the headings wording,medium."
            )
        return notes

    @cached_property
    def _by_picture(self) -> dict[str, list[Record]]:
        return _claims(self.records)


class CatalogueFile:
    """A catalogue's rows and the columns that matter, before any picture is looked for.

    Args:
        path: A CSV or XLSX file. `wordings.csv` beside it extends the table of wordings.
        label_column: The heading of the wording, if it has no usual name.
        id_column: The heading of the accession numbers or paths, if it has no usual name.
        need_wording: Refuse a file that has no column for the medium.
        restored: The rows to read in place of the file's, if a stale save dropped some.
    """

    def __init__(
        self,
        path: Path,
        label_column: str | None = None,
        id_column: str | None = None,
        need_wording: bool = True,
        restored: Sheet | None = None,
    ) -> None:
        self.path, self.label_column = path, label_column
        self._paths = (id_column,) if id_column else headings.PATHS
        self._accessions = (id_column,) if id_column else headings.ACCESSIONS
        media = (label_column,) if label_column else headings.MEDIA
        parts = () if label_column else (headings.TECHNIQUES, headings.MATERIALS)
        others = () if label_column else (*headings.CLASS_HEADINGS, *headings.TYPES)
        fields = {
            "key": (*self._paths[:1], *self._accessions, *self._paths[1:]),
            "wording": (*media, *(name for names in parts for name in names), *others),
        }
        required = list(fields) if need_wording else ["key"]
        fields |= {"title": headings.TITLES, "artist": headings.ARTISTS}  # which mark the header
        saved = read_sheet(path, fields, required, first_of_several=True)
        self.sheet = sheet = saved.with_rows_of(restored)
        self.rows = list(sheet.filled_rows())
        self._wording_columns = (
            sheet.find(media[:1])[:1]
            or sheet.find(others[: len(headings.CLASS_HEADINGS)])[:1]
            or sheet.find(media)[:1]
            or [column for names in parts for column in sheet.find(names)[:1]]
            or sheet.find(others)[:1]
        )

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """As written. One that is empty or repeated has its column's number added."""
        names = [heading.strip() for heading in self.sheet.header]
        while not names[-1] and not any("".join(row[len(names) - 1 :]) for _, row in self.rows):
            names.pop()
        return tuple(
            name if name and name not in names[:index] else f"{name} (column {index + 1})".strip()
            for index, name in enumerate(names)
        )

    @property
    def wording_heading(self) -> str:
        return self.sheet.header[self._wording_columns[0]] if self._wording_columns else ""

    def column(self, names: Sequence[str]) -> list[str]:
        """The cells under the first of `names` that the file has, or else empty ones."""
        return self._cells(next(iter(self.sheet.find(names)), -1))

    @cached_property
    def labels(self) -> list[str]:
        """Each row's cell for the medium, or its technique and its material."""
        rows = zip(*map(self._cells, self._wording_columns or [-1]), strict=True)
        return ["; ".join(filter(None, cells)) for cells in rows]

    @cached_property
    def texts(self) -> list[str]:
        """`labels`, and where one is empty, the type of object."""
        types = self.column(() if self.label_column else headings.TYPES)
        return [label or kind for label, kind in zip(self.labels, types, strict=True)]

    @cached_property
    def wordings(self) -> list[Wording | None]:
        own = self.path.with_name(WORDINGS_FILE)
        return list(map(cache(WordingTable(own if own.is_file() else None).read), self.texts))

    def join(self, pictures: Sequence[Picture]) -> Catalogue:
        """By path where a row's path leads to a picture, and else by accession number."""
        if not self.rows:
            raise ArtjudgeError(f"{self.path} has no rows under its header. Add one for each work.")
        paths, by_path = self._best_join(self._paths, pictures, by_path=True)
        numbers, by_number = self._best_join(self._accessions, pictures, by_path=False)
        claimed = {index for indices in by_path for index in indices}
        joined = [
            named or [index for index in numbered if index not in claimed]
            for named, numbered in zip(by_path, by_number, strict=True)
        ]
        if not any(joined):
            keys = [cell for pair in zip(paths, numbers, strict=True) for cell in pair if cell]
            files = abridged([picture.relative for picture in pictures[:3]])
            raise ArtjudgeError(
                f"None of the pictures fits a record of {self.path}. Its records have "
                f"{abridged(keys[:3]) or 'no names'}, and the files are {files or 'none'}. "
                "Give the pictures' folder, and a column of their paths or accession numbers."
            )
        names = self.headings
        columns = numbers, self.column(headings.TITLES), self.column(headings.ARTISTS), self.texts
        records = [
            Record(
                line,
                number,
                title,
                artist,
                text,
                wording,
                dict(zip(names, row + [""] * len(names), strict=False)),
                tuple(pictures[index] for index in indices),
                "" if indices else f"no single file fits {path}" if path else _NO_FILE,
            )
            for (line, row), wording, indices, path, number, title, artist, text in zip(
                self.rows, self.wordings, joined, paths, *columns, strict=True
            )
            if indices or not _is_remark(row)
        ]
        taken = {index for indices in joined for index in indices}
        extra = tuple(p for index, p in enumerate(pictures) if index not in taken)
        return Catalogue(self.path, _without_conflicts(records), extra)

    def _best_join(
        self, names: Sequence[str], pictures: Sequence[Picture], by_path: bool
    ) -> tuple[list[str], list[list[int]]]:
        """Of the columns under `names`, the one that finds pictures for the most rows."""
        joins = []
        for cells in map(self._cells, self.sheet.find(names) or [-1]):
            if by_path:
                joins.append((cells, join_by_path(cells, self.path.parent, pictures)))
            else:
                joins.append((cells, join_by_accession(cells, pictures)))
        return max(joins, key=lambda join: sum(map(bool, join[1])))

    def _cells(self, column: int) -> list[str]:
        cells = (row[column].strip() if 0 <= column < len(row) else "" for _, row in self.rows)
        return ["" if cell.lower() in NO_VALUE else cell for cell in cells]


def read_catalogue(
    path: Path,
    pictures: Sequence[Picture],
    *,
    label_column: str | None = None,
    id_column: str | None = None,
    need_wording: bool = True,
) -> Catalogue:
    """Read a catalogue and join it to `pictures`. The arguments are `CatalogueFile`'s."""
    return CatalogueFile(path, label_column, id_column, need_wording).join(pictures)


def _claims(records: Sequence[Record]) -> dict[str, list[Record]]:
    """The records of each picture, by its name."""
    claims: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for picture in record.pictures:
            claims[picture.name].append(record)
    return claims


def _without_conflicts(records: Sequence[Record]) -> tuple[Record, ...]:
    """Records that claim one picture and disagree on its medium all lose it."""
    faults: dict[int, str] = {}
    for name, rivals in _claims(records).items():
        if len({rival.wording or normal_name(rival.text) for rival in rivals}) > 1:
            lines = abridged([str(rival.line) for rival in rivals]).replace(";", ",")
            faults |= {rival.line: f"lines {lines} disagree about {name}" for rival in rivals}
    return tuple(
        replace(record, pictures=(), fault=faults[record.line]) if record.line in faults else record
        for record in records
    )


def _is_remark(row: Sequence[str]) -> bool:
    """Whether it is words under the table, such as "Total" or "Exported on Monday"."""
    filled = [cell for cell in row if cell.strip()]
    return len(filled) == 1 and (filled[0].count(" ") > 1 or filled[0].strip(" :").isalpha())
