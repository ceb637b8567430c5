"""Lines, by a pencil, a pen or the end of a stick. A point fills a wide stroke by hatching."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from artjudge.painter.media.grain import noise
from artjudge.painter.media.surface import Band, Tools
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes


class Point(NamedTuple):
    """Lengths are in points."""

    tip: float
    """The width of a hatched line."""
    widest: float
    """A stroke up to this wide is one line."""
    spacing: float
    grain: float
    """How much the paper's tooth breaks the line. A pen has none, and is never pale."""
    opaque: bool
    """It covers what is under it, where the others add their absorbance."""


@compiled
def draw(
    sheet: Floats, tooth: Floats, strokes: Strokes, point: Point, tools: Tools, band: Band
) -> None:
    zoom, outline, templates, table, rough = tools
    colour = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, 0.0)
        top, bottom = footprint.rows_in(
            footprint.frame_of(stroke, zoom, 0.4 * frame.half_length + 6 * zoom), band
        )
        if top >= bottom:
            continue
        origin, width, force = frame.grain * 0.37, stroke[WIDTH], stroke[LOAD]
        for channel in range(3):
            value = stroke[RED + channel]
            colour[channel] = value if point.opaque else -math.log(clamp(value, 0.02, 1.0))
        # No two patches are hatched alike; a blended one is hatched closely, with a blunt point.
        manner = math.exp(0.2 * noise(table, origin, 2.0))
        tip = point.tip * manner * (1 + 0.8 * stroke[BLEND]) if width > point.widest else width
        spacing = point.spacing * manner * (1 - 0.3 * stroke[BLEND])
        if point.grain == 0:
            cover = 1 - math.exp(-force * (colour[0] + colour[1] + colour[2]) / 3)
            spacing, force = clamp(tip / (cover + 0.01), 1.2 * tip, spacing), 1.3
            tip *= clamp(cover * (spacing / tip if width > point.widest else 1.2), 0.3, 1.0)
        count = int(clamp(width / spacing + 0.5, 1, 4000)) if width > point.widest else 1
        loose = 1.0 if width > point.widest else 0.0
        if point.grain and not point.opaque:
            force *= width / count / tip  # the lines hold the lead of the whole width
        step = clamp(0.3 * tip * zoom, 0.7, 1e9)
        for line in range(count):
            here = origin + 1.7 * line
            lane = (2 * line + 1 + 0.4 * loose * noise(table, here, 3.0)) / count - 1
            slant = loose * (0.45 * (line % 2 - 0.5) + 0.3 * noise(table, here, 13.0)) / count
            middle = 0.1 * loose * rough * noise(table, here, 33.0)
            reach = 1 + loose * rough * (0.06 + 0.09 * noise(table, here, 43.0))
            weight = clamp(1 + 0.25 * loose * noise(table, here, 53.0), 0.4, 1.7)
            steps = int(clamp(2 * frame.half_length * reach / step, 2, 50_000))
            for station in range(steps):
                way = (2 * station + 1) / steps - 1
                along = middle + way * reach
                ahead = along * frame.half_length / zoom
                across = (lane + slant * way) * frame.half_width * (1 + frame.taper * along)
                # A line lands firmly and is lifted away.
                lift = clamp((1 + way) * 6 + 0.3, 0.0, 1.0) * clamp((1 - way) * 2 + 0.1, 0.0, 1.0)
                press = weight * lift * (1 + 0.24 * noise(table, here + 7, ahead * 0.045))
                press *= 1 + (1 - loose) * frame.taper * along
                if loose and rough < 1:
                    press *= footprint.depth(frame, outline, along, across) > 0
                if len(templates):
                    press *= footprint.stencil(frame, templates, along, across)
                across += 0.2 * zoom * noise(table, here, ahead * 0.06)
                x, y = footprint.place(frame, along, across)
                radius = (
                    tip * zoom / 2 * (0.65 + 0.35 * press if point.grain else 0.2 + 0.85 * press)
                )
                pressure = force * (press if point.grain else press > 0)
                share = 2 * frame.half_length * reach / steps / (1.57 * radius + 0.1)
                _touch(sheet, tooth, x, y, radius, pressure, share, colour, point, (top, bottom))


@helper
def _touch(
    sheet: Floats,
    tooth: Floats,
    x: float,
    y: float,
    radius: float,
    pressure: float,
    share: float,
    colour: Strokes,
    point: Point,
    band: Band,
) -> None:
    (top, bottom), width = band, tooth.shape[1]
    # A light touch marks only the peaks of the paper; a hard one reaches its valleys.
    catch = point.grain * (1 - 0.6 * clamp(pressure, 0.0, 1.0))
    reach = radius + 0.5
    for row in range(
        int(clamp(y - reach + 1, top, bottom)), int(clamp(y + reach + 1, top, bottom))
    ):
        for column in range(
            int(clamp(x - reach + 1, 0, width)), int(clamp(x + reach + 1, 0, width))
        ):
            cover = clamp(reach - math.sqrt((row - y) ** 2 + (column - x) ** 2), 0.0, 1.0)
            amount = cover * share * pressure * clamp(1 + catch * tooth[row, column], 0.0, 2.5)
            amount = clamp(1.7 * amount, 0.0, 1.0) if point.opaque else amount
            for channel in range(3):
                under = sheet[row, column, channel] if point.opaque else 0.0
                sheet[row, column, channel] += amount * (colour[channel] - under)
