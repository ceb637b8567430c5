"""The faults that painting programs really have, made on purpose.

A fault of a plan changes its strokes. A fault of a picture works on any painting, and says where.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import to_pixels
from artjudge.recognizer.imitations.fields import (
    Field,
    blurred,
    displaced,
    log_uniform,
    luminance,
    pixel_grid,
    smeared,
    smooth_noise,
)
from artjudge.recognizer.imitations.kernels import ANGLE, BEND, LEFT, LENGTH, WIDTH, X, Y
from artjudge.recognizer.imitations.stamped import Painting

PlanFault = Callable[[Painting, Generator], Painting]
PictureFault = Callable[[Pixels, Pixels, Generator], tuple[Pixels, Field]]
"""From a painting and its source: the spoilt painting, and (H, W) with 1 where it is spoilt."""

_SKIN_CHROMA = np.array([152, 110])  # Cr and Cb, which vary little with the skin's darkness


def mirrored_angles(painting: Painting, rng: Generator) -> Painting:
    return _with(painting, ANGLE, -painting.strokes[:, ANGLE])


def across_the_form(painting: Painting, rng: Generator) -> Painting:
    turns = rng.uniform(0, np.pi, len(painting.strokes)) if rng.random() < 0.4 else np.pi / 2
    return _with(painting, ANGLE, painting.strokes[:, ANGLE] + turns)


def one_stamp(painting: Painting, rng: Generator) -> Painting:
    """One texture at one angle, and all but the first strokes at one size."""
    strokes = painting.strokes.copy()
    strokes[:, ANGLE], strokes[:, BEND] = rng.choice([0, np.pi / 4, rng.uniform(0, np.pi)]), 0
    later = strokes[len(strokes) // 8 :]
    later[:, [LENGTH, WIDTH]] = 1.3 * np.median(later[:, [LENGTH, WIDTH]], axis=0)
    return replace(painting, strokes=strokes, textures=painting.textures[:1])


def stopped_early(painting: Painting, rng: Generator) -> Painting:
    count = max(int(len(painting.strokes) * log_uniform(rng, 0.015, 0.15)), 12)
    return replace(painting, strokes=painting.strokes[: min(count, len(painting.strokes) // 2)])


def holes(painting: Painting, rng: Generator) -> Painting:
    """The ground shows between the strokes."""
    widths = painting.strokes[:, WIDTH]
    kept = (widths < 0.04 * min(painting.shape[:2])) | (rng.random(len(widths)) < rng.random() / 2)
    ground = np.full(3, rng.choice([0, 128, 255]))
    return replace(painting, strokes=painting.strokes[kept], ground=ground)


def clipped_to_tiles(painting: Painting, rng: Generator) -> Painting:
    tile = np.array(painting.shape[1::-1]) / rng.integers(3, 10)
    corners = painting.strokes[:, [X, Y]] // tile * tile
    return _with(painting, slice(LEFT, None), np.hstack([corners, corners + tile]))


def seams(painting: Pixels, source: Pixels, rng: Generator) -> tuple[Pixels, Field]:
    """Tiles that were painted apart: they differ in tone, do not meet, or leave a line."""
    counts = np.full(2, rng.choice([2, 2, 3, 4, 4, 5, 6, 8, 12]))
    if rng.random() < 0.2:
        counts[:] = rng.permutation([1, int(rng.integers(2, 5))])
    rows, columns = pixel_grid(painting.shape)
    tiles = rows * counts[0] // len(rows) * counts[1] + columns * counts[1] // rows.shape[1]
    edges = (np.diff(tiles, axis=0, append=tiles[-1:]) != 0) | (
        np.diff(tiles, axis=1, append=tiles[:, -1:]) != 0
    )
    side, spoilt = min(rows.shape), painting.astype(np.float32)
    shifted, toned, lined = rng.permutation([True, rng.random() < 0.4, False])
    if shifted:
        moves = rng.normal(0, side * log_uniform(rng, 0.006, 0.025), (2, counts.prod()))
        spoilt = displaced(spoilt, *moves[:, tiles])
    if toned:
        tones = rng.normal(0, 1, (counts.prod(), 1)) + rng.normal(0, 0.35, (counts.prod(), 3))
        spoilt += (log_uniform(rng, 5, 18) * (tones - tones.mean()) / tones.std())[tiles]
    if lined:
        line = cv2.dilate(edges.astype(np.float32), np.ones((rng.integers(1, 4),) * 2))
        spoilt += (rng.choice([0, 128, 255]) - spoilt) * (rng.uniform(0.3, 1) * line)[..., None]
    near = cv2.dilate(edges.astype(np.uint8), np.ones((side // 14,) * 2))
    return to_pixels(spoilt), near.astype(np.float32)


def source_showing(painting: Pixels, source: Pixels, rng: Generator) -> tuple[Pixels, Field]:
    """In one region, or faintly all over."""
    if rng.random() < 0.15:
        return _blended(painting, source, np.full(painting.shape[:2], rng.uniform(0.5, 0.8)))
    return _blended(painting, source, random_region(painting.shape, rng))


def blank_region(painting: Pixels, source: Pixels, rng: Generator) -> tuple[Pixels, Field]:
    fills = np.array([[0] * 3, [128] * 3, [255] * 3, [245, 242, 232], painting.mean(axis=(0, 1))])
    return _blended(painting, rng.choice(fills), random_region(painting.shape, rng))


def lost_face(painting: Pixels, source: Pixels, rng: Generator) -> tuple[Pixels, Field]:
    """The most detailed skin-coloured place near the middle loses its detail."""
    rows, columns = pixel_grid(source.shape, np.float32)
    side, grey = min(rows.shape), luminance(source)
    chroma = cv2.cvtColor(source, cv2.COLOR_RGB2YCrCb)[..., 1:] - _SKIN_CHROMA
    skin = np.exp(-np.square(chroma / 14).sum(axis=2)) + 0.05
    central = np.exp(-8 * ((rows / len(rows) - 0.4) ** 2 + (columns / rows.shape[1] - 0.5) ** 2))
    interest = cv2.blur(skin * np.abs(grey - blurred(grey, 3)), (side // 5,) * 2) * central
    row, column = np.unravel_index(interest.argmax(), interest.shape)
    radius = side * rng.uniform(0.13, 0.24)
    region = (6 - 6 * np.hypot(rows - row, 1.15 * (columns - column)) / radius + 0.5).clip(0, 1)
    block = int(radius * rng.uniform(0.35, 0.7))
    lost = cv2.blur(painting, (block, block))
    if rng.random() < 0.55:  # flat blobs, as from too wide a brush
        moves = (block / 4 * smooth_noise(rows.shape, block, rng) for _ in "xy")
        lost = displaced(lost[np.ix_(*(np.arange(n) // block * block for n in rows.shape))], *moves)
    return _blended(painting, lost, region)


def smears(painting: Pixels, source: Pixels, rng: Generator) -> tuple[Pixels, Field]:
    side = min(painting.shape[:2])
    angles = rng.uniform(0, np.pi) + rng.random() * smooth_noise(painting.shape, side / 3, rng)
    dragged = smeared(blurred(painting, 1.5), angles, side * rng.uniform(0.04, 0.12))
    return _blended(painting, dragged, blurred(random_region(painting.shape, rng), 5))


def random_region(shape: tuple[int, ...], rng: Generator) -> Field:
    """(H, W), 1 in a quarter, a half, a rectangle or some blobs."""
    region, kind = np.zeros(shape[:2], np.float32), rng.random()
    if kind < 0.3:
        field = smooth_noise(shape, min(shape[:2]) * rng.uniform(0.2, 0.7), rng)
        return blurred((field > np.quantile(field, rng.uniform(0.6, 0.88))).astype(np.float32), 1)
    if kind < 0.55:
        extent = np.full(2, 0.5)
    elif kind < 0.75:
        extent = rng.permutation([1, rng.uniform(0.2, 0.5)])
    else:
        extent = rng.uniform(0.25, 0.6, 2)
    start = (1 - extent) * (rng.integers(0, 2, 2) if kind < 0.75 else rng.random(2))
    (top, left), (bottom, right) = (np.array([start, start + extent]) * shape[:2]).astype(int)
    region[top:bottom, left:right] = 1
    return region


def _with(painting: Painting, columns: int | slice, values: Field) -> Painting:
    strokes = painting.strokes.copy()
    strokes[:, columns] = values
    return replace(painting, strokes=strokes)


def _blended(painting: Pixels, other: Field, region: Field) -> tuple[Pixels, Field]:
    return to_pixels(painting + (other - painting.astype(np.float32)) * region[..., None]), region


PLAN_FAULTS: dict[PlanFault, float] = {
    mirrored_angles: 0.42,
    across_the_form: 0.14,
    one_stamp: 0.1,
    stopped_early: 0.14,
    holes: 0.1,
    clipped_to_tiles: 0.1,
}
PICTURE_FAULTS: dict[PictureFault, float] = {
    seams: 0.36,
    source_showing: 0.24,
    blank_region: 0.16,
    lost_face: 0.17,
    smears: 0.07,
}
"""With `PLAN_FAULTS`, each fault's share of the examples."""
