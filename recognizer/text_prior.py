"""What SigLIP's texts say of a picture: its medium, a medium that no class has, or no artwork."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Floats
from artjudge.recognizer.prompts import Prompts
from artjudge.recognizer.taxonomy import DOCUMENT

WIDTH = 768

_GAIN = 10  # brings cosines to the size of the head's scores
_CENTRING = 0.5  # of the training mean: some prompts lie near to every picture
_DRIFT_DAMPING = 0.02
# The shares of training works that may pass for another medium and for no artwork, and the least
# lead in cosine for either.
_FALSE_ALARMS = (0.03, 0.005)
_LEAST_LEADS = (0.015, 0.035)
_SLOPE = 200  # log-odds for a lead of 1
_OWN, _OTHER, _NO_ARTWORK, _DOCUMENT = range(4)


class TextReading(NamedTuple):
    other_medium: float
    """Log-odds of a medium that the judge has no class for."""
    no_artwork: float
    """Log-odds of a document, a chart or the like."""
    likeliest_other: int
    """Which concept that other medium would be."""
    is_document: bool
    """Whether the nearest concept of all is a letter, a page or the like."""


@dataclass(frozen=True, eq=False)
class TextPrior:
    """Cosines between a picture's embeddings and those of words, as scores for its classes."""

    starts: NDArray[np.int_]
    """Where each column's unit embedding starts in a row of features. The whole view's is first."""
    centres: Floats
    """(columns, 768)."""
    prompts: Floats
    """(columns, 768, media). Zero for a class that has no prompt."""
    concepts: Floats
    """(768, n): every prompt of the table, less what is common to all pictures in `offsets`."""
    offsets: Floats
    kinds: NDArray[np.int_]
    """Of each concept: one of the judge's media, another medium, no artwork, or a document."""
    leads: Floats
    """By how much another medium, and no artwork, must lead for even odds."""
    document: Floats | None = None
    """(media,): 1 for the class `document`, where the judge has it."""

    def embeddings(self, features: Floats) -> Floats:
        """(rows, columns, 768) from (rows, features)."""
        return features[:, self.starts[:, None] + np.arange(WIDTH)].astype(np.float32)

    def scores(self, features: Floats) -> Floats:
        """(rows, columns * media)."""
        centred = self.embeddings(features) - self.centres
        return np.einsum("rcw,cwm->rcm", centred, self.prompts).reshape(len(features), -1)

    def directions(self, width: int) -> Floats:
        """(width, media): the columns' scores summed, as weights on a whole row of features."""
        weights = np.zeros((width, self.prompts.shape[2]), np.float32)
        weights[self.starts[:, None] + np.arange(WIDTH)] = self.prompts
        return weights

    def read(self, features: Floats) -> TextReading:
        """What the concepts say of the whole view, from one picture's (rows, features)."""
        cosines = self.embeddings(features)[:, 0].mean(axis=0) @ self.concepts - self.offsets
        other_medium, no_artwork = _SLOPE * (_leads(cosines, self.kinds) - self.leads)
        others = np.where(self.kinds == _OTHER, cosines, -np.inf)
        is_document = self.kinds[cosines.argmax()] == _DOCUMENT
        return TextReading(other_medium, no_artwork, int(others.argmax()), bool(is_document))


def fit_text_prior(
    starts: Sequence[int], features: Floats, drift: Floats, media: Sequence[str], table: Prompts
) -> TextPrior:
    """No picture's label is used.

    Args:
        starts: Where each column's embedding starts in a row of features.
        features: (pictures, features), of training pictures that are no documents.
        drift: (n, features): how some of them change in a poorer reproduction.
        media: The classes, in their plain spelling.
        table: The prompts of the backbone that made the embeddings.
    """
    embeddings = features[:, _places(starts)].astype(np.float32)
    # Where a class has no prompt, any medium of the table may be what it means.
    all_named = all(name in table.media for name in media)

    def kind(name: str) -> int:
        if name == DOCUMENT:
            return _DOCUMENT
        return _OTHER if all_named and name.removeprefix("colored-") not in media else _OWN

    kinds = np.array(
        [*map(kind, table.media)]
        + [_DOCUMENT] * len(table.documents)
        + [_NO_ARTWORK] * len(table.non_artworks)
    )
    concepts = np.concatenate([[*table.media.values()], table.documents, table.non_artworks]).T
    centres = embeddings.mean(axis=0)
    offsets = _CENTRING * centres[0] @ concepts
    leads = np.array([_leads(cosines, kinds) for cosines in embeddings[:, 0] @ concepts - offsets])
    usual = [
        np.quantile(lead, 1 - share) for lead, share in zip(leads.T, _FALSE_ALARMS, strict=True)
    ]
    return TextPrior(
        np.array(starts),
        centres,
        prompt_directions(media, table.media, drift[:, _places(starts)]),
        concepts,
        offsets,
        kinds,
        np.maximum(usual, _LEAST_LEADS),
        np.array([name == DOCUMENT for name in media], np.float32) if DOCUMENT in media else None,
    )


def prompt_directions(names: Sequence[str], prompts: Mapping[str, Floats], drift: Floats) -> Floats:
    """(columns, 768, names): each name's prompt less their mean, or zero where it has none.

    They are turned away from `drift`, (n, columns, 768): how a poorer copy moves each embedding.
    """
    named = np.array([name in prompts for name in names])
    directions = np.zeros((WIDTH, len(names)), np.float32)
    if named.sum() > 1:
        vectors = np.array([prompts[name] for name in names if name in prompts]).T
        directions[:, named] = _GAIN * (vectors - vectors.mean(axis=1, keepdims=True))
    damped = []
    for moves in drift.astype(np.float32).swapaxes(0, 1):
        spread = moves.T @ moves
        spread *= _DRIFT_DAMPING * WIDTH / (spread.trace() + 1e-12)
        damped.append(np.linalg.solve(np.eye(WIDTH) + spread, directions))
    return np.array(damped, np.float32)


def _places(starts: Sequence[int]) -> NDArray[np.int_]:
    return np.array(starts)[:, None] + np.arange(WIDTH)


def _leads(cosines: Floats, kinds: NDArray[np.int_]) -> Floats:
    own, other, *no_artwork = (cosines[kinds == kind].max(initial=-1) for kind in range(4))
    return np.array([other - own, max(no_artwork) - max(own, other)])
