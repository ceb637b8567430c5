"""The rows of a label CSV as spreadsheets save it: any separator, a title, empty rows."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from artjudge.imaging.support.errors import ArtjudgeError

NO_VALUE = frozenset({"na", "n/a", "#n/a", "nan", "null", "\\n", "-"})
"""What spreadsheets, pandas, R and databases write in an empty cell, in lower case."""

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50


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

    def records(self) -> Iterator[tuple[int, list[str], dict[str, str]]]:
        """Line number, row and cells, less empty rows and repeats of the header."""
        header = [*map(_key, self.header)]
        for line, row in self.rows:
            cells = self.cells(row)
            if any(cells.values()) and (_key(row[0]) != header[0] or [*map(_key, row)] != header):
                yield line, row, cells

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
    return guard + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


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
) -> Sheet:
    """`headings` gives the headings that a field may have.

    The first wins where it is present; two of the others side by side are ambiguous. Where a
    misspelt heading would pass unnoticed, give `others`: the only further headings to allow.
    """
    try:
        text = table.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ArtjudgeError(f'{table} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except OSError as error:
        raise ArtjudgeError(f"Cannot read {table}: {error.strerror}. Check the path.") from error
    separator, header_line, header = _find_header(table, text, headings, required)
    if others is not None:
        _refuse_unknown(table, header, headings, others)
    columns = {field: _column(table, header, names) for field, names in headings.items()}
    lines = io.StringIO(text)
    *title, last = islice(lines, header_line)
    written = next(csv.reader([last[: csv.field_size_limit()]], delimiter=separator))
    sheet = Sheet(written, columns, [], "".join(title), separator)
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


def _find_header(
    table: Path, text: str, headings: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[str, int, list[str]]:
    """The separator, the header's line number and its headings."""
    plain = {field: set(map(_key, names)) for field, names in headings.items()}
    candidates = []
    for number, line in enumerate(islice(io.StringIO(text), _TITLE_ROWS), 1):
        for separator in _SEPARATORS:
            row = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
            header = [*map(_key, row)]
            fields = {field for field, names in plain.items() if names.intersection(header)}
            if fields.issuperset(required):
                # A title may hold a heading's word, but it has fewer, or more besides.
                fit = len(fields), -sum(map(bool, header))
                candidates.append((fit, (separator, number, header)))
    if candidates:
        return max(candidates, key=itemgetter(0))[1]
    wanted = ", and one headed ".join(" or ".join(map(repr, headings[f][:3])) for f in required)
    raise ArtjudgeError(f"{table} needs a column headed {wanted}. Add or rename the headings.")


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


def _column(table: Path, header: list[str], names: Sequence[str]) -> int:
    """The index of a field's column, or -1."""
    plain = [*map(_key, names)]
    accepted = plain[:1] if plain[0] in header else plain
    found = [index for index, heading in enumerate(header) if heading in accepted]
    if len(found) > 1:
        raise ArtjudgeError(
            f"{table} has the columns {' and '.join(repr(header[i]) for i in found)}, and either "
            f"could be meant. Head the right one, and no other, {names[0]!r}."
        )
    return found[0] if found else -1


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether an unclosed quote has run on to the end, taking later rows into the last cell."""
    return bool(row) and row[-1].endswith("\n") and row[-1].count(separator) >= width - 1


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()
