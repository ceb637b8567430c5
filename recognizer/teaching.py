"""Labelled examples that vote on a judge's verdicts, without refitting the judge.

The judge has one vote, shared out as its probabilities. Each example adds a vote for its own label,
which grows with how alike the two pictures look and how alike the judge found them. Far from every
example the votes vanish, so the judge keeps what it knew. The weight of a vote is log-linear,
and fitted by likelihood, so that the sum stays calibrated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.recognizer.model import NOT_ARTWORK, Floats
from artjudge.recognizer.naming import NamedClass, Pictures
from artjudge.weights.store import Arrays, read_model, write_model

TAUGHT_FILE = "lesson.safetensors"
NO_MEDIUM = -1
"""The label of an example that is no artwork."""

# The logarithm of a vote is one of these rows times `terms`. A taught judge stores them, so its
# verdicts never change. The first two were fitted by likelihood on held-out artists.
VOTE_WEIGHTS = (
    # For a medium that the judge knows.
    (-1.27, 10.92, -7.2, 4.76, 0.72, -0.35, -0.17, -0.16, -0.99, 1.33, -0.42),
    # For a new class, or for what is no artwork.
    (-3.27, 12.23, 0, 8.82, 0, 0, 0, -1.66, 0, 0, -0.27),
    # Besides: the example itself, or its copy, takes its label.
    (-19.5, 30, 0, 0, 0, 0, 0, 0, 0, 0, 0),
)

_KIND, _FORMAT = "lesson", 2
_FLOOR = 0.001  # added to probabilities, so that one which the judge ruled out can be taught
_CAUTION = 0.2  # a work filed as no artwork is looked at last, so that takes a closer likeness


class Votes(NamedTuple):
    probabilities: Floats
    yes: float
    """That the picture is an artwork."""
    no: float
    named: float
    """That its medium, which the judge may not know, is one that was taught."""

    def familiarity(self, untaught: Floats) -> Floats:
        return (untaught + self.yes) / (1 + self.yes + self.no)


@dataclass(frozen=True, eq=False)
class TaughtExamples:
    name: str
    base: str
    """The hash of the judge's file that it was taught on."""
    parent: str
    """The fingerprint of the judge that was taught, which may have had examples of its own."""
    media: Sequence[str]
    """The judge's, and then the new classes."""
    digests: Sequence[str]
    labels: NDArray[np.int32]
    embeddings: Floats
    probabilities: Floats
    """(examples, the judge's media), as the untaught judge gave them."""
    familiarities: Floats
    whitening: Floats
    """(embedding + 1, embedding): the last row is the centre."""
    weights: Floats
    named: Mapping[str, NamedClass] = field(default_factory=dict)
    """The new classes that also vote by their name."""

    def apply(self, outputs: Arrays) -> Arrays:
        """A judge's outputs for one picture, as taught."""
        votes = self.vote(outputs["embedding"], outputs["probabilities"], outputs.get("pooled"))
        new = len(self.media) - self.probabilities.shape[1]
        taught = {
            "probabilities": votes.probabilities,
            "patch_probabilities": np.pad(outputs["patch_probabilities"], ((0, 0), (0, new))),
            "familiarity": votes.familiarity(outputs["familiarity"]),
            "not_artwork": (outputs["not_artwork"] + votes.no) / (1 + votes.yes + votes.no),
        }
        if "other_medium" in outputs:
            taught["other_medium"] = outputs["other_medium"] / (1 + votes.named)
        return outputs | taught

    def vote(
        self,
        embedding: Floats,
        probabilities: Floats,
        pooled: NDArray[Any] | None = None,
        without: int | None = None,
    ) -> Votes:
        """For one picture. Names vote only with `pooled`. `without` is an example to skip."""
        known, new, same = np.exp(
            np.minimum(self.weights @ self.terms(embedding, probabilities), 60)
        )
        if without is not None:
            known[without] = new[without] = same[without] = 0
        artwork = self.labels != NO_MEDIUM
        votes = np.where(self._known, known, new) + same
        tally = np.bincount(self.labels[artwork], votes[artwork], len(self.media)).astype(float)
        tally[: len(probabilities)] += probabilities
        # An example vouches for its like only as far as the judge had doubted it.
        as_artwork = (new * (1 - self.familiarities) ** 2 + same)[artwork].sum()
        as_none = (new * _CAUTION + same)[~artwork].sum()
        named = (new * ~self._known + same)[artwork].sum()
        if self.named and pooled is not None:
            picture = self.pictures(embedding[None], pooled[None], probabilities[None])
            for name, new_class in self.named.items():
                (odds,) = new_class.votes(picture)
                tally[self.media.index(name)] += odds
                named += odds
        return Votes(tally / tally.sum(), as_artwork, as_none, named)

    def pictures(self, embeddings: Floats, pooled: NDArray[Any], probabilities: Floats) -> Pictures:
        return Pictures(self._direction(embeddings), pooled.astype(np.float32), probabilities)

    def has_like(self, embedding: Floats) -> bool:
        """Whether the picture is so like an example that it simply takes its label."""
        offset, slope = self.weights[-1, :2]
        return bool(offset + slope * (self._directions @ self._direction(embedding)).max() > 0)

    def labels_by_digest(self) -> dict[str, str]:
        names = [*self.media, NOT_ARTWORK]  # `NO_MEDIUM` is -1
        return {digest: names[n] for digest, n in zip(self.digests, self.labels, strict=True)}

    def terms(self, embedding: Floats, probabilities: Floats) -> Floats:
        """(terms, examples)."""
        logs, guess = np.log(probabilities + _FLOOR), probabilities.argmax()
        labels, (roots, their_logs, their_guesses) = (
            np.where(self._known, self.labels, 0),
            self._judged,
        )
        likeness = self._directions @ self._direction(embedding)
        terms = (
            1,
            likeness,
            likeness * np.abs(likeness),
            np.log(roots @ np.sqrt(probabilities) + 1e-9),  # how alike the judge found the two
            logs[labels],  # how likely the example's label is here
            their_logs[np.arange(len(labels)), labels],  # and was there
            logs[their_guesses],
            logs[guess],
            their_guesses == guess,
            guess in self.labels,
            np.log(len(labels)),
        )
        return np.array(np.broadcast_arrays(*terms))

    @cached_property
    def _judged(self) -> tuple[Floats, Floats, NDArray[np.intp]]:
        chances = self.probabilities
        return np.sqrt(chances), np.log(chances + _FLOOR), chances.argmax(axis=1)

    @cached_property
    def _known(self) -> NDArray[np.bool_]:
        return (self.labels != NO_MEDIUM) & (self.labels < self.probabilities.shape[1])

    @cached_property
    def _directions(self) -> Floats:
        return self._direction(self.embeddings)

    def _direction(self, embeddings: Floats) -> Floats:
        white = (embeddings - self.whitening[-1]) @ self.whitening[:-1]
        return np.asarray(white / (np.linalg.norm(white, axis=-1, keepdims=True) + 1e-12))

    def write(self, folder: Path) -> None:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        parts["named"] = list(self.named)
        for number, new_class in enumerate(self.named.values()):
            parts |= {f"named.{number}.{key}": part for key, part in new_class._asdict().items()}
        arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
        header = {name: part for name, part in parts.items() if name not in arrays}
        write_model(folder / TAUGHT_FILE, _KIND, header, arrays, _FORMAT)

    @classmethod
    def read(cls, folder: Path) -> TaughtExamples:
        cure = "Restore it, or teach it again."
        migrations = [lambda header, arrays: (header | {"named": []}, arrays)]
        header, arrays = read_model(folder / TAUGHT_FILE, _KIND, cure, migrations)
        named = {
            name: NamedClass._make(
                arrays.pop(f"named.{number}.{key}") for key in NamedClass._fields
            )
            for number, name in enumerate(header["named"])
        }
        parts: dict[str, Any] = header | arrays | {"named": named}
        return cls(**parts)


def whitening_of(embeddings: Floats, groups: NDArray[np.integer[Any]]) -> Floats:
    """Plays down what varies within a group, one artist's works in one medium: chiefly subject."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    means = np.zeros((len(sizes), embeddings.shape[1]))
    np.add.at(means, members, embeddings / sizes[members, None])
    residuals = embeddings - means[members]
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    scales = np.sqrt(np.abs(variances) + variances.mean() + 1e-12)
    return np.vstack([axes / scales, embeddings.mean(axis=0)]).astype(np.float32)
