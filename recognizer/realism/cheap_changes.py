"""Changes that take one line and make no painter better. Realism is trained not to rise by them."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation import filters, reproductions
from artjudge.recognizer.augmentation.filters import Filter, to_pixels
from artjudge.recognizer.imitations.fields import (
    blurred,
    log_uniform,
    paper_colour,
    smooth_noise,
    turbulence,
    wobbled,
)


def compress(pixels: Pixels, rng: Generator) -> Pixels:
    return reproductions.compress(pixels, int(log_uniform(rng, 20, 85)))


def shrink(pixels: Pixels, rng: Generator) -> Pixels:
    """To a size at which realism should be unchanged."""
    return _resized(pixels, min(rng.uniform(260, 360), 0.85 * min(pixels.shape[:2])), rng)


def thumbnail(pixels: Pixels, rng: Generator) -> Pixels:
    return _resized(pixels, rng.uniform(130, 240), rng)


def blur(pixels: Pixels, rng: Generator) -> Pixels:
    if rng.random() < 0.25:
        return np.asarray(cv2.medianBlur(pixels, int(rng.choice([3, 5]))))
    return blurred(pixels, log_uniform(rng, 0.6, 3))


def sharpen(pixels: Pixels, rng: Generator) -> Pixels:
    detail = pixels - blurred(pixels.astype(np.float32), log_uniform(rng, 0.8, 4))
    return to_pixels(pixels + rng.uniform(0.5, 2) * detail)


def add_noise(pixels: Pixels, rng: Generator) -> Pixels:
    shape = (*pixels.shape[:2], rng.choice([1, 3]))
    grain = filters.grain(shape, rng.choice([0.2, rng.uniform(0.3, 1.5)]), rng)
    return to_pixels(pixels + log_uniform(rng, 3, 25) * grain)


def varnish(pixels: Pixels, rng: Generator) -> Pixels:
    tint = 1 - rng.uniform(0.3, 1) * np.array([rng.uniform(0, 0.25), rng.uniform(0.15, 0.3), 0.55])
    haze = rng.choice([0, rng.uniform(0.1, 0.35)])
    return to_pixels((1 - haze) * pixels * tint + haze * np.array([150, 110, 55]))


def regrade(pixels: Pixels, rng: Generator) -> Pixels:
    """Saturation, contrast and gamma."""
    grey = pixels.mean(axis=2, keepdims=True)
    colour = (grey + (pixels - grey) * rng.choice([0, 0.5, 0.7, 1, 1.4])).clip(0, 255)
    colour = 255 * (colour / 255) ** log_uniform(rng, 0.65, 1.5)
    pivot = rng.uniform(90, 240)
    return to_pixels(pivot + (colour - pivot) * rng.uniform(0.6, 1.15))


def age(pixels: Pixels, rng: Generator) -> Pixels:
    """Stains, cracks, specks, or a lamp's uneven light."""
    shape, kind = pixels.shape[:2], rng.integers(4)
    if kind == 0:
        dirt = rng.uniform(0.04, 0.12) * (turbulence(shape, rng.uniform(30, 150), rng) + 1)
    elif kind == 1:
        ridges = np.abs(turbulence(shape, rng.uniform(12, 50), rng))
        dirt = rng.uniform(0.2, 0.6) * (1 - ridges / 0.07).clip(0, 1)
    elif kind == 2:
        dirt = (smooth_noise(shape, rng.uniform(2, 6), rng) - 2).clip(0, 0.6)
    else:
        y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
        dirt = rng.uniform(0.1, 0.3) * ((x - rng.normal(0, 0.3)) ** 2 + y**2)
    return to_pixels(pixels * (1 - dirt[..., None] * np.array([0.8, 1, rng.uniform(1, 1.5)])))


def frame(pixels: Pixels, rng: Generator) -> Pixels:
    """A moulding, a mat, or a ragged edge of bare paper."""
    kind, width = rng.random(), int(min(pixels.shape[:2]) * rng.uniform(0.03, 0.12))
    if kind < 0.5:
        return reproductions.frame(pixels if kind < 0.35 else _matted(pixels, width, rng), rng)
    if kind < 0.7:
        return _matted(pixels, width, rng)
    inside = np.zeros(pixels.shape[:2], np.float32)
    inside[width:-width, width:-width] = 1
    inside = wobbled(blurred(inside, log_uniform(rng, 0.5, 12)), width / 4, 25, rng)[..., None]
    return to_pixels(pixels * inside + paper_colour(rng) * (1 - inside))


def sign(pixels: Pixels, rng: Generator) -> Pixels:
    """A typed name, or a scrawl."""
    if rng.random() < 0.5:
        return reproductions.sign(pixels, rng)
    image = Image.fromarray(pixels).copy()
    size, along = min(image.size) * rng.uniform(0.15, 0.3), np.linspace(0, 1, 200)
    phase = np.cumsum(rng.uniform(0.1, 0.4, 200))
    x = size * (along + 0.04 * np.cos(phase)) + rng.choice([10, image.width - size - 15])
    y = size * 0.07 * np.sin(phase) * rng.uniform(0.4, 2, 10).repeat(20) + 0.93 * image.height
    colour = str(rng.choice(["black", "darkred", "white", "saddlebrown"]))
    ImageDraw.Draw(image).line(list(zip(x, y, strict=True)), colour, int(rng.integers(1, 4)))
    return np.asarray(image)


def reshape(pixels: Pixels, rng: Generator) -> Pixels:
    """A crop, or a slight ripple. Programs' pictures are often square, which must be no clue."""
    if rng.random() < 0.3:
        return wobbled(pixels, rng.uniform(0.5, 2), log_uniform(rng, 3, 25), rng)
    height, width = pixels.shape[:2]
    kept = np.full(2, min(height, width))
    if max(height, width) < 1.1 * kept[0]:
        kept = rng.permutation([kept[0], int(kept[0] * rng.uniform(0.65, 0.8))])
    top, left = (np.array([height, width]) - kept) // 2
    return pixels[top : top + kept[0], left : left + kept[1]]


CHANGES: dict[Filter, float] = {
    compress: 0.12,
    shrink: 0.09,
    thumbnail: 0.04,
    blur: 0.09,
    sharpen: 0.04,
    add_noise: 0.11,
    filters.overlay_texture: 0.12,
    varnish: 0.08,
    regrade: 0.07,
    age: 0.07,
    frame: 0.08,
    sign: 0.05,
    reshape: 0.04,
}
"""Each change's share of the examples."""


def _resized(pixels: Pixels, side: float, rng: Generator) -> Pixels:
    kernel = Image.Resampling(int(rng.integers(1, 5)))
    return reproductions.rescale(pixels, side / min(pixels.shape[:2]), kernel)


def _matted(pixels: Pixels, width: int, rng: Generator) -> Pixels:
    shape = (pixels.shape[0] + 2 * width, pixels.shape[1] + 2 * width)
    mat = to_pixels(paper_colour(rng) * 0.95 + 7 * turbulence(shape, 16, rng)[..., None])
    mat[width:-width, width:-width] = pixels
    return mat
