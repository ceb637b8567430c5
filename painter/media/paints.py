"""The few paints that are set out for a picture."""

from __future__ import annotations

import itertools

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.segments import weighted_lab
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

_SAMPLE = 3000  # pixels
_MIXING_ROUNDS = 12  # of coordinate descent
# Of a squared difference in hue, and in chroma (too pure, too dull), where one in L* costs 1.
_HUE_COST, _CHROMA_COSTS = 3.0, (0.35, 1.8)
_TONE_ERRORS = (-4, 6)  # L*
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
    while len(best) > count:  # drop the paint whose loss adds the least error
        choices = [list(subset) for subset in itertools.combinations(best, len(best) - 1)]
        best = min(choices, key=lambda c: np.square(_mixture(sample, paints[c]) - sample).sum())
    return paints[best]


def _mixture(wanted: Floats, paints: Floats) -> Floats:
    return amounts_in(wanted, paints) @ paints


def amounts_in(wanted: Floats, paints: Floats) -> Floats:
    """How much of each paint mixes each absorbance: least squares, with no negative amounts."""
    amounts, left = np.zeros((len(paints), len(wanted)), np.float32), wanted.T.copy()
    for _ in range(_MIXING_ROUNDS):
        for amount, paint in zip(amounts, paints, strict=True):
            change = np.maximum(paint @ left / (paint @ paint), -amount)
            amount += change
            left -= paint[:, None] * change
    return np.asarray(amounts.T)


def opaque_pigments(picture: Floats, weight: Floats, count: int) -> Floats:
    """Opaque paints for this picture: its main colours, made purer, and a few standard ones."""
    sample = _weighted_sample(picture, weight)
    colours, mean = _main_colours(sample, count), sample.mean(axis=0, dtype=np.float32) / 255
    colours = saturated((mean + 1.15 * (colours - mean))[None], 1.1)[0]
    return np.concatenate([colours, list(_STANDARD_PIGMENTS.values())], dtype=np.float32)


def colour_numbers(picture: Floats, weight: Floats, count: int) -> NDArray[np.intp]:
    """Which of the picture's `count` main colours each pixel is nearest. Hue counts most."""
    known = weighted_lab(_main_colours(_weighted_sample(picture, weight), count)[None])[0]
    distances = np.square(known).sum(axis=1) - 2 * weighted_lab(picture.clip(0, 1)) @ known.T
    return np.asarray(distances.argmin(axis=2))


def from_box(
    colours: Floats, box: Floats, shares: Floats, spreads: Floats, rng: np.random.Generator
) -> Floats:
    """Each colour, (n, 3) sRGB, moved by its share toward the one that a hand would pick.

    That is the nearest in the box, once a* and b* are shifted at random by the colour's spread.
    Hue counts most, and a purer colour is preferred to a duller. The tone changes little.
    """
    if not len(box) or not len(colours):
        return colours
    wanted, offered = _lab(colours), _lab(box)
    aim = wanted[:, 1:] + spreads[:, None] * rng.standard_normal((len(wanted), 2))
    purer = np.hypot(*offered[:, 1:].T) - np.hypot(*aim.T)[:, None]
    hue = np.square(aim[:, None] - offered[:, 1:]).sum(axis=2) - purer**2
    costs = np.square(wanted[:, :1] - offered[:, 0]) + _HUE_COST * hue
    picked = offered[(costs + np.where(purer > 0, *_CHROMA_COSTS) * purer**2).argmin(axis=1)]
    picked[:, 0] = wanted[:, 0] + (picked[:, 0] - wanted[:, 0]).clip(*_TONE_ERRORS)
    return colours + shares[:, None] * (cv2.cvtColor(picked[None], cv2.COLOR_Lab2RGB)[0] - colours)


def with_hue(colours: Floats, others: Floats) -> Floats:
    """Each colour, (n, 3) sRGB, with its own tone and chroma and the other's hue."""
    lab, hues = _lab(colours), _lab(others)[:, 1:]
    lab[:, 1:] = hues * (np.hypot(*lab[:, 1:].T) / (np.hypot(*hues.T) + 1e-3))[:, None]
    return np.asarray(cv2.cvtColor(lab[None], cv2.COLOR_Lab2RGB)[0], np.float32)


def _lab(colours: Floats) -> Floats:
    lab = cv2.cvtColor(np.asarray(colours, np.float32)[None], cv2.COLOR_RGB2Lab)
    return np.asarray(lab[0], np.float32)


def _weighted_sample(picture: Floats, weight: Floats) -> NDArray[np.uint8]:
    running = np.cumsum(weight[::4, ::4], dtype=np.float64)
    places = np.searchsorted(running, np.linspace(0, running[-1], _SAMPLE, endpoint=False))
    return np.rint(picture[::4, ::4].reshape(-1, 3)[places].clip(0, 1) * 255).astype(np.uint8)


def _main_colours(sample: NDArray[np.uint8], count: int) -> Floats:
    """By widest coverage, so that a small bright thing gets a colour of its own."""
    few = Image.fromarray(sample[None]).quantize(count, Image.Quantize.MAXCOVERAGE, kmeans=20)
    return np.array(few.getpalette(), np.float32).reshape(-1, 3) / 255
