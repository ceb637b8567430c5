"""The CSV that a review saves its decisions to, which people and other reviews edit meanwhile."""

from __future__ import annotations

import os
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from artjudge.imaging.inputs import shown
from artjudge.imaging.labels.decisions import COPIES, UNCERTAIN, Decision, Decisions, full_path
from artjudge.imaging.labels.identity import PICTURE_ID, identify
from artjudge.imaging.labels.journal import UNMARKED, Change, Journal, journal_path, write_shared
from artjudge.imaging.labels.layout import SPLITS, normal_name
from artjudge.imaging.labels.locating import Cells, digest_in, identity_in, locate, path_in
from artjudge.imaging.labels.reading import (
    HEADINGS,
    Labelled,
    is_catalogue,
    label_in,
    read_labels,
    table_in,
)
from artjudge.imaging.labels.table import NO_VALUE, Sheet, as_text, read_sheet
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.locks import locked
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.results import abridged, counted

REVIEW_FILE = "review.csv"

# `classify --csv` writes these, by which a row that nobody has touched is known.
_VERDICT_FIELDS = ("judged_as", "uncertain", "inherited_as")
_HEADINGS = HEADINGS | {name: (name,) for name in (*_VERDICT_FIELDS, "copy_of", "copy_ids")}
# As spreadsheets of several languages save a cell that says "true".
_TRUE = frozenset({"true", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"})
_OUR_FIELDS = ("path", "label", "found_in", "digest", "picture_id", "copy_ids")
_FORMAT = 2
# The heading of an empty column, which a spreadsheet keeps whatever is done to the rows.
_MARK = re.compile(r"artjudge[-._](\d+)[-._]([0-9a-f]{8})")
_MOST_COPIES = 500  # ids in a cell; Excel allows 32,767 characters
_LOCK_SECONDS = 20


@dataclass(slots=True)
class _Row:
    cells: list[str]
    """As in the sheet, and shared with it."""
    decision: Decision
    """Its label is "" if the row decides nothing."""
    complete: bool = True
    """Whether the cells hold the picture's identity, or the file has been tried for it."""


class LabelFile:
    """Others' rows, columns, title and separator are kept.

    Attributes:
        decisions: What the file says, with any decisions that a stale save dropped.
        mark: Names the save that the file comes from. See `journal`.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.mark = path, UNMARKED
        self._real, self._folder = Path(os.path.realpath(path)), os.path.realpath(path.parent)
        self._stamp: object = "unread"
        self.refresh()

    def refresh(self) -> bool:
        """Read the file again if it has changed, and say whether it had."""
        if (stamp := self._current_stamp()) == self._stamp:
            return False
        exists = bool(stamp and stamp[0])
        if exists:
            sheet = read_sheet(self.path, _HEADINGS, ("path", "label"))
        else:
            sheet = Sheet([], dict.fromkeys(_HEADINGS, -1), [])
        marks = [found for heading in sheet.header if (found := _MARK.fullmatch(heading))]
        if marks and int(marks[0][1]) > _FORMAT:
            raise ArtjudgeError(f"A newer artjudge saved {self.path}. Upgrade this one.")
        self._rows, self._notes = self._read_rows(sheet)
        self._sheet, self._journal, self._restored = sheet, Journal(self._real), 0
        overwritten = exists and not marks and self.mark != UNMARKED
        self.mark = marks[0][2] if marks else UNMARKED
        if overwritten or (exists and self.mark in self._journal):
            self._restore(self._journal.changes_after(self.mark))
        else:
            self._journal.restart(self.mark if exists else None)
        self._index()
        self._stamp = stamp
        return True

    @property
    def is_stale(self) -> bool:
        """Whether the file on the disk lacks decisions, which the next `save` will put back."""
        return self._restored > 0

    @property
    def restored(self) -> Sheet | None:
        """The table with those decisions, if it is stale."""
        return self._sheet if self.is_stale else None

    def save(
        self,
        decisions: Sequence[Decision] = (),
        update: Callable[[Decision], Decision | None] = lambda _: None,
    ) -> None:
        """They are on the disk when this returns, or else the file is as it was.

        Args:
            decisions: Each replaces any other on a file with the same bytes.
            update: Given each row's decision, returns it with the picture's present path,
                identity and copies, or None if those are not known.
        """
        try:
            self._real.parent.mkdir(parents=True, exist_ok=True)
            with locked(self._real.with_name(f".{self._real.name}.saving"), _LOCK_SECONDS):
                self.refresh()
                stamp, self._stamp = self._stamp, "unsaved"
                updated = self._update_rows(update)
                changes = self._apply(decisions)
                if updated or changes or self.is_stale:
                    self._write(changes)
                    stamp = self._current_stamp()
                self._stamp = stamp
        except OSError as error:
            raise ArtjudgeError(
                f"Cannot save {self.path}: {error.strerror or error}. Close it in any other "
                "program, and check that you may write there and that the disk has room."
            ) from error

    def labelled(self) -> list[Labelled]:
        """The decided pictures. Those that cannot be found have a `fault`."""
        undecided = {id(row.cells) for row in self._rows} - {id(r.cells) for r in self._deciding()}
        records = [
            cells
            for _, row, cells in (self._sheet.records() if self._sheet.header else ())
            if id(row) not in undecided and label_in(cells["label"])
        ]
        pictures = locate(self.path.parent, records)
        return [
            Labelled(picture, label_in(cells["label"]), normal_name(cells["artist"]), _split(cells))
            for picture, cells in zip(pictures, records, strict=True)
        ]

    def _read_rows(self, sheet: Sheet) -> tuple[list[_Row], list[str]]:
        """The rows whose picture is known, and a note on the labels of the others."""
        records = list(sheet.records()) if sheet.header else []
        typed = iter(locate(self.path.parent, [c for _, _, c in records if not digest_in(c)]))
        rows, missing = [], []
        claims: dict[tuple[str, bool], tuple[str, int]] = {}
        for line, raw, cells in records:
            label, is_guess = _label_of(cells)
            identity = identity_in(cells)
            path = os.path.normpath(os.path.join(self._folder, path_in(cells)))  # noqa: PTH118
            complete = bool(identity.picture_id)
            if not identity.digest:
                picture = next(typed)
                identity, path = identify(picture), full_path(picture.path)
            if not identity.digest:
                missing += [f"line {line} ({cells['path']})"] * bool(label)
                continue
            copies = tuple(PICTURE_ID.findall(cells["copy_ids"]))
            decision = Decision(label, identity, path, cells["found_in"], copies, is_guess)
            rows.append(_Row(raw, decision, complete))
            if label:
                first, first_line = claims.setdefault((identity.digest, is_guess), (label, line))
                if first != label:
                    raise ArtjudgeError(
                        f"{self.path}, line {line} and line {first_line} give one picture two "
                        f"labels, {label} and {first}. Delete one, or if it means another file, "
                        "clear its digest."
                    )
        notes = [
            f"{self.path} labels files that cannot be read: {'; '.join(missing)}. Give each path "
            "in full, or from the folder that holds the CSV."
        ] * bool(missing)
        if missing and not rows and not any(map(_MARK.fullmatch, sheet.header)):
            raise ArtjudgeError(notes[0].replace("; ".join(missing), abridged(missing)))
        return rows, notes

    def _deciding(self) -> list[_Row]:
        labelled = [row for row in self._rows if row.decision.label]
        corrected = {row.decision.identity.digest for row in labelled if not row.decision.is_guess}
        return [
            row
            for row in labelled
            if not (row.decision.is_guess and row.decision.identity.digest in corrected)
        ]

    def _index(self) -> None:
        self.decisions = Decisions((row.decision for row in self._deciding()), self._notes)

    def _restore(self, changes: Sequence[Change]) -> None:
        """Make the changes again. Where the spreadsheet changed the same label, it wins."""
        read = Decisions(row.decision for row in self._deciding())
        labels: dict[str, str] = {}
        restored: dict[str, Decision | None] = {}
        overruled: dict[str, str] = {}
        for before, decision in changes:
            found = read.own(decision.identity, decision.path)
            if found and found.path == decision.path:  # its metadata may have changed since
                decision = decision._replace(identity=found.identity)
            digest = decision.identity.digest
            in_file = found.label if found and found.identity.digest == digest else ""
            overruled.pop(digest, None)
            if labels.get(digest, in_file) in ("", before, decision.label):
                labels[digest] = decision.label
                restored[digest] = decision if decision.label != in_file else None
            elif decision.label:
                overruled[digest] = f"{Path(decision.path).name} is {in_file}, not {decision.label}"
        self._restored = len(self._apply([*filter(None, restored.values())]))
        stale = f"{self.path} was saved from an older version"
        if self._restored:
            self._notes.append(
                f"{stale}. Restored from {self._journal.path.name}: "
                f"{counted(self._restored, 'later decision')}."
            )
        if overruled:
            names = abridged(list(overruled.values()))
            self._notes.append(f"{stale}, whose edits win over the review's: {names}.")

    def _update_rows(self, update: Callable[[Decision], Decision | None]) -> bool:
        """Give every row its picture's identity and present path. Says whether any changed."""
        digests = {row.decision.identity.digest for row in self._rows}
        changed = False
        for row in self._rows:
            old = row.decision
            new = update(old) or (old if row.complete else self._identified(row))
            if new.identity.digest != old.identity.digest and new.identity.digest in digests:
                continue  # that file has a row of its own
            digests.add(new.identity.digest)
            if new != old or not row.complete:
                before = row.cells.copy()
                self._fill(row, new)
                changed |= row.cells != before
        return changed

    def _identified(self, row: _Row) -> Decision:
        if row.decision.identity.picture_id:
            return row.decision
        (picture,) = locate(self.path.parent, [self._sheet.cells(row.cells)], search=False)
        if picture.fault:
            return row.decision
        return row.decision._replace(identity=identify(picture), path=full_path(picture.path))

    def _apply(self, decisions: Sequence[Decision]) -> list[Change]:
        by_digest = defaultdict(list)
        for row in self._rows:
            by_digest[row.decision.identity.digest].append(row)
        changes, dropped = [], set()
        for decision in {decision.identity.digest: decision for decision in decisions}.values():
            rows = by_digest[decision.identity.digest]
            labels = {row.decision.label for row in rows if not row.decision.is_guess} - {""}
            before = min(labels or {row.decision.label for row in rows} - {""}, default="")
            if not rows and decision.label:
                rows.append(_Row([], decision))
                self._rows.append(rows[0])
                self._sheet.rows.append((0, rows[0].cells))
            if before == decision.label and not any(row.decision.is_guess for row in rows):
                continue
            changes.append(Change(before, decision))
            for row in rows:
                own_path = decision.path if len(rows) == 1 else row.decision.path
                self._fill(row, decision._replace(path=own_path, is_guess=False))
                self._set(row, {"label": decision.label} | dict.fromkeys(_VERDICT_FIELDS, ""))
                ours = {self._sheet.columns[field] for field in _OUR_FIELDS}
                if not (decision.label or any(c for i, c in enumerate(row.cells) if i not in ours)):
                    dropped.add(id(row.cells))
        if dropped:
            self._rows = [row for row in self._rows if id(row.cells) not in dropped]
            self._sheet.rows = [row for row in self._sheet.rows if id(row[1]) not in dropped]
        return changes

    def _fill(self, row: _Row, decision: Decision) -> None:
        """Write all but the label, whose spelling is the user's."""
        sheet, path = self._sheet, Path(decision.path)
        for field in _OUR_FIELDS:
            if sheet.columns[field] < 0:
                sheet.columns[field] = len(sheet.header)
                sheet.header.append(_HEADINGS[field][0])
        if path.drive == Path(self._folder).drive:
            path = Path(os.path.relpath(path, self._folder))
        name = shown(path).replace(os.sep, "/")
        cells = {
            "path": f"./{name}" if name[0].isspace() else as_text(name, "./"),
            "found_in": decision.found_in,
            "copy_ids": " ".join(decision.copies[:_MOST_COPIES]),
        }
        self._set(row, cells | decision.identity._asdict())
        row.decision, row.complete = decision, True

    def _set(self, row: _Row, cells: Cells) -> None:
        row.cells += [""] * (len(self._sheet.header) - len(row.cells))
        for field, cell in cells.items():
            if (column := self._sheet.columns[field]) >= 0:
                row.cells[column] = cell

    def _write(self, changes: Sequence[Change]) -> None:
        header, mark = self._sheet.header, secrets.token_hex(4)
        column = next((i for i, name in enumerate(header) if _MARK.fullmatch(name)), len(header))
        header[column : column + 1] = [f"artjudge_{_FORMAT}_{mark}"]
        for _, cells in self._sheet.rows:
            cells += [""] * (len(header) - len(cells))
        # The byte order mark makes Excel read the file as UTF-8, and save it so.
        write_shared(self._real, self._sheet.text().encode("utf-8-sig"))
        self._journal.add(mark, changes)
        self.mark, self._restored = mark, 0
        self._index()

    def _current_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_size, status.st_mtime_ns, status.st_ino


def _label_of(cells: Cells) -> tuple[str, bool]:
    """The label that a row decides, or "", and whether it is only the judge's sure verdict."""
    label = label_in(cells["label"])
    if inherited := label_in(cells["inherited_as"]):
        return "" if label == inherited else label, False
    if not label or label != label_in(cells["judged_as"]):
        return label, False
    return "" if cells["uncertain"].lower() in _TRUE or cells["copy_of"] else label, True


def _split(cells: Cells) -> str:
    name = normal_name(cells["split"]).rstrip(".")
    return "" if name in NO_VALUE else SPLITS.get(name, name)


def read_decisions(source: Path) -> Decisions:
    """From a label file, a folder that holds one, or a folder of classes."""
    table = decision_table(source)
    return LabelFile(table).decisions if table else Decisions.of(_in_classes(source))


def decided_pictures(
    source: Path, pictures: Path | None = None, notes: list[str] | None = None
) -> list[Labelled]:
    """The labelled pictures of `source`. Those that cannot be found have a `fault`.

    Args:
        source: As for `read_decisions`, or a catalogue.
        pictures: The folder of a catalogue's pictures, if it is not the catalogue's own.
        notes: A list, to which is added what the user should know about the file.
    """
    if not (table := decision_table(source)):
        return _in_classes(source)
    if is_catalogue(table):
        return [row for row in read_labels(table, pictures=pictures, notes=notes) if row.label]
    file = LabelFile(table)
    if notes is not None:
        notes += file.decisions.notes
    return file.labelled()


def current_labels(
    source: PathLike,
    label_column: str | None = None,
    artist_column: str | None = None,
    pictures: PathLike | None = None,
    *,
    notes: list[str],
) -> list[Labelled]:
    """`read_labels`, with the decisions that a stale save dropped from a review's file."""
    table = table_in(Path(source)) if Path(source).is_dir() else Path(source)
    restored = None
    if table and journal_path(table.resolve()).exists():
        file = LabelFile(table)
        if restored := file.restored:
            notes += file.decisions.notes
    return read_labels(
        source,
        label_column=label_column,
        artist_column=artist_column,
        pictures=pictures,
        notes=notes,
        restored=restored,
    )


def decision_table(source: Path) -> Path | None:
    if not source.exists():
        raise ArtjudgeError(f"No such label file: {source}. Check the path.")
    if not source.is_dir():
        return source
    return source / REVIEW_FILE if (source / REVIEW_FILE).exists() else table_in(source)


def _in_classes(folder: Path) -> list[Labelled]:
    return [row for row in read_labels(folder) if row.label not in ("", UNCERTAIN, COPIES)]
