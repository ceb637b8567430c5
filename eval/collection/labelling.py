"""Which decision each picture of a collection takes: its own, or one on another version of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from artjudge.imaging.labels.decisions import NOT_ARTWORK, Decision, Decisions
from artjudge.imaging.labels.identity import Identity
from artjudge.imaging.support.names import plain_name


class Label(NamedTuple):
    name: str
    decision: Decision
    inherited: bool
    """Whether the decision was taken on another file."""


class Labelling:
    """Pictures are named by their index in `identities` and `paths`, which are in full.

    `media` are the judge's classes. A label never passes between two of `accessions`, even for
    identical files, such as a catalogue's placeholder for a missing photograph.

    Attributes:
        own: Each picture's own decision, or None.
    """

    def __init__(
        self,
        decisions: Decisions,
        identities: Sequence[Identity],
        paths: Sequence[str],
        media: Sequence[str],
        accessions: Sequence[str | None] = (),
    ) -> None:
        self._spellings = {plain_name(NOT_ARTWORK): NOT_ARTWORK}
        names = dict.fromkeys([*media, *(decision.label for decision in decisions.all)])
        self._names = {name: self.spelling(name) for name in names}
        self._decisions, self._identities, self._paths = decisions, identities, paths
        self.own = list(map(decisions.own, identities, paths))
        numbers = {path: number for path, number in zip(paths, accessions, strict=False) if number}
        for index, decision in enumerate(self.own if numbers else ()):
            if decision and len({numbers.get(decision.path), accessions[index]} - {None, ""}) > 1:
                self.own[index] = None
        self._by_best: dict[int, Label | None] = {}
        self._used = set(filter(None, self.own))
        self._present = frozenset(self._used)

    def spelling(self, name: str) -> str:
        """The judge's spelling of a class, or else the first: "red chalk" is "red-chalk"."""
        return self._spellings.setdefault(plain_name(name), name)

    def classes(self) -> list[str]:
        """The judge's media, and then those that only the decisions have."""
        return [name for name in dict.fromkeys(self._names.values()) if name != NOT_ARTWORK]

    def _inherited(self, versions: Sequence[int]) -> Label | None:
        """What a picture without a decision inherits: the best decided version's label.

        Failing that, it is the label of a version that has been removed since.
        """
        for index in versions:
            if decision := self.own[index]:
                return Label(self._names[decision.label], decision, True)
        for index in versions:
            decision = self._decisions.on_copy_of(self._identities[index])
            if decision and decision not in self._present:
                self._used.add(decision)
                return Label(self._names[decision.label], decision, True)
        return None

    def of(self, index: int, versions: Sequence[int]) -> Label | None:
        """`versions` are the picture and its copies, best first."""
        if decision := self.own[index]:
            return Label(self._names[decision.label], decision, False)
        if versions[0] not in self._by_best:
            self._by_best[versions[0]] = self._inherited(versions)
        return self._by_best[versions[0]]

    def notes(self, count_others: bool = True) -> list[str]:
        """Once every picture has been asked about: what is amiss with the labels."""
        unmatched = self._decisions.unmatched_notes(self._used, set(self._paths), count_others)
        return [*self._decisions.notes, *unmatched]
