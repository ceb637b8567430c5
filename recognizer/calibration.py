"""Turn the head's scores into probabilities that hold for artists it has not seen."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from artjudge.recognizer.model import Floats

# Penalties, against a log-likelihood summed over pictures. They matter only for few pictures.
_SHARPNESS_PENALTY = 0.02
_MIXING_PENALTY = 0.5
_BIAS_PENALTY = 0.5

# A little above the 92% and 90% that are promised, since each floor is chosen on a sample.
_WANTED_ACCURACY = 0.925
_WANTED_COVERAGE = 0.905
_LEAST_CONFIDENCE = 0.5


def fit_calibration(
    scores: Floats, labels: NDArray[np.int_], weights: Floats, count: int, stiffness: float = 1
) -> Floats:
    """(scores + 1, classes): a temperature for each set of `count` scores, a bias, and a little
    mixing of the scores. `stiffness` multiplies the penalties on those last two."""
    sets = scores.shape[1] // count
    truth = np.eye(count)[labels]
    inputs = np.column_stack([scores, np.ones(len(scores))])
    mixing = _MIXING_PENALTY * sets**2
    penalties = stiffness * np.array([mixing] * scores.shape[1] + [_BIAS_PENALTY])[:, None]
    diagonals = np.zeros((sets, inputs.shape[1], count))
    diagonals[:, :-1] = np.eye(sets * count).reshape(sets * count, sets, count).swapaxes(0, 1)

    def matrix(values: Floats) -> Floats:
        return np.tensordot(values[:sets], diagonals, 1) + values[sets:].reshape(-1, count)

    def loss(values: Floats) -> tuple[float, Floats]:
        sharpness, rest = values[:sets], values[sets:].reshape(-1, count)
        logs = log_softmax(inputs @ matrix(values), axis=1)
        misfit = -weights @ (logs * truth).sum(axis=1)
        prior = (_SHARPNESS_PENALTY * sharpness @ sharpness + (penalties * rest**2).sum()) / 2
        slope = inputs.T @ (weights[:, None] * (np.exp(logs) - truth))
        of_sharpness = np.tensordot(diagonals, slope) + _SHARPNESS_PENALTY * sharpness
        return misfit + prior, np.append(of_sharpness, slope + penalties * rest)

    start = np.zeros(sets + diagonals[0].size)
    bounds = [(0, None)] * sets + [(None, None)] * diagonals[0].size
    return matrix(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x)


def fit_ood_calibration(of_works: Floats, of_non_artworks: Floats) -> Floats:
    """Slope and offset from the "no artwork" score to log-odds."""
    scores = np.concatenate([of_works, of_non_artworks])[:, None]
    truth = np.arange(len(scores)) >= len(of_works)
    fit = LogisticRegression(C=100, class_weight="balanced").fit(scores, truth)
    return np.array([fit.coef_[0, 0], fit.intercept_[0]])


def confidence_floor(confidence: Floats, right: NDArray[np.bool_]) -> float:
    """The lowest confidence above which enough held-out verdicts are right; 1 if there is none."""
    order = np.argsort(-confidence)
    accuracy = np.cumsum(right[order]) / np.arange(1, len(order) + 1)
    enough = confidence[order][accuracy >= _WANTED_ACCURACY]
    return float(max(enough[-1], _LEAST_CONFIDENCE)) if len(enough) else 1.0


def candidate_floor(probabilities: Floats, labels: NDArray[np.int_]) -> float:
    """The least probability that keeps the truth among the candidates (Sadinle et al., 2019).

    One floor for all pictures gives the smallest sets on average. The best guess is always in.
    """
    of_truth = probabilities[np.arange(len(labels)), labels]
    needed = np.where(probabilities.argmax(axis=1) == labels, 0.5, of_truth)
    return float(np.quantile(needed, 1 - _WANTED_COVERAGE, method="lower"))
