"""What the page can ask and do: list, decide, undo, teach and export. It knows nothing of HTTP."""

from __future__ import annotations

import io
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.collection.classification import Classified
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.collection.streams import CsvRows
from artjudge.eval.judge.loaded import Judge
from artjudge.imaging.inputs import Skipped, shown
from artjudge.imaging.labels.decisions import (
    COPIES,
    NOT_ARTWORK,
    UNCERTAIN,
    Decision,
    LabelFile,
)
from artjudge.imaging.labels.layout import normal_name
from artjudge.imaging.labels.reading import Labelled, label_in
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.results import counted
from artjudge.recognizer.teaching import LESSON_FILE, Lesson
from artjudge.review_page.catalogue import Catalogue
from artjudge.review_page.index import DOUBTFUL, NO_ARTWORK, SURE, Entry

SETTLED, COPY = "settled", "copy"

_URGENCY = {DOUBTFUL: 0, NO_ARTWORK: 1, SURE: 2, SETTLED: 3, COPY: 4}
_FILTERS = {"open": {DOUBTFUL, NO_ARTWORK, SURE}, "all": set(_URGENCY)} | {k: {k} for k in _URGENCY}
_LONGEST_NAME = 48
_SIMILAR = 6
_MOST_PROBLEMS = 200
_PATIENCE = 5  # seconds to wait for judging to end


class Session:
    def __init__(self, folder: Path, labels: Path, base: Judge) -> None:
        """What the page taught `base` last time still holds."""
        self.labels = LabelFile(labels)
        self.judge_folder = labels.with_name(f"{labels.stem}-judge")
        self.sorted_folder = labels.with_name(f"{labels.stem}-sorted")
        self.base = judge = base
        if self._has_taught() and Lesson.read(self.judge_folder).parent == base.fingerprint:
            judge = Judge(self.judge_folder, base.runtime)
        self.catalogue = Catalogue(folder, judge)
        self._lock, self._job = threading.Lock(), threading.Lock()
        self._changes: list[dict[str, tuple[Entry, str, str]]] = []
        self._version = 0

    def state(self) -> dict[str, Any]:
        catalogue, error = self.catalogue, self.catalogue.error
        busy = catalogue.busy
        try:
            with self._lock:
                self._version += self.labels.refresh()
        except ArtjudgeError as problem:
            error = str(problem)
        version = [catalogue.version, self._version]
        problems: list[object] = [*catalogue.unreadable, *self._skipped()]
        classes = dict.fromkeys([*catalogue.judge.media, *self.labels.labels.values(), NOT_ARTWORK])
        return {
            "version": version,
            "folder": shown(catalogue.folder),
            "labels": shown(self.labels.path),
            "sorted": shown(self.sorted_folder),
            "judge": catalogue.judge.name,
            "classes": list(classes),
            "counts": Counter(self._standing(each) for _, each in catalogue.present()),
            "judging": {"done": catalogue.done, "total": catalogue.total} if busy else None,
            "problems": [vars(each) for each in problems[:_MOST_PROBLEMS]],
            "problem_count": len(problems),
            "error": error,
        }

    def queue(self, show: str, medium: str, search: str, order: str) -> list[int]:
        """The numbers of the pictures that pass the filters."""
        keys: dict[str, Callable[[Entry], Any]] = {
            "doubt": lambda each: (_URGENCY[self._standing(each)], each.probability),
            "class": lambda each: (self._label(each) or each.medium, -each.probability),
            "name": lambda each: each.relative,
        }
        if show not in _FILTERS or order not in keys:
            raise UsageError("The page asked for a filter that does not exist. Reload it.")
        words = normal_name(search).split()
        found = [
            (keys[order](each), number)
            for number, each in self.catalogue.present()
            if self._standing(each) in _FILTERS[show]
            and medium in ("", named := self._label(each) or each.medium)
            and (not words or all(map(normal_name(f"{each.relative} {named}").__contains__, words)))
        ]
        return [number for _, number in sorted(found)]

    def card(self, number: int) -> dict[str, Any]:
        entry = self.entry(number)
        return describe(entry.verdict()) | {
            "id": number,
            "name": shown(Path(entry.relative)),
            "label": self._label(entry),
            "original": entry.original and shown(Path(entry.original)),
        }

    def related(self, number: int) -> dict[str, Any]:
        """The picture's copies, and the settled works that are most like it."""
        entry, present = self.entry(number), self.catalogue.present()
        best = entry.original or entry.relative
        family = [
            n for n, each in present if best in (each.original, each.relative) and n != number
        ]
        labels = self.labels.labels
        settled = [n for n, each in present if each.digest in labels and not each.original]
        settled = [n for n in settled if n != number and n not in family[:_SIMILAR]]
        likeness = (self.catalogue.embeddings @ self.catalogue.embeddings[number])[settled]
        nearest = np.argsort(-likeness)[:_SIMILAR].tolist()
        return {
            "similar": [self.card(settled[place]) for place in nearest],
            "copies": [self.card(each) for each in family[:_SIMILAR]],
            "copy_count": len(family),
        }

    def decide(self, labels: Mapping[int, str]) -> int:
        """Save a label for each picture, or "" to reopen it. Gives a number for `undo`."""
        wanted = [(self.entry(number), _class_name(label)) for number, label in labels.items()]
        with self._lock:
            self.labels.refresh()
            before = self.labels.labels
            change = {each.digest: (each, before.get(each.digest, ""), new) for each, new in wanted}
            self._save([(each, new) for each, _, new in change.values()])
            self._changes.append(change)
            return len(self._changes) - 1

    def undo(self, change: int) -> None:
        """A picture that has been decided again since, as in another tab, stays so."""
        if not 0 <= change < len(self._changes):
            raise UsageError("There is no such change to undo.")
        with self._lock:
            self.labels.refresh()
            now, made = self.labels.labels, self._changes[change].items()
            self._save([(each, old) for key, (each, old, new) in made if now.get(key, "") == new])

    def teach(self) -> str:
        from artjudge.eval.training.teaching import teach_judge  # slow to import

        folder, labels = self.catalogue.folder, self.labels.labels
        rows = [
            Labelled(each.picture(folder), labels[each.digest])
            for _, each in self.catalogue.present()
            if each.digest in labels
        ]
        if not rows:
            raise UsageError("Correct a verdict or two first: the judge learns from those.")
        with self._one_job():
            result = teach_judge(self.base, rows, self.judge_folder, overwrite=self._has_taught())
            self.catalogue.judge_again(Judge(self.judge_folder, self.base.runtime))
        return f"{result.headline} The rest are being judged again."

    def table(self) -> str:
        file = io.StringIO()
        rows = CsvRows(file)
        for _, verdict in self._verdicts():
            rows(verdict)
        for each in self.catalogue.unreadable:
            rows(each)
        rows.end(self._skipped())
        return file.getvalue()

    def sort(self, copy: bool) -> str:
        with self._one_job():
            verdicts, sorter = self._verdicts(), Sorter(self.sorted_folder, copy)
            for entry, verdict in verdicts:
                sorter.place(entry.picture(self.catalogue.folder), verdict)
        return f"Sorted {counted(len(verdicts))} into {shown(self.sorted_folder)}"

    def entry(self, number: int) -> Entry:
        entries = self.catalogue.entries
        if not (0 <= number < len(entries) and (entry := entries[number])):
            raise LookupError("That picture has gone or changed. Reload the page.")
        return entry

    def close(self) -> None:
        """Let a save, a lesson or a sorting that is under way end."""
        with self._job, self._lock:
            self.catalogue.stop(_PATIENCE)

    def _skipped(self) -> list[Skipped]:
        own = shown(self.sorted_folder.resolve())
        return [each for each in self.catalogue.skipped if each.path != own]

    def _has_taught(self) -> bool:
        return (self.judge_folder / LESSON_FILE).exists()

    def _verdicts(self) -> list[tuple[Entry, Classified]]:
        self.catalogue.wait(_PATIENCE)
        if self.catalogue.busy or self.catalogue.error:
            raise ArtjudgeError("Some pictures are not judged yet. Export when judging has ended.")
        with self._lock:
            self._version += self.labels.refresh()
        entries = sorted((each for _, each in self.catalogue.present()), key=_walk_order)
        return [(each, each.verdict().with_decision(self._label(each))) for each in entries]

    def _save(self, labels: Sequence[tuple[Entry, str]]) -> None:
        folder = self.catalogue.folder
        self.labels.save(
            {each.digest: Decision(label, folder / each.relative, folder) for each, label in labels}
        )
        self._version += 1

    def _label(self, entry: Entry) -> str | None:
        """Its own decision, or else its best version's."""
        labels, catalogue = self.labels.labels, self.catalogue
        if entry.original and entry.digest not in labels:
            number = catalogue.numbers.get(entry.original)
            entry = entry if number is None else catalogue.entries[number] or entry
        return labels.get(entry.digest)

    def _standing(self, entry: Entry) -> str:
        if entry.original:
            return COPY
        return SETTLED if entry.digest in self.labels.labels else entry.standing

    @contextmanager
    def _one_job(self) -> Iterator[None]:
        if not self._job.acquire(blocking=False):
            raise ArtjudgeError("The judge is being taught, or the tree sorted. Try again shortly.")
        try:
            yield
        finally:
            self._job.release()


def describe(verdict: Any) -> dict[str, Any]:
    """What the page shows of an assessment or a verdict."""
    return {
        "medium": NOT_ARTWORK if verdict.not_artwork else verdict.medium,
        "words": verdict.words,
        "probability": verdict.probability,
        "probabilities": verdict.probabilities,
        "doubt": verdict.doubt,
        "region": verdict.region,
    }


def _class_name(text: str) -> str:
    name = label_in(text)
    fits = name[:1].isalnum() and name.isprintable() and len(name) <= _LONGEST_NAME
    if text and (not fits or name in (UNCERTAIN, COPIES)):
        raise UsageError(
            f"{text[:_LONGEST_NAME]!r} cannot name a class. Start with a letter or a digit, keep "
            f"to {_LONGEST_NAME} characters, and avoid 'uncertain', 'copies' and 'n/a'."
        )
    return name


def _walk_order(entry: Entry) -> list[str]:
    return entry.relative.split("/")
