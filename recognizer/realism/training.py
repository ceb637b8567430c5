"""Fit realism, and one model without each fold of artists and programs to measure it by.

One kernel ridge regression has two kinds of row. A picture aims at the level of its kind. A
changed picture less its original aims at the difference of their levels: for a cheap change,
at no gain. Both are linear in the function that is fitted,
so there is one solve, and no seed but that of the principal components.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.linear_model import Ridge
from sklearn.utils.extmath import randomized_svd

from artjudge.imaging.backbones.activations import Floats
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.model import REALISM_RANGE, RealismModel, radial_kernel

GATE_FLOOR = 0.25
"""Midway between a few dozen huge strokes and a painter of flat, unturned rectangles."""

_SHARES = {
    "real": 0.34,
    "program": 0.12,
    "generative": 0.1,
    "imitation": 0.28,
    "photograph": 0.09,
    "junk": 0.07,
    "change": 0.5,
}
# Others' programs have no grade: they get the level of a middling imitation.
_LEVELS = {"real": 1, "program": 0.45, "generative": 0.45, "photograph": 0, "junk": 0}
_BEST_IMITATION, _GRADE_POWER = 0.66, 0.7
_CHANGE_COST = 0.02  # aimed at in place of zero, since only a gain does harm
_SAVING, _SAVING_WEIGHT = ("compress", "shrink"), 3  # users make these changes without meaning to
_COMPONENTS = 512
_GAMMA = 1.2  # for features whose mean squared length is 1
_PENALTY = 3e-5
_MAP_PENALTY = 0.02


@dataclass(frozen=True)
class Measured:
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
    held_out: list[tuple[Measured, float]]
    """Every example but the composites, with its value from the model without its fold."""


def fit_realism(measured: Sequence[Measured], readout: Readout) -> FittedRealism:
    rows = [each for each in measured if each.kind != "composite"]
    features = np.array([each.features for each in rows], np.float32)
    centre, spread = features.mean(axis=0), features.std(axis=0) + 1e-4
    features = (features - centre) / spread
    directions = randomized_svd(features, _COMPONENTS, n_iter=2, random_state=0)[2].T
    directions *= np.sqrt(_GAMMA / np.square(features @ directions).sum(axis=1).mean())
    # Rounded before the fit, so that it is exact for the file that is shipped.
    projection, projection_step = _quantised(directions)
    support, support_step = _quantised(features @ (projection * projection_step))
    kernel = radial_kernel(support * support_step, support * support_step)

    folds = np.array([each.fold for each in rows])
    held = sorted(set(folds.tolist()))
    *duals, final_dual = _solve(kernel, rows, [*(folds != fold for fold in held), folds == folds])
    raw = (kernel @ np.transpose(duals))[np.arange(len(rows)), np.searchsorted(held, folds)]
    real, photographs = (
        np.array([each.kind == kind and not each.change for each in rows])
        for kind in ("real", "photograph")
    )
    zero, unit = raw[photographs].mean(), raw[real].mean() - raw[photographs].mean()
    values = ((raw - zero) / unit).clip(*REALISM_RANGE)
    final = RealismModel(
        readout=readout,
        gate_floor=GATE_FLOOR,
        centre=centre,
        spread=spread,
        projection=projection,
        projection_step=projection_step,
        support=support,
        support_step=support_step,
        dual=np.append(final_dual, -zero) / unit,
        map_head=_fit_map(measured),
        real=values[real],
        photographs=values[photographs],
    )
    without_fold = {
        fold: replace(final, dual=np.append(dual, -zero) / unit)
        for fold, dual in zip(held, duals, strict=True)
    }
    return FittedRealism(final, without_fold, list(zip(rows, values.tolist(), strict=True)))


def _solve(
    kernel: Floats, rows: Sequence[Measured], subsets: Sequence[NDArray[np.bool_]]
) -> list[Floats]:
    """For each subset of the rows, one coefficient a row of `kernel`."""
    changed = np.flatnonzero([each.change for each in rows])
    originals = np.maximum.accumulate([n * (not each.change) for n, each in enumerate(rows)])
    system = kernel.copy()
    system[:, changed] -= system[:, originals[changed]]
    system[changed] -= system[originals[changed]]
    system[np.diag_indices_from(system)] += _PENALTY / _weights(rows)
    targets = np.array([each.level for each in rows], np.float32)
    costs = [_CHANGE_COST * (rows[index].kind != "real") for index in changed]
    targets[changed] -= targets[originals[changed]] + costs
    duals = []
    for kept in subsets:
        dual = np.zeros(len(rows), np.float32)
        dual[kept] = solve(system[kept][:, kept], targets[kept], assume_a="pos", overwrite_a=True)
        np.subtract.at(dual, originals[changed], dual[changed])
        duals.append(dual)
    return duals


def _weights(rows: Sequence[Measured]) -> NDArray[np.float64]:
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


def _fit_map(measured: Sequence[Measured]) -> Floats:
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


def _quantised(columns: Floats) -> tuple[NDArray[np.int8], Floats]:
    step = np.abs(columns).max(axis=0) / 127 + 1e-12
    return np.rint(columns / step).astype(np.int8), step.astype(np.float32)
