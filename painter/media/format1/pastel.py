"""Soft pastel on toned paper: chalk breaks on the tooth, and a finger rubs it into the hollows."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.media.format1.hatching import hatch_lines, hatch_pressure
from artjudge.painter.media.surfaces.grain import grit, noise
from artjudge.painter.media.surfaces.surface import Surface, Tools
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

_RUB = 3
_FINGER = 2.2  # points that rubbing spreads the dust
_SPACING = 4.4
_TIP = 2.7
_SIDE_ON = 15.5  # a wider stroke is made with the side of the stick, a narrower one with its end


class PastelPaper(Surface):
    def prepare(self) -> None:
        self.chalk = self.primed()

    def lay(self, strokes: Strokes) -> None:
        for stroke in strokes:
            _drag(self.chalk, stroke, self.tools)

    def settle(self) -> None:
        _rub(self.chalk, blurred(self.chalk, _FINGER * self.zoom), self.zoom, self.noise)

    def view(self) -> NDArray[np.uint8]:
        return _matt(self.chalk, self.ground, self.zoom, self.noise)


@helper
def _tooth(table: Floats, x: float, y: float) -> float:
    """Pits pressed into the sheet, with a finer grit on top."""
    return 0.75 * grit(table, x * 0.52 + y * 0.1, y * 0.6) + 0.65 * noise(table, x * 1.1, y * 1.1)


@compiled
def _drag(chalk: Floats, stroke: Strokes, tools: Tools) -> None:
    zoom, outline, templates, table, rough, _ = tools
    crumble = (0.7 + 0.13 * stroke[WIDTH] * rough) * zoom
    frame = footprint.frame_of(stroke, zoom, crumble + 1)
    lines = hatch_lines(frame, _SPACING * zoom, table)
    hatched = 0.0 if len(lines) == 1 or stroke[WIDTH] > _SIDE_ON else 0.75 * rough
    origin = frame.grain * 0.37
    force = stroke[LOAD] * (1 + 0.13 * noise(table, origin, 5.0))
    # Highlights are pressed home.
    force += clamp((stroke[RED] + stroke[RED + 1] + stroke[RED + 2]) / 3 - 0.75, 0.0, 0.2)
    top, bottom = footprint.rows(frame, chalk.shape[0])
    for row in range(top, bottom):
        left, right = footprint.columns(frame, row, chalk.shape[1])
        for column in range(left, right):
            along, across = footprint.locate(frame, column, row)
            inside = footprint.depth(frame, outline, along, across)
            if inside < -crumble:
                continue
            ahead = along * frame.half_length / zoom
            streak = noise(table, origin + across / zoom * 0.55, origin * 0.61 + ahead * 0.05)
            pressure = force * clamp(inside / crumble / 2 + 0.6, 0.0, 1.0)
            pressure *= 1 + 0.16 * streak - 0.2 * along
            if hatched:
                line = hatch_pressure(frame, lines, _TIP * zoom, along, across)
                pressure *= 1 + hatched * (1.25 * line - 1)
            if len(templates):
                pressure *= footprint.stencil(frame, templates, along, across)
            tooth = _tooth(table, column / zoom, row / zoom)
            caught = clamp((pressure - 0.5 + 0.24 * tooth) * 1.9 + 0.5, 0.0, 1.0)
            alpha = (0.75 * caught + 0.15 * clamp(pressure, 0.0, 1.0)) * clamp(
                pressure * 5, 0.0, 1.0
            )
            for channel in range(3):
                change = stroke[RED + channel] - chalk[row, column, channel]
                chalk[row, column, channel] += alpha * change
            chalk[row, column, _RUB] += alpha * (stroke[BLEND] - chalk[row, column, _RUB])


@compiled
def _rub(chalk: Floats, spread: Floats, zoom: float, table: Floats) -> None:
    for row in range(chalk.shape[0]):
        for column in range(chalk.shape[1]):
            uneven = 1 + 0.35 * noise(table, column / zoom * 0.02, row / zoom * 0.02)
            share = clamp(spread[row, column, _RUB] * uneven, 0.0, 0.95)
            for channel in range(3):
                change = spread[row, column, channel] - chalk[row, column, channel]
                chalk[row, column, channel] += share * change
            chalk[row, column, _RUB] = 0


@compiled
def _matt(chalk: Floats, paper: Floats, zoom: float, table: Floats) -> NDArray[np.uint8]:
    """Dust scatters light, so nothing is quite black; and it never wholly fills the pits."""
    picture = np.empty((chalk.shape[0], chalk.shape[1], 3), np.uint8)
    for row in range(chalk.shape[0]):
        for column in range(chalk.shape[1]):
            x, y = column / zoom, row / zoom
            tooth = _tooth(table, x, y)
            open_pit = clamp(-tooth, 0.0, 2.5) * clamp(
                0.07 + 0.05 * noise(table, x * 0.02, y * 0.015), 0.0, 0.2
            )
            for channel in range(3):
                value = chalk[row, column, channel]
                value += open_pit * (paper[channel] - value)
                value = 0.03 + 0.005 * tooth + value * (0.96 + 0.008 * tooth)
                picture[row, column, channel] = int(clamp(value, 0.0, 1.0) * 255 + 0.5)
    return picture
