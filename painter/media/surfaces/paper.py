"""White paper, and all that is transparent on it: washes, graphite, ink and marker."""

from __future__ import annotations

import math
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces import dye, felt, glazes, pen, shaped_washes, tips, washes
from artjudge.painter.media.surfaces.grain import sheet_of
from artjudge.painter.media.surfaces.sticks import DryMark, drag
from artjudge.painter.media.surfaces.surface import Band, RenderParams, Surface, by_tool
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, Floats, Strokes, Tool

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
_SHADOW = 0.009  # the share of the light that one deviation of the tooth takes
_TIPS = {Tool.SOFT: tips.LEAD, Tool.NIB: tips.NIB}
_SMALL_WASH = 200_000  # pixels: it is not worth a second thread


class Paper(Surface):
    """Colours are kept as absorbances."""

    def prepare(self) -> None:
        self.dried = np.zeros((*self.shape, 3), np.float32)
        self.wash = np.zeros((*self.shape, 3), np.float32)
        self.wetness: float | None = None
        self.dyed = False
        self.washes = 0
        self.open_wash: Strokes | None = None
        """The strokes of the latest shaped wash, to which the next strokes may add."""
        self.soaked = False
        self.tools: set[Tool] = set()

    @cached_property
    def tooth(self) -> Floats:
        return sheet_of(self.noise[1], self.shape, self.zoom, (0.95, 1.15))

    def lay(self, strokes: Strokes) -> None:
        for tool, run in by_tool(strokes):
            self.tools.add(tool)
            if tool is Tool.WASH:
                self._drop_in(run)
                continue
            self._close_wash()
            self.dyed |= tool in (Tool.DYE, Tool.FELT)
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
            elif tool is Tool.DYE:
                self.in_bands(dye.swipe, self.wash, self.tooth, run, self.params)
            elif tool is Tool.FELT:
                self.in_bands(felt.stain, self.wash, self.tooth, run, self.params)
            else:
                self.in_bands(washes.flood, self.wash, run, self.params)
                self.wetness = float(run[:, BLEND].max(initial=self.wetness or 0))

    def _drop_in(self, strokes: Strokes) -> None:
        if not self.soaked:
            self.in_bands(shaped_washes.swell, self.dried, self.zoom, self.noise)
            self.soaked = True
        if self.open_wash is not None:
            strokes, self.open_wash = np.concatenate([self.open_wash, strokes]), None
        for wash in shaped_washes.by_outline(strokes):
            self._close_wash()
            self.open_wash = wash

    def _close_wash(self) -> None:
        if self.open_wash is None:
            return
        height, width = self.shape
        sheet = width / self.zoom, height / self.zoom
        wash = shaped_washes.wash_of(self.open_wash, self.outlines, sheet)
        state, self.open_wash = (self.dried, wash, self.zoom, self.noise), None
        if wash.drops[..., 0].size * self.zoom**2 < _SMALL_WASH:
            shaped_washes.dry(*state, (0, height))
        else:
            self.in_bands(shaped_washes.dry, *state)

    def settle(self) -> None:
        self._close_wash()
        if self.wetness is not None:
            flows = washes.flows_of(self.wash, self.zoom, self.wetness)
            state = (self.dried, self.wash, flows, self.zoom, self.noise)
            self.in_bands(washes.dry, *state, self.wetness, self.washes)
            self.wash[:] = 0
        elif self.dyed:
            self.in_strips(self._fix_dye)
        self.wetness, self.dyed = None, False
        self.washes += 1

    def _fix_dye(self, rows: slice) -> None:
        self.dried[rows] += self.wash[rows]
        self.wash[rows] = 0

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
        cloudy = sheet_of(self.noise[0], self.shape, self.zoom, (1.1, 1.1))
        return np.asarray(cv2.addWeighted(fine, 0.75, cloudy, 0.55, 0, fine), np.float32)

    def view(self) -> NDArray[np.uint8]:
        picture = np.empty(self.dried.shape, np.uint8)
        relief = self.tooth
        if Tool.SOFT in self.tools and Tool.NIB not in self.tools:
            relief = relief + tips.smear(self.dried, self.zoom, self.noise) / _SHADOW
        self.in_bands(_seen, picture, self.dried, self.wash, self.ground, relief)
        return picture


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
def _seen(
    picture: NDArray[np.uint8],
    dried: Floats,
    wash: Floats,
    paper: Floats,
    tooth: Floats,
    band: Band,
) -> None:
    for row in range(band[0], band[1]):
        for column in range(dried.shape[1]):
            light = 255 * (1 - _SHADOW * tooth[row, column])
            for channel in range(3):
                passed = math.exp(-dried[row, column, channel] - wash[row, column, channel])
                value = paper[channel] * light * (0.07 + 0.93 * passed)
                picture[row, column, channel] = int(clamp(value, 0.0, 255.0) + 0.5)
