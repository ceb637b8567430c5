"""The few paints that are set out for a picture."""

from __future__ import annotations

import itertools

import cv2
import numpy as np
from PIL import Image

from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.strokes.plan import Floats

_WATERCOLOR_PIGMENTS = {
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

_MAIN_COLOURS = 18
_STANDARD_PIGMENTS = {
    "white": (0.93, 0.91, 0.86),
    "grey": (0.68, 0.69, 0.73),
    "black": (0.1, 0.08, 0.12),
    "ultramarine": (0.3, 0.3, 0.55),
    "burnt sienna": (0.65, 0.35, 0.2),
    "ochre": (0.9, 0.75, 0.4),
}


def transparent_pigments(glaze: Floats, weight: Floats, count: int) -> Floats:
    """The `count` pigments that best mix these absorbances."""
    paints = absorbance(np.array(list(_WATERCOLOR_PIGMENTS.values()), np.float32))
    small = cv2.resize(glaze * weight[..., None], (24, 24), interpolation=cv2.INTER_NEAREST)
    sample = np.asarray(small, np.float32).reshape(-1, 3)
    best = list(range(len(paints)))
    while len(best) > count:  # the paint that is least missed goes
        choices = [list(subset) for subset in itertools.combinations(best, len(best) - 1)]
        best = min(choices, key=lambda c: np.square(_mixture(sample, paints[c]) - sample).sum())
    return paints[best]


def limited(glaze: Floats, paints: Floats) -> Floats:
    """The nearest to these absorbances that the paints can mix."""
    # The change is slight and slow, so it is worked out on every third pixel.
    coarse = glaze[1::3, 1::3] if min(glaze.shape[:2]) > 3 else glaze
    change = _mixture(coarse.reshape(-1, 3), paints).reshape(coarse.shape) - coarse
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


def opaque_pigments(picture: Floats, weight: Floats) -> Floats:
    """Opaque paints for this picture: its main colours, each made purer, and a few staples."""
    running = np.cumsum(weight[::4, ::4], dtype=np.float64)
    places = np.searchsorted(running, np.linspace(0, running[-1], 3000, endpoint=False))
    sample = np.rint(picture[::4, ::4].reshape(-1, 3)[places] * 255).astype(np.uint8)
    few = Image.fromarray(sample[None]).quantize(
        _MAIN_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=20
    )
    colours = np.array(few.getpalette(), np.float32).reshape(-1, 3) / 255
    mean = sample.mean(axis=0, dtype=np.float32) / 255
    colours = saturated((mean + 1.15 * (colours - mean))[None], 1.1)[0]
    return np.concatenate([colours, list(_STANDARD_PIGMENTS.values())], dtype=np.float32)
