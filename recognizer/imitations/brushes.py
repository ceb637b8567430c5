"""Random brush textures, for painters that stamp their strokes."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from artjudge.recognizer.imitations.fields import Field, blurred, log_uniform, smooth_noise

BRUSHES = ("flat", "round", "tapered", "soft", "bristle", "dry", "knife", "wash", "chalk")
ROWS, COLUMNS = 48, 96
REACH = 1.4
"""A texture covers this many times the stroke's length and width, to hold its soft edge."""
_BLURS = (0.5, 1.6, 3.6)  # texels, for wide, middling and narrow strokes


def brush_textures(kind: str, count: int, rng: Generator) -> Field:
    """(count, blurs, ROWS, COLUMNS, 2): shade about 0, and opacity. Strokes run along the rows."""
    contrast, hair = log_uniform(rng, 0.04, 0.2), rng.uniform(2, 6)
    textures = [np.dstack(_texture(kind, contrast, hair, rng)) for _ in range(count)]
    return np.array([[blurred(t.astype(np.float32), b) for b in _BLURS] for t in textures])


def _texture(kind: str, contrast: float, hair: float, rng: Generator) -> tuple[Field, Field]:
    across, along = np.mgrid[-REACH : REACH : ROWS * 1j, -REACH : REACH : COLUMNS * 1j]
    plain = np.zeros_like(along)
    if kind == "flat":
        return plain, (np.maximum(np.abs(along), np.abs(across)) < 1) * 1.0
    if kind == "round":
        return plain, (along**4 + across**2 < 1) * 1.0
    if kind == "tapered":
        half_width = rng.uniform(0.7, 1) + rng.uniform(-0.35, 0.35) * along
        return plain, (along**6 + (across / half_width) ** 2 < 1) * 1.0
    if kind == "soft":
        return plain, (1.6 - 1.1 * (along**2 + across**2)).clip(0, 1)
    hairs = cv2.resize(
        rng.standard_normal((int(ROWS / hair), 4)), (COLUMNS, ROWS), interpolation=cv2.INTER_CUBIC
    )
    blotches, tooth = (smooth_noise(along.shape, grain, rng) for grain in (14, 3))
    if kind == "wash":
        inside = 1 - np.hypot(along, across) + 0.14 * blotches + 0.03 * tooth
        rim = np.exp(-np.abs(inside) / 0.12)
        return -1.2 * contrast * rim, (inside > 0) * (0.7 + 0.12 * blotches + 0.3 * rim).clip(0, 1)
    ragged_ends = np.abs(along) + 0.16 * hairs * (1 + along) / 2
    inside = 1 - (ragged_ends**4 + (across * (1 + 0.12 * along) + 0.07 * blotches) ** 4)
    opacity = (4 * inside).clip(0, 1)
    if kind == "knife":
        ridge = np.exp(-np.abs(inside) / 0.3) * -across
        return contrast * (1.5 * ridge + 0.4 * blotches + 0.3 * hairs), opacity
    if kind == "dry":
        opacity = opacity * (0.85 + 0.45 * hairs + 0.25 * tooth - 0.45 * along).clip(0, 1)
    elif kind == "chalk":
        return 0.3 * contrast * hairs, opacity * (0.7 + 0.5 * tooth + 0.2 * hairs).clip(0, 1)
    return contrast * (0.7 * hairs + 0.25 * blotches), opacity
