"""Which way strokes run: edge tangent flow, spread into flat areas by diffusion.

A stroke has no front or back, so an orientation is kept as the vector of its doubled angle.
"""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from artjudge.painter.strokes.plan import Floats

_RADIUS = 4
_SMOOTHING_ROUNDS = 2
_DIFFUSION_STEPS = 12
_MEAN = np.full((1, 3), 1 / 3, np.float32)


def edge_tangent_flow(picture: Floats) -> Floats:
    """(H, W, 2): the orientation of the edges, as long as they are strong (Wang 2023, 4.5.1)."""
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.8)
    across, down = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
    cos = np.asarray(cv2.transform(down * down - across * across, _MEAN), np.float32)
    sin = np.asarray(cv2.transform(across * down, -2 * _MEAN), np.float32)
    strength = np.sqrt(_length(cos, sin))
    cos, sin = cos / strength**2, sin / strength**2
    weight = strength / strength.max() + 0.02
    for window in ((2 * _RADIUS + 1, 1), (1, 2 * _RADIUS + 1)) * _SMOOTHING_ROUNDS:
        cos, sin = _aligned(cos, sin, weight, window)
    return np.asarray(cv2.merge([cos * strength, sin * strength]))


def _aligned(
    cos: Floats, sin: Floats, weight: Floats, window: tuple[int, int]
) -> tuple[Floats, Floats]:
    """Turn each unit vector toward those in a window, most toward heavy and similar ones.

    A neighbour counts `weight * (1.2 + its dot product with this vector)` times.
    """

    def total(values: Floats) -> Floats:
        across, down = (np.ones(side, np.float32) for side in window)
        return np.asarray(cv2.sepFilter2D(values, -1, across, down, borderType=cv2.BORDER_CONSTANT))

    heavy_cos, heavy_sin = weight * cos, weight * sin
    both = total(heavy_cos * sin)
    new_cos = 1.2 * total(heavy_cos) + cos * total(heavy_cos * cos) + sin * both
    new_sin = 1.2 * total(heavy_sin) + sin * total(heavy_sin * sin) + cos * both
    length = _length(new_cos, new_sin)
    return new_cos / length, new_sin / length


def _length(cos: Floats, sin: Floats) -> Floats:
    """Never quite zero, so that it can be divided by."""
    return np.asarray(cv2.magnitude(cos, sin)) + np.float32(1e-12)


def diffuse(flow: Floats, hold: Floats, rest: float) -> Floats:
    """Lower the energy |grad u|^2 of the orientations, while `hold` (0 to 1) pins them to `flow`.

    Solved from coarse to fine. Where nothing is held, the field stays at the angle `rest`.
    """
    cos, sin = flow[..., 0].copy(), flow[..., 1].copy()
    hold = np.asarray(hold, np.float32)
    share = hold / _length(cos, sin)
    levels: list[list[Floats]] = [[cos * share, sin * share, hold]]
    while min(levels[-1][0].shape) > 8:
        levels.append([np.asarray(cv2.pyrDown(plane), np.float32) for plane in levels[-1]])
    field: Any = np.array([[[np.cos(2 * rest), np.sin(2 * rest)]]], np.float32)
    for depth, (cos, sin, held) in reversed(list(enumerate(levels))):
        # A line that pins the field is half as thick at each coarser level, but no less firm.
        gain = np.minimum(2.0**depth, 1 / (held + 1e-6))
        pinned, free = cv2.merge([cos * gain, sin * gain]), cv2.merge([1 - held * gain] * 2)
        field = cv2.resize(field, held.shape[::-1])
        for _ in range(_DIFFUSION_STEPS):
            field = cv2.sepFilter2D(field, -1, _MEAN, _MEAN)
            field *= free
            field += pinned
    return np.asarray(field)


def angles(flow: Floats) -> Floats:
    return np.arctan2(flow[..., 1], flow[..., 0]) / 2
