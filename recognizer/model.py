"""One linear head shared by every patch, and their vote (Yang and Min, 2019); then calibration.

Judging needs only numpy: importing SciPy for a softmax would add a tenth to a cold start.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from artjudge.recognizer.text_prior import TextPrior

Floats = NDArray[np.floating[Any]]
Vote = Literal["most-confident", "mean"]

EMBEDDING_SIZE = 256
PHOTO = "photo"
"""The class, if a judge has it, that a filtered picture still belongs to."""
NOT_ARTWORK = "not_artwork"
"""The verdict on a chart, a screenshot or a blank page. It is no class of any judge."""


@dataclass(frozen=True)
class Prediction:
    """What the recognizer makes of one picture."""

    probabilities: Floats
    """(media,)."""
    patch_probabilities: Floats
    """(patches, media)."""
    familiarity: float
    not_artwork: float
    """The probability that it is neither an artwork nor a photograph."""
    other_medium: float
    """The probability that it is in a medium that the judge has no class for."""
    embedding: NDArray[np.float32]
    process: Floats
    """(processes,), given that it is a print. Empty for a judge that does not know them."""
    likeliest_other: int
    """Which of the text prior's concepts that other medium would be."""


@dataclass(frozen=True, eq=False)
class Recognizer:
    """Reads (patches, features) from the backbone."""

    centre: Floats
    scale: Floats
    """With `centre`, standardises each feature and weighs its stage and branch."""
    head: Floats
    """(features + 1, media + 1): the last row is the bias, the last column "no artwork". Its rows
    for the Grams and for the last layer are the paper's two linear layers, averaged."""
    calibration: Floats
    """(scores + 1, media): the voted scores of the head and of the text, and 1, to logits."""
    ood_calibration: Floats
    """Slope and offset from the "no artwork" score to log-odds."""
    whitening: Floats
    novelty_ramp: Floats
    """Lengths of a whitened embedding at which familiarity starts to fall, and is gone."""
    text: TextPrior | None = None
    space: Floats | None = None
    """(768 + 1, 768): from SigLIP's embedding of the whole picture to the judge's own."""
    process_head: Floats | None = None
    """(features + 1, processes): from the patches' mean to calibrated logits."""

    def predict(self, features: Floats, vote: Vote) -> Prediction:
        """From one picture's (patches, features). Each patch is scored, and then they vote."""
        standard = (features - self.centre) * self.scale
        scores = affine(standard, self.head)
        sketch = embedding = embed(standard.mean(axis=0))
        artwork = _complement(np.polyval(self.ood_calibration, scores[:, -1].mean()))
        usual = np.interp(np.linalg.norm(sketch @ self.whitening), self.novelty_ramp, (1, 0))
        scores, reading = scores[:, :-1], None
        if self.text:
            scores = np.hstack([scores, self.text.scores(features)])
            reading = self.text.read(features)
            artwork *= _complement(reading.no_artwork)
        probabilities = softmax(affine(voted(scores, vote), self.calibration))
        if self.text and self.text.document is not None and reading and reading.is_document:
            probabilities = artwork * probabilities + (1 - artwork) * self.text.document
            artwork = 1.0
        if self.text and self.space is not None:
            pooled = self.text.embeddings(features)[0, 0]
            embedding = affine(pooled, self._space_in_float32)
        process: Floats = np.empty(0)
        if self.process_head is not None:
            process = softmax(affine(standard.mean(axis=0), self.process_head))
        return Prediction(
            probabilities=probabilities,
            patch_probabilities=softmax(affine(scores, self.calibration)),
            familiarity=float(artwork * usual),
            not_artwork=1 - artwork,
            other_medium=1 - _complement(reading.other_medium) if reading else 0.0,
            embedding=embedding,
            process=process,
            likeliest_other=reading.likeliest_other if reading else 0,
        )

    @cached_property
    def _space_in_float32(self) -> Floats:
        """It is stored in float16, which NumPy would convert again for each picture."""
        return np.asarray(self.space, np.float32)


def _complement(log_odds: Any) -> float:
    """The probability of the opposite."""
    return float(softmax(np.array([0, log_odds]))[0])


def voted(scores: Floats, vote: Vote) -> Floats:
    """The vote: (media,) scores from (patches, media).

    It is their mean or, as in the paper, those of the patch with the widest lead for its best.
    """
    if vote == "mean":
        return np.asarray(scores.mean(axis=0))
    ranked = np.sort(scores, axis=1)
    return np.asarray(scores[np.argmax(ranked[:, -1] - ranked[:, -2])])


def embed(standard: Floats) -> NDArray[np.float32]:
    """A count sketch of the last axis, which keeps distances.

    Unlike principal components it is fitted on nothing, so reference pictures, which were in
    training, lie in this space exactly as new pictures do.
    """
    order, signs = _sketch(standard.shape[-1])
    buckets = (standard[..., order] * signs).reshape(*standard.shape[:-1], -1, EMBEDDING_SIZE)
    return np.asarray(buckets.sum(axis=-2), np.float32)


@cache
def _sketch(size: int) -> tuple[NDArray[np.int_], NDArray[np.float32]]:
    rng = np.random.RandomState(0)  # whose stream, unlike Generator's, numpy never changes
    order = rng.permutation(size + -size % EMBEDDING_SIZE)
    signs = (2 * rng.randint(2, size=len(order)) - 1) * (order < size)
    return order % size, signs.astype(np.float32)


def affine(values: Floats, weights: Floats) -> Floats:
    return np.asarray(values @ weights[:-1] + weights[-1])


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
