"""White paper, and all that is transparent on it: washes, graphite, ink and marker."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces import glazes, pen, tips, washes
from artjudge.painter.media.surfaces.grain import noise, sheet_of
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.sticks import DryMark, drag
from artjudge.painter.media.surfaces.surface import Band, RenderParams, Surface, by_tool
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, TOOL, WIDTH, Floats, Strokes, Tool

_DRY_MARKS = {
    Tool.POINT: DryMark(
        spacing=1.8, breadth=0.55, softness=0.5, bite=0.085, force=1.1, opaque=False
    ),
    Tool.STUMP: DryMark(
        spacing=4.0, breadth=1.8, softness=1.0, bite=0.06, force=1.55, opaque=False
    ),
    Tool.FLAT: DryMark(
        spacing=99.0, breadth=1.4, softness=1.0, bite=0.05, force=1.25, opaque=False
    ),
}
_TIPS = {Tool.SOFT: tips.LEAD, Tool.NIB: tips.NIB}
_CHISEL = 7.5  # points
_DYE = int(Tool.DYE)


class Paper(Surface):
    """Colours are kept as absorbances."""

    def prepare(self) -> None:
        self.dried = np.zeros((*self.shape, 3), np.float32)
        self.wash = np.zeros((*self.shape, 3), np.float32)
        self.wetness: float | None = None
        self.washes = 0

    @cached_property
    def tooth(self) -> Floats:
        return sheet_of(self.noise[1], self.shape, self.zoom, (0.95, 1.15))

    def lay(self, strokes: Strokes) -> None:
        for tool, run in by_tool(strokes):
            if tool in _DRY_MARKS:
                self.in_bands(drag, self.dried, self.tooth, run, _DRY_MARKS[tool], self.params)
            elif tool in _TIPS:
                self.in_bands(tips.draw, self.dried, self.tooth, run, _TIPS[tool], self.params)
            elif tool is Tool.PEN:
                self.in_bands(pen.draw, self.dried, run, self.params)
            elif tool is Tool.GLAZE:
                self.in_bands(glazes.glaze, self.dried, self.tooth, run, self.params)
            elif tool is Tool.LIFT:
                self.in_bands(_lift, self.dried, run, self.params)
            elif tool in (Tool.FELT, Tool.DYE):
                self.in_bands(_stain, self.wash, self.tooth, run, self.params)
            else:
                self.in_bands(washes.flood, self.wash, run, self.params)
                self.wetness = float(run[:, BLEND].max(initial=self.wetness or 0))

    def settle(self) -> None:
        if self.wetness is None:
            self.dried += self.wash
        else:
            flows = washes.flows_of(self.wash, self.zoom, self.wetness)
            state = (self.dried, self.wash, flows, self.zoom, self.noise)
            self.in_bands(washes.dry, *state, self.wetness, self.washes)
        self.wash[:] = 0
        self.wetness = None
        self.washes += 1

    def view(self) -> NDArray[np.uint8]:
        picture = np.empty(self.dried.shape, np.uint8)
        self.in_bands(
            washes.on_paper, picture, self.dried, self.wash, self.ground, self.zoom, self.noise
        )
        return picture


class SmoothPaper(Paper):
    """Drawing paper, whose tooth shows only where something catches on it."""

    @cached_property
    def tooth(self) -> Floats:
        fine = sheet_of(self.noise[1], self.shape, self.zoom, (0.9, 1.1))
        return 0.75 * fine + 0.55 * sheet_of(self.noise[0], self.shape, self.zoom, (1.1, 1.1))

    def view(self) -> NDArray[np.uint8]:
        return _seen(self.dried, self.wash, self.ground, self.tooth)


@compiled
def _stain(dye: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    """Flat bands of dye. The paper takes more where two overlap, and none where they part."""
    zoom, outline, templates, table, rough, labels = params
    colour = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, 4 * zoom)
        origin = frame.grain * 0.37
        for channel in range(3):
            colour[channel] = absorbed(stroke[RED + channel]) * stroke[LOAD]
        bands = int(stroke[WIDTH] / _CHISEL + 1)
        # How much the bands show, and how much a stroke adds to an earlier one under it.
        streaks, overlap = 1.0, 0.5
        if stroke[TOOL] == _DYE:
            streaks, overlap = 0.6 * (1 - stroke[BLEND]), 0.42 * (1 - stroke[BLEND])
        broad = 2 * frame.half_width / bands
        top, bottom = footprint.rows_in(frame, band)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, dye.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                place = (
                    across / (1 + frame.taper * clamp(along, -1.0, 1.0)) + frame.half_width
                ) / broad
                number = int(clamp(place, 0, bands - 1))
                here, ahead = origin + 3.1 * number, along * frame.half_length / zoom
                # Each band ends on the slant of the chisel, and at a place of its own.
                shift = (
                    rough
                    * (bands > 1)
                    * zoom
                    * (1.2 * noise(table, here, 1.0) + 2 * (place - number - 0.5))
                )
                end = frame.half_length - abs(along * frame.half_length + shift)
                inside = footprint.depth(
                    frame,
                    outline,
                    (along * frame.half_length + shift) / frame.half_length * (1 - 0.12 * rough),
                    across,
                )
                inside = (inside if inside < end else end) + 0.2 * zoom * tooth[row, column]
                over = 0.8 * noise(table, here, 63.0)
                x, y = column / zoom + over * frame.cos, row / zoom + over * frame.sin
                alpha = clamp(inside + 0.5, 0.0, 1.0) * shapes.inside(labels, frame.shape, x, y)
                if alpha == 0:
                    continue
                if len(templates):
                    alpha *= footprint.stencil(frame, templates, along, across)
                seam = (
                    abs(place - int(place + 0.5)) * broad / zoom
                    if 0.5 < place < bands - 0.5
                    else 9.0
                )
                lap = 0.5 + 0.8 * noise(table, origin + 3.1 * int(place + 0.5), ahead * 0.02)
                amount = 0.8 + 0.11 * noise(table, here + across / zoom * 0.9, ahead * 0.02)
                amount += 0.07 * noise(table, here, 9.0) + 0.07 * tooth[row, column]
                amount += (0.5 if lap > 0 else -0.8) * clamp((abs(lap) - seam) * zoom, 0.0, 1.0)
                amount += 0.35 * clamp(1 - end / zoom / 2.5, 0.0, 1.0)
                if stroke[TOOL] == _DYE:
                    amount = 0.97 - 0.3 * overlap + streaks * (amount - 0.8)
                    # Dye soaks unevenly into the fibres.
                    amount += 0.04 * (tooth[row, column] + noise(table, x * 0.25, y * 0.25))
                for channel in range(3):
                    new, old = colour[channel] * amount, dye[row, column, channel]
                    dye[row, column, channel] += alpha * (
                        new + overlap * (old if old < new else new) - old
                    )


@compiled
def _lift(dried: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    for index in range(len(strokes)):
        frame = footprint.frame_of(strokes[index], params.zoom, 1.0)
        top, bottom = footprint.rows_in(frame, band)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, dried.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                inside = clamp(
                    footprint.depth(frame, params.outline, along, across) + 0.5, 0.0, 1.0
                )
                for channel in range(3):
                    dried[row, column, channel] *= 1 - inside * strokes[index, LOAD]


@compiled
def _seen(dried: Floats, wash: Floats, paper: Floats, tooth: Floats) -> NDArray[np.uint8]:
    picture = np.empty(dried.shape, np.uint8)
    for row in range(dried.shape[0]):
        for column in range(dried.shape[1]):
            light = 255 * (1 - 0.009 * tooth[row, column])
            for channel in range(3):
                passed = math.exp(-dried[row, column, channel] - wash[row, column, channel])
                value = paper[channel] * light * (0.07 + 0.93 * passed)
                picture[row, column, channel] = int(clamp(value, 0.0, 255.0) + 0.5)
    return picture
