"""Rank works by their likeness in technique to a picture, or by words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from artjudge.eval.collection.word_search import WordSearch
from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.copies import matches
from artjudge.imaging.labels.wording import PROCESSES
from artjudge.imaging.support.results import Result, Table, counted

_FEATURE_WEIGHT = 0.5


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
    query: Match | None
    """The picture that was given, or None for a search by words."""
    images: tuple[Match, ...]
    """Nearest first."""
    copies: tuple[str, ...]
    """The picture itself and its copies, which are left out."""
    unreadable: tuple[Unreadable, ...]
    text: str | None = None

    def tables(self) -> list[Table]:
        rows = [(match.path, match.words, f"{match.distance:.3f}") for match in self.images]
        title = f'Nearest to "{self.text}"'
        if query := self.query:
            title = f"Nearest in technique to {query.path}, which reads as {query.words}"
        return [Table(title, ("Picture", "Medium", "Distance"), rows)]

    def notes(self) -> list[str]:
        same = [f"Left out {counted(len(self.copies))}: the same work."] if self.copies else []
        return same + unreadable_notes(self.unreadable)


def technique_distances(query: Assessment, others: Sequence[Assessment]) -> NDArray[np.float64]:
    """From 0 to 1: half from the angle between the media's probabilities, half from the features'.

    The angle, unlike the chance of one medium, is small between two works that the judge is unsure
    of in the same way. So a medium that it does not know finds its like.
    """
    media = _cosines(
        [list(other.probabilities.values()) for other in others], list(query.probabilities.values())
    )
    features = _cosines([other.embedding for other in others], query.embedding)
    return np.clip((1 - _FEATURE_WEIGHT) * (1 - media) + _FEATURE_WEIGHT * (1 - features) / 2, 0, 1)


def nearest(
    judge: JudgeId,
    query: Assessment,
    works: Sequence[Assessment],
    unreadable: Sequence[Unreadable],
    top: int,
) -> Similar:
    copies = (matches([work.signature for work in works], [query.signature]) >= 0).tolist()
    ranked = zip(works, technique_distances(query, works).tolist(), copies, strict=True)
    return Similar(
        judge,
        _match(query, 0),
        _first([(work, distance) for work, distance, is_copy in ranked if not is_copy], top),
        tuple(work.path for work in compress(works, copies)),
        tuple(unreadable),
    )


def nearest_to_words(
    judge: JudgeId,
    search: WordSearch,
    text: str,
    works: Sequence[Assessment],
    unreadable: Sequence[Unreadable],
    top: int,
) -> Similar:
    pooled = np.array([work.pooled for work in works])
    media = np.array([list(work.probabilities.values()) for work in works])
    processes = np.array([[w.process_probabilities.get(p, 1) for p in PROCESSES] for w in works])
    distances = np.clip((1 - search.scores(text, pooled, media, processes)) / 2, 0, 1)
    images = _first(list(zip(works, distances.tolist(), strict=True)), top)
    return Similar(judge, None, images, (), tuple(unreadable), text)


def _first(ranked: Sequence[tuple[Assessment, float]], top: int) -> tuple[Match, ...]:
    # A link, such as `classify --sort-into` makes, is no second work.
    files: dict[object, Match] = {}
    for work, distance in sorted(ranked, key=itemgetter(1)):
        if len(files) == top:
            break
        path = work.picture.path
        files.setdefault(path.resolve() if path else id(work), _match(work, distance))
    return tuple(files.values())


def _cosines(rows: ArrayLike, vector: ArrayLike) -> NDArray[np.float64]:
    rows, vector = np.asarray(rows, np.float64), np.asarray(vector, np.float64)
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(vector) + 1e-12
    return np.asarray(rows @ vector / lengths)


def _match(seen: Assessment, distance: float) -> Match:
    return Match(seen.picture.name, seen.medium, seen.uncertain, distance)
