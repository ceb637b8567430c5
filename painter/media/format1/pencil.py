"""Pencil on drawing paper: hatched lines that catch on the tooth, and a little rubbed tone."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.format1.hatching import hatch_lines, hatch_pressure
from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.surface import Surface, Tools
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

_SPACING = 2.4  # points between hatched lines
_TIP = 1.2
_SHEEN = 0.17  # graphite shines, so it is never black


class PencilPaper(Surface):
    def prepare(self) -> None:
        self.lead = np.zeros((*self.shape, 3), np.float32)

    def lay(self, strokes: Strokes) -> None:
        for stroke in strokes:
            _draw(self.lead, stroke, self.tools)

    def view(self) -> NDArray[np.uint8]:
        return _on_paper(self.lead, self.ground, self.zoom, self.noise)


@helper
def _tooth(table: Floats, x: float, y: float) -> float:
    return grit(table, x * 0.95, y * 0.8)


@compiled
def _draw(lead: Floats, stroke: Strokes, tools: Tools) -> None:
    zoom, outline, templates, table, rough, _ = tools
    fade = (0.5 + 0.2 * stroke[WIDTH] * rough) * zoom
    frame = footprint.frame_of(stroke, zoom, fade + 1)
    lines = hatch_lines(frame, _SPACING * zoom, table)
    tip = (_TIP if len(lines) > 1 else stroke[WIDTH] * 0.9) * zoom
    # The lines must hold all the lead that the planner spread over the stroke's whole width.
    concentration = 2 * frame.half_width / len(lines) / tip
    colour = np.empty(3)
    for channel in range(3):
        colour[channel] = -math.log(clamp(stroke[RED + channel], 0.02, 1.0)) * stroke[LOAD]
    # A light touch marks only the peaks of the paper; a hard one reaches its valleys.
    catch = 0.42 - 0.25 * clamp(stroke[LOAD] * concentration, 0.0, 1.0)
    rubbed, origin = stroke[BLEND], frame.grain * 0.37
    top, bottom = footprint.rows(frame, lead.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, lead.shape[1])
        for column in range(left, right):
            along, across = footprint.locate(frame, column, row)
            inside = footprint.depth(frame, outline, along, across)
            if inside < -fade:
                continue
            ahead = along * frame.half_length / zoom
            across += 0.16 * zoom * noise(table, origin, ahead * 0.07)
            line = hatch_pressure(frame, lines, tip, along, across) * concentration
            line *= clamp(inside / fade + 1, 0.0, 1.0)
            line *= 1 + 0.2 * noise(table, origin + across / zoom * 0.4, 9 + ahead * 0.09)
            tooth = _tooth(table, column / zoom, row / zoom)
            deposit = (1 - rubbed) * line * clamp(1 + catch * tooth, 0.0, 2.5)
            deposit += rubbed * clamp(inside / fade / 2 + 0.5, 0.0, 1.0) * (1 + 0.13 * tooth)
            if len(templates):
                deposit *= footprint.stencil(frame, templates, along, across)
            for channel in range(3):
                lead[row, column, channel] += deposit * colour[channel]


@compiled
def _on_paper(lead: Floats, paper: Floats, zoom: float, table: Floats) -> NDArray[np.uint8]:
    picture = np.empty(lead.shape, np.uint8)
    for row in range(lead.shape[0]):
        for column in range(lead.shape[1]):
            x, y = column / zoom, row / zoom
            light = 1 - 0.007 * _tooth(table, x, y) + 0.004 * noise(table, x * 0.02, y * 0.02)
            for channel in range(3):
                passed = math.exp(-lead[row, column, channel] / (1 - _SHEEN))
                value = paper[channel] * light * (_SHEEN + (1 - _SHEEN) * passed)
                picture[row, column, channel] = int(clamp(value, 0.0, 1.0) * 255 + 0.5)
    return picture
