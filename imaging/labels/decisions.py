"""People's decisions, kept in a label file by each picture's content, and so through a rename."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from artjudge.imaging.inputs import shown
from artjudge.imaging.labels.locating import digest_in, digest_of, locate
from artjudge.imaging.labels.reading import HEADINGS, Labelled, label_in, read_labels, table_in
from artjudge.imaging.labels.table import Sheet, as_text, read_sheet
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.results import abridged

REVIEW_FILE = "review.csv"
NOT_ARTWORK = "not_artwork"
UNCERTAIN, COPIES = "uncertain", "copies"
"""Folders of a sorted tree that are no classes."""

# `classify --csv` writes these, by which a row that nobody has touched is known.
_GUESS = {name: (name,) for name in ("judged_as", "uncertain", "copy_of")}
# As spreadsheets of several languages save a cell that says "true".
_TRUE = frozenset({"true", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"})
_NEW_HEADINGS = {"path": "path", "label": "medium", "found_in": "found_in", "digest": "digest"}
_LOCK_SECONDS = 20


@dataclass(frozen=True)
class Decision:
    label: str
    """Or "" to take a decision back."""
    path: Path
    found_in: Path
    """The folder of the collection."""


class LabelFile:
    """Others may edit the file meanwhile. Their rows, columns, title and separator are kept."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.labels: dict[str, str] = {}
        """By digest."""
        self._stamp: object = "unread"
        self.refresh()

    def refresh(self) -> bool:
        """Read the file again if it has changed, and say whether it had."""
        if (stamp := self._current_stamp()) == self._stamp:
            return False
        if stamp and stamp[0]:
            sheet = read_sheet(self.path, HEADINGS | _GUESS, ("path", "label"))
        else:
            columns = dict.fromkeys([*HEADINGS, *_GUESS], -1)
            sheet = Sheet([], columns, [])
        records = list(sheet.records()) if sheet.header else []
        by_path = [cells for _, _, cells in records if not digest_in(cells)]
        digests = map(digest_of, locate(self.path.parent, by_path))
        missing = []
        rows: dict[str, list[list[str]]] = defaultdict(list)
        claims: dict[tuple[str, bool], tuple[str, int]] = {}
        for line, row, cells in records:
            label = label_in(cells["label"])
            if not (digest := digest_in(cells) or next(digests)):
                missing += [f"line {line} ({cells['path']})"] * bool(label)
                continue
            rows[digest].append(row)
            untouched = label == label_in(cells["judged_as"])
            doubtful = cells["uncertain"].lower() in _TRUE or cells["copy_of"]
            if label and not (untouched and doubtful):
                first, first_line = claims.setdefault((digest, untouched), (label, line))
                if first != label:
                    raise ArtjudgeError(
                        f"{self.path}, line {line} and line {first_line} give one picture two "
                        f"labels, {label} and {first}. Delete one."
                    )
        self.notes = [
            f"{self.path} labels files that cannot be read: {abridged(missing)}. Give each path "
            "in full, or from the folder that holds the CSV."
        ] * bool(missing)
        if missing and not rows:
            raise ArtjudgeError(*self.notes)
        ordered = sorted(claims.items(), key=lambda claim: not claim[0][1])  # corrections last
        self.labels = {digest: label for (digest, _), (label, _) in ordered}
        self._sheet, self._rows, self._stamp = sheet, rows, stamp
        return True

    def save(self, decisions: Mapping[str, Decision]) -> None:
        """By digest. They are on the disk when this returns, or else the file is as it was."""
        from filelock import FileLock  # slow to import

        real = Path(os.path.realpath(self.path))
        try:
            real.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(real.with_name(f".{real.name}.lock"), _LOCK_SECONDS):
                self.refresh()
                self._stamp = "unsaved"
                labels = self.labels | {digest: each.label for digest, each in decisions.items()}
                self._edit(decisions)
                with replacing(real) as draft, draft.open("wb") as file:
                    # The byte order mark makes Excel read the file as UTF-8, and save it so.
                    file.write(self._sheet.text().encode("utf-8-sig"))
                    file.flush()
                    os.fsync(file.fileno())
                self.labels = {digest: label for digest, label in labels.items() if label}
                self._stamp = self._current_stamp()
        except OSError as error:
            raise ArtjudgeError(
                f"Cannot save {self.path}: {error.strerror or error}. "
                "Close it in any other program, and check that its disk has room."
            ) from error

    def _edit(self, decisions: Mapping[str, Decision]) -> None:
        sheet = self._sheet
        for field, heading in _NEW_HEADINGS.items():
            if sheet.columns[field] < 0:
                sheet.columns[field] = len(sheet.header)
                sheet.header.append(heading)
        ours = {sheet.columns[field] for field in _NEW_HEADINGS}
        dropped = set()
        for digest, decision in decisions.items():
            rows = self._rows[digest]
            if not rows:
                rows.append([])
                sheet.rows.append((0, rows[0]))
            cells = {"label": decision.label, "digest": digest, "judged_as": "", "uncertain": ""}
            if len(rows) == 1:
                cells |= {
                    "path": self._cell_for(decision.path),
                    "found_in": shown(decision.found_in),
                }
            for row in rows:
                row += [""] * (len(sheet.header) - len(row))
                for field in (field for field in cells if sheet.columns[field] >= 0):
                    row[sheet.columns[field]] = cells[field]
                if not (decision.label or any(c for i, c in enumerate(row) if i not in ours)):
                    dropped.add(id(row))
            rows[:] = [row for row in rows if id(row) not in dropped]
        if dropped:
            sheet.rows = [each for each in sheet.rows if id(each[1]) not in dropped]

    def _cell_for(self, path: Path) -> str:
        start, path = self.path.parent.resolve(), path.parent.resolve() / path.name
        near = Path(os.path.relpath(path, start)) if path.drive == start.drive else path
        return as_text(shown(near).replace(os.sep, "/"), "./")

    def _current_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_size, status.st_mtime_ns, status.st_ino


def read_decisions(source: Path, notes: list[str] | None = None) -> dict[str, str]:
    """Labels by digest, from a label file, a folder that holds one, or a folder of classes.

    Labels that have no picture are named in `notes`.
    """
    if table := decision_table(source):
        file = LabelFile(table)
        if notes is not None:
            notes += file.notes
        return file.labels
    return {digest: row.label for row in _in_classes(source) if (digest := digest_of(row.picture))}


def decided_pictures(source: Path) -> list[Labelled]:
    """As `read_decisions`, with the pictures. Those that cannot be found have a `fault`."""
    if not (table := decision_table(source)):
        return _in_classes(source)
    labels = LabelFile(table).labels
    return [
        row
        for row in read_labels(table)
        if row.label and (row.picture.fault or labels.get(digest_of(row.picture)) == row.label)
    ]


def decision_table(source: Path) -> Path | None:
    if not source.exists():
        raise ArtjudgeError(f"No such label file: {source}. Check the path.")
    if not source.is_dir():
        return source
    return source / REVIEW_FILE if (source / REVIEW_FILE).exists() else table_in(source)


def _in_classes(folder: Path) -> list[Labelled]:
    return [row for row in read_labels(folder) if row.label not in ("", UNCERTAIN, COPIES)]
