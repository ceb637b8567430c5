"""Random draws, and noise and direction fields, which the generated examples are built from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike, NDArray

Field = NDArray[Any]
_Choice = TypeVar("_Choice")


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def weighted_choice(shares: Mapping[_Choice, float], rng: Generator) -> _Choice:
    weights = np.array(list(shares.values()))
    return list(shares)[rng.choice(len(shares), p=weights / weights.sum())]


def pixel_grid(shape: tuple[int, ...], dtype: DTypeLike = int) -> tuple[Field, Field]:
    """Each pixel's row, and its column."""
    grid: Field = np.indices(shape[:2], dtype)
    return grid[0], grid[1]


def blurred(values: Field, sigma: float) -> Field:
    return cv2.GaussianBlur(values, (0, 0), sigma)


def luminance(pixels: Field) -> Field:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)


def smooth_noise(shape: tuple[int, ...], grain: float, rng: Generator) -> Field:
    """(H, W), of about unit deviation, `grain` pixels coarse."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def turbulence(shape: tuple[int, ...], grain: float, rng: Generator) -> Field:
    return np.sum([smooth_noise(shape, grain / 2**n, rng) * 0.6**n for n in range(4)], axis=0)


def edge_angles(pixels: Field, sigma: float) -> Field:
    """The direction along edges, in radians, from the smoothed structure tensor."""
    grey = blurred(luminance(pixels), 1)
    across, down = cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)
    doubled = blurred(2 * across * down, sigma), blurred(across**2 - down**2, sigma)
    return np.arctan2(*doubled) / 2 + np.float32(np.pi / 2)


def displaced(values: Field, across: Field, down: Field) -> Field:
    y, x = pixel_grid(values.shape, np.float32)
    places = (x + across).astype(np.float32), (y + down).astype(np.float32)
    return cv2.remap(values, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def wobbled(values: Field, reach: float, grain: float, rng: Generator) -> Field:
    return displaced(values, *(reach * smooth_noise(values.shape, grain, rng) for _ in "xy"))


def smeared(values: Field, angles: Field, length: float) -> Field:
    """Averaged along `angles`: a straight-line form of line integral convolution."""
    across, down = np.cos(angles), np.sin(angles)
    steps = np.linspace(-length / 2, length / 2, min(int(length) + 2, 9))
    values = values.astype(np.float32)
    return np.mean([displaced(values, step * across, step * down) for step in steps], axis=0)


def raking_light(heights: Field) -> Field:
    """The slope toward a lamp at the upper left."""
    return heights - np.roll(heights, (1, 1), (0, 1))


def paper_colour(rng: Generator) -> Field:
    return (rng.uniform(225, 262) - rng.random() ** 2 * np.array([0, 14, 50])).clip(0, 255)
