"""The space of the reference distance: SigLIP's embedding, less what reproduction does to it."""

from __future__ import annotations

import numpy as np

from artjudge.recognizer.model import Floats

_DAMPING = 1.0
_FRESH_WEIGHT = 2.0


def fit_space(embeddings: Floats, drift: Floats, fresh_drift: Floats) -> Floats:
    """(width + 1, width), from training pictures and their moves in a poorer reproduction.

    `fresh_drift` is the same for generated pictures, which a first compression moves otherwise.
    Each direction shrinks by how far such moves reach along it. No label is used, and no direction
    is dropped for being rare, so reference pictures lie in this space as new pictures do.
    """
    spread = drift.T @ drift / len(drift) + _FRESH_WEIGHT * fresh_drift.T @ fresh_drift / len(
        fresh_drift
    )
    variances, directions = np.linalg.eigh(spread)
    weights = directions / np.sqrt(
        1 + _DAMPING * np.maximum(variances, 0) / (variances.mean() + 1e-12)
    )
    return np.vstack([weights, -embeddings.mean(axis=0) @ weights]).astype(np.float16)
