"""Weighted ridge regression with many more features than rows, for every fold at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from artjudge.recognizer.model import Floats


@dataclass(frozen=True)
class Rows:
    values: Floats
    """(n, features + 1). The last column is 1, or 0 in a row that is a difference of two."""
    targets: Floats
    weights: Floats
    folds: NDArray[np.int_]


def fit_heads(rows: Rows, penalty: float, left_out: Sequence[int]) -> Floats:
    """(left_out, features + 1, outputs): one head without each fold of `left_out`."""
    system = rows.values @ rows.values.T
    system[np.diag_indices_from(system)] += penalty / rows.weights
    duals = np.zeros((len(left_out), *rows.targets.shape), np.float32)
    for dual, fold in zip(duals, left_out, strict=True):
        kept = np.flatnonzero(rows.folds != fold)
        factor = cho_factor(system[np.ix_(kept, kept)].T, overwrite_a=True, check_finite=False)
        dual[kept] = cho_solve(factor, rows.targets[kept], check_finite=False)
    return np.asarray(rows.values.T @ duals)
