"""Fit realism, and one model without each fold of artists and programs to measure it by.

One kernel ridge regression has two kinds of row. A picture aims at the level of its kind. A
changed picture less its original aims at the difference of their levels: for a cheap change,
at no gain. Both are linear in the function that is fitted,
so there is one solve, and no seed but that of the principal components.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from sklearn.linear_model import Ridge
from sklearn.utils.extmath import randomized_svd

from artjudge.imaging.backbones.activations import Floats
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.kernel import KernelExpansion, quantised, squared_lengths
from artjudge.recognizer.realism.model import REALISM_RANGE, RealismModel

GATE_FLOOR = 0.25
"""Midway between a few dozen huge strokes and a painter of flat, unturned rectangles."""

_SHARES = {
    "real": 0.34,
    "program": 0.12,
    "generative": 0.2,
    "imitation": 0.28,
    "photograph": 0.09,
    "junk": 0.07,
    "change": 0.5,
}
# Others' programs have no grade: they get the level of a middling imitation. Generative models
# aim lower, as they are few and hard to tell, and unseen ones still come out highest.
_LEVELS = {"real": 1, "program": 0.45, "generative": 0.3, "photograph": 0, "junk": 0}
_BEST_IMITATION, _GRADE_POWER = 0.66, 0.7
_CHANGE_COST = 0.02  # aimed at in place of zero, since only a gain does harm
_SAVING, _SAVING_WEIGHT = ("compress", "shrink"), 3  # users make these changes without meaning to
_COMPONENTS = 512
_GAMMA = 0.9  # for features whose mean squared length is 1
# The kernel's linear part sees the faint directions that the components leave out.
_LINEAR, _OFFSET = 1 / 3, 0.1
_PENALTY = 3e-5
_MAP_PENALTY = 0.02


@dataclass(frozen=True)
class RealismRow:
    """One example's features. A changed example comes after its original."""

    kind: str
    grade: float
    change: str
    features: NDArray[np.float16]
    cells: NDArray[np.float16]
    """(cells, features): a sample, for the map."""
    repainted: NDArray[np.float16]
    """For each of `cells`, the share of it that a composite has repainted."""
    artist: str
    fold: int

    @property
    def level(self) -> float:
        """What it should get: of a composite, the repainted part."""
        if self.kind == "imitation":
            return float(_BEST_IMITATION * self.grade**_GRADE_POWER)
        return _LEVELS.get(self.kind, _LEVELS["program"])


@dataclass(frozen=True)
class FittedRealism:
    final: RealismModel
    without_fold: dict[int, RealismModel]
    held_out: list[tuple[RealismRow, float]]
    """Every example but the composites, with its value from the model without its fold."""


def fit_realism(measured: Sequence[RealismRow], readout: Readout) -> FittedRealism:
    """The scale is set out of fold, where a picture is new even to the principal components."""
    rows = [each for each in measured if each.kind != "composite"]
    folds = np.array([each.fold for each in rows])
    without = {
        fold: _fit_regression([each for each in rows if each.fold != fold])
        for fold in np.unique(folds).tolist()
    }
    raw = np.empty(len(rows), np.float32)
    for fold, regression in without.items():
        raw[folds == fold] = regression(_features([each for each in rows if each.fold == fold]))
    real, photographs = (
        np.array([each.kind == kind and not each.change for each in rows])
        for kind in ("real", "photograph")
    )
    zero, unit = raw[photographs].mean(), raw[real].mean() - raw[photographs].mean()
    values, map_head = ((raw - zero) / unit).clip(*REALISM_RANGE), _fit_map(measured)

    def on_the_scale(regression: KernelExpansion) -> RealismModel:
        linear = np.append(regression.linear[:-1], regression.linear[-1] - zero)
        scaled = replace(regression, dual=regression.dual / unit, linear=linear / unit)
        return RealismModel(
            readout, GATE_FLOOR, scaled, map_head, values[real], values[photographs]
        )

    return FittedRealism(
        on_the_scale(_fit_regression(rows)),
        {fold: on_the_scale(regression) for fold, regression in without.items()},
        list(zip(rows, values.tolist(), strict=True)),
    )


def _features(rows: Sequence[RealismRow]) -> Floats:
    return np.array([each.features for each in rows], np.float32)


def _fit_regression(rows: Sequence[RealismRow]) -> KernelExpansion:
    features = _features(rows)
    centre = features.mean(axis=0)
    scale = math.sqrt(_GAMMA / len(centre)) / (features.std(axis=0) + 1e-4)
    points = (features - centre) * scale
    directions = randomized_svd(points, _COMPONENTS, n_iter=2, random_state=0)[2].T
    # Rounded before the fit, so that it is exact for the file that is shipped.
    projection, projection_step = quantised(directions)
    support, support_step = quantised(points @ (projection * projection_step))
    reduced, lengths = support * support_step, squared_lengths(points)
    kernel = np.exp(2 * (reduced @ reduced.T) - lengths - lengths[:, None])
    kernel += _LINEAR * (points @ points.T) + _OFFSET
    dual = _solve(kernel, rows)
    return KernelExpansion(
        centre=centre,
        scale=scale,
        projection=projection,
        projection_step=projection_step,
        support=support,
        support_step=support_step,
        dual=dual * np.exp(-lengths),
        linear=np.append(_LINEAR * dual @ points, _OFFSET * dual.sum()).astype(np.float32),
    )


def _solve(system: Floats, rows: Sequence[RealismRow]) -> Floats:
    """One coefficient a row, from the kernel between the rows, which is overwritten."""
    changed = np.flatnonzero([each.change for each in rows])
    originals = np.maximum.accumulate([n * (not r.change) for n, r in enumerate(rows)])[changed]
    system[:, changed] -= system[:, originals]
    system[changed] -= system[originals]
    system[np.diag_indices_from(system)] += _PENALTY / _weights(rows)
    targets = np.array([each.level for each in rows], np.float32)
    costs = [_CHANGE_COST * (rows[index].kind != "real") for index in changed.tolist()]
    targets[changed] -= targets[originals] + costs
    dual = cho_solve(cho_factor(system.T, overwrite_a=True), targets)
    np.subtract.at(dual, originals, dual[changed])
    return np.asarray(dual)


def _weights(rows: Sequence[RealismRow]) -> NDArray[np.float64]:
    """Each kind has its share. In it, an artist or a program counts as the root of its size."""
    kinds = ["change" if each.change else each.kind for each in rows]
    signed = ("real", "program", "generative")
    hands = [(k, r.artist if k in signed else "") for k, r in zip(kinds, rows, strict=True)]
    sizes = Counter(hands)
    weights = np.array([sizes[hand] ** -0.5 for hand in hands])
    names, index = np.unique(kinds, return_inverse=True)
    weights *= ([_SHARES[name] for name in names] / np.bincount(index, weights))[index]
    saving = [each.change in _SAVING and each.kind != "real" for each in rows]
    return np.where(saving, _SAVING_WEIGHT * weights, weights)


def _fit_map(measured: Sequence[RealismRow]) -> Floats:
    """A linear head on single cells. Its offset is dropped: a map is centred on its value."""
    cells = np.concatenate([each.cells for each in measured], dtype=np.float32)
    targets = [
        1 - each.repainted * (1 - each.level)
        if each.kind == "composite"
        else np.full(len(each.cells), each.level)
        for each in measured
    ]
    ridge = Ridge(_MAP_PENALTY * len(cells), copy_X=False, solver="cholesky")
    return np.asarray(ridge.fit(cells, np.concatenate(targets, dtype=np.float32)).coef_)
