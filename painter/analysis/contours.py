"""The lines that a draughtsman would draw: edges followed for as long as they go on, as arcs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.study import Study, mixed
from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import BEND, FIELDS, Floats, Strokes

Path = NDArray[np.complex128]
"""Places as x + iy, in points."""

_STEP = 1.5  # pixels
_MOST_STEPS = 800
_LEAST_CONTRAST = 0.008
_LONGEST_GAP = 5  # steps


@dataclass(frozen=True, eq=False)
class Contour:
    path: Path
    contrast: float
    importance: float
    support: float
    """How much of it parts two masses, and is no mere texture."""

    @property
    def worth(self) -> float:
        strength = len(self.path) ** 0.7 * self.contrast**0.5
        return float(strength * (0.25 + self.importance) * (0.3 + 0.7 * self.support))


def trace_contours(study: Study, wanted: Floats) -> list[Contour]:
    """The best first. `wanted`, from 0 to 1, is where lines may go."""
    picture = mixed(study.masses, study.shapes, ramp(study.importance, -0.3, 0.35)) ** 0.75
    picture = study.soften(picture, 0.9)
    across, down = (cv2.Sobel(picture, -1, dx, 1 - dx, scale=study.zoom / 8) for dx in (1, 0))
    mean = np.full(3, 1 / 3, np.float32)
    contrast = np.sqrt((across**2 + down**2) @ mean)
    tangent = np.dstack([(down**2 - across**2) @ mean, (-2 * across * down) @ mean])
    tangent = study.soften(tangent, 1.6)
    angles = np.arctan2(tangent[..., 1], tangent[..., 0]) / 2
    # In a crowd of edges, such as foliage, only those that stand out from the rest count.
    crowd = study.soften(np.minimum(contrast, 0.04), 10) * (1.1 - 0.7 * study.attention.subject)
    strength = np.maximum(contrast - crowd, 0) * wanted
    peaks = (strength >= cv2.dilate(strength, np.ones((3, 3)))) & (strength > 1.5 * _LEAST_CONTRAST)
    seeds = np.argwhere(peaks)[np.argsort(-strength[peaks], kind="stable")]
    taken = np.zeros(strength.shape, np.uint8)
    support = np.maximum(ramp(study.soften(study.borders, 2), 0, 0.25), study.calm)
    support = np.maximum(support, study.attention.faces)
    contours = []
    for row, column in seeds.tolist():
        if taken[row, column]:
            continue
        on = _follow(strength, angles, taken, column, row, 1.0)
        closed = len(on) > 8 and math.dist(on[0], on[-1]) < 4
        back = on[:1] if closed else _follow(strength, angles, taken, column, row, -1.0)
        pixels = np.concatenate([back[:0:-1], on])
        columns, rows = pixels.astype(np.int32).T
        # The far side of a thin line is an edge too, and is not drawn again.
        cv2.polylines(taken, [pixels.astype(np.int32)], False, (1,), round(4 * study.zoom))
        if len(pixels) > 4:
            means = (
                float(each[rows, columns].mean()) for each in (strength, study.importance, support)
            )
            contours.append(Contour(pixels @ np.array([1, 1j]) / study.zoom, *means))
    return sorted(contours, key=lambda contour: -contour.worth)


def arcs(path: Path, tolerance: float) -> Iterator[Strokes]:
    """Strokes, with only their spines set, that keep within `tolerance` points of the path."""
    chord = path[-1] - path[0]
    length = abs(chord) + 1e-6
    turned = (path - (path[0] + path[-1]) / 2) * np.conj(chord) / length
    bow = 1 - np.minimum((2 * turned.real / length) ** 2, 1)
    height = float(turned.imag @ bow / (bow @ bow + 1e-9))
    beyond = np.maximum(np.abs(turned.real) - length / 2, 0)
    miss = np.abs(turned.imag - height * bow) + beyond
    if len(path) > 5 and (miss.max() > tolerance or abs(height) > 0.3 * length):
        corner = int(np.clip((np.abs(turned.imag) + beyond).argmax(), 2, len(path) - 3))
        yield from arcs(path[: corner + 1], tolerance)
        yield from arcs(path[corner:], tolerance)
    elif length > 1:
        middle = (path[0] + path[-1]) / 2 + 1j * height * chord / length
        stroke = np.zeros(len(FIELDS))
        stroke[:4] = middle.real, middle.imag, np.angle(chord), length
        stroke[BEND] = min(max(-2 * height / length, -0.6), 0.6)
        yield stroke


@compiled
def _follow(
    strength: Floats, angles: Floats, taken: NDArray[np.uint8], column: int, row: int, way: float
) -> NDArray[np.float64]:
    """Along the crest of an edge, over short gaps, until it ends or meets a line."""
    height, width = strength.shape
    path = np.empty((_MOST_STEPS, 2))
    x, y = column + 0.5, row + 0.5
    cos, sin = way * math.cos(angles[row, column]), way * math.sin(angles[row, column])
    floor = _LEAST_CONTRAST * 0.6 + 0.12 * strength[row, column]
    path[0, 0], path[0, 1] = x, y
    last = 0
    for step in range(1, _MOST_STEPS):
        x, y = x + _STEP * cos, y + _STEP * sin
        if not (2 <= x < width - 2 and 2 <= y < height - 2) or step - last > _LONGEST_GAP:
            break
        left = strength[int(y - 1.3 * cos), int(x + 1.3 * sin)]
        right = strength[int(y + 1.3 * cos), int(x - 1.3 * sin)]
        aside = 0.8 * (right - left) / (right + left + 1e-3)
        x, y = x - aside * sin, y + aside * cos
        path[step, 0], path[step, 1] = x, y
        angle = angles[int(y), int(x)]
        along = cos * math.cos(angle) + sin * math.sin(angle)
        if strength[int(y), int(x)] > floor and abs(along) > 0.7:
            last = step
            cos, sin = cos + 2 * along * math.cos(angle), sin + 2 * along * math.sin(angle)
            size = math.sqrt(cos * cos + sin * sin)
            cos, sin = cos / size, sin / size
        back = (x - path[0, 0]) ** 2 + (y - path[0, 1]) ** 2
        if taken[int(y), int(x)] or (step > 8 and back < 9):
            break
    return path[: last + 1]
