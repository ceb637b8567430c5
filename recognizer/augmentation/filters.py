"""Global filters that leave a photograph a photograph. Training shows them to the recognizer."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from artjudge.imaging.colour import Pixels

Filter = Callable[[Pixels, Generator], Pixels]


def to_pixels(values: ArrayLike) -> Pixels:
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def blur(pixels: Pixels, rng: Generator) -> Pixels:
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), 0.8 * 6 ** rng.random()))


def smooth(pixels: Pixels, rng: Generator) -> Pixels:
    """Edge-preserving smoothing, which most "painting" filters are."""
    if rng.random() < 0.5:
        return np.asarray(cv2.medianBlur(pixels, int(rng.choice([3, 5, 7, 9, 11]))))
    for _ in range(rng.integers(1, 5)):
        pixels = np.asarray(cv2.bilateralFilter(pixels, 9, rng.uniform(30, 100), 6))
    return pixels


def resample(pixels: Pixels, rng: Generator) -> Pixels:
    image = Image.fromarray(pixels)
    factor = 1.5 * 5 ** rng.random()
    down, up = (Image.Resampling(int(kind)) for kind in rng.integers(0, 4, 2))
    small = image.resize([max(1, round(side / factor)) for side in image.size], down)
    return np.asarray(small.resize(image.size, up))


def sharpen(pixels: Pixels, rng: Generator) -> Pixels:
    detail = pixels - cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), 0.8 * 7 ** rng.random())
    return to_pixels(pixels + rng.uniform(1, 5) * detail)


def add_noise(pixels: Pixels, rng: Generator) -> Pixels:
    shape = (*pixels.shape[:2], rng.choice([1, 3]))
    if rng.random() < 0.2:
        specks = rng.random(shape) < rng.uniform(0.01, 0.08)
        return np.where(specks, 255 * rng.integers(0, 2, shape), pixels).astype(np.uint8)
    return to_pixels(pixels + rng.uniform(6, 40) * grain(shape, rng.uniform(0.2, 1.0), rng))


def posterise(pixels: Pixels, rng: Generator) -> Pixels:
    if rng.random() < 0.4:
        return np.asarray(Image.fromarray(pixels).quantize(int(rng.integers(4, 24))).convert("RGB"))
    step = 255 / rng.integers(2, 8)
    return to_pixels(np.rint(pixels / step) * step)


def fade(pixels: Pixels, rng: Generator) -> Pixels:
    """Toward white or pale paper, or by a change of gamma."""
    if rng.random() < 0.3:
        return to_pixels(255 * (pixels / 255) ** rng.choice([0.35, 0.5, 1.8]))
    paper = rng.uniform(170, 270) - rng.random() * np.array([0, 10, 35])
    share = rng.uniform(0.25, 0.7)
    return to_pixels((1 - share) * pixels + share * paper)


def to_grey(pixels: Pixels, rng: Generator) -> Pixels:
    """Neutral or toned, at any contrast."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None].astype(np.float32)
    grey = (grey - 128) * rng.uniform(0.8, 1.6) + rng.uniform(120, 165)
    tone = rng.choice([0, 0, rng.random()]) * np.array([0.15, 0, -0.25])
    return to_pixels(grey * (1 + tone))


def cast_colour(pixels: Pixels, rng: Generator) -> Pixels:
    grey = pixels.mean(axis=2, keepdims=True)
    saturated = grey + (pixels - grey) * 0.5 * 6 ** rng.random()
    return to_pixels(saturated * rng.uniform(0.65, 1.3, 3) + rng.uniform(-20, 35, 3))


def overlay_texture(pixels: Pixels, rng: Generator) -> Pixels:
    """Canvas weave, paper tooth, streaks or stains, laid over the whole picture."""
    shape = (*pixels.shape[:2], 1)
    kind = rng.integers(4)
    if kind == 0:
        y, x = np.indices(shape)[:2] * 2 * np.pi / rng.uniform(3, 10)
        weave = np.sin(x) + np.sin(y) if rng.random() < 0.6 else 2 * np.sin(x) * np.sin(y)
        texture = weave + rng.uniform(0, 0.8) * grain(shape, 0.7, rng)
    elif kind == 1:
        height = grain(shape, rng.uniform(0.7, 2.5), rng)
        texture = height - rng.choice([0, 1]) * np.roll(height, (1, 1), (0, 1))
    elif kind == 2:
        streak = np.eye(int(rng.integers(7, 30)))
        streak = (streak, streak[::-1].copy(), np.ones((1, len(streak))))[rng.integers(3)]
        texture = cv2.filter2D(grain(shape, 0.7, rng), -1, streak)[..., None]
    else:
        texture = sum(grain(shape, sigma, rng) for sigma in (0.7, 2, 6, 15))
    texture = rng.uniform(0.04, 0.16) * texture / (texture.std() + 1e-6)
    return to_pixels(pixels * (1 + texture) if rng.random() < 0.6 else pixels + 150 * texture)


def warp(pixels: Pixels, rng: Generator) -> Pixels:
    """Waves, frosted glass or a swirl: bent lines, which could pass for a hand."""
    height, width = pixels.shape[:2]
    y, x = np.indices((height, width), np.float32)
    kind, length = rng.integers(5), 1.5 * 12 ** rng.random()
    if kind < 2:
        moves = length * rng.uniform(0.15, 0.6) * np.sin(np.array([y, x]) / length + rng.random())
    elif kind < 4:
        moves = np.array(
            [rng.uniform(1, 2) * length**0.5 * grain(y.shape, length / 2, rng) for _ in "xy"]
        )
    else:
        place = x - width / 2 + 1j * (y - height / 2)
        angle = rng.uniform(-2, 2) * np.exp(-(np.abs(place / min(height, width)) ** 2) * 8)
        moved = place * (np.exp(1j * angle) - 1)
        moves = np.array([moved.real, moved.imag])
    across, down = (np.array([x, y]) + moves).astype(np.float32)
    return np.asarray(cv2.remap(pixels, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT))


def grain(shape: tuple[int, ...], sigma: float, rng: Generator) -> NDArray[np.float32]:
    """Noise of unit deviation, `sigma` pixels coarse."""
    noise = cv2.GaussianBlur(rng.standard_normal(shape, np.float32), (0, 0), sigma)
    return np.asarray(noise / (noise.std() + 1e-6), np.float32).reshape(shape)


FAMILIES: dict[str, Filter] = {
    "blur": blur,
    "smoothing": smooth,
    "resampling": resample,
    "sharpening": sharpen,
    "noise": add_noise,
    "posterising": posterise,
    "fading": fade,
    "greyscale": to_grey,
    "colour cast": cast_colour,
    "texture overlay": overlay_texture,
    "warp": warp,
}
