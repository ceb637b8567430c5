"""What SigLIP's texts say of a picture: its medium, a medium that no class has, or no artwork."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Floats

WIDTH = 768

_GAIN = 10  # brings cosines to the size of the head's scores
_CENTRING = 0.5  # of the training mean: some prompts lie near to every picture
_DRIFT_DAMPING = 0.02
# The shares of training works that may pass for another medium and for no artwork, and the least
# lead in cosine for either.
_FALSE_ALARMS = (0.03, 0.005)
_LEAST_LEADS = (0.015, 0.035)
_SLOPE = 200  # log-odds for a lead of 1
_OWN, _OTHER, _NO_ARTWORK = range(3)


@dataclass(frozen=True, eq=False)
class TextPrior:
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
    """Of each concept: one of the judge's media, another medium, or no artwork."""
    leads: Floats
    """By how much another medium, and no artwork, must lead for even odds."""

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

    def log_odds(self, features: Floats) -> Floats:
        """Of a medium that the judge has no class for, and of no artwork."""
        cosines = self.embeddings(features)[:, 0].mean(axis=0) @ self.concepts - self.offsets
        return _SLOPE * (_leads(cosines, self.kinds) - self.leads)


def fit_text_prior(
    starts: Sequence[int],
    features: Floats,
    drift: Floats,
    media: Sequence[str],
    prompts: Mapping[str, Floats],
    non_artworks: Floats,
) -> TextPrior:
    """From a row for each training picture, and their drift. No picture's label is used."""
    places = np.array(starts)[:, None] + np.arange(WIDTH)
    embeddings, drift = features[:, places].astype(np.float32), drift[:, places].astype(np.float32)
    named = np.array([name in prompts for name in media])
    directions = np.zeros((WIDTH, len(media)), np.float32)
    if named.sum() > 1:
        vectors = np.array([prompts[name] for name in media if name in prompts]).T
        directions[:, named] = _GAIN * (vectors - vectors.mean(axis=1, keepdims=True))
    # Turned away from the directions in which a poorer reproduction moves a picture.
    steady = []
    for moves in drift.swapaxes(0, 1):
        spread = moves.T @ moves
        spread *= _DRIFT_DAMPING * WIDTH / (spread.trace() + 1e-12)
        steady.append(np.linalg.solve(np.eye(WIDTH) + spread, directions))

    # Where a class has no prompt, any medium of the table may be what it means.
    own = [not named.all() or name.removeprefix("colored-") in media for name in prompts]
    kinds = np.array([_OWN if each else _OTHER for each in own] + [_NO_ARTWORK] * len(non_artworks))
    concepts = np.concatenate([list(prompts.values()), non_artworks]).T
    centres = embeddings.mean(axis=0)
    offsets = _CENTRING * centres[0] @ concepts
    leads = np.array([_leads(each, kinds) for each in embeddings[:, 0] @ concepts - offsets])
    usual = [
        np.quantile(each, 1 - share) for each, share in zip(leads.T, _FALSE_ALARMS, strict=True)
    ]
    return TextPrior(
        np.array(starts),
        centres,
        np.array(steady, np.float32),
        concepts,
        offsets,
        kinds,
        np.maximum(usual, _LEAST_LEADS),
    )


def _leads(cosines: Floats, kinds: NDArray[np.int_]) -> Floats:
    own, other, no_artwork = (cosines[kinds == kind].max(initial=-1) for kind in range(3))
    return np.array([other - own, no_artwork - max(own, other)])
