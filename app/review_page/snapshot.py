"""The verdicts and the decisions as they stand at one moment, joined picture by picture."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from artjudge.eval.collection.labelling import Label, Labelling
from artjudge.imaging.inputs import shown
from artjudge.imaging.labels.decisions import Decision, Decisions, shared_ending
from artjudge.imaging.labels.identity import Identity
from artjudge.review_page.index import Entry

SETTLED, COPY = "settled", "copy"


class Snapshot:
    """Pictures are named by their number in the judged folder.

    Args:
        entries: By number; None for a picture that has gone.
        media: The judge's classes, whose spelling the labels take.
        relearning: Whether the taught judge may still hold a decision that was taken back.

    Attributes:
        entries: Those present. For a picture that the judge was taught with, the untaught verdict.
        labels: Of the pictures that have one.
    """

    def __init__(
        self,
        folder: Path,
        entries: Sequence[Entry | None],
        decisions: Decisions,
        media: Sequence[str],
        relearning: bool,
    ) -> None:
        self.folder = folder
        self.entries = {number: entry for number, entry in enumerate(entries) if entry}
        numbers = {entry.relative: number for number, entry in self.entries.items()}
        self._versions: dict[int, list[int]] = {}
        self._by_hash: dict[str, list[int]] = defaultdict(list)
        for number, entry in self.entries.items():
            self._by_hash[entry.digest].append(number)
            self._by_hash[entry.picture_id].append(number)
            if entry.original in numbers:
                best = numbers[entry.original]
                self._versions[number] = self._versions.setdefault(best, [best])
                self._versions[number].append(number)
        self._by_hash.pop("", None)
        identities = [entry.identity if entry else Identity("", "") for entry in entries]
        prefix = os.path.join(folder, "")  # noqa: PTH118 - a Path for each would take too long
        self._paths = [prefix + e.relative.replace("/", os.sep) if e else "" for e in entries]
        self.labelling = Labelling(decisions, identities, self._paths, media)
        self.labels: dict[int, Label] = {}
        for number, entry in self.entries.items():
            if label := self.labelling.of(number, self.versions(number)):
                self.labels[number] = label
            if entry.untaught and (label or relearning):
                self.entries[number] = entry.untaught

    def versions(self, number: int) -> list[int]:
        """The picture and its copies, best first."""
        return self._versions.get(number) or [number]

    def label(self, number: int) -> str:
        return self.labels[number].name if number in self.labels else ""

    def standing(self, number: int) -> str:
        entry = self.entries[number]
        return COPY if entry.original else SETTLED if number in self.labels else entry.standing

    def first_identical(self, number: int) -> int:
        """Of the files with this one's bytes, which share a decision, the one that holds it."""
        digest = self.entries[number].digest
        return next(n for n in self.versions(number) if self.entries[n].digest == digest)

    def follows(self, number: int) -> str | None:
        """The name of the file whose decision this picture takes, unless that is itself."""
        if not (label := self.labels.get(number)):
            return None
        if label.inherited:
            return shown(Path(os.path.relpath(label.decision.path, self.folder)))
        first = self.first_identical(number)
        return None if first == number else shown(Path(self.entries[first].relative))

    def decision(self, number: int, label: str) -> Decision:
        """`label` for this picture, as the label file stores it."""
        entry = self.entries[number]
        copies = {self.entries[other].picture_id for other in self.versions(number)}
        others = tuple(sorted(copies - {entry.picture_id, ""}))
        return Decision(label, entry.identity, self._paths[number], shown(self.folder), others)

    def holder(self, decision: Decision) -> int | None:
        """The picture that a decision was taken on, under whatever name it has now."""
        digest, picture_id = decision.identity
        numbers = self._by_hash.get(digest) or self._by_hash.get(picture_id)
        if not numbers or len(numbers) == 1:
            return numbers[0] if numbers else None
        return max(numbers, key=lambda number: shared_ending(self._paths[number], decision.path))
