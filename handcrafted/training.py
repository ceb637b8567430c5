"""Fit the brushwork tree. Every choice inside is made on artists held out from the fit."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.projections import project
from artjudge.handcrafted.selection import select_forward
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree, Floats, Node
from artjudge.imaging.errors import ArtjudgeError

_FOLDS = 5
_MOST_PER_CLASS = 1000  # kernel methods take cubic time
_KERNEL_SCALE = 0.5
_COST = 1.0


def fit_tree(
    handcrafted: ArrayLike,
    learned: ArrayLike,
    labels: Sequence[str],
    artists: Sequence[str],
    weights: ArrayLike,
) -> BrushworkTree:
    """Fit on (n, h) colour and texture features and (n, d) backbone features.

    Pictures of other classes than `BRUSHWORKS` are left out. An artist of "" is unknown.
    `weights` count each picture, and so set the classes' prior probabilities too.
    """
    names = np.asarray(labels)
    classes = tuple(name for name in BRUSHWORKS if name in names)
    if len(classes) < 2:
        raise ArtjudgeError(f"A brushwork tree needs two or more of {', '.join(BRUSHWORKS)}.")
    counts = np.asarray(weights, np.float64).copy()
    members = []
    for name in classes:
        everyone = np.flatnonzero(names == name)
        members.append(np.sort(np.random.default_rng(0).permutation(everyone)[:_MOST_PER_CLASS]))
        counts[members[-1]] *= counts[everyone].sum() / counts[members[-1]].sum()
    nodes = []
    for level, name in enumerate(classes[:-1]):
        rows = np.concatenate(members[level:])
        positive = names[rows] == name
        node = _fit_node(
            np.asarray(handcrafted)[rows].astype(np.float64),
            np.asarray(learned)[rows].astype(np.float64),
            positive,
            counts[rows] / counts[rows].mean(),
            _groups(np.asarray(artists)[rows], positive),
        )
        nodes.append(node)
    return BrushworkTree(classes, tuple(nodes))


def _fit_node(
    handcrafted: Floats,
    learned: Floats,
    positive: NDArray[np.bool_],
    weights: Floats,
    groups: NDArray[np.intp],
) -> Node:
    projections = project(learned, positive, weights, groups)
    candidates = np.hstack([handcrafted, projections.values])
    normalisation = ProbabilityNormalisation.fit(candidates)
    points = normalisation.apply(candidates)
    chosen, scale, machine = _select_and_fit(points, positive, weights, groups)
    slope, offset = _platt(
        _held_out_decisions(points, positive, weights, groups), positive, weights
    )
    width = handcrafted.shape[1]
    return Node(
        columns=chosen[chosen < width],
        projection=projections.directions[:, chosen[chosen >= width] - width].astype(np.float32),
        mean=normalisation.mean[chosen],
        deviation=normalisation.deviation[chosen],
        scale=scale,
        support=machine.support_vectors_,
        dual=slope * machine.dual_coef_[0],
        bias=slope * machine.intercept_ + offset,
    )


def _select_and_fit(
    points: Floats, positive: NDArray[np.bool_], weights: Floats, groups: NDArray[np.intp]
) -> tuple[NDArray[np.intp], Floats, SVC]:
    """The columns selected, the scale of each, and an SVM on them."""
    chosen = np.sort(select_forward(points, positive, weights, _folds(groups, positive)))
    scale = np.full(len(chosen), _KERNEL_SCALE)
    return chosen, scale, SVC(C=_COST, gamma=1).fit(points[:, chosen] * scale, positive, weights)


def _groups(artists: NDArray[np.str_], positive: NDArray[np.bool_]) -> NDArray[np.intp]:
    """A number for each artist. Where a side has only one, each of its pictures stands alone."""
    groups = np.unique(artists, return_inverse=True)[1]
    alone = artists == ""
    for side in (positive, ~positive):
        if len(set(groups[side])) < 2:
            alone |= side
    return np.where(alone, len(groups) + np.arange(len(groups)), groups)


def _folds(groups: NDArray[np.intp], positive: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Deal out the groups, in the order of their share of positives, so that folds are alike."""
    _, index, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.lexsort([sizes, np.bincount(index, positive) / sizes])
    return np.argsort(order)[index] % _FOLDS


def _held_out_decisions(
    points: Floats, positive: NDArray[np.bool_], weights: Floats, groups: NDArray[np.intp]
) -> Floats:
    """Zero, which is no evidence, for a fold that holds all of one side.

    Features are selected anew in each fold, or a lucky choice would pass for skill.
    """
    folds = _folds(groups, positive)
    decisions = np.zeros(len(positive))
    for fold in np.unique(folds):
        held, rest = folds == fold, folds != fold
        if len(set(positive[rest])) == 2:
            chosen, scale, machine = _select_and_fit(
                points[rest], positive[rest], weights[rest], groups[rest]
            )
            decisions[held] = machine.decision_function(points[np.ix_(held, chosen)] * scale)
    return decisions


def _platt(decisions: Floats, positive: NDArray[np.bool_], weights: Floats) -> tuple[float, float]:
    """Slope and offset from an SVM's decision to log-odds (Platt, 1999)."""
    fit = LogisticRegression(C=1.0).fit(decisions[:, None], positive, weights)
    return float(fit.coef_[0, 0]), float(fit.intercept_[0])
