"""Rank pictures by how well a few words describe them.

The text tower knows subjects well and media poorly. So where the words name a medium, the judge's
probability of it is added, and the tower is left to tell the rest: the "red" of "red chalk".
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from artjudge.eval.judge.loaded import DEFAULT_JUDGE, Judge
from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.text_tower import TextTower
from artjudge.imaging.labels.layout import normal_name
from artjudge.imaging.labels.wording import PROCESSES, Wording, WordingTable
from artjudge.imaging.support.errors import UsageError
from artjudge.recognizer.taxonomy import kind_of

_TEMPLATES = ("{}", "{}, a work in a museum collection")
_ANY_WORK = "artwork"
# The shares that are taken off the query: of what any work has, and of the medium's bare name.
_LESS_ANY_WORK, _LESS_MEDIUM = 0.5, 0.7
_MEDIUM_WEIGHT = 0.06  # cosine, for each unit of the log of the medium's probability
_LEAST_PROBABILITY = 0.01


class WordSearch:
    """Search by words, for pictures that `judge` has assessed. It can be shared between threads."""

    def __init__(self, judge: Judge) -> None:
        if judge.pooled_backbone is None:
            raise UsageError(
                f"The judge {judge.name} cannot search by words, since its backbone reads none. "
                f"Use --judge {DEFAULT_JUDGE}."
            )
        self._tower = TextTower(judge.pooled_backbone, judge.runtime, int8=True)
        self._media = judge.media
        self._table = WordingTable()

    def load(self) -> None:
        """Make the first search as quick as the rest."""
        self._tower.load()
        self.embed(_ANY_WORK)

    def embed(self, name: str) -> Floats:
        """(768,), of about unit length: what works of this name look like, to the text tower."""
        wording = self._table.named_in(name)
        kind = kind_of(wording.media[0]) if wording else None
        if kind in ("painting", "drawing", "print") and kind not in name.lower():
            name = f"{name} {kind}"  # "red chalk" alone finds sticks of chalk
        return np.asarray(self._tower.embed([form.format(name) for form in _TEMPLATES]).mean(0))

    def scores(
        self,
        words: str,
        pooled: Floats,
        probabilities: Floats | None = None,
        processes: Floats | None = None,
    ) -> Floats:
        """How well `words` fit each picture. Higher is better; the scale is about a cosine's.

        Args:
            words: Such as "red chalk" or "a harbour in watercolour".
            pooled: (n, 768): each picture's `Assessment.pooled`.
            probabilities: (n, media), in the order of the judge's `media`.
            processes: (n, 3), in the order of `PROCESSES`, if the judge tells them apart.
        """
        query, background = self.embed(words), _LESS_ANY_WORK * self.embed(_ANY_WORK)
        wording = self._wording(words)
        columns = self._columns(wording.media) if wording else []
        if not (wording and columns) or probabilities is None:
            return _dot(pooled, query - background)
        chance = np.asarray(probabilities[:, columns], np.float32).sum(axis=1)
        if wording.process and processes is not None:
            chance = chance * processes[:, PROCESSES.index(wording.process)]
        if wording.media[0] in self._media:
            named = self.embed(wording.media[0])
            background = _LESS_MEDIUM * named + (1 - _LESS_MEDIUM) * background
        return _dot(pooled, query - background) + _MEDIUM_WEIGHT * np.log(
            chance + _LEAST_PROBABILITY
        )

    def _wording(self, words: str) -> Wording | None:
        """A class that the user taught goes by its own name."""
        name = normal_name(words)
        return Wording((name,), name) if name in self._media else self._table.named_in(words)

    def _columns(self, media: Sequence[str]) -> list[int]:
        """The judge's classes for these media, or for a bare "painting" or "drawing"."""
        kinds = {*media} - {*self._media}
        return [i for i, name in enumerate(self._media) if name in media or kind_of(name) in kinds]


def _dot(pooled: Floats, direction: Floats) -> Floats:
    return np.asarray(np.asarray(pooled, np.float32) @ direction)
