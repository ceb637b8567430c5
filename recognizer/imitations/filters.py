"""Simple imitations of each medium. Each draws its own settings, to stand for many programs."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import Filter, to_pixels
from artjudge.recognizer.imitations.fields import (
    Field,
    blurred,
    edge_angles,
    log_uniform,
    luminance,
    paper_colour,
    raking_light,
    smeared,
    smooth_noise,
    turbulence,
    wobbled,
)
from artjudge.recognizer.imitations.layered import StrokeStyle, draw_lines, paint_strokes


def strokes(source: Pixels, rng: Generator) -> Pixels:
    return paint_strokes(source, StrokeStyle.random(rng), rng)


def hatching(source: Pixels, rng: Generator) -> Pixels:
    direction = str(rng.choice(["edges", "fixed", "random"], p=[0.55, 0.3, 0.15]))
    return draw_lines(source, direction, int(log_uniform(rng, 3000, 10_000)), rng)


def pastel(source: Pixels, rng: Generator) -> Pixels:
    style = replace(StrokeStyle.random(rng), finest=log_uniform(rng, 0.008, 0.025), texture=0.6)
    painting = paint_strokes(source, style, rng)
    tooth = smooth_noise(source.shape, rng.uniform(1, 2.5), rng)
    bare = (tooth + 0.5 * smooth_noise(source.shape, 25, rng) - rng.uniform(0.2, 1)).clip(0, 0.7)
    paper = paper_colour(rng) * rng.uniform(0.4, 1)
    return to_pixels(painting + (paper - painting) * bare[..., None])


def washes(source: Pixels, rng: Generator) -> Pixels:
    """Flat areas with darkened edges and uneven pigment (after Bousseau et al., 2006)."""
    if rng.random() < 0.5:
        style = replace(StrokeStyle.random(rng), finest=log_uniform(rng, 0.012, 0.03), texture=0)
        areas = paint_strokes(source, replace(style, direction="edges", opacity=0.6), rng)
    else:
        areas = _flattened(source, rng)
    colour = wobbled(areas, rng.uniform(0.5, 2), rng.uniform(3, 10), rng) / np.float32(255)
    grey = luminance(colour)
    density = 1 + rng.uniform(2, 9) * np.abs(grey - blurred(grey, 1.5))
    density += rng.uniform(0.08, 0.25) * turbulence(grey.shape, 50, rng)
    density += rng.uniform(0.03, 0.15) * smooth_noise(grey.shape, rng.uniform(1, 3), rng)
    colour = colour ** rng.uniform(0.45, 0.9)
    colour -= (colour - colour**2) * (density[..., None] - 1)
    return to_pixels(colour * paper_colour(rng))


def oil_filter(source: Pixels, rng: Generator) -> Pixels:
    """Smoothing along edges, under an embossed grain."""
    angles, length = edge_angles(source, rng.uniform(2, 6)), rng.uniform(6, 16)
    colour = smeared(_flattened(source, rng) if rng.random() < 0.5 else source, angles, length)
    heights = smeared(smooth_noise(source.shape, rng.uniform(1.5, 3), rng), angles, length)
    return to_pixels(colour + rng.uniform(15, 50) * raking_light(heights)[..., None])


def cartoon(source: Pixels, rng: Generator) -> Pixels:
    flat = _flattened(source, rng)
    outlined = rng.random() < 0.5
    return to_pixels(flat * _outlines(source, rng)[..., None]) if outlined else flat


def sketch(source: Pixels, rng: Generator) -> Pixels:
    """A colour dodge, an edge detector, or tone that is rubbed along a grain."""
    grey, kind = luminance(source), rng.integers(4)
    tone = ((grey + 4) / (blurred(grey, rng.uniform(2, 12)) + 4)).clip(0, 1) ** rng.uniform(1, 2)
    if kind == 1:
        tone = _outlines(source, rng) * np.where(blurred(grey, 1) < rng.uniform(-40, 90), 0.05, 1)
    elif kind > 1:
        angles = edge_angles(source, 5) if rng.random() < 0.5 else np.full_like(grey, rng.random())
        grain = smeared(smooth_noise(grey.shape, 1.2, rng), angles, rng.uniform(6, 12))
        tone = (tone * (grey / 255) ** 0.5 + 0.05) ** np.exp(rng.uniform(0.6, 1.6) * grain)
    tint = 1 if rng.random() < 0.8 else (source / 255) ** 0.4
    return to_pixels(tone[..., None] * tint * paper_colour(rng))


def mosaic(source: Pixels, rng: Generator) -> Pixels:
    """Voronoi cells, or dots."""
    if rng.random() < 0.4:
        style = StrokeStyle("ellipse", log_uniform(rng, 0.008, 0.02), 1.2, "random", 0, 20, 1)
        return paint_strokes(source, style, rng)
    seeds = rng.random(source.shape[:2]) < log_uniform(rng, 0.004, 0.03)
    _, cells = cv2.distanceTransformWithLabels(
        (~seeds).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return wobbled(source[seeds][cells.astype(int) - 1], rng.uniform(0, 1.5), 5, rng)


def _flattened(source: Pixels, rng: Generator) -> Pixels:
    smooth: Field = np.asarray(cv2.medianBlur(source, int(rng.choice([5, 7, 9]))))
    if rng.random() < 0.5:
        return _kuwahara(smooth if rng.random() < 0.3 else source, int(rng.integers(3, 7)))
    few = Image.fromarray(smooth).quantize(int(rng.integers(8, 40)), Image.Quantize.FASTOCTREE)
    return np.asarray(cv2.medianBlur(np.asarray(few.convert("RGB")), 5))


def _kuwahara(source: Pixels, reach: int) -> Pixels:
    """Each pixel becomes the mean of the most even of the four squares that meet at it."""
    grey, size = luminance(source), (reach + 1,) * 2
    corners = [(x, y) for x in (0, reach) for y in (0, reach)]
    means = np.stack([cv2.blur(source, size, anchor=at) for at in corners])
    spreads = [
        cv2.blur(grey**2, size, anchor=at) - cv2.blur(grey, size, anchor=at) ** 2 for at in corners
    ]
    return np.take_along_axis(means, np.argmin(spreads, axis=0)[None, ..., None], axis=0)[0]


def _outlines(source: Pixels, rng: Generator) -> Field:
    """0 on a line and 1 off it, by a difference of Gaussians."""
    grey, sigma = luminance(source), rng.uniform(0.7, 1.8)
    ridges = blurred(grey, sigma) - blurred(grey, 1.6 * sigma)
    return (1 + rng.uniform(0.5, 2) * (ridges - np.quantile(ridges, 0.15))).clip(0, 1)


IMITATIONS: dict[Filter, float] = {
    strokes: 0.47,
    hatching: 0.1,
    pastel: 0.06,
    washes: 0.12,
    oil_filter: 0.06,
    cartoon: 0.06,
    sketch: 0.09,
    mosaic: 0.04,
}
"""Each maker's share of the examples."""
