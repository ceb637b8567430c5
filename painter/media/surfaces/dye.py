"""One pass of a marker's nib: dye that streaks, bleeds a little, and pools where the nib turns."""

from __future__ import annotations

import math

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, Floats, Strokes

_BLEED = 0.16  # points: the deviation of the edge along the paper's fibres
_STRAY = 0.7  # points: the deviation of where a stroke stops at the edge of its shape
_OVERLAP = 0.55  # how much of its strength dry dye adds to dye of the same layer
_FLOW = 0.07  # the deviation of strength from stroke to stroke
_STREAKS = 0.13  # the same across a stroke
_MOTTLE = 0.035  # the same over the paper
_POOL = 0.3  # strength added where the nib rests
_FADE = 0.16  # strength lost along a stroke
_STARVED = 0.3  # under this blend, the felt is drying out and skips


@compiled
def swipe(dye: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    """Add absorbance to `dye`. A stroke's blend is its wetness: wet strokes run together."""
    zoom, outline, templates, table, rough, labels = params
    colour = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, zoom)
        top, bottom = footprint.rows_in(frame, band)
        here, dry = frame.grain * 0.37, 1 - stroke[BLEND]
        starved = clamp(1 - stroke[BLEND] / _STARVED, 0.0, 1.0)
        overlap, stray = _OVERLAP * dry, _STRAY * noise(table, here, 63.0)
        strength = stroke[LOAD] * (1 - 0.2 * overlap + _FLOW * dry * noise(table, here, 9.0))
        pool = _POOL * dry * clamp(1 + noise(table, here, 19.0), 0.0, 2.0)
        for channel in range(3):
            colour[channel] = absorbed(stroke[RED + channel]) * strength
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, dye.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                radius = frame.half_width * (1 + frame.taper * clamp(along, -1.0, 1.0))
                end, fibre = (1 - abs(along)) * frame.half_length, tooth[row, column]
                if rough < 1:
                    inside = footprint.depth(frame, outline, along, across)
                else:
                    beyond = clamp(1 - end / min(radius, frame.half_length), 0.0, 9.0) * radius
                    inside = radius - math.sqrt(across * across + beyond * beyond)
                alpha = clamp(inside + _BLEED * zoom * fibre + 0.5, 0.0, 1.0)
                if alpha == 0:
                    continue
                x, y = column / zoom, row / zoom
                over = stray + _BLEED * fibre
                alpha *= shapes.inside(
                    labels, frame.shape, x + over * frame.cos, y + over * frame.sin
                )
                if len(templates):
                    alpha *= footprint.stencil(frame, templates, along, across)
                streak = noise(
                    table, here + 0.7 * across / zoom, along * frame.half_length / zoom / 70
                )
                amount = 1 + dry * (_STREAKS * streak - _FADE * along / 2) + _MOTTLE * fibre
                amount += pool * clamp(2 - end / radius, 0.0, 1.0)
                alpha *= 1 - starved * clamp(0.4 * along - 0.7 * streak - 0.3 * fibre, 0.0, 1.0)
                for channel in range(3):
                    new, old = colour[channel] * amount, dye[row, column, channel]
                    dye[row, column, channel] += alpha * (new - (1 - overlap) * min(old, new))
