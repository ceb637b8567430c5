"""Fit the recognizer on frozen features, and one without each fold of artists to measure it by.

The Gram branch, weighted by a Gaussian over stages, and the last layer are Yang and Min's (2019).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from sklearn.covariance import LedoitWolf

from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.names import plain_name
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.calibration import fit_calibration, fit_ood_calibration
from artjudge.recognizer.model import Floats, Recognizer, Vote, affine, embed, voted
from artjudge.recognizer.processes import (
    can_learn_processes,
    fit_process_heads,
    process_weights,
)
from artjudge.recognizer.prompts import Prompts
from artjudge.recognizer.ridge import Rows, fit_heads
from artjudge.recognizer.space import fit_space
from artjudge.recognizer.taxonomy import DOCUMENT, PROCESSES, has_process
from artjudge.recognizer.text_prior import WIDTH, TextPrior, fit_text_prior, prompt_directions

ALWAYS_FITTED = 0
"""The fold of pictures that every head learns from, and that nothing is measured on."""

_NO_FOLD = -1
_PENALTY = 0.25
_GRAM_SHARE = 0.6
_STAGE_SIGMA = 0.8
_HEAD_BALANCE = 0.5
_PRIOR_BALANCE = 0.3
# Each as a multiple of its picture's own weight.
_DRIFT_WEIGHT = 2.0
_FILTERED_WEIGHT = 2.5
_OTHER_VIEW_WEIGHT = 0.5
_NON_ARTWORK_WEIGHT = 0.5
# Solving takes cubic time, so more pictures than this are fitted in parts, and the heads averaged.
_MOST_AT_ONCE = 3000
_NOVELTY_QUANTILE, _NOVELTY_REACH = 0.995, 1.5


@dataclass(frozen=True)
class ColumnLayout:
    """How one column's features are laid out in a row."""

    sizes: Sequence[int]
    """Of each Gram matrix, and then of the summary."""
    weight: float = 1
    pooled: bool = False
    """The summary ends with SigLIP's embedding."""


Layout = Sequence[ColumnLayout]
_Row = tuple[Floats, Floats, float, int]  # values, targets, weight and fold


@dataclass(frozen=True)
class Example:
    """One training picture's features. Each array is (patches, features), and may be empty."""

    work: Labelled
    patches: Floats
    drift: Floats
    """How some of its patches change in a poorer reproduction."""
    filtered: Floats
    """A photograph's patches under filters."""
    other_view: Floats | None = None
    """Where a rectangle was found in it: the patches of the crop, or of the whole, whichever
    `patches` are not. Judging may meet either."""


@dataclass(frozen=True)
class FittedRecognizer:
    final: Recognizer
    without_fold: dict[int, Recognizer]
    """For each fold, one whose head and calibration never saw that fold's labels."""


def stage_weights(count: int) -> Floats:
    """The paper's Gaussian over stages (its equation 2): strokes show most in the middle ones."""
    places = np.linspace(-1, 1, count)
    return np.asarray(np.exp(-(places**2) / (2 * _STAGE_SIGMA**2)))


def fit_recognizer(
    examples: Sequence[Example],
    non_artworks: Floats,
    media: Sequence[str],
    layout: Layout,
    vote: Vote,
    prompts: Prompts | None = None,
    fresh_drift: Floats | None = None,
) -> FittedRecognizer:
    """Fit the head, its calibration, the text prior and the measure of novelty.

    Args:
        examples: Each has a fold.
        non_artworks: (n, features), of made-up charts, screens, noise and the like.
        media: The classes, in the order of the probabilities.
        layout: Of a row of features.
        vote: How a picture's patches come to one verdict.
        prompts: For a design with SigLIP's embeddings.
        fresh_drift: (n, first column's features), for `fit_space`.
    """
    problem = _Problem(examples, non_artworks, media, layout, vote)
    heads = problem.heads()
    unseen = problem.folds != ALWAYS_FITTED
    measured = list(compress(examples, unseen))
    text = _fit_text(examples, media, layout, prompts) if prompts else None
    process_heads = problem.process_heads(text, prompts)
    space = None
    if text and fresh_drift is not None:
        means = np.array([text.embeddings(example.patches)[0, 0] for example in examples])
        drift = np.concatenate([text.embeddings(example.drift)[:, 0] for example in examples])
        space = fit_space(means, drift, fresh_drift[:, -WIDTH:].astype(np.float32))

    def held_out(example: Example, features: Floats) -> tuple[Floats, float]:
        """Its voted scores and its "no artwork" score, from the head without its fold."""
        scores = affine(problem.standard(features), heads[_fold(example)])
        votes = np.hstack([scores[:, :-1], text.scores(features)]) if text else scores[:, :-1]
        return voted(votes, vote), scores[:, -1].mean()

    # The text takes a filtered photograph for a painting, so calibration must meet those too.
    priors = balanced_weights([example.work for example in measured], _PRIOR_BALANCE)
    rows = [(one, one.patches, prior) for one, prior in zip(measured, priors, strict=True)]
    rows += [
        (photo, row[None], _FILTERED_WEIGHT * prior / len(photo.filtered))
        for photo, _, prior in (rows if text else ())
        for row in photo.filtered
    ]
    votes, of_works = map(np.array, zip(*(held_out(*row[:2]) for row in rows), strict=True))
    labels = np.array([media.index(example.work.label) for example, _, _ in rows])
    folds, weights = np.array([(_fold(example), weight) for example, _, weight in rows]).T
    of_negatives = [
        affine(problem.standard(patch), heads[fold])[-1]
        for patch, fold in zip(non_artworks, problem.non_artwork_folds, strict=True)
    ]
    ood = fit_ood_calibration(of_works, np.array(of_negatives))
    whitenings, ramp = _fit_novelty(embed(problem.means), problem.folds, list(heads))

    def without(fold: int) -> Recognizer:
        kept = folds != fold
        calibration = fit_calibration(votes[kept], labels[kept], weights[kept], len(media))
        return Recognizer(
            problem.centre,
            problem.scale,
            heads[fold],
            calibration,
            ood,
            whitenings[fold],
            ramp,
            text,
            space,
            process_heads.get(fold),
        )

    return FittedRecognizer(without(_NO_FOLD), {f: without(f) for f in heads if f != _NO_FOLD})


def _fit_text(
    examples: Sequence[Example], media: Sequence[str], layout: Layout, prompts: Prompts
) -> TextPrior:
    ends = np.cumsum([sum(column.sizes) for column in layout])
    starts = [end - WIDTH for end, column in zip(ends, layout, strict=True) if column.pooled]
    works = [example for example in examples if example.work.label != DOCUMENT]
    means = np.array([example.patches.mean(axis=0, dtype=np.float32) for example in works])
    drift = np.concatenate([example.drift for example in examples])
    return fit_text_prior(starts, means, drift, [plain_name(name) for name in media], prompts)


class _Problem:
    """The examples as rows of one least-squares problem."""

    def __init__(
        self,
        examples: Sequence[Example],
        non_artworks: Floats,
        media: Sequence[str],
        layout: Layout,
        vote: Vote,
    ) -> None:
        self.examples, self.non_artworks, self.vote = examples, non_artworks, vote
        self.labels = np.array([media.index(example.work.label) for example in examples])
        self.folds = np.array([_fold(example) for example in examples])
        self.held_folds = sorted(set(self.folds.tolist()) - {ALWAYS_FITTED})
        self.non_artwork_folds = np.resize(self.held_folds, len(non_artworks))
        self.weights = balanced_weights([example.work for example in examples], _HEAD_BALANCE)
        self.targets = np.eye(len(media) + 1, dtype=np.float32)
        means = np.array([example.patches.mean(axis=0, dtype=np.float32) for example in examples])
        self.centre = means.mean(axis=0)
        self.scale = feature_scale(means.std(axis=0), layout)
        self.means = self.standard(means)
        self.drift_share = np.mean([len(example.drift) > 0 for example in examples]) or 1

    def standard(self, features: Floats) -> Floats:
        return np.asarray((features - self.centre) * self.scale)

    def heads(self) -> dict[int, Floats]:
        """A head without each fold, and one on all."""
        left_out = [*self.held_folds, _NO_FOLD]
        count = -(-len(self.examples) // _MOST_AT_ONCE)
        by_class = np.argsort(self.labels, kind="stable")
        total = np.zeros((len(left_out), len(self.centre) + 1, len(self.targets)), np.float32)
        for members in (by_class[start::count] for start in range(count)):
            rows = self._rows_of(members, self.targets[self.labels[members]], self.weights[members])
            total += fit_heads(_stacked([*rows, *self._non_artwork_rows()]), _PENALTY, left_out)
        return dict(zip(left_out, total / count, strict=True))

    def process_heads(self, text: TextPrior | None, prompts: Prompts | None) -> dict[int, Floats]:
        """As `heads`, or none if too few prints have a process."""
        members = np.flatnonzero([has_process(example.work) for example in self.examples])
        members = members[:: max(1, -(-len(members) // _MOST_AT_ONCE))]
        prints = [self.examples[index].work for index in members.tolist()]
        if not can_learn_processes(prints):
            return {}
        targets = np.array([np.equal(PROCESSES, work.process) for work in prints], np.float32)
        rows = _stacked([*self._rows_of(members, targets, process_weights(prints))])
        by_text = []
        if text and prompts:
            drift = np.concatenate([text.embeddings(example.drift) for example in self.examples])
            directions = prompt_directions(PROCESSES, prompts.processes, drift)
            for start, column in zip(text.starts, directions, strict=True):
                by_text.append(np.zeros((len(self.scale) + 1, len(PROCESSES)), np.float32))
                by_text[-1][start : start + WIDTH] = column / self.scale[start:][:WIDTH, None]
        left_out = [*self.held_folds, _NO_FOLD]
        return fit_process_heads(prints, self.means[members], rows, by_text, left_out)

    def _rows_of(
        self, members: NDArray[np.int_], targets: Floats, weights: Floats
    ) -> Iterator[_Row]:
        one, zero = np.float32(1), np.float32(0)
        for index, target, weight in zip(members, targets, weights, strict=True):
            example = self.examples[index]
            groups = [
                (self._as_voted(example.patches), one, 1.0),
                (self.standard(example.filtered), one, _FILTERED_WEIGHT),
                (example.drift * self.scale, zero, _DRIFT_WEIGHT / self.drift_share),
            ]
            if example.other_view is not None:
                groups.append((self._as_voted(example.other_view), one, _OTHER_VIEW_WEIGHT))
            for group, bias, share in groups:
                for row in group:
                    row_weight = share * weight / len(group)
                    yield np.append(row, bias), bias * target, row_weight, self.folds[index]

    def _as_voted(self, patches: Floats) -> Floats:
        """A head that votes by its surest patch must learn from single patches."""
        rows = self.standard(patches)
        return rows.mean(axis=0, keepdims=True) if self.vote == "mean" else rows

    def _non_artwork_rows(self) -> Iterator[_Row]:
        for row, fold in zip(self.standard(self.non_artworks), self.non_artwork_folds, strict=True):
            yield np.append(row, np.float32(1)), self.targets[-1], _NON_ARTWORK_WEIGHT, fold


def _stacked(rows: Sequence[_Row]) -> Rows:
    return Rows(*map(np.array, zip(*rows, strict=True)))


def _fold(example: Example) -> int:
    assert example.work.fold is not None
    return example.work.fold


def feature_scale(deviations: Floats, layout: Layout) -> Floats:
    """So that a picture's squared length is 1, shared out among columns, stages and summaries."""
    shares = []
    for column in layout:
        stages = stage_weights(len(column.sizes) - 1) ** 2
        weight = column.weight / sum(other.weight for other in layout)
        shares += [*weight * _GRAM_SHARE * stages / stages.sum(), weight * (1 - _GRAM_SHARE)]
    sizes = np.concatenate([column.sizes for column in layout])
    parts = np.split(deviations, np.cumsum(sizes)[:-1])
    # A feature that hardly varied in training must not be magnified without bound.
    floored = np.concatenate([np.maximum(part, 0.1 * part.mean() + 1e-6) for part in parts])
    return np.asarray(np.repeat(np.sqrt(shares / sizes), sizes) / floored, np.float32)


def _fit_novelty(
    embeddings: Floats, folds: NDArray[np.int_], left_out: Sequence[int]
) -> tuple[dict[int, Floats], Floats]:
    """Mahalanobis whitenings, and the ramp that starts where unseen artists' pictures end."""
    whitenings, lengths = {}, np.zeros(len(folds))
    for fold in left_out:
        covariance = LedoitWolf(assume_centered=True).fit(embeddings[folds != fold]).covariance_
        ridge = 1e-2 * covariance.trace() / len(covariance) * np.eye(len(covariance))
        whitening = np.linalg.inv(np.linalg.cholesky(covariance + ridge)).T
        whitenings[fold] = whitening.astype(np.float32)
        lengths[folds == fold] = np.linalg.norm(embeddings[folds == fold] @ whitening, axis=1)
    start = np.quantile(lengths[folds != ALWAYS_FITTED], _NOVELTY_QUANTILE)
    return whitenings, np.array([start, _NOVELTY_REACH * start])
