"""Fit the brushwork tree. Every choice inside is made on artists held out from the fit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.projections import project
from artjudge.handcrafted.selection import select_forward
from artjudge.handcrafted.tree import BRUSHWORKS, BrushworkTree, Floats, Node, candidates
from artjudge.imaging.support.errors import ArtjudgeError

_FOLDS = 5
_MOST_PER_CLASS = 1000  # kernel methods take cubic time
_WIDENING = 2  # of the normalisation, so that clear cases are not squashed in with near ones
_LATER_SCALE = 0.25  # in the kernel, beside the first feature selected: the rest only correct it


def fit_tree(
    handcrafted: ArrayLike,
    learned: ArrayLike,
    labels: Sequence[str],
    artists: Sequence[str],
    weights: ArrayLike,
    prior: Mapping[str, Floats] | None = None,
) -> BrushworkTree:
    """Fit on (n, h) colour and texture features and (n, d) backbone features.

    Pictures of other classes than `BRUSHWORKS` are left out. An artist of "" is unknown.
    `weights` count each picture, and so set the classes' prior probabilities too.
    `prior` gives, for each class, (d,) weights on `learned` that score it before any label is seen.
    """
    names = np.asarray(labels)
    classes = tuple(name for name in BRUSHWORKS if name in names)
    if len(classes) < 2:
        raise ArtjudgeError(f"A brushwork tree needs two or more of {', '.join(BRUSHWORKS)}.")
    rows, levels, counts = _sample(names, classes, np.asarray(weights, np.float64))
    groups = _groups(np.asarray(artists)[rows], levels)
    sampled = np.asarray(learned)[rows].astype(np.float64)
    known = np.array([prior[name] for name in classes]).T if prior else None
    projections = project(sampled, levels, counts, groups, known)
    nodes = []
    for level in range(len(classes) - 1):
        features = candidates(
            np.asarray(handcrafted)[rows], projections.values, level, len(classes)
        )
        below = levels >= level
        share = counts[below] / counts[below].mean()
        nodes.append(_fit_node(features[below], levels[below] == level, share, groups[below]))
    return BrushworkTree(classes, projections.directions, projections.offset, tuple(nodes))


def _sample(
    names: NDArray[np.str_], classes: tuple[str, ...], weights: Floats
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Rows to fit on, the place of each one's class, and weights that keep each class's total."""
    rows, levels, counts = [], [], []
    for level, name in enumerate(classes):
        everyone = np.flatnonzero(names == name)
        kept = np.sort(np.random.default_rng(0).permutation(everyone)[:_MOST_PER_CLASS])
        rows.append(kept)
        levels.append(np.full(len(kept), level))
        counts.append(weights[kept] * weights[everyone].sum() / weights[kept].sum())
    return np.concatenate(rows), np.concatenate(levels), np.concatenate(counts)


def _fit_node(
    features: Floats, positive: NDArray[np.bool_], weights: Floats, groups: NDArray[np.intp]
) -> Node:
    # With very few artists, held-out margins can point the wrong way. An SVM would learn that.
    margin_helps = features[positive, 0].mean() > features[~positive, 0].mean()
    usable = np.arange(0 if margin_helps else 1, features.shape[1])
    fitted = ProbabilityNormalisation.fit(features)
    deviation = _WIDENING * fitted.deviation
    points = ProbabilityNormalisation(fitted.mean, deviation).apply(features)[:, usable]
    chosen, scale, machine = _select_and_fit(points, positive, weights, groups)
    decisions = _held_out_decisions(points, positive, weights, groups)
    slope, offset = _platt(decisions, positive, weights)
    columns = usable[chosen]
    return Node(
        columns=columns,
        mean=fitted.mean[columns],
        deviation=deviation[columns],
        scale=scale,
        support=machine.support_vectors_,
        dual=slope * machine.dual_coef_[0],
        bias=slope * machine.intercept_ + offset,
    )


def _select_and_fit(
    points: Floats, positive: NDArray[np.bool_], weights: Floats, groups: NDArray[np.intp]
) -> tuple[list[int], Floats, SVC]:
    """The columns selected, the scale of each, and an SVM on them."""
    chosen = select_forward(points, positive, weights, _folds(groups, positive))
    scale = np.array([1.0] + [_LATER_SCALE] * (len(chosen) - 1))
    return chosen, scale, SVC(gamma=1).fit(points[:, chosen] * scale, positive, weights)


def _groups(artists: NDArray[np.str_], levels: NDArray[np.intp]) -> NDArray[np.intp]:
    """A number for each artist. Where a class has only one, each of its pictures stands alone."""
    groups = np.unique(artists, return_inverse=True)[1]
    artist_counts = np.array([len(set(groups[levels == level])) for level in np.unique(levels)])
    alone = (artists == "") | (artist_counts[levels] < 2)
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
    fit = LogisticRegression().fit(decisions[:, None], positive, weights)
    if fit.coef_[0, 0] <= 0:  # no better than chance: give the prior
        return 0.0, float(np.log(weights[positive].sum() / weights[~positive].sum()))
    return float(fit.coef_[0, 0]), float(fit.intercept_[0])
