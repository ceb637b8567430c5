"""Colour temperature, saturation and absorbance."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.strokes.plan import Floats

OIL_TEMPERATURE = 0.13
"""The mean of `temperature` over real oil paintings (benchmarks/painter/quality.py)."""

_DARKEST = 0.02
# Red, orange, yellow, green, blue and violet, on the wheel of light and on the painter's wheel.
_RGB_HUES = (0, 30, 60, 120, 240, 285, 360)
_RYB_HUES = (0, 60, 120, 180, 240, 300, 360)
_TOWARD_ORANGE = np.array([1.0, 0.15, -1.3], np.float32)


def temperature(picture: Floats) -> float:
    """The mean psychological colour temperature: 1 for pure orange, -1 for pure blue."""
    hue, saturation, _ = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV))
    angle = np.radians(np.interp(hue, _RGB_HUES, _RYB_HUES) + 30)
    return float(np.mean(saturation * np.sin(angle) / ((saturation * np.cos(angle)) ** 2 + 1)))


def warmed(picture: Floats, warmth: float) -> Floats:
    """Tint the picture until its temperature has gone `warmth` of the way to that of real oils."""
    if warmth == 0:
        return picture
    sample = picture[::3, ::3]
    goal = (1 - warmth) * temperature(sample) + warmth * OIL_TEMPERATURE
    low, high = -0.3, 0.3
    for _ in range(12):
        tint = (low + high) / 2
        low, high = (tint, high) if temperature(_tinted(sample, tint)) < goal else (low, tint)
    return _tinted(picture, tint)


def _tinted(picture: Floats, amount: float) -> Floats:
    return np.clip(picture * np.exp(amount * _TOWARD_ORANGE), 0, 1)


def saturated(picture: Floats, gain: float | Floats) -> Floats:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    return np.clip(grey + (picture - grey) * gain, 0, 1).astype(np.float32)


def absorbance(colour: Floats) -> Floats:
    """What adds up when transparent colours lie on one another."""
    return -np.log(np.maximum(colour, _DARKEST))


def as_ground(colour: Floats) -> tuple[float, float, float]:
    red, green, blue = (round(float(value), 3) for value in colour)
    return red, green, blue
