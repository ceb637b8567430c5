"""The rows of a CSV or XLSX file as spreadsheets save it: any separator, a title, empty rows."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

from artjudge.imaging.inputs import PICTURE_SUFFIXES
from artjudge.imaging.labels.workbook import (
    OTHER_WORKBOOK_SUFFIXES,
    WORKBOOK_SUFFIXES,
    read_workbook,
)
from artjudge.imaging.support.errors import ArtjudgeError

NO_VALUE = frozenset({"na", "n/a", "#n/a", "nan", "null", "\\n", "-"})
"""What spreadsheets, pandas, R and databases write in an empty cell, in lower case."""

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_NUMBER = re.compile(r"-[0-9]*(\.[0-9]+)?")  # or a dash, for no value
_Fit = tuple[int, ...]


@dataclass
class Sheet:
    """A table as it was saved, so that it can be written back with nothing lost."""

    header: list[str]
    columns: dict[str, int]
    """Where each field is, or -1."""
    rows: list[tuple[int, list[str]]]
    """Each with its line number."""
    title: str = ""
    separator: str = ","

    def cells(self, row: list[str]) -> dict[str, str]:
        return {
            field: row[column].strip("\0").strip() if 0 <= column < len(row) else ""
            for field, column in self.columns.items()
        }

    def find(self, names: Sequence[str]) -> list[int]:
        """The columns that have one of these headings, in the order of `names`."""
        keys = [*map(_key, self.header)]
        found = []
        for name in names:
            alike = [column for column, key in enumerate(keys) if key == _key(name)]
            # `classify --catalogue --csv` writes its `medium` beside the user's "Medium".
            exact = [column for column in alike if self.header[column] == name]
            found += exact if exact and "judged_as" in self.header else alike
        return list(dict.fromkeys(found))

    def filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        """`rows`, less the empty ones and repeats of the header."""
        header = [*map(_key, self.header)]
        for line, row in self.rows:
            if "".join(row).strip() and (_key(row[0]) != header[0] or [*map(_key, row)] != header):
                yield line, row

    def records(self) -> Iterator[tuple[int, list[str], dict[str, str]]]:
        """Line number, row and cells, for each row that fills in a field."""
        for line, row in self.filled_rows():
            if any((cells := self.cells(row)).values()):
                yield line, row, cells

    def with_rows_of(self, other: Sheet | None) -> Sheet:
        """Read through these columns. `other` is the same table, with any new columns last."""
        return replace(self, header=other.header, rows=other.rows) if other else self

    def text(self) -> str:
        file = io.StringIO()
        # All is quoted, for spreadsheets that also split cells at other separators.
        writer = csv.writer(
            file, delimiter=self.separator, quoting=csv.QUOTE_ALL, lineterminator="\n"
        )
        writer.writerows([self.header, *(row for _, row in self.rows)])
        return self.title + file.getvalue()


def as_text(cell: str, guard: str = "'") -> str:
    """The cell, with `guard` before it if a spreadsheet would run it as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return guard + cell if is_formula else cell


def read_rows(
    table: Path,
    headings: Mapping[str, Sequence[str]],
    required: Sequence[str],
    others: Sequence[str] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its cell for every field, "" where there is no such column."""
    sheet = read_sheet(table, headings, required, others)
    return ((line, cells) for line, _, cells in sheet.records())


def read_sheet(
    table: Path,
    headings: Mapping[str, Sequence[str]],
    required: Sequence[str],
    others: Sequence[str] | None = None,
    first_of_several: bool = False,
) -> Sheet:
    """Read a CSV or an XLSX file.

    Args:
        table: The file.
        headings: The headings that each field may have. The first wins where it is present.
        required: The fields by which the header is known.
        others: Where a misspelt heading would pass unnoticed, the only further headings to allow.
        first_of_several: Take the earliest of a field's headings, where two would be refused.
    """
    if table.is_dir():
        raise ArtjudgeError(f"{table} is a folder. Give a CSV or XLSX file.")
    if table.suffix.lower() in PICTURE_SUFFIXES:
        raise ArtjudgeError(f"{table} is a picture. Give a CSV or XLSX file.")
    if table.suffix.lower() in OTHER_WORKBOOK_SUFFIXES:
        raise ArtjudgeError(f'{table} cannot be read. Save it as XLSX, or as "CSV UTF-8".')
    read = _from_workbook if table.suffix.lower() in WORKBOOK_SUFFIXES else _from_text
    sheet = read(table, partial(_fit, headings, required))
    if sheet is None:
        wanted = [" or ".join(map(repr, dict.fromkeys(headings[f][:3]))) for f in required]
        raise ArtjudgeError(
            f"{table} needs a column headed {', and one headed '.join(wanted)}. "
            "Add or rename the headings."
        )
    if others is not None:
        _refuse_unknown(table, [*map(_key, sheet.header)], headings, others)
    for field, names in headings.items():
        found = sheet.find(names[:1]) or sheet.find(names)
        if len(found) > 1 and not first_of_several:
            raise ArtjudgeError(
                f"{table} has the columns {' and '.join(repr(sheet.header[i]) for i in found)}, "
                f"and either could be meant. Head the right one, and no other, {names[0]!r}."
            )
        sheet.columns[field] = found[0] if found else -1
    return sheet


def _fit(
    headings: Mapping[str, Sequence[str]], required: Sequence[str], row: Sequence[str]
) -> _Fit:
    """How like the header a row is. A title may hold a heading's word, but it has fewer fields."""
    if any(cell.strip().lower().endswith(tuple(PICTURE_SUFFIXES)) for cell in row):
        return ()  # a record, whose cells may be headings' words too: "photo", "medium"
    keys = [*map(_key, row)]
    fields = {field for field, names in headings.items() if {*keys} & {*map(_key, names)}}
    return (len(fields), -sum(map(bool, keys))) if fields.issuperset(required) else ()


def _from_workbook(table: Path, fit: Callable[[Sequence[str]], _Fit]) -> Sheet | None:
    sheets = {}
    for name, rows in read_workbook(table).items():
        if fit(header := max(rows[:_TITLE_ROWS], key=fit, default=[])):
            below = list(enumerate(rows, 1))[rows.index(header) + 1 :]
            sheets[name] = Sheet(header + [""] * (max(map(len, rows)) - len(header)), {}, below)
    if len(sheets) > 1:
        raise ArtjudgeError(
            f"{table} has records on the sheets {' and '.join(map(repr, sheets))}. "
            "Hide all but one, or save that one by itself."
        )
    return next(iter(sheets.values()), None)


def _from_text(table: Path, fit: Callable[[Sequence[str]], _Fit]) -> Sheet | None:
    try:
        text = table.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ArtjudgeError(f'{table} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except OSError as error:
        raise ArtjudgeError(f"Cannot read {table}: {error.strerror}. Check the path.") from error
    candidates = [
        (next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator)), number, separator)
        for number, line in enumerate(islice(io.StringIO(text), _TITLE_ROWS), 1)
        for separator in _SEPARATORS
    ]
    header, header_line, separator = max(candidates, key=lambda c: fit(c[0]), default=([], 0, ""))
    if not fit(header):
        return None
    lines = io.StringIO(text)
    *title, _ = islice(lines, header_line)
    sheet = Sheet(header, {}, [], "".join(title), separator)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in rows:
            if "".join(row[len(header) :]).strip() or _swallows_rows(row, separator, len(header)):
                raise csv.Error("its cells do not line up with the header")
            sheet.rows.append((line, row))
            line = header_line + rows.line_num + 1
    except csv.Error as error:
        raise ArtjudgeError(
            f"{table}, line {line}: {error}. Put a cell that holds {separator!r} in double "
            "quotes, and close every quote."
        ) from error
    return sheet


def _refuse_unknown(
    table: Path, header: list[str], headings: Mapping[str, Sequence[str]], others: Sequence[str]
) -> None:
    known = {"", *map(_key, chain(others, *headings.values()))}
    if unknown := [heading for heading in header if heading not in known]:
        choices = ", ".join(repr(names[0]) for names in headings.values())
        raise ArtjudgeError(
            f"{table} has a column {unknown[0]!r}, which means nothing here. "
            f"Head it {choices}, or {others[0]!r} to have it passed over."
        )


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether an unclosed quote has run on to the end, taking later rows into the last cell."""
    return bool(row) and row[-1].endswith("\n") and row[-1].count(separator) >= width - 1


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()
