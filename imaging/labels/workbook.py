"""The cells of an Excel workbook, as the text that they show."""

from __future__ import annotations

import re
import warnings
import zipfile
from datetime import datetime, time
from pathlib import Path

from artjudge.imaging.support.errors import ArtjudgeError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_WORKBOOK_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")

_MOST_BYTES = 2**30  # unpacked: about 20 million cells
_FIXED_FORMAT = re.compile(r"(0+)(?:\.(0+))?")


def read_workbook(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, by its name. A formula gives its last saved value."""
    from openpyxl import load_workbook  # slow to import

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it unpacks to over 1 GiB")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
            book = load_workbook(file, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                sheet.reset_dimensions()  # which some programs state wrongly
            return {
                sheet.title: [[_shown(c.value, c.number_format) for c in row] for row in sheet.rows]
                for sheet in sheets
            }
    except OSError as error:
        raise ArtjudgeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except Exception as error:  # openpyxl lets its ZIP and XML libraries' errors through
        raise ArtjudgeError(
            f"Cannot read {path} as a workbook: {error}. Save it again without a password, or as "
            '"CSV UTF-8".'
        ) from error


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return "" if value is None else str(value)
    # The accession number 1998.10 is stored as 1998.1, and only its format keeps the zero.
    if fixed := _FIXED_FORMAT.fullmatch(number_format or ""):
        padded = f"{value:0{len(fixed[0])}.{len(fixed[2] or '')}f}"
        if float(padded) == value:
            return padded
    return f"{value:.15g}"
