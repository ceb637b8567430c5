"""Painters that lay lines or flat shapes in ever finer layers, after Hertzmann (1998)."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import to_pixels
from artjudge.recognizer.imitations.fields import (
    Field,
    blurred,
    edge_angles,
    log_uniform,
    luminance,
    paper_colour,
    pixel_grid,
    raking_light,
    smooth_noise,
    turbulence,
    wobbled,
)

_SHAPES = ("line", "curve", "ellipse", "rectangle", "leaf", "triangle")
DIRECTIONS = ("edges", "fixed", "random", "mirrored", "across")
"""The last two are those of `edges` with a wrong sign, and turned by a right angle."""
_MOST_IN_LAYER = 3500


@dataclass(frozen=True)
class StrokeStyle:
    shape: str
    finest: float
    """Width of the last brush, as a share of the picture's short side."""
    length: float
    """In widths."""
    direction: str
    """One of `DIRECTIONS`."""
    texture: float
    """From 0, for flat colour, to 1."""
    colour_jitter: float
    opacity: float

    @classmethod
    def random(cls, rng: Generator) -> StrokeStyle:
        return cls(
            shape=str(rng.choice(_SHAPES, p=[0.2, 0.25, 0.17, 0.2, 0.13, 0.05])),
            finest=log_uniform(rng, *((0.007, 0.022) if rng.random() < 0.65 else (0.022, 0.09))),
            length=log_uniform(rng, 2, 6),
            direction=str(rng.choice(["edges", "fixed", "random"], p=[0.6, 0.2, 0.2])),
            texture=rng.uniform(0.5, 1) * (rng.random() < 0.55),
            colour_jitter=rng.uniform(0, 12),
            opacity=min(rng.uniform(0.65, 1.4), 1),
        )


def paint_strokes(source: Pixels, style: StrokeStyle, rng: Generator) -> Pixels:
    """Ever finer layers of strokes, each laid where the canvas is still wrong."""
    side = min(source.shape[:2])
    widths = side * style.finest * 2.0 ** np.arange(3, -1, -1)
    widths = widths[widths <= max(0.13 * side, widths[-1])]
    ground = source.mean(axis=(0, 1)) if rng.random() < 0.6 else paper_colour(rng)
    canvas = np.full(source.shape, ground, np.float32)
    bristles = _Bristles(rng) if style.texture else None
    angles = stroke_angles(source, style.direction, rng)
    for layer, width in enumerate(widths):
        target = cv2.blur(source, (int(width / 2) + 1,) * 2)
        error = np.abs(luminance(canvas) - luminance(target)) + 2 if layer else np.ones_like(angles)
        cover = rng.uniform(0.4, 0.9) if layer else 3.5
        count = min(int(cover * angles.size / (width**2 * style.length)) + 1, _MOST_IN_LAYER)
        y, x = sample_places(error, count, rng)
        colours = target[y, x] + rng.normal(0, style.colour_jitter, (count, 1))
        colours += rng.normal(0, style.colour_jitter / 2, (count, 3))
        turns = angles[y, x] + rng.normal(0, 0.1, count)
        sizes = width * rng.uniform(0.75, 1.25, count)
        numbers = _rasterise(angles, np.column_stack([x, y]), turns, sizes, style)
        paint = colours.astype(np.float32)[numbers]
        alpha = blurred((numbers >= 0).astype(np.float32), 0.5) * style.opacity
        if bristles:
            shade, load = bristles.tracks(numbers, x, y, turns, width)
            paint += (paint * 0.6 + 50) * (style.texture * shade)[..., None]
            alpha *= load
        paint[numbers < 0] = canvas[numbers < 0]
        canvas += (paint - canvas) * alpha[..., None]
    if bristles and rng.random() < 0.5:
        canvas = wobbled(canvas, rng.uniform(0.3, 1), rng.uniform(2, 6), rng)
    return to_pixels(blurred(canvas, rng.uniform(0.3, 0.6)))


def draw_lines(source: Pixels, direction: str, count: int, rng: Generator) -> Pixels:
    """Pencil, pen or crayon lines on paper, densest where the source is dark."""
    grey = luminance(source)
    darkness = ((grey.max() - grey) / (np.ptp(grey) + 1)) ** rng.uniform(1.5, 3)
    edges = np.abs(grey - blurred(grey, 3))
    y, x = sample_places(darkness + rng.uniform(0, 0.08) * edges + 1e-4, count, rng)
    angles = stroke_angles(source, direction, rng)
    turns = angles[y, x] + rng.normal(0, 0.12, count)
    lengths = min(grey.shape) * log_uniform(rng, 0.018, 0.05) * rng.uniform(0.5, 1.5, count)
    paths = _paths(angles, np.column_stack([x, y]), turns, lengths, direction == "edges")
    pressure, density = log_uniform(rng, 0.15, 0.8), np.zeros_like(grey)
    for batch in np.array_split((paths * 16).astype(np.int32), 6):
        lines = np.zeros(grey.shape, np.uint8)
        cv2.polylines(lines, list(batch), False, 255, int(rng.choice([1, 1, 2])), cv2.LINE_AA, 4)
        density += lines * np.float32(pressure * rng.uniform(0.5, 1.3) / 255)
    tooth = np.exp(rng.uniform(0, 0.6) * smooth_noise(grey.shape, rng.uniform(1, 2), rng))
    density = density * tooth + rng.uniform(0, 0.6) * blurred(density, 4)
    pigment = np.full(3, 0.9) if rng.random() < 0.7 else 1.05 - source / np.float32(255)
    return to_pixels(paper_colour(rng) * np.exp(-density[..., None] * pigment))


class _Bristles:
    """Streaks along each stroke, lit from the side, and perhaps running dry."""

    def __init__(self, rng: Generator) -> None:
        table = cv2.resize(rng.standard_normal((128, 24), np.float32), (512, 256))
        self.table = table + rng.uniform(0, 0.4) * turbulence(table.shape, 8, rng)
        self.streaks, self.relief = rng.uniform(0.04, 0.14), rng.uniform(0, 0.1)
        self.dryness, self.per_width = rng.choice([0, 0.25]), rng.uniform(5, 16)

    def tracks(
        self, numbers: Field, x: Field, y: Field, turns: Field, width: float
    ) -> tuple[Field, Field]:
        """Each pixel's change of shade, and the share of paint that it gets."""
        rows, columns = pixel_grid(numbers.shape, np.float32)
        poses = np.stack([x, y, np.cos(turns), np.sin(turns)]).astype(np.float32)
        x, y, cosine, sine = poses[:, numbers]
        scale = min(self.per_width / width, 1.5)
        along = ((columns - x) * cosine + (rows - y) * sine) * scale + numbers * 37 % 512
        across = ((rows - y) * cosine - (columns - x) * sine) * scale + numbers * 53 % 256
        places = along.astype(np.float32), across.astype(np.float32)
        tracks = cv2.remap(self.table, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        heights = blurred(tracks + (numbers % 5).astype(np.float32) / 2, 0.7)
        load = (1 - self.dryness * (tracks + 0.5)).clip(0, 1)
        return self.streaks * tracks + self.relief * raking_light(heights), load


def stroke_angles(source: Pixels, direction: str, rng: Generator) -> Field:
    """(H, W), in radians."""
    if direction in ("edges", "mirrored", "across"):
        angles = edge_angles(source, rng.uniform(2, 7))
        return {"mirrored": -angles, "across": angles + np.pi / 2}.get(direction, angles)
    if direction == "fixed":
        angle = rng.choice([0, 0, np.pi / 2, np.pi / 4, -np.pi / 4, rng.uniform(0, np.pi)])
        return np.full(source.shape[:2], angle, np.float32)
    return np.pi * rng.random(source.shape[:2], np.float32)


def sample_places(weights: Field, count: int, rng: Generator) -> tuple[Field, ...]:
    """Rows and columns, drawn in proportion to `weights`."""
    totals = np.cumsum(weights, dtype=np.float64)
    return np.unravel_index(np.searchsorted(totals, rng.random(count) * totals[-1]), weights.shape)


def _paths(angles: Field, centres: Field, turns: Field, lengths: Field, bend: bool) -> Field:
    """(strokes, 7, 2): points along each stroke, which follows `angles` if it may bend."""
    limits = np.array(angles.shape[::-1]) - 1
    halves = []
    for turn in (turns + np.pi, turns):
        points = [centres.astype(np.float64)]
        for _ in range(3):
            step = np.column_stack([np.cos(turn), np.sin(turn)]) * lengths[:, None] / 6
            points.append(points[-1] + step)
            x, y = points[-1].clip(0, limits).astype(int).T
            turn = turn + bend * np.sin(2 * (angles[y, x] - turn)) / 2
        halves.append(points)
    return np.stack([*halves[0][:0:-1], *halves[1]], axis=1)


def _rasterise(
    angles: Field, centres: Field, turns: Field, widths: Field, style: StrokeStyle
) -> Field:
    """For each pixel, the number of the stroke on top, or -1."""
    numbers = np.full(angles.shape, -1, np.int32)
    if style.shape in ("line", "curve"):
        bend = style.shape == "curve" and style.direction not in ("fixed", "random")
        paths = _paths(angles, centres, turns, widths * style.length, bend).astype(np.int32)
        for number, (path, width) in enumerate(zip(paths, widths, strict=True)):
            cv2.polylines(numbers, [path], False, number, max(round(width), 1))
        return numbers
    around = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    outline = {
        "ellipse": np.column_stack([np.cos(around), 1.2 * np.sin(around)]),
        "leaf": np.column_stack([np.cos(around), np.sin(around) * (1 + 0.6 * np.cos(around))]),
        "rectangle": np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]),
        "triangle": np.array([[-1, -1.6], [1.3, 0], [-1, 1.6]]),
    }[style.shape] @ np.array([style.length / 2, 0.5j])
    corners = (centres @ np.array([1, 1j]))[:, None] + np.outer(
        widths * np.exp(1j * turns), outline
    )
    polygons = np.rint(np.stack([corners.real, corners.imag], axis=-1)).astype(np.int32)
    for number, polygon in enumerate(polygons):
        cv2.fillConvexPoly(numbers, polygon, number)
    return numbers
