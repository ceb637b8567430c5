"""People's decisions, looked up by a picture's content, whatever its name or metadata."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from artjudge.imaging.inputs import shown
from artjudge.imaging.labels.identity import Identity, identify
from artjudge.imaging.labels.locating import LOST, composed
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.results import counted
from artjudge.imaging.support.workers import map_in_order

NOT_ARTWORK = "not_artwork"
UNCERTAIN, COPIES = "uncertain", "copies"
"""Folders of a sorted tree that are no classes."""

_MOST_NAMED = 20  # rows that get a note of their own; the rest share one


class Decision(NamedTuple):
    label: str
    """Or "" to take a decision back."""
    identity: Identity
    path: str
    """Where the picture was last seen, in full."""
    found_in: str = ""
    """The folder of the collection."""
    copies: tuple[str, ...] = ()
    """The `picture_id` of each known copy. They keep the label if the picture is removed."""
    is_guess: bool = False
    """A sure verdict in `classify --csv` that nobody has touched. Any correction wins over it."""


class Decisions:
    """Labels by picture.

    Attributes:
        all: Every decision, in the order given.
        notes: What the user should know about the file that they were read from.
    """

    def __init__(self, decisions: Iterable[Decision] = (), notes: Sequence[str] = ()) -> None:
        self.all, self.notes = [decision for decision in decisions if decision.label], notes
        self._by_hash: dict[str, list[Decision]] = defaultdict(list)
        self._by_copy = {copy: decision for decision in self.all for copy in decision.copies}
        for decision in self.all:
            for key in filter(None, decision.identity):
                self._by_hash[key].append(decision)

    @classmethod
    def of(cls, rows: Iterable[Labelled], notes: Sequence[str] = ()) -> Decisions:
        """From labelled files, which are read for their identities."""
        labelled = [row for row in rows if row.label]
        identities = map_in_order(identify, [row.picture for row in labelled])
        decisions = [
            Decision(row.label, identity, full_path(row.picture.path))
            for row, identity in zip(labelled, identities, strict=True)
        ]
        return cls(decisions, notes)

    def __bool__(self) -> bool:
        return bool(self.all)

    def own(self, identity: Identity, path: str = "") -> Decision | None:
        """The decision on a file with these bytes, or else on one with this image data."""
        found = self._by_hash.get(identity.digest) or self._by_hash.get(identity.picture_id)
        if not found or len(found) == 1:
            return found[0] if found else None
        return max(found, key=lambda decision: shared_ending(decision.path, path))

    def on_copy_of(self, identity: Identity) -> Decision | None:
        """The decision on a picture of which this one was a copy when that was saved."""
        return self._by_copy.get(identity.picture_id)

    def unmatched_notes(
        self, matched: Collection[Decision], paths: Collection[str], count_others: bool
    ) -> list[str]:
        """Name the decisions that found no picture. `paths` are those of the pictures given."""
        used = {key for decision in matched for key in decision.identity if key}
        unused = [decision for decision in self.all if used.isdisjoint(decision.identity)]
        lost = [
            f"{shown(Path(decision.path))} ({decision.label})"
            for decision in unused
            if decision.path in paths or not os.path.exists(decision.path)  # noqa: PTH110
        ]
        notes = [f"The label of {name} matches nothing: {LOST}." for name in lost[:_MOST_NAMED]]
        if rest := lost[_MOST_NAMED:]:
            notes.append(f"Nor do the labels of {'; '.join(rest)}.")
        if count_others and (others := len(unused) - len(lost)):
            notes.append(f"Not used: {counted(others, 'label')} of files that were not given.")
        return notes


def full_path(path: Path | None) -> str:
    """Links are followed to the file's folder, but a file that is a link keeps its own name."""
    return os.path.join(os.path.realpath(path.parent), path.name) if path else ""  # noqa: PTH118


def shared_ending(path: str, other: str) -> int:
    """How many characters two paths share at their ends: most for a file and its earlier place."""
    pairs = zip(reversed(composed(path)), reversed(composed(other)), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
