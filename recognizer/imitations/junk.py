"""What a broken program writes: marks, noise or blanks that show nothing."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import Filter, to_pixels
from artjudge.recognizer.augmentation.non_artworks import non_artwork
from artjudge.recognizer.imitations.fields import (
    log_uniform,
    paper_colour,
    smooth_noise,
)
from artjudge.recognizer.imitations.layered import StrokeStyle, draw_lines, paint_strokes


def confetti(source: Pixels, rng: Generator) -> Pixels:
    """Good strokes, of the source's colours or of any, that show nothing."""
    colours = source.reshape(-1, 3) if rng.random() < 0.65 else rng.integers(0, 256, (99, 3))
    cells = rng.choice(colours, (int(log_uniform(rng, 12, 90)),) * 2).astype(np.uint8)
    nothing = cv2.resize(cells, source.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return paint_strokes(np.asarray(nothing), StrokeStyle.random(rng), rng)


def scribble(source: Pixels, rng: Generator) -> Pixels:
    if rng.random() < 0.3:
        nothing = to_pixels(128 + 40 * smooth_noise(source.shape, 30, rng)).repeat(3)
        count = int(log_uniform(rng, 200, 8000))
        return draw_lines(nothing.reshape(source.shape), "edges", count, rng)
    page = np.full(source.shape, paper_colour(rng), np.uint8)
    step, turning = log_uniform(rng, 5, 60), log_uniform(rng, 0.2, 2)
    width, coloured = log_uniform(rng, 1, 9), rng.random() < 0.6
    for _ in range(int(log_uniform(rng, 15, 700))):
        turns = rng.uniform(0, 7) + np.cumsum(rng.normal(0, turning, rng.integers(3, 30)))
        path = np.cumsum(step * np.column_stack([np.cos(turns), np.sin(turns)]), axis=0)
        path += rng.random(2) * source.shape[1::-1]
        colour = source[rng.integers(len(source)), rng.integers(source.shape[1])].tolist()
        colour = colour if coloured else [int(rng.integers(120))] * 3
        cv2.polylines(page, [path.astype(np.int32)], False, colour, round(width), cv2.LINE_AA)
    return page


def daubs(source: Pixels, rng: Generator) -> Pixels:
    """A few dozen huge strokes."""
    style = replace(StrokeStyle.random(rng), finest=log_uniform(rng, 0.11, 0.3))
    return paint_strokes(source, style, rng)


def wreck(source: Pixels, rng: Generator) -> Pixels:
    """What a broken program writes: noise, blanks, patterns, a blur, or scrambled blocks."""
    kind = rng.random()
    if kind < 0.1:
        return np.full_like(source, rng.choice([0, 128, 255]))
    if kind < 0.6:
        return non_artwork(rng)
    if kind < 0.8:
        cells = cv2.resize(source, (int(rng.integers(4, 16)),) * 2, interpolation=cv2.INTER_AREA)
        kernel = int(rng.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))
        return np.asarray(cv2.resize(cells, source.shape[1::-1], interpolation=kernel))
    side = int(rng.choice([8, 16, 32]))
    blocks = cv2.resize(source, (512, 512)).reshape(-1, side, 512 // side, side, 3).swapaxes(1, 2)
    shuffled = rng.permutation(blocks.reshape(-1, side, side, 3)).reshape(blocks.shape)
    return shuffled.swapaxes(1, 2).reshape(512, 512, 3)


JUNK: dict[Filter, float] = {confetti: 0.35, scribble: 0.22, daubs: 0.2, wreck: 0.23}
"""Each maker's share of the examples."""
