"""Made-up pictures that are neither artwork nor photograph, for the recognizer to refuse."""

from __future__ import annotations

import string

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import grain, to_pixels

Colour = tuple[int, ...]


def non_artwork(rng: Generator) -> Pixels:
    height, width = (int(side) for side in rng.integers(450, 900, 2))
    makers = (_noise, _blank, _pattern, _document, _screen, _screen, _chart, _chart)
    return makers[rng.integers(len(makers))](height, width, rng)


def _noise(height: int, width: int, rng: Generator) -> Pixels:
    shape = (height, width, rng.choice([1, 3]))
    field = sum(grain(shape, 0.3 * 40 ** rng.random(), rng) for _ in range(rng.integers(1, 4)))
    middle = rng.uniform(60, 220) + rng.uniform(0, 30) * rng.standard_normal(3)
    return to_pixels(middle + rng.uniform(10, 70) * field)


def _blank(height: int, width: int, rng: Generator) -> Pixels:
    """Bare paper, a flat colour or a gradient."""
    start = np.array(_background(rng))
    end = start * rng.uniform(0.85, 1) if rng.random() < 0.6 else np.array(_colour(rng))
    across = rng.random()
    y, x = np.indices((height, width, 1))[:2]
    ramp = across * x / width + (1 - across) * y / height
    tooth = rng.choice([0, 2, 5]) * grain((height, width, 1), rng.uniform(0.4, 2), rng)
    return to_pixels(start + (end - start) * ramp + tooth)


def _pattern(height: int, width: int, rng: Generator) -> Pixels:
    """Stripes, checks, ruled paper or random blocks."""
    cell = int(rng.integers(5, 70))
    y, x = np.indices((height, width))
    colours = np.array([_background(rng), _ink(rng) if rng.random() < 0.5 else _colour(rng)])
    masks = (
        (x + rng.integers(2) * y) // cell % 2,
        (x // cell + y // cell) % 2,
        (x % cell < rng.integers(2)) | (y % cell < 1),
        rng.integers(0, 2, (height, width))[y // cell, x // cell],
    )
    return np.asarray(colours[masks[rng.integers(len(masks))].astype(int)], np.uint8)


def _document(height: int, width: int, rng: Generator) -> Pixels:
    page = Image.new("RGB", (width, height), _background(rng))
    _write(page, (30, 30, width - 30, height - 30), rng)
    return np.asarray(page)


def _screen(height: int, width: int, rng: Generator) -> Pixels:
    """Panels, buttons and text."""
    screen = Image.new("RGB", (width, height), _background(rng))
    draw = ImageDraw.Draw(screen)
    for size in np.sort(rng.uniform(0.1, 0.9, rng.integers(4, 16)))[::-1]:
        w, h = int(width * size), int(height * size * rng.uniform(0.1, 1)) + 12
        x, y = int(rng.integers(width - w)), int(rng.integers(height - h))
        fill = _background(rng) if rng.random() < 0.7 else _colour(rng)
        outline = _ink(rng) if rng.random() < 0.4 else None
        draw.rounded_rectangle((x, y, x + w, y + h), int(rng.integers(8)), fill, outline)
        _write(screen, (x + 6, y + 4, x + w, y + h), rng)
    return np.asarray(screen)


def _chart(height: int, width: int, rng: Generator) -> Pixels:
    """Lines, bars, dots or a pie, on axes. Drawn large and reduced, for smooth edges."""
    height, width = 2 * height, 2 * width
    chart = Image.new("RGB", (width, height), "white" if rng.random() < 0.7 else _background(rng))
    draw = ImageDraw.Draw(chart)
    left, top, right, bottom = 130, 90, width - 60, height - 110
    font, ruled = ImageFont.load_default(rng.uniform(18, 32)), rng.random() < 0.5
    for share in np.linspace(0, 1, rng.integers(4, 10)):
        x, y = left + share * (right - left), bottom - share * (bottom - top)
        draw.line((left - 10, y, right if ruled else left, y), "silver", 2)
        draw.text((left - 16, y), f"{share * 8:.1f}", "black", font, anchor="rm")
        draw.text((x, bottom + 14), f"{share * 100:.0f}", "black", font, anchor="mt")
    kind, count = rng.integers(4), int(5 * 30 ** rng.random())
    for _ in range(rng.integers(1, 6)):
        colour = _colour(rng) if rng.random() < 0.85 else _ink(rng)
        xs = np.linspace(left + 20, right - 20, count)
        walk = np.cumsum(rng.standard_normal(count))
        ys = np.interp(walk, (walk.min(), walk.max()), np.sort(rng.uniform(top, bottom, 2)))
        if kind == 0:
            draw.line(list(zip(xs, ys, strict=True)), colour, int(rng.integers(2, 7)))
        elif kind == 1:
            for x, y in zip(xs, ys, strict=True):
                draw.rectangle((x, y, min(right, x + 0.8 * (xs[1] - xs[0])), bottom), colour)
        elif kind == 2:
            for x, y in zip(xs, ys + rng.normal(0, 40, count), strict=True):
                draw.circle((x, y), 8, colour)
        else:
            start, end = rng.uniform(0, 360, 2)
            draw.pieslice((left, top, right, top + right - left), start, end, colour)
    draw.rectangle((left, top, right, bottom), outline="black", width=2)
    _write(chart, (width // 3, 20, right, 80), rng)
    return np.asarray(chart.reduce(2))


def _write(image: Image.Image, box: tuple[int, int, int, int], rng: Generator) -> None:
    """Fill `box` with lines of made-up words, in a shade that shows on it."""
    panel = np.array(image.crop(box))
    ink = _ink(rng) if panel.mean() > 120 else (230, 230, 230)
    size = int(rng.integers(9, 26))
    letters = list(string.ascii_lowercase * 3 + string.digits + "ABCDET.,()" + " " * 20)
    for y in range(size, len(panel), int(size * rng.uniform(1.2, 2.4))):
        words = "".join(rng.choice(letters, int(2.5 * panel.shape[1] / size * rng.uniform(0.3, 1))))
        cv2.putText(panel, words, (0, y), cv2.FONT_HERSHEY_SIMPLEX, size / 30, ink, 1, cv2.LINE_AA)
    image.paste(Image.fromarray(panel), box[:2])


def _colour(rng: Generator) -> Colour:
    return tuple(rng.integers(0, 256, 3).tolist())


def _ink(rng: Generator) -> Colour:
    return (int(rng.integers(0, 90)),) * 3


def _background(rng: Generator) -> Colour:
    level = rng.uniform(225, 270) if rng.random() < 0.8 else rng.uniform(0, 50)
    return tuple(to_pixels(level - rng.choice([0, 25]) * rng.random(3)).tolist())
