"""Sequential forward selection (Whitney, 1971)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from artjudge.handcrafted.tree import Floats

_MOST_FEATURES = 12
_LEAST_GAIN = 0.01  # share of the error that one more feature must remove
_PENALTY = 0.1


def select_forward(
    candidates: Floats, positive: NDArray[np.bool_], weights: Floats, folds: NDArray[np.intp]
) -> list[int]:
    """Columns of (n, c) `candidates`, best first, while each lowers the error on held-out folds.

    A linear least-squares SVM stands in for the node's own, which would be a thousand times slower.
    """
    design = np.column_stack([candidates - 0.5, np.ones(len(candidates)), 2.0 * positive - 1])
    design *= np.sqrt(weights)[:, None]
    held_out = np.stack([design[folds == f].T @ design[folds == f] for f in np.unique(folds)])
    fitted = held_out.sum(axis=0) - held_out + _PENALTY * np.eye(design.shape[1])
    constant, target = design.shape[1] - 2, design.shape[1] - 1

    chosen: list[int] = []
    error = np.inf
    while len(chosen) < min(_MOST_FEATURES, constant):
        trials = np.array(
            [[constant, *chosen, new] for new in range(constant) if new not in chosen]
        )
        block = (slice(None), trials[:, :, None], trials[:, None, :])
        slopes = np.linalg.solve(fitted[block], fitted[:, trials, target, None])
        per_fold = slopes * (held_out[block] @ slopes - 2 * held_out[:, trials, target, None])
        errors = per_fold.sum(axis=(0, 2, 3)) + weights.sum()
        if errors.min() > error * (1 - _LEAST_GAIN):
            break
        error = errors.min()
        chosen.append(int(trials[errors.argmin(), -1]))
    return chosen
