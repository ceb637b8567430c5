"""Fit realism, and one model without each fold of artists and programs to measure it by.

One kernel has two outputs. `order` learns the ratings of generated pictures, and never sees a real
work: the gap to real works would swamp the small differences among programs. `handmade` learns that
gap. Each has two kinds of row. An original aims at its level. A variant less its original aims at a
difference: what its fault costs, or no gain for a cheap change. Both are linear in the function
that is fitted, so each output is one solve.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.utils.extmath import randomized_svd

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.kernel import KernelExpansion, quantised, squared_lengths
from artjudge.recognizer.realism.local import MapHead
from artjudge.recognizer.realism.model import REALISM_RANGE, RUN_SETTINGS, RealismModel, blended
from artjudge.recognizer.realism.rows import RealismRow

_COMPONENTS = 512
_GAMMA = 0.3  # for features whose mean squared length is 1
# The kernel's linear part sees the faint directions that the components leave out.
_LINEAR, _OFFSET = 1 / 3, 0.1
# Values of `handmade`, and its share of the result at each. In between, `order` ranks.
_HANDOVER = np.array([[0.1, 0.25, 0.5, 0.75], [1, 0, 0, 1]], np.float32)

# Weights of a row, against a ridge penalty of 1. Others' programs are few, and count most.
_ORDER_WEIGHTS = {"program": 4, "generative": 4, "imitation": 1, "photograph": 0.4, "junk": 0.4}
_HANDMADE_WEIGHTS = {
    "real": 1.5,
    "program": 5,
    "generative": 16,
    "imitation": 0.7,
    "photograph": 0.7,
    "junk": 0.7,
}
_FAULT_WEIGHTS = {"mirrored_angles": 4.5, "seams": 2}  # the faintest; any other has 1
_LEAST_FAULT_COST, _REAL_FAULT_COST = 0.045, 0.25
_CHANGE_COST = 0.015  # aimed at in place of zero, since only a gain does harm
_HARMLESS = "shrink"  # the one change that should cost nothing
# Generative models are the hardest to tell, so `handmade` aims below their ratings.
_GENERATIVE_DISCOUNT = 0.6

Aim = Callable[[RealismRow, Mapping[str, float]], tuple[float, float]]
"""From a row and each fault's cost: its target and its weight. A weight of 0 leaves it out."""


@dataclass(frozen=True)
class FittedRealism:
    final: RealismModel
    without_fold: dict[int, RealismModel]
    held_out: list[tuple[RealismRow, float]]
    """Every example, with its value from the model without its fold."""


def fit_realism(
    rows: Sequence[RealismRow], backbone: Pretrained, readout: Readout, map_head: MapHead
) -> FittedRealism:
    """The scale is set out of fold, where a picture is new even to the principal components.

    Args:
        rows: Each variant comes after its original, with no other original between them.
        backbone, readout: What made their features.
        map_head: Goes into every model as it is.
    """
    folds = np.array([row.fold for row in rows])
    without, outputs = {}, np.empty((len(rows), 2), np.float32)
    for fold in np.unique(folds).tolist():
        without[fold] = _fit_regression([row for row in rows if row.fold != fold])
        outputs[folds == fold] = without[fold](_features([r for r in rows if r.fold == fold]))
    raw = blended(outputs, _HANDOVER)
    real, photographs = (
        np.array([row.kind == kind and not row.is_variant for row in rows])
        for kind in ("real", "photograph")
    )
    zero, unit = raw[photographs].mean(), raw[real].mean() - raw[photographs].mean()
    values = ((raw - zero) / unit).clip(*REALISM_RANGE)
    handover = np.stack([(_HANDOVER[0] - zero) / unit, _HANDOVER[1]])

    def on_the_scale(regression: KernelExpansion) -> RealismModel:
        linear = np.vstack([regression.linear[:-1], regression.linear[-1] - zero])
        scaled = replace(regression, dual=regression.dual / unit, linear=linear / unit)
        typical = values[real], values[photographs]
        return RealismModel(backbone, readout, RUN_SETTINGS, scaled, handover, map_head, *typical)

    return FittedRealism(
        on_the_scale(_fit_regression(rows)),
        {fold: on_the_scale(regression) for fold, regression in without.items()},
        list(zip(rows, values.tolist(), strict=True)),
    )


def fault_costs(rows: Sequence[RealismRow]) -> dict[str, float]:
    """The mean drop in level by each fault, over the pairs that have both pictures rated."""
    drops = defaultdict(list)
    for row, original in zip(rows, _originals(rows), strict=True):
        if row.fault and row.rating is not None and rows[original].rating is not None:
            drops[row.fault].append(rows[original].level - row.level)
    return {fault: float(np.mean(found)) for fault, found in drops.items()}


def _order(row: RealismRow, costs: Mapping[str, float]) -> tuple[float, float]:
    if row.kind == "real":
        return 0, 0
    if row.fault:
        others = 2 if row.kind != "imitation" else 1
        return -_cost(row, costs), others * _FAULT_WEIGHTS.get(row.fault, 1)
    return _change(row) if row.change else (row.level, _ORDER_WEIGHTS[row.kind])


def _handmade(row: RealismRow, costs: Mapping[str, float]) -> tuple[float, float]:
    if row.is_variant and row.kind == "imitation":  # these lie where `order` decides
        return 0, 0
    if row.fault:
        return -(_REAL_FAULT_COST if row.kind == "real" else _cost(row, costs)), 1
    if row.change:
        target, weight = _change(row)
        return target, 2 * weight
    discount = _GENERATIVE_DISCOUNT if row.kind == "generative" else 1
    return discount * row.level, _HANDMADE_WEIGHTS[row.kind]


def _cost(row: RealismRow, costs: Mapping[str, float]) -> float:
    return max(costs.get(row.fault, 0), _LEAST_FAULT_COST)


def _change(row: RealismRow) -> tuple[float, float]:
    if row.change == _HARMLESS:
        return 0, 2
    return -_CHANGE_COST * row.is_generated, 1


def _features(rows: Sequence[RealismRow]) -> Floats:
    return np.array([row.features for row in rows], np.float32)


def _originals(rows: Sequence[RealismRow]) -> list[int]:
    """For each row, the index of its group's original."""
    own = [0 if row.is_variant else index for index, row in enumerate(rows)]
    return list(np.maximum.accumulate(own))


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
    dual = np.column_stack([_solve(kernel, rows, aim) for aim in (_order, _handmade)])
    return KernelExpansion(
        centre=centre,
        scale=scale,
        projection=projection,
        projection_step=projection_step,
        support=support,
        support_step=support_step,
        dual=dual * np.exp(-lengths)[:, None],
        linear=np.vstack([_LINEAR * points.T @ dual, _OFFSET * dual.sum(axis=0)]),
    )


def _solve(kernel: Floats, rows: Sequence[RealismRow], aim: Aim) -> Floats:
    """One coefficient a row."""
    costs = fault_costs(rows)
    targets, weights = np.array([aim(row, costs) for row in rows], np.float32).T
    used = np.flatnonzero(weights)
    variants = np.flatnonzero([rows[index].is_variant for index in used.tolist()])
    originals = np.searchsorted(used, np.array(_originals(rows))[used[variants]])
    system = kernel[np.ix_(used, used)]
    system[:, variants] -= system[:, originals]
    system[variants] -= system[originals]
    system[np.diag_indices_from(system)] += 1 / weights[used]
    solved = cho_solve(cho_factor(system.T, overwrite_a=True), targets[used])
    np.subtract.at(solved, originals, solved[variants])
    dual = np.zeros(len(rows), np.float32)
    dual[used] = solved
    return dual
