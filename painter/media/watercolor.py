"""Watercolor on cold-pressed paper.

The strokes of one layer run together into a wash. As it dries, pigment bleeds through the wet
area, creeps to its edge and settles in the paper's hollows. Dry washes add up as absorbances.
"""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.study import Study
from artjudge.painter.media import targets
from artjudge.painter.media.grain import grit, noise
from artjudge.painter.media.passes import Recipe, form_pass, lines_pass, masses_pass
from artjudge.painter.media.surface import Surface, Tools
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

_FIELD_ZOOM = 1.4  # the slow flows are worked out at this many pixels a point, whatever the scale
_WET = 0.035  # the absorbance from which paper counts as wet
_BLED, _SHORE, _RIM = 0, 3, 4


def recipe(study: Study, palette: Floats | None) -> Recipe:
    """A faint outline, then washes from light to dark around whites that are left as paper."""
    simple = targets.exposed(0.3 * study.regions.masses + 0.7 * study.picture, 0.58)
    goal = absorbance(np.minimum(simple * 1.05, 1))
    depth = goal.mean(axis=2)
    # Paint stays transparent where little happens, and keeps its full range for the contrasts.
    contrast = ((depth + 0.1) / (study.soften(depth, 14) + 0.1)) ** 0.35
    thinning = (0.66 + 0.25 * study.detail(10)) * (1 + 0.17 * study.wander(45, 1))
    goal = goal * (contrast * thinning)[..., None] * (1 + targets.drift(study, 40) * 0.11)
    goal = 2.4 * np.tanh(np.maximum(goal, 0) / 2.4)
    depth = goal.mean(axis=2, keepdims=True) + 1e-6
    broad, middle, fine = study.directions(7, 0.3), study.directions(3), study.directions(1)

    def wash(start: float, end: float) -> Floats:
        return np.where(depth > start, goal * np.minimum(1, end / depth), 0).astype(np.float32)

    first, second, third = wash(0.06, 0.24), wash(0.37, 0.6), wash(0.8, 1.25)
    contours = targets.contours(study)[..., None]
    outline, accented = contours * np.full(3, 0.2, np.float32), goal + contours * (0.1 + 0.2 * goal)
    passes = [
        lines_pass(0, 4, outline, fine, (0.8, 1.0), (10, 40), blend=0.1),
        masses_pass(1, 5, first, broad, (14, 44), (1.5, 4), covers=True, blend=0.95, scatter=0.1),
        masses_pass(1, 10, first, middle, (3.5, 14), (1.3, 6), blend=0.95, scatter=0.1),
        form_pass(2, 6, second, broad, (10, 30), (1.5, 4), covers=True, blend=0.65, scatter=0.12),
        form_pass(2, 17, second, middle, (3, 11), (1.3, 6), blend=0.65, scatter=0.12),
        form_pass(3, 5, third, middle, (7, 22), (1.5, 4), covers=True, blend=0.5, scatter=0.12),
        form_pass(3, 15, third, fine, (2.5, 8), (1.3, 6), blend=0.5, scatter=0.12),
        form_pass(4, 6, goal, middle, (4, 16), (1.5, 6), blend=0.25, scatter=0.1),
        form_pass(4, 26, accented, fine, (1.3, 5), (1.5, 12), blend=0.25, scatter=0.1),
    ]
    return Recipe((0.975, 0.965, 0.94), passes, strongest=2.0)


class WatercolorPaper(Surface):
    def prepare(self) -> None:
        self.dried = np.zeros((*self.shape, 3), np.float32)
        self.wash = np.zeros((*self.shape, 3), np.float32)
        self.wetness = 0.0
        self.washes = 0

    def lay(self, strokes: Strokes) -> None:
        for stroke in strokes:
            _flood(self.wash, stroke, self.tools)
        self.wetness = float(strokes[:, BLEND].max(initial=self.wetness))

    def settle(self) -> None:
        _dry(self.dried, self.wash, self._flows(), self.zoom, self.noise, self.wetness, self.washes)
        self.wash[:] = 0
        self.wetness = 0.0
        self.washes += 1

    def view(self) -> NDArray[np.uint8]:
        return _on_paper(self.dried, self.wash, self.ground, self.zoom, self.noise)

    def _flows(self) -> Floats:
        """The pigment after bleeding, and the wet area as seen from far and from near."""
        size = [max(2, round(side * _FIELD_ZOOM / self.zoom)) for side in self.shape[::-1]]
        pigment = np.asarray(cv2.resize(self.wash, size, interpolation=cv2.INTER_AREA), np.float32)
        amount = pigment @ np.full(3, 1 / 3, np.float32)
        wet = np.minimum(amount / _WET, 1)
        reach = (0.6 + 6 * self.wetness**2) * _FIELD_ZOOM
        rim = blurred(amount, 1.1 * _FIELD_ZOOM)
        return np.dstack([blurred(pigment, reach), blurred(wet, reach), rim])


@helper
def _tooth(table: Floats, x: float, y: float) -> float:
    return noise(table, x * 0.42 + y * 0.06, y * 0.5)


@compiled
def _flood(wash: Floats, stroke: Strokes, tools: Tools) -> None:
    zoom, outline, templates, table, rough = tools
    wander = rough * clamp(0.07 * stroke[WIDTH], 0.22, 1.0) * zoom
    frame = footprint.frame_of(stroke, zoom, 2.5 * wander + 1)
    origin = frame.grain * 0.37
    pigment = np.empty(3)
    for channel in range(3):
        pigment[channel] = -math.log(clamp(stroke[RED + channel], 0.02, 1.0)) * stroke[LOAD]
    # Now and then a brush runs dry, and skips over the hollows of the paper.
    dry = rough * clamp(noise(table, origin, 7.0) + 0.3 - stroke[BLEND], 0.0, 1.0)
    top, bottom = footprint.rows(frame, wash.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, wash.shape[1])
        for column in range(left, right):
            along, across = footprint.locate(frame, column, row)
            inside = footprint.depth(frame, outline, along, across)
            if inside < -frame.margin:
                continue
            x, y = column / zoom, row / zoom
            tooth = _tooth(table, x, y)
            inside += wander * (noise(table, origin + x * 0.11, y * 0.11) + 0.3 * tooth)
            alpha = clamp(inside + 0.5, 0.0, 1.0)
            alpha *= clamp((tooth + 2.6 - dry * (1.5 + 1.5 * along)) * 3, 0.0, 1.0) if dry else 1.0
            if len(templates):
                alpha *= footprint.stencil(frame, templates, along, across)
            puddle = 1 + 0.14 * along
            for channel in range(3):
                change = pigment[channel] * puddle - wash[row, column, channel]
                wash[row, column, channel] += alpha * change


@helper
def _sample(field: Floats, x: float, y: float, channel: int) -> float:
    x, y = clamp(x, 0.0, field.shape[1] - 1.001), clamp(y, 0.0, field.shape[0] - 1.001)
    j, i = int(x), int(y)
    upper = field[i, j, channel] + (field[i, j + 1, channel] - field[i, j, channel]) * (x - j)
    lower = field[i + 1, j, channel] * (j + 1 - x) + field[i + 1, j + 1, channel] * (x - j)
    return upper + (lower - upper) * (y - i)


@compiled
def _dry(
    dried: Floats,
    wash: Floats,
    flows: Floats,
    zoom: float,
    table: Floats,
    wetness: float,
    number: int,
) -> None:
    height, width = wash.shape[:2]
    origin = 17.3 * number
    for row in range(height):
        for column in range(width):
            j = (column + 0.5) * flows.shape[1] / width - 0.5
            i = (row + 0.5) * flows.shape[0] / height - 0.5
            shore = _sample(flows, j, i, _SHORE)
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
            rim = clamp(1 - _sample(flows, j, i, _RIM) / (amount + 0.01), 0.0, 0.5)
            density = 1 + 0.07 * cloud + 0.025 * fibre + 1.9 * rim * (1 - lost)
            # A backrun: water pushes pigment ahead of it, to a crinkled front.
            front = tide + 0.16 * cloud + 0.07 * fibre - 1.0
            behind = clamp(front * 30, 0.0, 1.0)
            density += wetness * (0.3 * (1 - behind) / (1 + 120 * front * front) - 0.22 * behind)
            density *= 1 - _tooth(table, x, y) * clamp(0.055 + 0.03 * damp, 0.02, 0.12)
            spread = lost + (1 - lost) * wet / (shore + 0.002)
            j, i = j + 3 * wetness * fibre, i + 4 * wetness * cloud
            for channel in range(3):
                bled = _sample(flows, j, i, _BLED + channel) * clamp(spread, 0.0, 2.5)
                pigment = wash[row, column, channel] * (1 - merged) + bled * merged
                # The pigments of a mixture drift apart.
                drift = 0.06 * (channel - 1) * (tide - 0.5 * cloud)
                dried[row, column, channel] += pigment * (density + drift)


@compiled
def _on_paper(
    dried: Floats, wash: Floats, paper: Floats, zoom: float, table: Floats
) -> NDArray[np.uint8]:
    picture = np.empty(dried.shape, np.uint8)
    for row in range(dried.shape[0]):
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
    return picture
