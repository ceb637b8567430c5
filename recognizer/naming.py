"""A new class that is found by its name as well as by its examples.

Three examples find more works by the same hand, and few by others. The class's name, embedded by
SigLIP's text tower, does not depend on the hand. Unlabelled pictures from the same collection show
how high a score is unusual there. The class gets one vote beside those of its examples.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from artjudge.recognizer.model import Floats

FEWEST_UNLABELLED = 30
"""With fewer unlabelled pictures, they are not used."""

# The logarithm of the vote is one of these rows times `NamedClass.terms`, for a class taught
# without and with unlabelled pictures. `benchmarks.judges.teaching --fit` fits them.
NAME_WEIGHTS = (
    (-1.82, 7.84, 1.89, -1.02, 0.85, -0.5, 0, 0, 0, 0),
    (-1.66, 4.88, 1.61, -1.02, 1.19, -0.8, 0.43, -1.0, 1.23, 0.26),
)

_COSINE_SCALE = 50  # brings differences between text similarities to about 1
_FLOOR = 0.001
_FULL_TRUST = 2  # standard deviations by which the examples must stand out under the name


class Pictures(NamedTuple):
    """Each field has a row for each picture."""

    directions: Floats
    """The judge's embeddings, whitened and of unit length."""
    pooled: Floats
    """SigLIP's unit embeddings, in the space of its texts."""
    probabilities: Floats
    """Of the judge's own media."""


class NamedClass(NamedTuple):
    texts: Floats
    """Unit embeddings: of the name, of "artwork", and of each medium that the judge knows."""
    direction: Floats
    look: Floats
    """The examples' mean `pooled`, less that of the unlabelled pictures."""
    probabilities: Floats
    """The examples' mean."""
    means: Floats
    scales: Floats
    """With `means`, these standardise the last three `scores`. 0 without unlabelled pictures."""
    fit: Floats
    """How well the name suits the examples: their margin, then two weights from 0 to 1."""
    weights: Floats

    @classmethod
    def of(cls, texts: Floats, examples: Pictures, unlabelled: Pictures | None) -> NamedClass:
        direction = examples.directions.mean(axis=0)
        direction = direction / (np.linalg.norm(direction) + 1e-12)
        look = examples.pooled.mean(axis=0) - (unlabelled.pooled.mean(axis=0) if unlabelled else 0)
        zeros, weights = np.zeros(3), np.array(NAME_WEIGHTS[bool(unlabelled)], float)
        chances = examples.probabilities.mean(axis=0)
        named = cls(texts, direction, look, chances, zeros, zeros, zeros, weights)
        if unlabelled:
            usual = named.scores(unlabelled)[:, -3:]
            named = named._replace(means=usual.mean(axis=0), scales=1 / (usual.std(axis=0) + 1e-3))
        own = named.scores(examples)[:, -3:].mean(axis=0)
        # A name such as "box 7" says nothing of the examples, and then counts for nothing.
        trust = np.clip((own - named.means) * named.scales / _FULL_TRUST, 0, 1)
        return named._replace(fit=np.array([own[1], *trust[1:]]))

    def scores(self, pictures: Pictures) -> Floats:
        """(pictures, 6). The last three are the look, the name's margin, and the name alone."""
        name, artwork, *media = _COSINE_SCALE * self.texts @ pictures.pooled.T
        overlap = np.sqrt(pictures.probabilities) @ np.sqrt(self.probabilities)
        columns = (
            pictures.directions @ self.direction,
            np.log(overlap + _FLOOR),  # how alike the judge found the picture and the examples
            np.log(pictures.probabilities.max(axis=1)),
            pictures.pooled @ self.look,
            name - np.max(media, axis=0),
            name - artwork / 2,
        )
        return np.column_stack(columns)

    def terms(self, pictures: Pictures) -> Floats:
        """(pictures, terms)."""
        scores = self.scores(pictures)
        look, margin, name = ((scores[:, -3:] - self.means) * self.scales).T
        own_margin, margin_trust, name_trust = self.fit
        terms: Sequence[Floats | float] = (
            *(1.0, *scores.T[:3], scores[:, 4], own_margin),
            *(look, margin, margin * margin_trust, name * name_trust),
        )
        return np.column_stack(np.broadcast_arrays(*terms))

    def votes(self, pictures: Pictures) -> Floats:
        """The odds that each picture is of this class."""
        return np.asarray(np.exp(np.minimum(self.terms(pictures) @ self.weights, 30)))
