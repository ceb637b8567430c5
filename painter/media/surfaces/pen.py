"""Pen lines. Ink is always at full strength, so a wide stroke is filled by hatching."""

from __future__ import annotations

import math

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

# In points: the width of a hatched line, the widest stroke that is one line, and the most spacing.
_TIP, _WIDEST, _SPACING = 0.6, 3.6, 3.6


@compiled
def draw(sheet: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    zoom, outline, templates, table, rough, labels = params
    ink = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, 0.0)
        top, bottom = footprint.rows_in(
            footprint.frame_of(stroke, zoom, 0.4 * frame.half_length + 6 * zoom), band
        )
        if top >= bottom:
            continue
        origin, width = frame.grain * 0.37, stroke[WIDTH]
        loose = 1.0 if width > _WIDEST else 0.0
        for channel in range(3):
            ink[channel] = absorbed(stroke[RED + channel])
        # No two patches are hatched alike; a blended one is hatched closely, with a blunt point.
        variation = math.exp(0.2 * noise(table, origin, 2.0))
        tip = _TIP * variation * (1 + 0.8 * stroke[BLEND]) if loose else width
        cover = 1 - math.exp(-stroke[LOAD] * (ink[0] + ink[1] + ink[2]) / 3)
        spacing = clamp(
            tip / (cover + 0.01), 1.2 * tip, _SPACING * variation * (1 - 0.3 * stroke[BLEND])
        )
        tip *= clamp(cover * (spacing / tip if loose else 1.2), 0.3, 1.0)
        count = int(clamp(width / spacing + 0.5, 1, 4000)) if loose else 1
        step = clamp(0.3 * tip * zoom, 0.7, 1e9)
        for line in range(count):
            here = origin + 1.7 * line
            lane = (2 * line + 1 + 0.4 * loose * noise(table, here, 3.0)) / count - 1
            slant = loose * (0.45 * (line % 2 - 0.5) + 0.3 * noise(table, here, 13.0)) / count
            middle = 0.1 * loose * rough * noise(table, here, 33.0)
            reach = 1 + loose * rough * (0.06 + 0.09 * noise(table, here, 43.0))
            weight = clamp(1 + 0.25 * loose * noise(table, here, 53.0), 0.4, 1.7)
            over = 0.9 * noise(table, here, 63.0)
            steps = int(clamp(2 * frame.half_length * reach / step, 2, 50_000))
            for station in range(steps):
                way = (2 * station + 1) / steps - 1
                along = middle + way * reach
                ahead = along * frame.half_length / zoom
                across = (lane + slant * way) * frame.half_width * (1 + frame.taper * along)
                # Pressure rises quickly at the start, and falls slowly at the end.
                lift = clamp((1 + way) * 6 + 0.3, 0.0, 1.0) * clamp((1 - way) * 2 + 0.1, 0.0, 1.0)
                press = weight * lift * (1 + 0.24 * noise(table, here + 7, ahead * 0.045))
                press *= 1 + (1 - loose) * frame.taper * along
                if loose and rough < 1:
                    press *= footprint.depth(frame, outline, along, across) > 0
                if len(templates):
                    press *= footprint.stencil(frame, templates, along, across)
                across += 0.2 * zoom * noise(table, here, ahead * 0.06)
                x, y = footprint.place(frame, along, across)
                press *= shapes.inside(
                    labels, frame.shape, x / zoom + over * frame.cos, y / zoom + over * frame.sin
                )
                if press > 0:
                    radius = tip * zoom / 2 * (0.2 + 0.85 * press)
                    share = 2.6 * frame.half_length * reach / steps / (1.57 * radius + 0.1)
                    _touch(sheet, x, y, radius, share, ink, (top, bottom))


@helper
def _touch(
    sheet: Floats, x: float, y: float, radius: float, share: float, ink: Strokes, band: Band
) -> None:
    (top, bottom), width, reach = band, sheet.shape[1], radius + 0.5
    left, right = int(clamp(x - reach + 1, 0, width)), int(clamp(x + reach + 1, 0, width))
    for row in range(
        int(clamp(y - reach + 1, top, bottom)), int(clamp(y + reach + 1, top, bottom))
    ):
        for column in range(left, right):
            cover = clamp(reach - math.sqrt((row - y) ** 2 + (column - x) ** 2), 0.0, 1.0)
            for channel in range(3):
                sheet[row, column, channel] += cover * share * ink[channel]
