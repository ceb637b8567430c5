"""Trace edges and ridges as contours, and fit arcs to them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis import flow
from artjudge.painter.analysis.faces import corners_of
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.analysis.segments import gradient_magnitude, weighted_lab
from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import BEND, FIELDS, Floats, Strokes

Path = NDArray[np.complex128]
"""Places as x + iy, in points."""

_STEP = 1.5  # pixels
_MOST_STEPS = 800
_LEAST_CONTRAST = 0.008
_LONGEST_GAP = 5  # steps
_LEAST_BOUNDARY = 0.04
_BOUNDARY_CONTRAST = 0.23  # the contrast that a certain boundary counts for
_MOST_SEEDS = 1500


@dataclass(frozen=True, eq=False)
class Contour:
    path: Path
    contrast: float
    importance: float

    @cached_property
    def smoothness(self) -> float:
        """1 for a smooth line, and 0 for the jagged edge of a texture."""
        steps = np.diff(self.path[::2] if len(self.path) > 8 else self.path)
        turns = np.abs(np.angle(steps[1:] * np.conj(steps[:-1])))
        return float(np.clip(1.5 - 3.5 * turns.mean(), 0, 1))

    @cached_property
    def salience(self) -> float:
        strength = len(self.path) ** 0.7 * self.contrast**0.5 * (0.25 + self.importance)
        return float(strength * min(0.1 + self.smoothness + self.importance**3, 1))


def trace_outlines(analysis: ImageAnalysis, wanted: Floats) -> list[Contour]:
    """The boundaries of objects. `wanted`, 0 to 1, is where lines go."""
    boundaries = analysis.soften(analysis.boundaries, 0.8)
    _, angles = _valleys(analysis, -analysis.soften(boundaries, 0.8))
    strength = np.maximum(boundaries - _LEAST_BOUNDARY, 0) * wanted * _BOUNDARY_CONTRAST
    return _crests(analysis, strength, angles, np.zeros(strength.shape, np.uint8), 5)


def trace_ridges(analysis: ImageAnalysis, wanted: Floats) -> list[Contour]:
    """Dark lines in the picture, such as a lid, a twig or a crease."""
    grey = analysis.soften(grey_of(analysis.picture) ** 0.7, 1.1)
    strength, angles = _valleys(analysis, grey)
    return _crests(analysis, strength * wanted, angles, np.zeros(strength.shape, np.uint8))


def _valleys(analysis: ImageAnalysis, heights: Floats) -> tuple[Floats, Floats]:
    """How much each pixel lies on the floor of a valley, and the angle at which that runs."""
    xx, xy, yy = (
        cv2.Sobel(heights, -1, dx, 2 - dx, scale=analysis.zoom**2 / 4) for dx in (2, 1, 0)
    )
    slope = cv2.magnitude(
        *(cv2.Sobel(heights, -1, dx, 1 - dx, scale=analysis.zoom / 8) for dx in (1, 0))
    )
    # The flank of an edge curves too, but it slopes, and the floor of a valley does not.
    strength = np.maximum(0.8 * (xx + yy + cv2.magnitude(xx - yy, 2 * xy)) - 0.7 * slope, 0)
    return strength, flow.angles(
        analysis.soften(np.dstack([(yy - xx) * strength, -2 * xy * strength]), 1.6)
    )


def trace_edges(analysis: ImageAnalysis, wanted: Floats, known: list[Contour]) -> list[Contour]:
    """Edges that are not among the `known` contours, such as a window's or a fold's."""
    picture = weighted_lab(mixed(analysis.smooth, analysis.picture, 0.5) ** 0.8)
    slope = gradient_magnitude(analysis.soften(picture, 0.8))
    strength = np.maximum(slope - 0.9 * analysis.soften(slope, 5), 0) * (analysis.zoom / 100)
    taken = np.zeros(strength.shape, np.uint8)
    paths = [(corners_of(line.path) * analysis.zoom).astype(np.int32) for line in known]
    cv2.polylines(taken, paths, False, (1,), round(4 * analysis.zoom))
    return _crests(analysis, strength * wanted, analysis.edge_angles, taken)


def _crests(
    analysis: ImageAnalysis,
    strength: Floats,
    angles: Floats,
    taken: NDArray[np.uint8],
    apart: float = 3,
) -> list[Contour]:
    """Follow `strength` from each of its peaks, along `angles`, and mark the lines in `taken`.

    Each line takes a band that is `apart` points wide.
    """
    peaks = (strength >= cv2.dilate(strength, np.ones((3, 3)))) & (strength > 1.5 * _LEAST_CONTRAST)
    seeds = np.argwhere(peaks)[np.argsort(-strength[peaks], kind="stable")[:_MOST_SEEDS]]
    contours = []
    for row, column in seeds.tolist():
        if taken[row, column]:
            continue
        on = _follow(strength, angles, taken, column, row, 1.0)
        closed = len(on) > 8 and math.dist(on[0], on[-1]) < 4
        back = on[:1] if closed else _follow(strength, angles, taken, column, row, -1.0)
        pixels = np.concatenate([back[:0:-1], on])
        cv2.polylines(taken, [pixels.astype(np.int32)], False, (1,), round(apart * analysis.zoom))
        if len(pixels) > 4:
            path = cv2.blur(pixels, (1, 5), borderType=cv2.BORDER_REPLICATE)
            contours.append(_contour(np.asarray(path, pixels.dtype), strength, analysis))
    return sorted(contours, key=lambda contour: -contour.salience)


def _contour(pixels: Floats, contrast: Floats, analysis: ImageAnalysis) -> Contour:
    columns, rows = pixels.astype(np.int32).clip(0, np.array(contrast.shape[::-1]) - 1).T
    means = (float(values[rows, columns].mean()) for values in (contrast, analysis.importance))
    return Contour(pixels @ np.array([1, 1j]) / analysis.zoom, *means)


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
