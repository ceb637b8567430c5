"""Washes on cold-pressed paper.

The strokes of one layer run together into a wash. As it dries, pigment bleeds through the wet
area, creeps to its edge and settles in the paper's hollows. Dry washes add up as absorbances.
"""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

_FIELD_ZOOM = 1.4  # the slow flows are worked out at this many pixels a point, whatever the scale
_WET = 0.035  # the absorbance from which paper counts as wet
_BLED, _SHORE, _RIM = 0, 3, 4


def flows_of(wash: Floats, zoom: float, wetness: float) -> Floats:
    """The pigment after bleeding, and the wet area as seen from far and from near."""
    size = [max(2, round(side * _FIELD_ZOOM / zoom)) for side in wash.shape[1::-1]]
    pigment = np.asarray(cv2.resize(wash, size, interpolation=cv2.INTER_AREA), np.float32)
    amount = pigment @ np.full(3, 1 / 3, np.float32)
    wet = np.minimum(amount / _WET, 1)
    reach = (0.6 + 6 * wetness**2) * _FIELD_ZOOM
    flows = [blurred(pigment, reach), blurred(wet, reach), blurred(amount, 1.1 * _FIELD_ZOOM)]
    return np.dstack(flows)


@helper
def _tooth(table: Floats, x: float, y: float) -> float:
    return noise(table, x * 0.42 + y * 0.06, y * 0.5)


@compiled
def flood(wash: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    zoom, outline, templates, table, rough, labels = params
    pigment = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        edge_noise = rough * clamp(0.07 * stroke[WIDTH], 0.22, 1.0) * zoom
        frame = footprint.frame_of(stroke, zoom, 2.5 * edge_noise + 1)
        origin = frame.grain * 0.37
        for channel in range(3):
            pigment[channel] = absorbed(stroke[RED + channel]) * stroke[LOAD]
        # Now and then a brush runs dry, and skips over the hollows of the paper.
        skip = rough * clamp(noise(table, origin, 7.0) + 0.3 - stroke[BLEND], 0.0, 1.0)
        skip *= frame.shape == 0
        top, bottom = footprint.rows_in(frame, band)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, wash.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                inside = footprint.depth(frame, outline, along, across)
                if inside < -frame.margin:
                    continue
                x, y = column / zoom, row / zoom
                tooth = _tooth(table, x, y)
                inside += edge_noise * (noise(table, origin + x * 0.11, y * 0.11) + 0.3 * tooth)
                alpha = clamp(inside + 0.5, 0.0, 1.0)
                alpha *= shapes.inside(labels, frame.shape, x + 0.3 * tooth, y - 0.2 * tooth)
                alpha *= (
                    clamp((tooth + 2.6 - skip * (1.5 + 1.5 * along)) * 3, 0.0, 1.0) if skip else 1.0
                )
                if len(templates):
                    alpha *= footprint.stencil(frame, templates, along, across)
                puddle = 1 + 0.14 * along
                for channel in range(3):
                    change = pigment[channel] * puddle - wash[row, column, channel]
                    wash[row, column, channel] += alpha * change


@helper
def sample(field: Floats, x: float, y: float, channel: int) -> float:
    x, y = clamp(x, 0.0, field.shape[1] - 1.001), clamp(y, 0.0, field.shape[0] - 1.001)
    j, i = int(x), int(y)
    upper = field[i, j, channel] + (field[i, j + 1, channel] - field[i, j, channel]) * (x - j)
    lower = field[i + 1, j, channel] * (j + 1 - x) + field[i + 1, j + 1, channel] * (x - j)
    return upper + (lower - upper) * (y - i)


@compiled
def dry(
    dried: Floats,
    wash: Floats,
    flows: Floats,
    zoom: float,
    table: Floats,
    wetness: float,
    number: int,
    band: Band,
) -> None:
    height, width = wash.shape[:2]
    origin = 17.3 * number
    for row in range(band[0], band[1]):
        for column in range(width):
            j = (column + 0.5) * flows.shape[1] / width - 0.5
            i = (row + 0.5) * flows.shape[0] / height - 0.5
            shore = sample(flows, j, i, _SHORE)
            if shore < 0.002:
                continue
            x, y = column / zoom, row / zoom
            amount = (wash[row, column, 0] + wash[row, column, 1] + wash[row, column, 2]) / 3
            wet = clamp(amount / _WET, 0.0, 1.0)
            fibre = noise(table, origin + x * 0.16, y * 0.16)
            cloud = noise(table, x * 0.035, origin + y * 0.035)
            tide = noise(table, origin + x * 0.009, origin + y * 0.011)
            # Where the paper is still damp, an edge is lost; elsewhere it dries hard.
            damp = noise(table, origin + 50 + x * 0.008, y * 0.008)
            lost = clamp(0.9 * damp + 1.6 * wetness - 0.9, 0.0, 1.0)
            merged = clamp(0.35 * cloud + 0.25 + wetness * 0.6 + lost, 0.0, 1.0)
            rim = clamp(1 - sample(flows, j, i, _RIM) / (amount + 0.01), 0.0, 0.5)
            density = 1 + 0.07 * cloud + 0.025 * fibre + 1.9 * rim * (1 - lost)
            # A backrun: water pushes pigment ahead of it, to a crinkled front.
            front = tide + 0.16 * cloud + 0.07 * fibre - 1.0
            behind = clamp(front * 30, 0.0, 1.0)
            density += wetness * (0.3 * (1 - behind) / (1 + 120 * front * front) - 0.22 * behind)
            density *= 1 - _tooth(table, x, y) * clamp(0.055 + 0.03 * damp, 0.02, 0.12)
            spread = lost + (1 - lost) * wet / (shore + 0.002)
            j, i = j + 3 * wetness * fibre, i + 4 * wetness * cloud
            for channel in range(3):
                bled = sample(flows, j, i, _BLED + channel) * clamp(spread, 0.0, 2.5)
                pigment = wash[row, column, channel] * (1 - merged) + bled * merged
                # The pigments of a mixture drift apart.
                drift = 0.06 * (channel - 1) * (tide - 0.5 * cloud)
                dried[row, column, channel] += pigment * (density + drift)


@compiled
def on_paper(
    picture: NDArray[np.uint8],
    dried: Floats,
    wash: Floats,
    paper: Floats,
    zoom: float,
    table: Floats,
    band: Band,
) -> None:
    for row in range(band[0], band[1]):
        for column in range(dried.shape[1]):
            x, y = column / zoom, row / zoom
            light = 1 + 0.009 * (_tooth(table, x + 0.4, y + 0.5) - _tooth(table, x - 0.4, y - 0.5))
            grains = 1 + 0.035 * grit(table, x * 2.2, y * 2.2)
            for channel in range(3):
                passed = math.exp(
                    -grains * (dried[row, column, channel] + wash[row, column, channel])
                )
                value = paper[channel] * light * (0.05 + 0.95 * passed)
                picture[row, column, channel] = int(clamp(value, 0.0, 1.0) * 255 + 0.5)
