"""What the page can ask and do: list, decide, undo, teach and export. It knows nothing of HTTP."""

from __future__ import annotations

import io
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.collection.classification import Classified
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.collection.streams import CsvRows
from artjudge.eval.judge.loaded import Judge
from artjudge.imaging.inputs import Skipped, shown
from artjudge.imaging.labels.catalogue import Catalogue
from artjudge.imaging.labels.decisions import NOT_ARTWORK
from artjudge.imaging.labels.journal import UNMARKED, Change
from artjudge.imaging.labels.label_file import LabelFile
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.results import counted
from artjudge.review_page.auditing import Auditing
from artjudge.review_page.deciding import RowUpdater, plan_decisions, plan_undo, refusal_words
from artjudge.review_page.index import Entry
from artjudge.review_page.judged_folder import JudgedFolder
from artjudge.review_page.listing import AUDIT, Query, listed, unclear_groups
from artjudge.review_page.searching import LookSearch
from artjudge.review_page.shortcuts import Shortcuts
from artjudge.review_page.snapshot import Snapshot
from artjudge.review_page.teacher import Teacher

_SIMILAR = 6
_MOST_PROBLEMS = 200
_PATIENCE = 5  # seconds to wait for judging to end


class Session:
    """One review of `folder`, saved to `labels`. With a `catalogue`, it lists that one's audit."""

    def __init__(
        self, folder: Path, labels: Path, base: Judge, catalogue: Catalogue | None = None
    ) -> None:
        self.labels = LabelFile(labels)
        self.sorted_folder = labels.with_name(f"{labels.stem}-sorted")
        self._teacher = Teacher(base, labels.with_name(f"{labels.stem}-judge"))
        self._shortcuts = Shortcuts(labels)
        self._lock, self._job = threading.RLock(), threading.Lock()
        self._changes: list[Sequence[Change]] = []
        self._version = 0
        self._snapshot: tuple[object, Snapshot] | None = None
        self._relearning, self._teaching_error = False, ""
        self._relearner: threading.Thread | None = None
        with self._lock:  # which `_tidy` waits for
            self.judged = JudgedFolder(folder, self._teacher.judge, base, self._tidy, catalogue)
        self._audit = Auditing(catalogue, self.judged) if catalogue else None
        self._by_look = LookSearch(self.judged) if base.pooled_backbone else None

    def snapshot(self) -> Snapshot:
        with self._lock:
            judged, decisions = self.judged, self.labels.decisions
            key = judged.version, self._version, judged.busy, self._relearning
            if not self._snapshot or self._snapshot[0] != key:
                relearning = judged.busy or self._teacher.is_outdated(decisions)
                entries, media = [*judged.entries], judged.judge.media
                self._snapshot = key, Snapshot(judged.folder, entries, decisions, media, relearning)
            return self._snapshot[1]

    def state(self) -> dict[str, Any]:
        judged, error = self.judged, self.judged.error or self._teaching_error
        try:
            self._refresh()
        except ArtjudgeError as problem:
            error = str(problem)
        with self._lock:
            busy, version = self._relearning or judged.busy, [judged.version, self._version]
            now = self.snapshot()
            classes = [*now.labelling.classes(), NOT_ARTWORK]
            keys = self._shortcuts.of(classes)
        problems: list[object] = [*judged.unreadable, *self._skipped()]
        counts = Counter(map(now.standing, now.entries))
        counts[AUDIT] = len(self._contradicted().keys() - now.labels.keys())
        notes = [*self.labels.decisions.notes] if busy else now.labelling.notes(count_others=False)
        return {
            "version": version,
            "folder": shown(judged.folder),
            "labels": shown(self.labels.path),
            "sorted": shown(self.sorted_folder),
            "judge": judged.judge.name,
            "classes": classes,
            "keys": keys,
            "counts": counts,
            "groups": unclear_groups(now),
            "audit": bool(self._audit),
            "searches_by_look": bool(self._by_look),
            "judging": {"done": judged.done, "total": judged.total} if busy else None,
            "problems": [vars(problem) for problem in problems[:_MOST_PROBLEMS]],
            "problem_count": len(problems),
            "notes": notes + (self._audit.catalogue.notes() if self._audit else []),
            "error": error,
        }

    def queue(self, query: Query) -> tuple[list[int], str]:
        """See `listed`."""
        return listed(self.snapshot(), query, self._contradicted(), self._by_look)

    def prepare_search(self) -> None:
        """Called once the page shows its first picture, which this would otherwise delay."""
        if self._by_look:
            self._by_look.prepare()

    def cards(self, numbers: Sequence[int]) -> list[dict[str, Any]]:
        """What the page shows of each of these pictures that is still there."""
        now = self.snapshot()
        return [
            describe(entry.verdict())
            | {
                "id": number,
                "name": shown(Path(entry.relative)),
                "label": now.label(number) or None,
                "record": self._audit and self._audit.record(number, entry.relative),
                "follows": now.follows(number),
                "original": entry.original and shown(Path(entry.original)),
            }
            for number in numbers
            if (entry := now.entries.get(number))
        ]

    def related(self, number: int) -> dict[str, Any]:
        """The picture's copies, and the settled works that are most like it."""
        self.entry(number)
        now, embeddings = self.snapshot(), self.judged.arrays["embeddings"]
        versions = now.versions(number)
        settled = [n for n in now.labels if not now.entries[n].original and n != versions[0]]
        nearest = np.argsort(-(embeddings @ embeddings[number])[settled])[:_SIMILAR].tolist()
        return {
            "similar": self.cards([settled[place] for place in nearest]),
            "copies": self.cards([other for other in versions if other != number][:_SIMILAR]),
            "copy_count": len(versions) - 1,
        }

    def decide(self, labels: Mapping[int, str], seen: Mapping[int, str]) -> dict[str, Any]:
        """See `plan_decisions`. Gives a number for `undo`, and what was refused and why."""
        with self._lock:
            self._refresh()
            now = self.snapshot()
            for number in labels:
                self.entry(number)
            plan = plan_decisions(now, labels, seen)
            self._save(plan.changes)
            self._changes.append(plan.changes)
            return {
                "change": len(self._changes) - 1 if plan.changes else None,
                "refused": list(plan.refused),
                "reasons": refusal_words(now, plan.refused),
            }

    def undo(self, change: int) -> dict[str, int]:
        """A picture that has been decided again since, as in another tab, is `kept` so."""
        if not 0 <= change < len(self._changes):
            raise UsageError("There is no such change to undo.")
        with self._lock:
            self._refresh()
            made = self._changes[change]
            reverse = plan_undo(self.snapshot(), self.labels.decisions, made)
            self._save(reverse)
            return {"undone": len(reverse), "kept": len(made) - len(reverse)}

    def teach(self) -> dict[str, Any]:
        with self._one_job():
            self._refresh()
            result = self._teacher.teach(self.snapshot())
            self._teaching_error = ""
            self.judged.judge_again(self._teacher.judge)
        message = f"{result.headline} The rest are being judged again."
        return {"message": message, "notes": result.warnings()}

    def table(self) -> str:
        file = io.StringIO()
        rows = CsvRows(file)
        for entry, verdict in self._verdicts():
            rows(replace(verdict, picture_id=entry.picture_id))
        for unreadable in self.judged.unreadable:
            rows(unreadable)
        rows.end(self._skipped())
        return file.getvalue()

    def sort(self, copy: bool) -> dict[str, Any]:
        self.judged.look_again()
        verdicts = self._verdicts()
        with self._one_job(), Sorter(self.sorted_folder, copy) as sorter:
            for entry, verdict in verdicts:
                sorter.place(entry.picture(self.judged.folder), verdict)
            notes = sorter.finish()
        message = f"Sorted {counted(len(verdicts))} into {shown(self.sorted_folder)}"
        return {"message": message, "notes": notes}

    def entry(self, number: int) -> Entry:
        entries = self.judged.entries
        if not (0 <= number < len(entries) and (entry := entries[number])):
            raise LookupError("That picture has gone or changed. Reload the page.")
        return entry

    def close(self) -> None:
        """Let a save, a teaching or a sorting that is under way end."""
        with self._job:
            self.judged.stop(_PATIENCE)
            with suppress(ArtjudgeError), self._lock:
                self._version += self.labels.refresh()
                if self.labels.is_stale:
                    self._save([])

    def _refresh(self) -> None:
        """Follow what others have done to the label file."""
        with self._lock:
            self._version += self.labels.refresh()
            if self.labels.is_stale:
                self._save([])
            idle = not (self._relearning or self._teaching_error or self.judged.busy)
            if idle and self._teacher.is_outdated(self.labels.decisions):
                self._relearning = True
                self._relearner = threading.Thread(target=self._relearn, daemon=True)
                self._relearner.start()

    def _relearn(self) -> None:
        try:
            with self._job:
                self._teacher.forget_withdrawn(self.snapshot(), [*self.judged.entries])
                self.judged.judge_again(self._teacher.judge)
        except (ArtjudgeError, OSError) as error:
            self._teaching_error = f"The judge still holds a decision that was taken back. {error}"
        finally:
            self._relearning = False

    def _save(self, changes: Sequence[Change], judged_all: bool = False) -> None:
        now = self.snapshot()
        update = RowUpdater(now, judged_all or not self.judged.busy)
        self.labels.save([update(change.decision) or change.decision for change in changes], update)
        self._version += 1
        if update.folder_changed:
            self.judged.look_again()

    def _tidy(self) -> None:
        """When judging ends. A file that artjudge has never saved is left as it is."""
        with self._lock, suppress(ArtjudgeError):
            if self.labels.mark != UNMARKED:
                self._save([], judged_all=True)

    def _contradicted(self) -> dict[int, float]:
        return self._audit.contradicted() if self._audit else {}

    def _skipped(self) -> list[Skipped]:
        own = shown(self.sorted_folder.resolve())
        return [file for file in self.judged.skipped if file.path != own]

    def _verdicts(self) -> list[tuple[Entry, Classified]]:
        self.judged.wait(_PATIENCE)
        self._refresh()
        if self._relearner:
            self._relearner.join(_PATIENCE)
            self.judged.wait(_PATIENCE)
        if self._relearning or self.judged.busy or self.judged.error:
            raise ArtjudgeError("Some pictures are not judged yet. Export when judging has ended.")
        now = self.snapshot()
        ordered = sorted(now.entries.items(), key=lambda item: item[1].relative.split("/"))
        return [(entry, entry.verdict().with_label(now.labels.get(n))) for n, entry in ordered]

    @contextmanager
    def _one_job(self) -> Iterator[None]:
        if not self._job.acquire(timeout=_PATIENCE):
            raise ArtjudgeError("The judge is being taught, or the tree sorted. Try again shortly.")
        try:
            yield
        finally:
            self._job.release()


def describe(verdict: Any) -> dict[str, Any]:
    """What the page shows of an assessment or a verdict."""
    medium = NOT_ARTWORK if verdict.not_artwork else verdict.medium
    unclear = f"{verdict.kind}?" if verdict.sure_of == "kind" else f"{medium}?"
    return {
        "medium": medium,
        "words": verdict.words if verdict.doubt or verdict.process else medium,
        "caption": verdict.words if verdict.not_artwork or not verdict.doubt else unclear,
        "probability": verdict.probability,
        "probabilities": verdict.probabilities,
        "doubt": verdict.doubt,
        "region": verdict.region,
    }
