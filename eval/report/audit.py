"""The page of `artjudge audit --report`."""

from __future__ import annotations

from collections.abc import Sequence

from artjudge.eval.collection.audit import Audit, Entry
from artjudge.eval.report.cards import load_thumbnails
from artjudge.eval.report.pages import render
from artjudge.eval.report.thumbnails import Previews, thumbnail_side
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.outputs import PathLike, write_text
from artjudge.imaging.support.results import Table

_NEXT_SHOWN = 12  # after the doubtful records
_MOST_PICTURES = 2000


def write_audit(path: PathLike, result: Audit, pictures: Sequence[Picture]) -> None:
    doubtful = len(result.doubtful)
    shown = result.records[: min(doubtful + _NEXT_SHOWN, _MOST_PICTURES)]
    files = [(finding.path or "", finding.digest) for finding in shown]
    thumbnails = load_thumbnails(files, Previews(pictures), thumbnail_side(len(shown)))
    cards = [(finding, thumbnails[file]) for finding, file in zip(shown, files, strict=True)]
    unread = [(text, f"{count:,}") for text, count in result.unread_wordings.items()]
    lists = [
        Table("Wording that could not be read", ("Wording", "Records"), unread),
        _entries("Records not checked", result.unchecked),
        _entries("Records with no picture", result.records_without_picture),
        Table(
            "Pictures with no record", ("Picture",), [[p] for p in result.pictures_without_record]
        ),
        _entries("The other records, most doubtful first", result.records[len(shown) :]),
    ]
    page = render(
        "audit.html",
        title="Audit of the catalogue",
        subject=result.catalogue,
        judge=result.judge,
        tally=result.tally_table().rows,
        doubtful=cards[:doubtful],
        following=cards[doubtful:],
        lists=[table for table in lists if table.rows],
        notes=result.file_notes(),
    )
    write_text(path, page)


def _entries(title: str, entries: Sequence[Entry]) -> Table:
    rows = [(e.name, e.title, e.wording, e.path or "", e.reason) for e in entries]
    return Table(title, ("Record", "Title", "The catalogue says", "Picture", "Note"), rows)
