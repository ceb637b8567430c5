"""Turn the page's requests into rows of the label file, and undo them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from artjudge.imaging.inputs import collect, file_stamp, shown
from artjudge.imaging.labels.decisions import COPIES, UNCERTAIN, Decision, Decisions, full_path
from artjudge.imaging.labels.identity import identify
from artjudge.imaging.labels.journal import Change
from artjudge.imaging.labels.reading import label_in
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.review_page.snapshot import Snapshot

_LONGEST_NAME = 48


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    refused: dict[int, str] = field(default_factory=dict)
    """Why each of these pictures is left as it is."""


def plan_decisions(now: Snapshot, labels: Mapping[int, str], seen: Mapping[int, str]) -> Plan:
    """What to save for `labels`, by picture number. "" takes a decision back.

    `seen` has the label that the page showed for a picture. One that has been decided otherwise
    since, in another tab or a spreadsheet, is left alone.
    """
    plan = Plan()
    for number, text in labels.items():
        name, current = now.labelling.spelling(_class_name(text)), now.labels.get(number)
        before, follows = now.label(number), now.follows(number)
        best = now.versions(number)[0]
        if name == before:
            if current and not current.inherited and current.decision.is_guess:
                plan.changes.append(Change(before, now.decision(number, name)))
        elif current and not follows and seen.get(number, before) != before:
            plan.refused[number] = f"it was made {before} elsewhere"
        elif not current:  # the decision goes on the best version, so that every copy follows it
            plan.changes.append(Change("", now.decision(best, name)))
        elif number == best and follows:  # it stands for the file that was decided
            plan.changes.append(Change(before, current.decision._replace(label="")))
            plan.changes += [Change("", now.decision(best, name))] * bool(name)
        elif follows and not current.inherited:
            plan.refused[number] = f"it is identical to {follows}, so change that one"
        elif not name and follows:
            plan.refused[number] = f"it follows {follows}, so take that decision back"
        elif not name:
            plan.changes.append(Change(before, current.decision._replace(label="")))
        else:
            own = current.decision.identity.digest == now.entries[number].digest
            plan.changes.append(Change(before * own, now.decision(number, name)))
    return plan


def plan_undo(now: Snapshot, decisions: Decisions, made: Sequence[Change]) -> list[Change]:
    """The reverse of each change that still stands."""
    reverse = []
    for before, decision in made:
        found = decisions.own(decision.identity, decision.path)
        label = found.label if found and found.identity.digest == decision.identity.digest else ""
        if now.labelling.spelling(label) == decision.label:
            reverse.append(Change(label, decision._replace(label=before)))
    return reverse


class RowUpdater:
    """Gives each row of the label file its picture's present path, identity and copies.

    Attributes:
        folder_changed: Whether a decided file was renamed, edited or removed since it was judged.
    """

    def __init__(self, now: Snapshot, judged_all: bool) -> None:
        self._now, self._judged_all = now, judged_all
        self._moved: dict[str, Decision] | None = None
        self.folder_changed = False

    def __call__(self, decision: Decision) -> Decision | None:
        if (number := self._now.holder(decision)) is None:
            return None
        present = self._now.decision(number, decision.label)._replace(is_guess=decision.is_guess)
        if not self._judged_all:  # some of its copies may be still to come
            present = present._replace(copies=tuple(sorted({*present.copies, *decision.copies})))
        with suppress(OSError):
            status = os.stat(present.path)  # noqa: PTH116 - called for every row at every save
            if file_stamp(status) == tuple(self._now.entries[number].stamp):
                return present
        self.folder_changed = True
        if self._moved is None:
            self._moved = self._find_moved()
        moved = self._moved.get(present.identity.digest)
        return moved and present._replace(path=moved.path)

    def _find_moved(self) -> dict[str, Decision]:
        """The files that are not as they were judged, and have the size of one that was."""
        stamps = {entry.relative: tuple(entry.stamp) for entry in self._now.entries.values()}
        sizes = {size for size, _ in stamps.values()}
        moved = {}
        with suppress(ArtjudgeError):
            for picture in collect(self._now.folder):
                stamp = file_stamp(picture)
                if stamp[0] in sizes and stamp != stamps.get(picture.relative):
                    identity = identify(picture)
                    moved[identity.digest] = Decision("", identity, full_path(picture.path))
        return moved


def refusal_words(now: Snapshot, refused: Mapping[int, str]) -> list[str]:
    return [f"{shown(Path(now.entries[n].relative))}: {why}" for n, why in refused.items()]


def _class_name(text: str) -> str:
    name = label_in(text)
    fits = name[:1].isalnum() and name.isprintable() and len(name) <= _LONGEST_NAME
    if text and (not fits or name in (UNCERTAIN, COPIES)):
        raise UsageError(
            f"{text[:_LONGEST_NAME]!r} cannot name a class. Start with a letter or a digit, keep "
            f"to {_LONGEST_NAME} characters, and avoid 'uncertain', 'copies' and 'n/a'."
        )
    return name
