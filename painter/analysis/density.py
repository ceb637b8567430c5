"""Where strokes start: density maps (Wang 2023, 4.4), and anchors drawn from them."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.plan import Floats

_GMM_COMPONENTS = 3
_GMM_SAMPLE = 5000


def gradient_density(grey: Floats) -> Floats:
    """The Sobel gradient's magnitude, from 0 to 1."""
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    return _stretched(np.hypot(across, down))


def gmm_density(grey: Floats) -> Floats:
    """How likely each pixel's tone is under a mixture fitted to all the tones, from 0 to 1."""
    from sklearn.mixture import GaussianMixture  # a second to import

    tones = cv2.GaussianBlur(grey, (3, 3), 0)
    rng = np.random.default_rng(0)
    # The dither undoes the rounding to 8 bits, and lets a flat picture have three components.
    sample = rng.choice(tones.ravel(), _GMM_SAMPLE) + rng.uniform(-0.5, 0.5, _GMM_SAMPLE) / 255
    mixture = GaussianMixture(_GMM_COMPONENTS, random_state=0).fit(sample[:, None])
    likelihood = np.exp(mixture.score_samples(np.linspace(0, 1, 256)[:, None]))
    return _stretched(likelihood[np.rint(tones * 255).astype(np.uint8)])


DENSITIES = {"gradient": gradient_density, "gmm": gmm_density}


def draw_anchors(
    weights: Floats, count: int, p_max: float, rng: np.random.Generator
) -> NDArray[np.intp]:
    """(count, 2) columns and rows, in proportion to `weights`; none if those are all zero.

    The heaviest pixel has probability 1 before the ceiling `p_max` cuts it, so a lower ceiling
    spreads the anchors more evenly.
    """
    running = np.cumsum(np.minimum(weights, p_max * weights.max()), dtype=np.float64)
    if running[-1] <= 0:
        return np.zeros((0, 2), np.intp)
    # One draw from each equal slice of the total leaves fewer clumps than independent draws.
    draws = (np.arange(count) + rng.random(count)) / count * running[-1]
    row, column = np.divmod(np.searchsorted(running[:-1], draws, "right"), weights.shape[1])
    return np.stack([column, row], axis=1)


def _stretched(values: NDArray[np.floating]) -> Floats:
    return ((values - values.min()) / max(np.ptp(values), 1e-4)).astype(np.float32)
