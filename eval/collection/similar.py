"""Rank works by technique, whatever their subject."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.copies import matches
from artjudge.imaging.support.results import Result, Table, counted

_EMBEDDING_WEIGHT = 0.25


@dataclass(frozen=True)
class Match:
    path: str
    medium: str
    uncertain: bool
    distance: float
    """From 0 to 1; lower is nearer."""

    @property
    def words(self) -> str:
        return f"{self.medium} (uncertain)" if self.uncertain else self.medium


@dataclass(frozen=True)
class Similar(Result):
    judge: JudgeId
    query: Match
    images: tuple[Match, ...]
    """Nearest first."""
    copies: tuple[str, ...]
    """The picture itself and its copies, which are left out."""
    unreadable: tuple[Unreadable, ...]

    def tables(self) -> list[Table]:
        rows = [(match.path, match.words, f"{match.distance:.3f}") for match in self.images]
        title = f"Nearest in technique to {self.query.path}, which reads as {self.query.words}"
        return [Table(title, ("Picture", "Medium", "Distance"), rows)]

    def notes(self) -> list[str]:
        same = [f"Left out {counted(len(self.copies))}: the same work."] if self.copies else []
        return same + unreadable_notes(self.unreadable)


def technique_distances(query: Assessment, others: Sequence[Assessment]) -> NDArray[np.float64]:
    """Mostly the chance that two works differ in medium; the rest, the angle between features."""
    media = np.array([list(other.probabilities.values()) for other in others])
    same = media @ list(query.probabilities.values()) * [other.familiarity for other in others]
    embeddings = np.array([other.embedding for other in others], np.float64)
    lengths = np.linalg.norm(embeddings, axis=1) * np.linalg.norm(query.embedding) + 1e-12
    cosine = embeddings @ query.embedding / lengths
    return (1 - _EMBEDDING_WEIGHT) * (1 - same) + _EMBEDDING_WEIGHT * (1 - cosine) / 2


def nearest(
    judge: JudgeId,
    query: Assessment,
    works: Sequence[Assessment],
    unreadable: Sequence[Unreadable],
    top: int,
) -> Similar:
    copies = matches([work.signature for work in works], [query.signature]) >= 0
    distances = technique_distances(query, works)
    order = [index for index in np.argsort(distances, kind="stable").tolist() if not copies[index]]
    # A link, such as `classify --sort-into` makes, is no second work.
    files: dict[object, int] = {}
    for index in order:
        path = works[index].picture.path
        files.setdefault(path.resolve() if path else index, index)
    return Similar(
        judge,
        _match(query, 0),
        tuple(_match(works[index], distances[index]) for index in islice(files.values(), top)),
        tuple(works[index].picture.name for index in np.flatnonzero(copies).tolist()),
        tuple(unreadable),
    )


def _match(seen: Assessment, distance: float) -> Match:
    return Match(seen.picture.name, seen.medium, seen.uncertain, float(distance))
