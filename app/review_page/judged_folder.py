"""A folder's verdicts, which fill in from a thread of their own while the page is in use."""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.collection.classification import Classified, classify_each
from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.loaded import Judge
from artjudge.imaging.inputs import Picture, Skipped, collect, file_stamp
from artjudge.imaging.labels.catalogue import Catalogue
from artjudge.imaging.labels.identity import picture_id
from artjudge.imaging.support.cache import code_digest
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.review_page.index import Entry, Index

MOST_PICTURES = 200_000

_OUTSIDE = "it is a link that leads out of the folder; review the folder that holds the picture"


class JudgedFolder:
    """A picture's number is its place in `entries`. It is never given to other content.

    Args:
        base: The judge that `judge` was taught from, or `judge` itself.
        on_judged: Called from the judging thread once every picture has its verdict.
        catalogue: Its accession numbers keep different works from being taken for copies.
    """

    def __init__(
        self,
        folder: Path,
        judge: Judge,
        base: Judge,
        on_judged: Callable[[], None],
        catalogue: Catalogue | None = None,
    ) -> None:
        self.folder, self.judge, self._base, self._on_judged = folder, judge, base, on_judged
        self._catalogue = catalogue
        self._starting = threading.Lock()
        index = Index.read(folder) if judge.cache else Index()
        self._earlier = {entry.relative: entry for entry in index.entries}
        if index.judge != self._identity():
            index = Index()
        self.entries: list[Entry | None] = [*index.entries]
        self.numbers = {entry.relative: number for number, entry in enumerate(index.entries)}
        self.arrays = index.arrays
        """A row for each number: `embeddings` of unit length, and what a search by words reads."""
        self.unreadable, self.skipped = index.unreadable, list[Skipped]()
        self.done = self.total = len(index.entries)
        self.version, self.error = 0, ""
        self._listing = index.listing
        self._stopping = threading.Event()
        # With nothing to show meanwhile, a folder that cannot be reviewed is refused at once.
        self._start(None if index.entries else self._walk())

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def judge_again(self, judge: Judge) -> None:
        with self._starting:
            self.stop()
            self.judge, self._listing, self.done = judge, "", 0
            self._start(None)

    def look_again(self) -> None:
        """Judge the files that are new or changed, unless judging is under way."""
        if self._starting.acquire(blocking=False):
            if not self.busy:
                self._start(None)
            self._starting.release()

    def stop(self, seconds: float | None = None) -> None:
        self._stopping.set()
        self._thread.join(seconds)

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def present(self) -> list[tuple[int, Entry]]:
        return [(number, entry) for number, entry in enumerate(self.entries) if entry]

    def _start(self, pictures: list[Picture] | None) -> None:
        self._stopping.clear()
        self._thread = threading.Thread(target=self._run, args=(pictures,), daemon=True)
        self._thread.start()

    def _run(self, pictures: list[Picture] | None) -> None:
        try:
            self.error = ""
            self._judge_all(pictures or self._walk())
            if self._listing:
                self._on_judged()
        except Exception as error:  # the page must hear of it, whatever it is
            self.error = str(error) or type(error).__name__
        self.version += 1

    def _walk(self) -> list[Picture]:
        @cache
        def is_plain(relative: str) -> bool:
            """Whether no link is on the way, which is quicker to tell than where one leads."""
            if not relative:
                return True
            path = f"{self.folder}/{relative}"
            return is_plain(relative.rpartition("/")[0]) and not os.path.islink(path)  # noqa: PTH114

        skipped: list[Skipped] = []
        pictures = []
        for picture in collect(self.folder, skipped=skipped):
            if is_plain(picture.relative) or self.holds(picture):
                pictures.append(picture)
            else:
                skipped.append(Skipped(picture.name, _OUTSIDE))
        self.skipped = skipped
        if not pictures:
            raise ArtjudgeError(f"{self.folder} holds only links. Review the folder they lead to.")
        if len(pictures) > MOST_PICTURES:
            raise UsageError(
                f"{self.folder} holds {len(pictures):,} pictures, and a review takes up to "
                f"{MOST_PICTURES:,}. Review its subfolders one at a time, with one --labels file."
            )
        return pictures

    def holds(self, picture: Picture) -> bool:
        """Whether the file really lies in the folder, wherever links lead."""
        return os.path.realpath(picture.path or "").startswith(os.path.join(self.folder, ""))  # noqa: PTH118

    def _judge_all(self, pictures: list[Picture]) -> None:
        stamps = {picture.relative: file_stamp(picture) for picture in pictures}
        listing = hashlib.sha256(ascii(stamps).encode()).hexdigest()
        if listing == self._listing:
            return
        self._listing, self.done, self.total, self.unreadable = "", 0, len(pictures), []
        known = self._earlier | {entry.relative: entry for _, entry in self.present()}
        known = {name: e for name, e in known.items() if stamps.get(name) == tuple(e.stamp)}
        for relative in self.numbers.keys() - known.keys():
            self.entries[self.numbers.pop(relative)] = None
        pictures = [
            entry.picture(self.folder) if (entry := known.get(picture.relative)) else picture
            for picture in pictures
        ]
        relatives = {picture.name: picture.relative for picture in pictures}
        accession = self._catalogue.accession_of if self._catalogue else None
        for outcome in classify_each(self.judge, pictures, accession=accession):
            if isinstance(outcome, Unreadable):
                self.unreadable.append(outcome)
            else:
                seen, verdict = outcome
                earlier = known.get(verdict.relative)
                identity = earlier.picture_id if earlier else picture_id(seen.picture)
                facts = stamps[verdict.relative], identity, relatives.get(verdict.copy_of or "")
                entry = Entry.of(verdict, *facts)
                if untaught := self._untaught(seen, verdict):
                    entry = entry._replace(untaught=Entry.of(untaught, *facts))
                self._put(entry, seen)
            self.done += 1
            self.version += 1
            if self._stopping.is_set():
                break
        if self.done == self.total:
            self._listing = listing
        if self.judge.cache:
            kept = self.present()
            index = Index(self._identity(), self._listing, unreadable=self.unreadable)
            rows = {name: array[[n for n, _ in kept]] for name, array in self.arrays.items()}
            replace(index, entries=[entry for _, entry in kept], arrays=rows).write(self.folder)

    def _untaught(self, seen: Assessment, verdict: Classified) -> Classified | None:
        """The base judge's verdict, where the taught one only repeats a person's decision."""
        taught = self.judge.taught
        if self.judge is self._base or not (taught and taught.has_like(seen.embedding)):
            return None
        before = self._base.assess_one(seen.picture)
        return (
            None if isinstance(before, Unreadable) else Classified.judged(before, verdict.copy_of)
        )

    def _put(self, entry: Entry, seen: Assessment) -> None:
        number = self.numbers.get(entry.relative, len(self.entries))
        self._set_row(
            "embeddings", number, seen.embedding / (np.linalg.norm(seen.embedding) + 1e-12)
        )
        if seen.pooled is not None:
            self._set_row("pooled", number, seen.pooled)
            self._set_row("probabilities", number, np.array([*seen.probabilities.values()], "f2"))
        if seen.process_probabilities:
            self._set_row(
                "processes", number, np.array([*seen.process_probabilities.values()], "f2")
            )
        self.entries[number : number + 1] = [entry]
        self.numbers[entry.relative] = number

    def _set_row(self, name: str, number: int, row: NDArray[Any]) -> None:
        """The array grows for new pictures, and changes its width with a taught judge's classes."""
        array = self.arrays.get(name, np.zeros((0, len(row)), row.dtype))
        if number >= len(array) or array.shape[1] != len(row):
            kept = array[:, : len(row)]
            more = self.total if number >= len(array) else 0
            array = np.pad(kept, ((0, more), (0, len(row) - kept.shape[1])))
        array[number] = row
        self.arrays = self.arrays | {name: array}

    def _identity(self) -> str:
        """All that shapes the entries, beside the files."""
        catalogue = self._catalogue and file_stamp(self._catalogue.path.stat())
        return (
            f"{self.judge.fingerprint} {self.judge.arithmetic} {code_digest(__name__)} {catalogue}"
        )
