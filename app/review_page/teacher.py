"""The judge that the page's Teach button makes, which follows decisions that are taken back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.eval.judge.loaded import Judge
from artjudge.imaging.labels.decisions import Decisions
from artjudge.imaging.labels.identity import Identity
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import plain_name
from artjudge.recognizer.teaching import TAUGHT_FILE, TaughtExamples
from artjudge.review_page.index import Entry
from artjudge.review_page.snapshot import COPY, Snapshot

if TYPE_CHECKING:
    from artjudge.eval.training.teaching import Teaching


class Teacher:
    """What the page taught `base` last time still holds.

    Attributes:
        judge: The taught judge in `folder`, or `base`.
    """

    def __init__(self, base: Judge, folder: Path) -> None:
        self._base, self._folder = base, folder
        self._taught: dict[str, str] = {}
        """The labels that this page taught, by the digest of the file that was decided."""
        self._use(self._has_taught() and TaughtExamples.read(folder).parent == base.fingerprint)

    def teach(self, now: Snapshot, numbers: Iterable[int] | None = None) -> Teaching:
        """From the decisions on these pictures, or on all."""
        from artjudge.eval.training.teaching import teach_judge  # slow to import

        rows = [
            Labelled(now.entries[number].picture(now.folder), now.label(number))
            for number in (now.labels if numbers is None else numbers)
            if now.labelling.own[number] or not now.entries[number].original
        ]
        if not rows:
            raise UsageError("Correct a verdict or two first: the judge learns from those.")
        others = [entry for n, entry in now.entries.items() if now.standing(n) != COPY]
        result = teach_judge(
            self._base,
            rows,
            self._folder,
            overwrite=self._has_taught(),
            unlabelled=lambda: [entry.picture(now.folder) for entry in others],
        )
        self._use(True)
        self._settle(now)
        return result

    def is_outdated(self, decisions: Decisions) -> bool:
        """Whether a decision that the judge was taught has been changed or taken back."""
        for digest, label in self._taught.items():
            decision = decisions.own(Identity(digest, ""))
            if not decision or plain_name(decision.label) != label:
                return True
        return False

    def forget_withdrawn(self, now: Snapshot, entries: Sequence[Entry | None]) -> None:
        """Teach again with the same pictures, as they are decided now."""
        taught = [n for n in now.labels if (entry := entries[n]) and entry.untaught]
        if any(now.labelling.own[n] or not now.entries[n].original for n in taught):
            self.teach(now, taught)
        else:
            self._use(False)

    def _settle(self, now: Snapshot) -> None:
        """A label that was inherited lasts as long as the decision that it came from."""
        self._taught = {
            label.decision.identity.digest: plain_name(label.name)
            for number, label in now.labels.items()
            if now.entries[number].digest in self._taught
        }

    def _use(self, taught: bool) -> None:
        self.judge = Judge(self._folder, self._base.runtime) if taught else self._base
        given = self._base.taught.digests if self._base.taught else ()
        examples = self.judge.taught.labels_by_digest() if taught and self.judge.taught else {}
        self._taught = {
            digest: plain_name(examples[digest]) for digest in examples.keys() - set(given)
        }

    def _has_taught(self) -> bool:
        return (self._folder / TAUGHT_FILE).exists()
