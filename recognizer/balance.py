"""Weights that stop one artist, era or class from standing for a medium."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer.model import Floats


def balanced_weights(works: Sequence[Labelled], class_power: float) -> Floats:
    """Mean 1. Within a class, an artist or an era counts as the square root of its size.

    A class counts as its size to the power `1 - class_power`: at 1, all classes count alike.
    """
    labels = [work.label for work in works]
    weights = np.ones(len(works))
    artists = [f"{work.label}/{work.artist or index}" for index, work in enumerate(works)]
    for groups in (artists, [f"{work.label}/{work.era}" for work in works]):
        weights /= np.sqrt(_totals(weights, groups))
    sizes = _totals(np.ones(len(works)), labels)
    weights *= sizes ** (1 - class_power) / _totals(weights, labels)
    return np.asarray(weights / weights.mean())


def _totals(weights: Floats, groups: Sequence[str]) -> Floats:
    """For each picture, the weight of its whole group."""
    index = np.unique(groups, return_inverse=True)[1]
    return np.asarray(np.bincount(index, weights)[index])
