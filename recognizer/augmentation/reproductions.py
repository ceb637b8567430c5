"""The accidents of reproduction (size, compression, a frame, a signature), made on purpose.

Training pairs each picture with such a copy, and learns to ignore the difference.
"""

from __future__ import annotations

import io

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import WORKING_SIDE
from artjudge.recognizer.augmentation.filters import to_pixels


def reproduce(pixels: Pixels, rng: Generator) -> Pixels:
    """The same work as another website might show it."""
    if rng.random() < 0.15:
        pixels = sign(pixels, rng)
    if rng.random() < 0.25:
        pixels = frame(pixels, rng)
    change = rng.random()
    if change < 0.6:
        side = min(*pixels.shape[:2], 1.25 * WORKING_SIDE) * rng.uniform(0.45, 0.9)
        kernel = Image.Resampling(int(rng.integers(1, 4)))
        pixels = rescale(pixels, side / min(pixels.shape[:2]), kernel)
    if change > 0.3:
        pixels = compress(pixels, int(rng.integers(40, 85)))
    return pixels


def rescale(
    pixels: Pixels, factor: float, kernel: Image.Resampling = Image.Resampling.LANCZOS
) -> Pixels:
    image = Image.fromarray(pixels)
    return np.asarray(image.resize([max(1, round(side * factor)) for side in image.size], kernel))


def compress(pixels: Pixels, quality: int) -> Pixels:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def frame(pixels: Pixels, rng: Generator) -> Pixels:
    """A moulding too grainy to be trimmed as a plain margin."""
    width = max(1, round(min(pixels.shape[:2]) * rng.uniform(0.02, 0.08)))
    shape = (pixels.shape[0] + 2 * width, pixels.shape[1] + 2 * width)
    y, x = np.indices(shape)
    depth = np.minimum.reduce([y, x, y[::-1], x[:, ::-1]])
    shade = rng.uniform(0.6, 1.2, width + 1)[np.minimum(depth // 2, width)]
    shade = shade + rng.uniform(0.03, 0.15) * rng.standard_normal(shape)
    colour = rng.uniform(50, 220) * (1 - rng.random() * np.array([0, 0.3, 0.7]))
    framed = to_pixels(shade[..., None] * colour)
    framed[width:-width, width:-width] = pixels
    return framed


def sign(pixels: Pixels, rng: Generator) -> Pixels:
    """A name or a watermark near a lower corner."""
    image = Image.fromarray(pixels).copy()
    name = "".join(rng.choice(list("abcdefghiklmnoprstuvw"), rng.integers(5, 12))).title()
    font = ImageFont.load_default(max(6, min(image.size) * rng.uniform(0.03, 0.07)))
    place = (image.width * rng.choice([0.2, 0.8]), image.height * rng.uniform(0.85, 0.96))
    ImageDraw.Draw(image).text(place, name, rng.choice(["black", "white"]), font, anchor="ms")
    return np.asarray(image)
