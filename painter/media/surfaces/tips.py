"""Single marks of graphite or ink. Strokes that meet end to end make one unbroken line.

For these tools `taper` is the change of pressure along the stroke, and `blend` is how far the point
lifts at both ends: 0 for a part of a longer line, and 1 for a flick. A wide stroke is made with the
side of the lead, or with a brush that runs dry.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.media.surfaces.grain import noise, sheet_of
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BEND, BLEND, LOAD, RED, WIDTH, Floats, Strokes


class Tip(NamedTuple):
    """How a point's mark varies with the pressure and the paper's tooth."""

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
    streaks: float
    """How unevenly a wide mark is laid from side to side."""
    dryness: float
    """How soon it skips: under a light touch, and toward the end of a wide mark."""


LEAD = Tip(swell=0.4, shade=1.0, softness=0.6, bite=0.36, ragged=0.08, streaks=0.4, dryness=0.0)
NIB = Tip(swell=0.9, shade=0.3, softness=0.0, bite=0.14, ragged=0.1, streaks=0.15, dryness=1.0)

_LANDING, _LEAVING = 0.22, 0.9  # of a flick's half length
_TREMOR, _UNSTEADY = 0.17, 0.22  # points, and a share of the pressure
_TREMOR_RATE, _PRESSURE_RATE = 0.05, 0.06  # bumps a point
_STREAKS_ACROSS, _STREAKS_ALONG = 0.7, 0.025  # the same
# The widths, in points, up to which a mark is a line, and from which it is wide.
_POINT, _SIDE = 2.0, 5.5
_FILLED = 0.75  # the share of the bite that full pressure takes away
_SATURATION = 0.8  # the share of what the paper holds that a new mark cannot add again
_SUPPLY = 2.0  # of ink at full pressure, in deviations of the tooth

_SMEAR_ZOOM, _RUB = 0.7, 13  # pixels a point at which a smear is worked out, and its length there
_RUBBED_PATCH = (90.0, 90.0)  # points
_RUBBED, _HAZE = 0.2, 0.08  # shares of the tone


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
        wide = clamp((stroke[WIDTH] - _POINT) / (_SIDE - _POINT), 0.0, 1.0)
        bite, softness = tip.bite * (1 + 0.7 * wide), tip.softness * (1 - 0.5 * wide)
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
                reach = frame.half_width * (1 + tip.swell * (1 - 0.4 * wide) * (press - 1))
                side = reach * (1 + softness / 2) - abs(across)
                side += tip.ragged * (1 + 2 * wide) * zoom * grain
                cover = end * clamp((side + 0.5) / (1 + softness * reach), 0.0, 1.0)
                # A line that is thinner than a pixel covers only its share of it.
                cover *= clamp(2 * reach, 0.0, 1.0)
                if cover <= 0:
                    continue
                cover *= shapes.inside(params.labels, frame.shape, column / zoom, row / zoom)
                if len(params.templates):
                    cover *= footprint.stencil(frame, params.templates, along, across)
                streak = wide * noise(
                    table, origin + across / zoom * _STREAKS_ACROSS, ahead * _STREAKS_ALONG
                )
                supply = _SUPPLY * press - wide * (1.1 + 0.7 * along) + streak + 0.5 * grain
                cover *= 1 - tip.dryness * clamp(1 - 2.5 * supply, 0.0, 1.0)
                force = stroke[LOAD] * (1 + tip.shade * (press - 1))
                force = clamp(
                    force * (1 + tip.streaks * (streak + wide * across / reach)), 0.0, 1.0
                )
                alpha = cover * clamp(force * (1 + bite * (1 - _FILLED * force) * grain), 0.0, 1.0)
                for channel in range(3):
                    room = colour[channel] - _SATURATION * sheet[row, column, channel]
                    sheet[row, column, channel] += alpha * clamp(room, 0.0, colour[channel])


def smear(dried: Floats, zoom: float, table: Floats) -> Floats:
    """The absorbance that the side of a hand drags out of a drawing in graphite, (H, W)."""
    height, width = (max(2, round(side * _SMEAR_ZOOM / zoom)) for side in dried.shape[:2])
    small = np.asarray(cv2.resize(dried, (width, height), interpolation=cv2.INTER_AREA))
    # Only the grey of a mark rubs off: the wax of a coloured pencil stays.
    tone = small.min(axis=2).clip(0, 1)
    dragged = cv2.filter2D(tone, -1, np.flipud(np.eye(_RUB, dtype=np.float32)) / _RUB)
    rubbed = 1 + 0.7 * sheet_of(table[0], (height, width), _SMEAR_ZOOM, _RUBBED_PATCH)
    spread = (_RUBBED * dragged * rubbed.clip(0) + _HAZE * blurred(tone, _RUB)) * np.exp(
        -1.5 * tone
    )
    return np.asarray(
        cv2.resize(spread, dried.shape[1::-1], interpolation=cv2.INTER_CUBIC), np.float32
    )
