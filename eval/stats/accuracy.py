"""Precision, recall, F1 and calibration of verdicts, with intervals that resample artists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.stats.intervals import Estimate

Floats = NDArray[np.float64]

_DRAWS = 1000
_BINS = 10


@dataclass(frozen=True)
class ClassFigures:
    name: str
    count: int
    artists: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True)
class Accuracy:
    """How one judge did on labelled pictures."""

    count: int
    macro_f1: Estimate
    """Over the classes that have pictures."""
    accuracy: Estimate
    classes: tuple[ClassFigures, ...]
    names: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    """Rows are labels and columns verdicts, both in the order of `names`."""
    calibration_error: float
    """Mean gap between confidence and accuracy, over ten bins of equal width."""
    calibration: tuple[CalibrationBin, ...]


def measure_accuracy(
    labels: Sequence[str],
    probabilities: Sequence[Mapping[str, float]],
    artists: Sequence[str],
    names: Sequence[str],
) -> Accuracy:
    """The verdict is the likeliest of `names`, which holds every label. "" is an unknown artist."""
    table = np.array([[chances[name] for name in names] for chances in probabilities])
    table /= table.sum(axis=1, keepdims=True)
    truth, verdicts = np.array([names.index(label) for label in labels]), table.argmax(axis=1)
    keys = [f"by {artist}" if artist else str(index) for index, artist in enumerate(artists)]
    groups = np.unique(keys, return_inverse=True)[1]
    size, right = len(names), truth == verdicts

    # A Bayesian bootstrap: every artist keeps some weight, so no draw loses a class altogether.
    # Half an artist all right and half an artist all wrong join each class (Jeffreys' prior), or
    # a few pictures without an error would give an interval of no width.
    rng = np.random.default_rng(0)
    artists_in = np.bincount(np.unique(groups * size + truth) % size, minlength=size)
    works_per_artist = np.bincount(truth, minlength=size) / np.maximum(artists_in, 1)
    tallies = np.empty((1 + _DRAWS, 3, size))
    for draw in range(len(tallies)):
        weights = rng.exponential(size=groups.max() + 1)[groups] if draw else np.ones(len(groups))
        counted = ((truth, weights * right), (verdicts, weights), (truth, weights))
        tallies[draw] = [np.bincount(index, weight, size) for index, weight in counted]
        if draw:
            hit, missed = rng.gamma(0.5, size=(2, size)) * works_per_artist
            tallies[draw] += [hit, hit + (missed.sum() - missed) / (size - 1), hit + missed]
    hits, called, real = np.moveaxis(tallies, 1, 0)
    precision, recall, f1 = (
        _share(hits, called),
        _share(hits, real),
        _share(2 * hits, called + real),
    )

    present = np.unique(truth)
    classes = tuple(
        ClassFigures(
            names[index],
            int(real[0, index]),
            len(set(groups[truth == index])),
            *(_estimate(figure[:, index]) for figure in (precision, recall, f1)),
        )
        for index in present
    )
    confusion = np.bincount(truth * size + verdicts, minlength=size**2).reshape(size, size)
    bins = calibration_bins(table.max(axis=1), right)
    return Accuracy(
        count=len(truth),
        macro_f1=_estimate(f1[:, present].mean(axis=1)),
        accuracy=_estimate(hits.sum(axis=1) / real.sum(axis=1)),
        classes=classes,
        names=tuple(names),
        confusion=tuple(map(tuple, confusion.tolist())),
        calibration_error=sum(b.count * abs(b.confidence - b.accuracy) for b in bins) / len(truth),
        calibration=bins,
    )


def calibration_bins(confidence: Floats, right: NDArray[np.bool_]) -> tuple[CalibrationBin, ...]:
    index = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    members = (index == number for number in np.unique(index))
    return tuple(
        CalibrationBin(float(confidence[m].mean()), float(right[m].mean()), int(m.sum()))
        for m in members
    )


def _share(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def _estimate(draws: Floats) -> Estimate:
    """`draws[0]` is the point estimate; the rest are bootstrap draws."""
    low, high = np.quantile(draws[1:], [0.025, 0.975])
    return Estimate(float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0])))
