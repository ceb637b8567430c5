"""Painters that plan a list of strokes and stamp a brush for each, as most published ones do."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import to_pixels
from artjudge.recognizer.imitations import kernels
from artjudge.recognizer.imitations.brushes import BRUSHES, brush_textures
from artjudge.recognizer.imitations.fields import (
    Field,
    blurred,
    edge_angles,
    log_uniform,
    paper_colour,
    pixel_grid,
    raking_light,
    smooth_noise,
    weighted_choice,
    wobbled,
)
from artjudge.recognizer.imitations.kernels import (
    ANGLE,
    BEND,
    LEFT,
    LENGTH,
    OPACITY,
    RED,
    WIDTH,
    X,
    Y,
)
from artjudge.recognizer.imitations.layered import sample_places

PLANNERS = {"flow": 0.4, "search": 0.22, "tiles": 0.2, "descent": 0.18}
"""Strokes along the edges; a greedy search; that search tile by tile; and gradient descent."""

_BRUSH_SHARES = (0.08, 0.08, 0.1, 0.06, 0.27, 0.16, 0.11, 0.08, 0.06)
_COARSEST = 0.16  # of the short side
_PLANNING_SIDES = {"flow": 256, "search": 176, "tiles": 176, "descent": 112}
_MOST_IN_LAYER = {"flow": 4000, "search": 1500, "tiles": 2500, "descent": 500}
_TRIES, _DESCENT_STEPS, _TEXTURES = 14, 14, 5


@dataclass(frozen=True)
class StampStyle:
    planner: str
    brush: str
    finest: float
    """Width of the last brush, as a share of the picture's short side."""
    length: float
    """In widths."""
    opacity: float
    colour_jitter: float
    """In levels of 255."""
    bend: float
    """The spread of a stroke's sag, as a share of half its length."""
    focus: float
    """From 0, for even detail, to 1, for fine strokes only at the subject's edges."""
    relief: float
    """The strength of the light on thick paint, in levels."""
    on_paper: bool
    """Strokes thin out toward a bare border, and the darks are lightened."""

    @classmethod
    def random(cls, rng: Generator) -> StampStyle:
        brush = str(rng.choice(BRUSHES, p=_BRUSH_SHARES))
        thick, thin = brush in ("bristle", "dry", "knife"), brush in ("wash", "chalk")
        return cls(
            planner=weighted_choice(PLANNERS, rng),
            brush=brush,
            finest=log_uniform(rng, *((0.005, 0.02) if rng.random() < 0.78 else (0.02, 0.07))),
            length=log_uniform(rng, 1.8, 5),
            opacity=min(rng.uniform(0.6, 1.5), 1),
            colour_jitter=rng.choice([0, rng.uniform(2, 12)]),
            bend=rng.choice([0, rng.uniform(0.05, 0.3)]),
            focus=rng.choice([0, rng.uniform(0.4, 1)]),
            relief=rng.choice([0, rng.uniform(5, 25)]) * thick,
            on_paper=bool(rng.random() < (0.7 if thin else 0.1)),
        )


@dataclass(frozen=True, eq=False)
class Painting:
    """A plan that can be changed before it is drawn."""

    style: StampStyle
    shape: tuple[int, ...]
    ground: Field
    strokes: Field
    """(strokes, `kernels.FIELDS`), in the order of painting."""
    textures: Field
    seed: int

    def render(self) -> Pixels:
        rng = np.random.default_rng(self.seed)
        canvas = np.zeros((*self.shape[:2], 4), np.float32)
        canvas[..., :3] = self.ground
        kernels.stamp(canvas, self.strokes, self.textures)
        light = self.style.relief * raking_light(blurred(canvas[..., 3], 0.7))
        pixels = canvas[..., :3] + light[..., None]
        if self.style.brush in ("wash", "chalk", "dry"):
            pixels += rng.uniform(0, 5) * smooth_noise(self.shape, 1.6, rng)[..., None]
            pixels = wobbled(pixels, rng.uniform(0.2, 0.9), 4, rng)
        return to_pixels(blurred(pixels, rng.uniform(0.3, 0.6)))


def plan_painting(source: Pixels, style: StampStyle, rng: Generator) -> Painting:
    """Ever finer layers, planned on a small copy of the source."""
    side = _PLANNING_SIDES[style.planner]
    scale = min(source.shape[:2]) / side
    size = [round(length / scale) for length in source.shape[1::-1]]
    target: Field = cv2.resize(source, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    ground = target.mean(axis=(0, 1))
    if style.on_paper:
        ground, target = paper_colour(rng), 255 * (target / 255) ** rng.uniform(0.55, 0.9)
    elif rng.random() < 0.3:
        ground = np.full(3, rng.choice([0, 128, 255]))
    canvas = np.full(target.shape, ground, np.float32)
    textures = brush_textures(style.brush, _TEXTURES, rng)
    finest = max(side * style.finest, 1.2)
    layers: list[Field] = []
    for width in np.geomspace(
        side * _COARSEST, finest, 2 + int(np.log2(side * _COARSEST / finest))
    ):
        strokes = _seeded_layer(canvas, target, width, not layers, style, rng)
        if style.planner == "flow":
            _follow_edges(strokes, target, width, rng)
            kernels.search(canvas, target, strokes, np.zeros((len(strokes), 0, 5)))
        else:
            tries = _TRIES // 3 if style.planner == "descent" or not layers else _TRIES
            kernels.search(canvas, target, strokes, rng.normal(0, 0.5, (len(strokes), tries, 5)))
        layers.append(strokes)
    strokes = np.concatenate(layers)
    if style.planner == "descent":
        _descend(strokes, np.full(target.shape, ground, np.float32), target)
    strokes[:, [X, Y]] = (strokes[:, [X, Y]] + 0.5) * scale
    strokes[:, [LENGTH, WIDTH, *range(LEFT, kernels.FIELDS)]] *= scale
    jitter = rng.normal(0, 1, (len(strokes), 1)) + rng.normal(0, 0.6, (len(strokes), 3))
    strokes[:, RED:OPACITY] += style.colour_jitter * jitter
    return Painting(style, source.shape, ground, strokes, textures, int(rng.integers(2**31)))


def _seeded_layer(
    canvas: Field, target: Field, width: float, first: bool, style: StampStyle, rng: Generator
) -> Field:
    """Strokes of about one width, placed where the canvas is most wrong."""
    height, breadth = target.shape[:2]
    rows, columns = pixel_grid(target.shape)
    from_centre = np.hypot(2 * rows / height - 1, 2 * columns / breadth - 1)
    error = blurred(np.abs(canvas - target).mean(axis=2), max(width / 4, 0.5)) + 0.5
    weights = np.ones_like(error) if first else error ** (1.3 + style.focus)
    weights = weights * np.exp(-2.5 * style.focus * (not first) * from_centre**2)
    if style.on_paper:
        border = np.maximum(np.abs(2 * rows / height - 1), np.abs(2 * columns / breadth - 1))
        weights = weights * (border < 0.95 - 1.6 * width / min(height, breadth))
    cover = 4 if first else rng.uniform(0.7, 1.3) * (1 - 0.5 * style.focus)
    count = min(
        int(cover * rows.size / (width**2 * style.length)) + 1, _MOST_IN_LAYER[style.planner]
    )
    strokes = np.zeros((count, kernels.FIELDS))
    strokes[:, Y], strokes[:, X] = sample_places(weights, count, rng)
    strokes[:, ANGLE] = rng.uniform(0, np.pi, count)
    strokes[:, WIDTH] = width * rng.uniform(0.8, 1.25, count)
    strokes[:, LENGTH] = width * style.length * rng.uniform(0.7, 1.3, count)
    strokes[:, OPACITY] = style.opacity
    strokes[:, BEND] = rng.normal(0, style.bend, count)
    strokes[:, LEFT:] = 0, 0, breadth, height
    if style.planner == "tiles" and not first:
        tile = np.array([breadth, height]) / max(round(min(height, breadth) / (5 * width)), 2)
        corners = strokes[:, [X, Y]] // tile * tile
        overlap = rng.choice([0, 0.15, 0.4]) * tile
        strokes[:, LEFT:] = np.hstack([corners - overlap, corners + tile + overlap])
    return strokes


def _follow_edges(strokes: Field, target: Field, width: float, rng: Generator) -> None:
    """Turn each stroke along the edges, and end it where the colour changes (Litwinowicz, 1997)."""
    rows, columns = strokes[:, Y].astype(int), strokes[:, X].astype(int)
    angles = edge_angles(target, max(width / 2, 1.5))[rows, columns]
    strokes[:, ANGLE] = angles + rng.normal(0, 0.08, len(strokes))
    smooth, steps = blurred(target, max(width / 4, 0.5)), np.linspace(-0.5, 0.5, 9)
    for size, turn in ((LENGTH, 0), (WIDTH, np.pi / 2)):
        reach = np.outer(strokes[:, size] * np.exp(1j * (angles + turn)), steps)
        passed = smooth[
            (rows[:, None] + reach.imag).clip(0, len(target) - 1).astype(int),
            (columns[:, None] + reach.real).clip(0, target.shape[1] - 1).astype(int),
        ]
        alike = np.abs(passed - smooth[rows, columns, None]).mean(axis=2) < 22
        strokes[:, size] *= alike.mean(axis=1).clip(0.45, 1)


def _descend(strokes: Field, ground: Field, target: Field) -> None:
    """All strokes at once, by the sign of the running gradient."""
    rates = np.ones((len(strokes), OPACITY))
    rates[:, :RED] = 0.1 * strokes[:, [WIDTH, WIDTH, WIDTH, LENGTH, WIDTH]]
    rates[:, ANGLE], rates[:, RED:] = 0.07, 3
    momentum = np.zeros_like(rates)
    for share in np.linspace(1, 0.15, _DESCENT_STEPS):
        momentum = 0.6 * momentum + kernels.error_gradient(ground, target, strokes)
        strokes[:, :OPACITY] -= share * rates * np.sign(momentum)
        strokes[:, RED:OPACITY] = strokes[:, RED:OPACITY].clip(0, 255)
        strokes[:, [LENGTH, WIDTH]] = strokes[:, [LENGTH, WIDTH]].clip(0.8)
