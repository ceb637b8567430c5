"""Dry marks, of chalk or of graphite, which catch on the paper's tooth."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.surfaces import hatching
from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.hatching import (
    HALF_WIDTH,
    LANE_FIELDS,
    MOST_LANES,
    OVERRUN,
    WEIGHT,
)
from artjudge.painter.media.surfaces.pigments import absorbed, blend
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes


class DryMark(NamedTuple):
    """The parameters of a chalk or graphite mark. Lengths are in points."""

    spacing: float
    """Between the marks that fill a wide stroke."""
    breadth: float
    """A mark's width, in spacings."""
    softness: float
    """How gradually a mark fades toward its sides."""
    bite: float
    """How much the tooth breaks it."""
    force: float
    opaque: bool
    """It covers what is under it, where graphite adds its absorbance."""
    rubbed: bool = False
    """It mixes with what is under it."""


@compiled
def drag(
    sheet: Floats, tooth: Floats, strokes: Strokes, mark: DryMark, params: RenderParams, band: Band
) -> None:
    zoom, outline, templates, table, rough, _ = params
    lanes, colour = np.empty((MOST_LANES, LANE_FIELDS)), np.empty(3)
    # Graphite fills the tooth, and then the paper takes no more.
    full, floor = (1.0, -1.0) if mark.opaque else (0.7, 0.0)
    for index in range(len(strokes)):
        stroke = strokes[index]
        width = stroke[WIDTH]
        count = int(clamp(width / mark.spacing + 0.3, 1, MOST_LANES)) if rough == 1 else 1
        frame = hatching.frame_of(stroke, zoom, count)
        top, bottom = footprint.rows_in(frame, band)
        if top >= bottom:
            continue
        breadth = mark.breadth if count > 1 else 1.4
        hatching.place_lanes(lanes, frame, count, breadth, table)
        bite = mark.bite * (1 - 0.7 * stroke[BLEND])
        force = stroke[LOAD] * mark.force * (1 if mark.opaque else 1.4 / breadth)
        for channel in range(3):
            value = stroke[RED + channel]
            colour[channel] = value if mark.opaque else absorbed(value)
        # A broad mark's pressure changes slowly: on a large sheet, it is interpolated.
        step = 1 + int(clamp(frame.half_width / count / 6, 0.0, zoom / 3.5)) if count > 1 else 1
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, sheet.shape[1])
            known, found, slope = left - 1, 0.0, 0.0
            for column in range(left, right):
                if column > known:
                    span = step if left < column <= right - step else 1
                    known, before = known + span, found
                    along, across = footprint.locate(frame, known, row)
                    if rough < 1:
                        inside = footprint.depth(frame, outline, along, across)
                        found = clamp(inside + 0.5, 0.0, 1.0)
                    else:
                        found = _pressure(frame, lanes, count, mark, params, known, row, tooth)
                    if len(templates):
                        found *= footprint.stencil(frame, templates, along, across)
                    slope = (found - before) / span
                pressure, grain = force * (found - slope * (known - column)), tooth[row, column]
                if pressure <= 0:
                    continue
                alpha = clamp(pressure + bite * grain * clamp(4 * pressure, 0.0, 1.0), 0.0, 0.88)
                for channel in range(3):
                    under = sheet[row, column, channel]
                    laid = under + alpha * clamp(colour[channel] - under * full, floor, 9.0)
                    # Grains that lie side by side mix in the eye; rubbed together, as pigments.
                    if mark.rubbed:
                        laid = (laid + blend(under, colour[channel], alpha)) / 2
                    sheet[row, column, channel] = laid


@helper
def _pressure(
    frame: footprint.Frame,
    lanes: NDArray[np.float64],
    count: int,
    mark: DryMark,
    params: RenderParams,
    column: int,
    row: int,
    tooth: Floats,
) -> float:
    """Of all the marks that fill a stroke, at one pixel."""
    zoom, table, grain = params.zoom, params.noise, tooth[row, column]
    along, across = footprint.locate(frame, column, row)
    ahead, away, pressure = along * frame.half_length / zoom, 1.8 if count > 1 else 3.0, 0.0
    for lane in range(count):
        way, off = hatching.on_lane(lanes, lane, along, across)
        if abs(off) > 1.4 * lanes[lane, HALF_WIDTH] + 1 or abs(way) > 1:
            continue
        here = frame.grain * 0.37 + 1.7 * lane
        off += 0.3 * zoom * noise(table, here, ahead * 0.05)
        # Pressure rises quickly at the start, and falls slowly at the end.
        lift = clamp((1 + way) * 5, 0.0, 1.0) * clamp((1 - way) * away, 0.0, 1.0)
        reach = lanes[lane, HALF_WIDTH] * (0.7 + 0.3 * lift) * (1 + frame.taper * along)
        own = clamp((reach - abs(off) + 0.5) / (1 + mark.softness * reach), 0.0, 1.0)
        if own == 0:
            continue
        # No two marks stop at quite the same place on the edge of their shape.
        over = (0.3 + 6 * mark.bite) * (lanes[lane, OVERRUN] + 0.3 * grain)
        x, y = column / zoom + over * frame.cos, row / zoom + over * (frame.sin + 0.3)
        own *= lift * lanes[lane, WEIGHT] * shapes.inside(params.labels, frame.shape, x, y)
        own *= 1 + 0.24 * noise(table, here + off / zoom * 0.6, here + ahead * 0.06)
        pressure += own * (1 - 0.6 * pressure)
    return pressure
