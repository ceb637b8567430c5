"""What the recipes share, to turn a picture into what a medium aims at."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.colour import saturated
from artjudge.painter.analysis.study import Study, grey_of
from artjudge.painter.strokes.plan import Floats

UMBER = np.array([0.25, 0.16, 0.1], np.float32)
_WARM, _GREEN = np.array([[1.0, 0.1, -1.1], [-0.5, 0.6, -0.3]], np.float32)
HATCHING_ANGLE = -0.95


def contours(study: Study) -> Floats:
    """Thin lines, 0 to 1, on the dark side of each edge between regions."""
    grey = grey_of(study.picture)
    near, far = study.soften(grey, 0.8), study.soften(grey, 2.0)
    ridges = np.clip((far - near) / (far + 0.25) * 16 - 0.08, 0, 1)
    return ridges * np.clip(study.regions.borders * 6, 0.25, 1)


def outlined(study: Study, ground: Floats) -> Floats:
    return ground + np.clip(study.regions.borders * 4 - 0.5, 0, 1)[..., None] * (UMBER - ground)


def drift(study: Study, size: float) -> Floats:
    """Slow swings of hue, between warm and cool and between green and violet."""
    hues = study.wander(size, 2)[..., None] * _WARM + study.wander(size, 3)[..., None] * _GREEN
    colourful = min(1.0, 15 * float(np.ptp(study.picture[::4, ::4], axis=2).mean()))
    return hues * colourful  # a grey picture stays grey


def broken(study: Study, picture: Floats, amount: float) -> Floats:
    """No painter mixes one colour twice alike, so an even area swings in hue and tone."""
    swing = 0.7 * drift(study, 30) + study.wander(22, 4)[..., None]
    return np.clip(picture + amount * swing * (0.2 + 3.2 * picture * (1 - picture)), 0, 1)


def exposed(picture: Floats, key: float) -> Floats:
    """Lift a dark picture most of the way to a mean tone of `key`: light comes from the paper."""
    brightest = max(float(np.percentile(picture[::4, ::4], 99)), 0.7)
    picture = np.minimum(picture / brightest, 1)
    gamma = np.log(key) / np.log(np.clip(picture.mean(), 0.2, key))
    return saturated(np.asarray(picture ** float(gamma**0.7)), float(gamma**-0.4))


def nearest(colour: Floats, palette: Floats | None) -> Floats:
    return colour if palette is None else palette[np.square(palette - colour).sum(axis=1).argmin()]
