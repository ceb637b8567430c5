"""A wash with an outline of its own: one wet shape, in which the colours of its strokes mingle.

The outline is the plan's shape that the strokes name. Each stroke drops colour into it. Its `blend`
sets the edge nearby: broken by a dry brush at 0, hard at 0.5, and softened with water at 1. An odd
`grain` makes the stroke a backrun. Lengths are in points, and amounts are shares of the absorbance.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band
from artjudge.painter.media.surfaces.washes import sample
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import (
    ANGLE,
    BLEND,
    GRAIN,
    LENGTH,
    LOAD,
    RED,
    SHAPE,
    WIDTH,
    Floats,
    Shapes,
    Strokes,
    X,
    Y,
)

HARD = 0.5
"""The `blend` of a hard edge."""
CHANNELS = 7
"""Of mingled strokes: three absorbances, and then these."""
_BLEND, _SIZE, _WEIGHT, _BACKRUN = range(3, CHANNELS)

_OUTLINE_ZOOM, _BITS = 2.0, 4  # pixels a point, and bits of a corner's fraction
_MARGIN, _DEEPEST = 9, 100
_RING = np.exp(2j * np.pi * np.arange(16) / 16)

# A stroke's colour reaches this many of its own lengths. One in four keeps a feathered outline.
_REACH, _FALLOFF, _OUTLINED_GRAINS, _CORE = 1.5, 14, 8, 0.12
_FAR_WEIGHT = 1e-6  # of the wash's mean colour, which fills what no stroke reaches
# Bumps a point, in the noise of each scale.
_TOOTH, _FIBRE, _CLOUD, _TIDE, _SHEET = 0.52, 0.2, 0.05, 0.013, 0.004
_HARD_RANGE, _WIDEST_BLEED, _EDGE_NOISE = 0.05, 8.0, 0.3
_RIM, _RIM_WIDTH, _POOL, _POOL_WIDTH = 0.5, 1.0, 0.15, 4.0
_BACKRUN_FRONT, _BACKRUN_RIM, _BACKRUN_PALE = 0.7, 0.45, 0.55
_FULL_BRUSH = 14.0  # a stroke this wide carries the most water, and dries the least evenly
_STIFFNESS = 0.45
_GRANULATION = (1.3, 1.0, 0.6)  # blue pigments, which absorb red, settle the most
_RELIEF, _RELIEF_SCALE, _LIGHT_STEP = 0.0095, 0.34, 0.14


class Wash(NamedTuple):
    """One wash, in a box of the sheet whose corner is `left`, `top`."""

    left: int
    top: int
    inset: Floats
    """How far each place is inside the outline, (H, W, 1) at `_OUTLINE_ZOOM`."""
    drops: Floats
    """(H, W, CHANNELS), a pixel a point."""
    bleed: float
    """How far a soft edge spreads."""
    angle: float
    """The way that the brush went."""
    origin: float
    """Picks its noise."""


class _Noise(NamedTuple):
    """At one place, from the finest to the broadest. `hair` is drawn out along the brush's way."""

    tooth: float
    fibre: float
    hair: float
    cloud: float
    other_cloud: float
    tide: float


def by_outline(strokes: Strokes) -> list[Strokes]:
    """The strokes of each wash. One that names no shape is a wash by itself, such as a splash."""
    numbers = strokes[:, SHAPE].astype(int)
    return np.split(strokes, np.flatnonzero(np.diff(numbers) | (numbers[1:] == 0)) + 1)


def wash_of(strokes: Strokes, shapes: Shapes, sheet: tuple[float, float]) -> Wash:
    """`strokes` name one of the plan's `shapes`. `sheet` is its width and height in points."""
    number = int(strokes[0, SHAPE])
    outline = shapes[number - 1] if number else _oval(strokes[0])
    low = np.floor(outline.min(axis=0)).clip(0, sheet).astype(int) - _MARGIN
    high = np.ceil(outline.max(axis=0)).clip(0, sheet).astype(int) + _MARGIN
    (left, top), (width, height) = low.tolist(), (high - low).tolist()
    wet = np.zeros((int(height * _OUTLINE_ZOOM), int(width * _OUTLINE_ZOOM)), np.uint8)
    corners = np.rint(((outline - low) * _OUTLINE_ZOOM - 0.5) * 2**_BITS).astype(np.int32)
    cv2.fillPoly(wet, [corners], (1,), shift=_BITS)
    inside, outside = (cv2.distanceTransform(side, cv2.DIST_L2, 3) for side in (wet, 1 - wet))
    inset = cv2.blur((inside - outside).clip(-_DEEPEST, _DEEPEST), (2, 2)) / _OUTLINE_ZOOM
    drops = np.zeros((height, width, CHANNELS), np.float32)
    mingle(drops, strokes, left, top)
    bleed = float(np.clip(inset.max(), 1, _WIDEST_BLEED))
    angle = float(np.angle(strokes[:, LENGTH] @ np.exp(2j * strokes[:, ANGLE]))) / 2
    return Wash(
        left,
        top,
        np.asarray(inset[..., None], np.float32),
        drops,
        bleed,
        angle,
        float(strokes[0, GRAIN]) * 0.37,
    )


def _oval(stroke: Strokes) -> Floats:
    ring = (stroke[LENGTH] * _RING.real + 1j * stroke[WIDTH] * _RING.imag) / 2
    ring = ring * np.exp(1j * stroke[ANGLE]) + complex(stroke[X], stroke[Y])
    return np.stack([ring.real, ring.imag], axis=1)


@compiled
def mingle(drops: Floats, strokes: Strokes, left: int, top: int) -> None:
    """Fill `drops`, all 0 at first, with the mean of the strokes, weighted by their nearness."""
    height, width = drops.shape[:2]
    values, mean = np.ones(_WEIGHT + 1, np.float32), np.zeros(_WEIGHT + 1, np.float32)
    for index in range(len(strokes)):
        stroke = strokes[index]
        for channel in range(3):
            values[channel] = absorbed(stroke[RED + channel]) * stroke[LOAD]
        values[_BLEND], values[_SIZE] = stroke[BLEND], stroke[WIDTH]
        for channel in range(_WEIGHT + 1):
            mean[channel] += values[channel] * _FAR_WEIGHT / len(strokes)
        outlined, backrun = int(stroke[GRAIN]) % _OUTLINED_GRAINS < 2, int(stroke[GRAIN]) % 2
        cos, sin = math.cos(stroke[ANGLE]), math.sin(stroke[ANGLE])
        ahead, aside = _REACH * stroke[LENGTH] + 2, _REACH * stroke[WIDTH] + 2
        x, y = stroke[X] - left - 0.5, stroke[Y] - top - 0.5
        across, down = math.hypot(ahead * cos, aside * sin), math.hypot(ahead * sin, aside * cos)
        first, last = int(clamp(x - across, 0, width)), int(clamp(x + across + 1, 0, width))
        for row in range(int(clamp(y - down, 0, height)), int(clamp(y + down + 1, 0, height))):
            for column in range(first, last):
                far = (((column - x) * cos + (row - y) * sin) / ahead) ** 2
                far += (((row - y) * cos - (column - x) * sin) / aside) ** 2
                if far < 1:
                    weight = (1 - far) ** 2 / (1 + _FALLOFF * far) ** 4
                    if outlined and far < _CORE:
                        weight += (1 - far / _CORE) ** 2 / 2
                    for channel in range(_WEIGHT + 1):
                        drops[row, column, channel] += weight * values[channel]
                    drops[row, column, _BACKRUN] += backrun * (1 - far) ** 3
    for row in range(height):
        for column in range(width):
            share = 1 / (drops[row, column, _WEIGHT] + mean[_WEIGHT])
            for channel in range(_WEIGHT):
                drops[row, column, channel] = (drops[row, column, channel] + mean[channel]) * share


@compiled
def dry(dried: Floats, wash: Wash, zoom: float, table: Floats, band: Band) -> None:
    """Add the wash's absorbances to `dried`, which has `zoom` pixels a point."""
    left, top, inset, drops, bleed, angle, origin = wash
    cos, sin = math.cos(angle), math.sin(angle)
    first = int(clamp(left * zoom + 1, 0, dried.shape[1]))
    last = int(clamp((left + drops.shape[1]) * zoom - 1, 0, dried.shape[1]))
    bottom = int(clamp((top + drops.shape[0]) * zoom - 1, band[0], band[1]))
    for row in range(int(clamp(top * zoom + 1, band[0], band[1])), bottom):
        for column in range(first, last):
            x, y = (column + 0.5) / zoom, (row + 0.5) / zoom
            j, i = x - left, y - top
            wet = drops[int(i), int(j), _BLEND] > HARD
            nearest = inset[int(i * _OUTLINE_ZOOM), int(j * _OUTLINE_ZOOM), 0]
            if nearest < -2 - wet * bleed:
                continue
            depth = sample(inset, j * _OUTLINE_ZOOM, i * _OUTLINE_ZOOM, 0)
            blend, size = sample(drops, j, i, _BLEND), sample(drops, j, i, _SIZE)
            soft = _smooth_step((blend - HARD - _HARD_RANGE) / (HARD - _HARD_RANGE))
            parched = clamp(1 - blend / (HARD - _HARD_RANGE), 0.0, 1.0)
            here = _noise_at(table, x, y, origin, cos, sin)
            depth += _EDGE_NOISE * (here.tooth + here.fibre / 2 - 0.5)
            depth += soft * bleed * (here.cloud / 5 + here.fibre / 8 + here.tooth / 16)
            # Even a hard edge meets damp paper here and there.
            damp = clamp(1 + 0.5 * here.cloud + 0.6 * here.tide, 0.3, 3.0)
            cover = _smooth_step(0.5 + depth / (damp + 0.8 / zoom + 2 * soft * bleed))
            if parched > 0:
                cover *= _dry_brush(parched, depth, here)
            if cover <= 0:
                continue
            water = clamp(size / _FULL_BRUSH, 0.3, 1.0)
            uneven = _rim(depth, here) * (1 - soft) * (1 - parched) + water * _mottle(here)
            uneven += _backrun(sample(drops, j, i, _BACKRUN), here)
            settled = _granulation(noise(table, x * _SHEET, y * _SHEET), here) * (0.5 + water)
            # Colour creeps along the fibres, farther from a wetter brush.
            creep = clamp(size / 9, 0.2, 3.5)
            j += creep * (0.8 * here.cloud + 0.3 * here.fibre) - 0.5
            i += creep * (0.8 * here.other_cloud + 0.15 * here.tooth + 0.25 * here.hair) - 0.5
            for channel in range(3):
                pigment = sample(drops, j, i, channel)
                # Thick paint moves less, and hides the paper's grain.
                moved = (uneven + settled * _GRANULATION[channel]) / (0.85 + _STIFFNESS * pigment)
                dried[row, column, channel] += cover * pigment * clamp(1 + moved, 0.1, 3.0)


@compiled
def swell(dried: Floats, zoom: float, table: Floats, band: Band) -> None:
    """Paper that has been soaked shows its relief, lit from the upper left."""
    for row in range(band[0], band[1]):
        for column in range(dried.shape[1]):
            y = (row + 0.5) / zoom * _RELIEF_SCALE
            x = (column + 0.5) / zoom * _RELIEF_SCALE + y / 8
            slope = grit(table, x + _LIGHT_STEP, y + _LIGHT_STEP)
            slope -= grit(table, x - _LIGHT_STEP, y - _LIGHT_STEP)
            for channel in range(3):
                dried[row, column, channel] += _RELIEF * slope


@helper
def _smooth_step(value: float) -> float:
    value = clamp(value, 0.0, 1.0)
    return value * value * (3 - 2 * value)


@helper
def _noise_at(table: Floats, x: float, y: float, origin: float, cos: float, sin: float) -> _Noise:
    """Only the tooth is the paper's own, and the same for every wash."""
    tide = noise(table, origin + x * _TIDE, origin + y * _TIDE)
    return _Noise(
        grit(table, (x + y / 7) * _TOOTH, y * _TOOTH),
        noise(table, origin + x * _FIBRE, y * _FIBRE),
        noise(table, origin + (x * cos + y * sin) * _TIDE, (y * cos - x * sin + tide) * _FIBRE),
        noise(table, x * _CLOUD, origin + y * _CLOUD),
        noise(table, y * _CLOUD - origin, x * _CLOUD),
        tide,
    )


@helper
def _dry_brush(parched: float, depth: float, here: _Noise) -> float:
    """The share of the paper that a dry brush touches. It skips the hollows, most at its edge."""
    pressure = 3 * (1 - parched) ** 2 + clamp(depth / 7, 0.0, 2.5) + here.cloud / 3
    return clamp(0.5 + 0.85 * (pressure + here.hair + 0.45 * here.tooth + here.fibre / 3), 0.0, 1.0)


@helper
def _rim(depth: float, here: _Noise) -> float:
    """Pigment is carried to a drying edge: a thin line, and here and there a wider pool."""
    depth = clamp(depth, 0.0, _DEEPEST)
    line = _RIM * clamp(1 + (here.other_cloud + here.tide) / 2, 0.1, 2.4)
    pool = _POOL * clamp(1 + here.tide, 0.0, 4.0)
    return line / (1 + (depth / _RIM_WIDTH) ** 2) + pool / (1 + (depth / _POOL_WIDTH) ** 2)


@helper
def _mottle(here: _Noise) -> float:
    return 0.07 * (here.tide - 0.5) + 0.045 * here.cloud + 0.02 * here.fibre + 0.03 * here.hair


@helper
def _granulation(pooling: float, here: _Noise) -> float:
    """Pigment settles in the hollows where water stood, in every layer, and hardly elsewhere."""
    amount = clamp(0.03 + 0.04 * pooling + 0.02 * here.tide, 0.012, 0.095)
    return -amount * (here.tooth + clamp(0.4 + 0.3 * pooling, 0.0, 0.9) * here.fibre)


@helper
def _backrun(water: float, here: _Noise) -> float:
    """Water that runs into a damp wash pushes pigment ahead of it, to a crinkled front."""
    crinkle = 0.28 * here.tide + 0.3 * abs(here.cloud) + 0.13 * abs(here.fibre) + 0.04 * here.tooth
    behind = 9 * (water * (1 + crinkle) - _BACKRUN_FRONT)
    strength = clamp(0.55 + 0.3 * here.other_cloud, 0.0, 1.0)
    if behind < 0:
        return strength * _BACKRUN_RIM / (1 - 0.7 * behind) ** 2
    front = clamp(1 - behind, 0.0, 1.0)
    return strength * (_BACKRUN_RIM * front - _BACKRUN_PALE * (1 - front))
