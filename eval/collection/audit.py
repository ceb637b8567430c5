"""Rank a catalogue's records by how strongly their pictures contradict them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.collection.contradiction import (
    DOUBTFUL,
    Agreement,
    agreement,
    main_kind,
    with_other_records,
)
from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.imaging.inputs import Skipped
from artjudge.imaging.labels.catalogue import Catalogue, Record
from artjudge.imaging.labels.table import as_text
from artjudge.imaging.labels.wording import Wording
from artjudge.imaging.support.results import Result, Table, abridged, counted

if TYPE_CHECKING:
    import pandas

_OTHER_VIEW = re.compile(r"(?<![a-z])(back|verso|reverse|detail|label|frame)(?![a-z])")
_MOST_SHOWN = 30
_UNKNOWN_KIND = "the judge does not know its kind"


@dataclass(frozen=True)
class Entry:
    """A record, and what its wording was read as."""

    line: int
    accession: str
    title: str
    wording: str
    """As written."""
    kind: str | None
    media: tuple[str, ...]
    process: str | None
    path: str | None
    """Its picture. Of several, the front that agrees with it best."""
    pictures: tuple[str, ...]
    reason: str
    """What the picture says against it, or why it was not checked."""
    cells: Mapping[str, str] = field(repr=False)
    """The catalogue's own columns."""

    @property
    def name(self) -> str:
        return self.accession or f"line {self.line}"


@dataclass(frozen=True)
class Finding(Entry):
    """A record that was checked against its picture."""

    contradiction: float
    """From 0, where the judge is sure that the record is right, to 1."""
    doubtful: bool
    looks_like: str
    """The judge's answer in words."""
    judged_kind: str | None
    judged_medium: str
    digest: str = field(repr=False)


@dataclass(frozen=True)
class Audit(Result):
    judge: JudgeId
    catalogue: str
    records: tuple[Finding, ...] = field()  # type: ignore[assignment]
    """Most doubtful first."""
    unchecked: tuple[Entry, ...]
    """Records with a picture, whose wording or picture could not be read or judged."""
    records_without_picture: tuple[Entry, ...]
    pictures_without_record: tuple[str, ...]
    unread_wordings: Mapping[str, int]
    """How many records have each."""
    unreadable: tuple[Unreadable, ...]
    skipped: tuple[Skipped, ...]
    remarks: tuple[str, ...]

    @property
    def doubtful(self) -> list[Finding]:
        return [finding for finding in self.records if finding.doubtful]

    def to_frame(self) -> pandas.DataFrame:
        """A pandas table, with one row for each of `records`."""
        import pandas  # the caller's own

        return pandas.json_normalize(list(self.to_dict()["records"]))

    def tables(self) -> list[Table]:
        rows = [
            (f"{f.contradiction:.2f}", f.name, f.wording, f.looks_like, f.path or "")
            for f in self.doubtful[:_MOST_SHOWN]
        ]
        more = len(self.doubtful) > _MOST_SHOWN
        title = f"The {_MOST_SHOWN} most doubtful. --csv and --report have all." if more else ""
        headers = ("Contradiction", "Record", "The catalogue says", "It looks like", "Picture")
        return [Table(title, headers, rows)] * bool(rows) + [self.tally_table()]

    def tally_table(self) -> Table:
        counts = {
            "Records checked": len(self.records),
            "Of those, doubtful": len(self.doubtful),
            "Records not checked": len(self.unchecked),
            "Records with no picture": len(self.records_without_picture),
            "Pictures with no record": len(self.pictures_without_record),
        }
        return Table("", ("", "Count"), [(name, f"{n:,}") for name, n in counts.items()])

    def notes(self) -> list[str]:
        return [*self.file_notes(), *self.remarks]

    def file_notes(self) -> list[str]:
        skipped = [f"Skipped {file.path}: {file.reason}" for file in self.skipped]
        return [*unreadable_notes(self.unreadable), *skipped]

    def write_csv(self, file: TextIO) -> None:
        """A row for each record, most doubtful first, then one for each picture without."""
        groups = {
            "doubtful": self.doubtful,
            "checked": self.records[len(self.doubtful) :],
            "not checked": self.unchecked,
            "no picture": self.records_without_picture,
        }
        ours = ["status", "contradiction", "path", "looks_like", "reason", "read_as", "line"]
        theirs = next(entry.cells for entries in groups.values() for entry in entries)
        headings = [as_text(name) + " (catalogue)" * (name in ours) for name in theirs]
        # All text is quoted, for spreadsheets that also split cells at semicolons.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(ours + headings)
        for status, entries in groups.items():
            for entry in entries:
                found = entry if isinstance(entry, Finding) else None
                score, words = (found.contradiction, found.looks_like) if found else ("", "")
                texts = map(as_text, (words, entry.reason, ", ".join(entry.media)))
                path, cells = as_text(entry.path or "", "./"), map(as_text, entry.cells.values())
                writer.writerow([status, score, path, *texts, entry.line, *cells])
        for path in self.pictures_without_record:
            blanks = [""] * (len(ours) + len(headings) - 3)
            writer.writerow(["no record", "", as_text(path, "./"), *blanks])


@dataclass(frozen=True)
class _View:
    """One picture of a record."""

    record: Record
    wording: Wording
    agreement: Agreement
    seen: Assessment | Verdict

    def preference(self) -> tuple[bool, float]:
        """Lower is better. The back of a canvas says nothing of its medium."""
        name = self.seen.relative.rpartition("/")[2].lower()
        return bool(_OTHER_VIEW.search(name)), self.agreement.contradiction


def audit_catalogue(
    judge: JudgeId,
    catalogue: Catalogue,
    outcomes: Iterable[Assessment | Verdict | Unreadable],
    skipped: Sequence[Skipped] = (),
    pooled: Mapping[str, NDArray[np.floating]] | None = None,
) -> Audit:
    """Check each record against the outcomes of its pictures.

    `pooled` has `Assessment.pooled` by path, for outcomes that are verdicts and so lack it.
    """
    checked: dict[int, _View] = {}
    faults: dict[int, str] = {}
    unreadable, vectors = [], dict(pooled or {})
    for seen in outcomes:
        if isinstance(seen, Unreadable):
            unreadable.append(seen)
        elif isinstance(seen, Assessment) and seen.pooled is not None:
            vectors[seen.path] = seen.pooled
        for record in catalogue.records_of(seen.path):
            if isinstance(seen, Unreadable):
                faults[record.line] = "its picture could not be read"
            elif record.wording and (found := agreement(record.wording, seen)):
                view = _View(record, record.wording, found, seen)
                checked[record.line] = min(
                    checked.get(record.line, view), view, key=_View.preference
                )
            elif record.wording:
                faults[record.line] = _UNKNOWN_KIND
    views = list(checked.values())
    agreements = [view.agreement for view in views]
    if views and all(view.seen.path in vectors for view in views):
        rows = np.array([vectors[view.seen.path] for view in views])
        agreements = with_other_records(agreements, [view.wording for view in views], rows)
    findings = map(_finding, views, agreements)
    unchecked, without_picture = [], []
    for record in catalogue.records:
        unread = "its wording could not be read" if record.text else "it names no medium"
        if not record.pictures:
            without_picture.append(Entry(**_fields(record), reason=record.fault))
        elif record.line not in checked:
            unchecked.append(Entry(**_fields(record), reason=faults.get(record.line, unread)))
    remarks = catalogue.notes()
    if unknown := [e.kind or e.media[0] for e in unchecked if e.reason == _UNKNOWN_KIND]:
        remarks.append(
            f"Did not check {counted(len(unknown), 'record')} of a kind that the judge "
            f"{judge.name} does not know: {abridged(sorted(set(unknown)))}."
        )
    return Audit(
        judge,
        str(catalogue.path),
        tuple(sorted(findings, key=lambda finding: (-finding.contradiction, finding.line))),
        tuple(unchecked),
        tuple(without_picture),
        tuple(picture.name for picture in catalogue.without_record),
        catalogue.unread(),
        tuple(unreadable),
        tuple(skipped),
        tuple(remarks),
    )


def _fields(record: Record) -> dict[str, Any]:
    media = record.wording.media if record.wording else ()
    paths = tuple(picture.name for picture in record.pictures)
    return {
        "line": record.line,
        "accession": record.accession,
        "title": record.title,
        "wording": record.text,
        "kind": main_kind(record.wording) if record.wording else None,
        "media": media,
        "process": record.wording.process if record.wording else None,
        "path": paths[0] if paths else None,
        "pictures": paths,
        "cells": record.cells,
    }


def _finding(view: _View, found: Agreement) -> Finding:
    fields = _fields(view.record)
    fields["path"] = view.seen.path
    return Finding(
        **fields,
        reason=found.reason,
        contradiction=found.contradiction,
        doubtful=found.contradiction >= DOUBTFUL,
        looks_like=view.seen.words,
        judged_kind=view.seen.kind,
        judged_medium=view.seen.medium,
        digest=view.seen.digest,
    )
