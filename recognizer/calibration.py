"""Turn the head's scores into probabilities that hold for artists it has not seen."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from artjudge.recognizer.model import Floats, affine

# Penalties, against a log-likelihood summed over pictures. They matter only for few pictures.
_SHARPNESS_PENALTY = 0.02
_MIXING_PENALTY = 0.5
_BIAS_PENALTY = 0.5

_WANTED_ACCURACY = 0.9
_LEAST_CONFIDENCE = 0.5


def fit_calibration(scores: Floats, labels: NDArray[np.int_], weights: Floats) -> Floats:
    """(classes + 1, classes): a temperature and a bias, with a little mixing of the scores."""
    count = scores.shape[1]
    truth = np.eye(count)[labels]
    inputs = np.column_stack([scores, np.ones(len(scores))])
    penalties = np.array([_MIXING_PENALTY] * count + [_BIAS_PENALTY])[:, None]

    def matrix(values: Floats) -> Floats:
        return values[0] * np.eye(count + 1, count) + values[1:].reshape(-1, count)

    def loss(values: Floats) -> tuple[float, Floats]:
        sharpness, rest = values[0], values[1:].reshape(-1, count)
        logs = log_softmax(affine(scores, matrix(values)), axis=1)
        misfit = -weights @ (logs * truth).sum(axis=1)
        prior = (_SHARPNESS_PENALTY * sharpness**2 + (penalties * rest**2).sum()) / 2
        slope = inputs.T @ (weights[:, None] * (np.exp(logs) - truth))
        of_sharpness = np.trace(slope) + _SHARPNESS_PENALTY * sharpness
        return misfit + prior, np.append(of_sharpness, slope + penalties * rest)

    start = np.zeros(1 + (count + 1) * count)
    bounds = [(0, None)] + [(None, None)] * (len(start) - 1)
    return matrix(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x)


def fit_ood_calibration(of_works: Floats, of_non_artworks: Floats) -> Floats:
    """Slope and offset from the "no artwork" score to log-odds."""
    scores = np.concatenate([of_works, of_non_artworks])[:, None]
    truth = np.arange(len(scores)) >= len(of_works)
    fit = LogisticRegression(C=100, class_weight="balanced").fit(scores, truth)
    return np.array([fit.coef_[0, 0], fit.intercept_[0]])


def confidence_floor(confidence: Floats, right: NDArray[np.bool_]) -> float:
    """The lowest confidence above which 90% of held-out verdicts are right; 1 if there is none."""
    order = np.argsort(-confidence)
    accuracy = np.cumsum(right[order]) / np.arange(1, len(order) + 1)
    enough = confidence[order][accuracy >= _WANTED_ACCURACY]
    return float(max(enough[-1], _LEAST_CONFIDENCE)) if len(enough) else 1.0
