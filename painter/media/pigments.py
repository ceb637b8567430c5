"""Colours mixed as pigments mix, by the theory of Kubelka and Munk (1931).

An opaque paint's colour comes from its ratio of absorption to scattering, and those ratios mix in
proportion. A glaze scatters next to nothing, so there the theory comes down to adding absorbances.
"""

from __future__ import annotations

import itertools
import math

import cv2
import numpy as np

from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.strokes.kernels import helper
from artjudge.painter.strokes.plan import Floats

_GLOSS = 0.25  # what even black paint sends back, which keeps a dark from swamping a mixture

_PAINTBOX = {
    "ultramarine": (0.25, 0.36, 0.76),
    "cerulean": (0.24, 0.58, 0.76),
    "sap green": (0.42, 0.56, 0.24),
    "cadmium yellow": (0.98, 0.8, 0.2),
    "raw sienna": (0.84, 0.62, 0.3),
    "burnt sienna": (0.7, 0.35, 0.2),
    "cadmium red": (0.92, 0.24, 0.16),
    "alizarin": (0.76, 0.2, 0.38),
    "indigo": (0.22, 0.28, 0.37),
}


@helper
def blend(first: float, second: float, share: float) -> float:
    """One channel of two opaque paints, mixed with `share` of the second."""
    first, second = _GLOSS + (1 - _GLOSS) * first, _GLOSS + (1 - _GLOSS) * second
    ratio = (1 - share) * (1 - first) ** 2 / (2 * first) + share * (1 - second) ** 2 / (2 * second)
    return (1 + ratio - math.sqrt(ratio * (ratio + 2)) - _GLOSS) / (1 - _GLOSS)


def limited(glaze: Floats, weight: Floats, count: int) -> Floats:
    """The nearest to these absorbances that the best `count` paints of the box can mix."""
    paints = absorbance(np.array(list(_PAINTBOX.values()), np.float32))
    small = cv2.resize(glaze * weight[..., None], (24, 24), interpolation=cv2.INTER_NEAREST)
    sample = np.asarray(small, np.float32).reshape(-1, 3)
    best = list(range(len(paints)))
    while len(best) > count:  # the paint that is least missed goes
        choices = [list(each) for each in itertools.combinations(best, len(best) - 1)]
        best = min(choices, key=lambda c: np.square(_mixture(sample, paints[c]) - sample).sum())
    # The change is slight and slow, so it is worked out on every third pixel.
    coarse = glaze[1::3, 1::3] if min(glaze.shape[:2]) > 3 else glaze
    change = _mixture(coarse.reshape(-1, 3), paints[best]).reshape(coarse.shape) - coarse
    return np.maximum(glaze + cv2.resize(change, glaze.shape[1::-1]), 0)


def _mixture(wanted: Floats, paints: Floats) -> Floats:
    """Least squares with no negative amounts, one paint at a time."""
    amounts, left = np.zeros((len(paints), len(wanted)), np.float32), wanted.T.copy()
    for _ in range(12):
        for amount, paint in zip(amounts, paints, strict=True):
            change = np.maximum(paint @ left / (paint @ paint), -amount)
            amount += change
            left -= paint[:, None] * change
    return np.asarray(amounts.T @ paints)
