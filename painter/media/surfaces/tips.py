"""Single lines of graphite or ink. Strokes that meet end to end make one unbroken line.

For these tools `taper` is the change of pressure along the stroke, and `blend` is how far the point
lifts at both ends: 0 for a part of a longer line, and 1 for a flick.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BEND, BLEND, LOAD, RED, WIDTH, Floats, Strokes


class Tip(NamedTuple):
    """How a point answers the hand and the paper."""

    swell: float
    """The share of a change in pressure that changes the width."""
    shade: float
    """The share of it that changes the darkness."""
    softness: float
    """The share of the half width over which the sides fade."""
    bite: float
    """How much more the tooth's peaks take than its hollows, under a light touch."""
    ragged: float
    """Points by which the tooth moves the sides."""


LEAD = Tip(swell=0.4, shade=1.0, softness=0.8, bite=0.3, ragged=0.05)
NIB = Tip(swell=0.9, shade=0.25, softness=0.0, bite=0.12, ragged=0.075)

_LANDING, _LEAVING = 0.22, 0.9  # of a flick's half length
_TREMOR, _UNSTEADY = 0.17, 0.17  # points, and a share of the pressure
_TREMOR_RATE, _PRESSURE_RATE = 0.05, 0.06  # bumps a point
_RUBBED = 2.0
_FILLED = 0.75  # the share of the bite that full pressure takes away


@compiled
def draw(
    sheet: Floats, tooth: Floats, strokes: Strokes, tip: Tip, params: RenderParams, band: Band
) -> None:
    zoom, table = params.zoom, params.noise
    colour = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, 0.5 * zoom + 1 + 0.3 * zoom * stroke[WIDTH])
        origin, flick = frame.grain * 0.37, stroke[BLEND]
        bite = tip.bite * clamp(_RUBBED / stroke[WIDTH], 0.3, 1.0)
        for channel in range(3):
            colour[channel] = absorbed(stroke[RED + channel])
        top, bottom = footprint.rows_in(frame, band)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, sheet.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                slope = 2 * stroke[BEND] * along
                across /= math.sqrt(1 + slope * slope)
                end = clamp((1 - abs(along)) * frame.half_length + 0.6, 0.0, 1.0)
                if end == 0 or abs(across) > 2 * frame.half_width + frame.margin:
                    continue
                ahead, grain = along * frame.half_length / zoom, tooth[row, column]
                lift = clamp((1 + along) / _LANDING, 0.0, 1.0)
                lift *= clamp((1 - along) / _LEAVING, 0.0, 1.0)
                press = (1 + frame.taper * along) * (1 - flick * (1 - lift))
                press *= 1 + _UNSTEADY * flick * noise(table, origin, ahead * _PRESSURE_RATE)
                across += _TREMOR * zoom * flick * noise(table, ahead * _TREMOR_RATE, origin)
                reach = frame.half_width * (1 + tip.swell * (press - 1))
                side = reach * (1 + tip.softness / 2) - abs(across) + tip.ragged * zoom * grain
                cover = end * clamp((side + 0.5) / (1 + tip.softness * reach), 0.0, 1.0)
                # A line that is thinner than a pixel covers only its share of it.
                cover *= clamp(2 * reach, 0.0, 1.0)
                if cover <= 0:
                    continue
                cover *= shapes.inside(params.labels, frame.shape, column / zoom, row / zoom)
                if len(params.templates):
                    cover *= footprint.stencil(frame, params.templates, along, across)
                force = clamp(stroke[LOAD] * (1 + tip.shade * (press - 1)), 0.0, 1.0)
                caught = force * (1 + bite * (1 - _FILLED * force) * grain)
                alpha = cover * clamp(caught, 0.0, 1.0)
                for channel in range(3):
                    # The paper fills up, and takes less each time.
                    room = colour[channel] - 0.8 * sheet[row, column, channel]
                    sheet[row, column, channel] += alpha * clamp(room, 0.0, colour[channel])
