"""One pass of a marker: dye that streaks, bleeds a little, and pools where the nib rests."""

from __future__ import annotations

import math

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes

# Lengths are in points, and the other figures are shares of the dye's strength.
_BROAD = 8.0  # a stroke this wide is made with the side of a brush nib
_TAIL = 0.55  # the share of its width that such a stroke loses as the nib lifts
_FEATHER, _BLEED = 0.27, 0.7  # how far fibres move the edge, and how soft a wet edge is
_WAVER, _WAVER_LENGTH = 0.11, 16.0  # of the half width, along each side
_STRAY = 0.9  # the deviation of where a stroke stops at the edge of its shape
_STREAK_WIDTH, _STREAK_LENGTH, _CLOUD = 1.3, 70.0, 9.0
_OVERLAP = 0.55  # what dry dye adds to dye of the same layer
# Deviations: from stroke to stroke, across a stroke, from fibre to fibre, and over the paper.
_FLOW, _STREAKS, _FIBRES, _MOTTLE = 0.1, 0.13, 0.085, 0.06
_POOL, _FADE = 0.22, 0.3  # gained where the nib lands, and lost along a stroke
_STARVED = 0.35  # under this blend, the felt is drying out, and skips toward the end


@compiled
def swipe(dye: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    """Add absorbance to `dye`. A stroke's blend is its wetness: wet strokes run together."""
    zoom, outline, templates, table, rough, labels = params
    colour = np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, zoom, zoom * (2 + 2 * _WAVER * stroke[WIDTH]))
        top, bottom = footprint.rows_in(frame, band)
        here, dry = frame.grain * 0.37, 1 - stroke[BLEND]
        starved = clamp(1 - stroke[BLEND] / _STARVED, 0.0, 1.0)
        overlap, stray = _OVERLAP * dry, _STRAY * noise(table, here, 63.0)
        chance = noise(table, here, 9.0)
        strength = stroke[LOAD] * (1 - overlap / 5 + _FLOW * dry * chance)
        broad = clamp(stroke[WIDTH] / _BROAD, 0.0, 1.0)
        softness = 1 + zoom * _BLEED * (0.5 + 2 * stroke[BLEND] * broad)
        for channel in range(3):
            colour[channel] = absorbed(stroke[RED + channel]) * strength
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, dye.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                ahead, fibre = along * frame.half_length, tooth[row, column]
                radius = frame.half_width * (1 + frame.taper * clamp(along, -1.0, 1.0))
                end = frame.half_length - abs(ahead)
                if rough < 1:
                    inside = footprint.depth(frame, outline, along, across)
                else:
                    side = here + (across > 0)
                    radius *= 1 + _WAVER * noise(table, ahead / zoom / _WAVER_LENGTH, side)
                    lift = clamp(along, 0.0, 1.0)
                    radius *= 1 + broad * _TAIL * (0.25 - lift * lift)
                    past_end = max(min(radius, frame.half_length) - end, 0.0)
                    inside = radius - math.sqrt(past_end * past_end + across * across)
                alpha = clamp((inside + _FEATHER * zoom * fibre) / softness + 0.5, 0.0, 1.0)
                if alpha == 0:
                    continue
                x, y, over = column / zoom, row / zoom, stray + _FEATHER * fibre
                alpha *= shapes.inside(
                    labels, frame.shape, x + over * frame.cos, y + over * frame.sin
                )
                if len(templates):
                    alpha *= footprint.stencil(frame, templates, along, across)
                streak = noise(
                    table, here + across / zoom / _STREAK_WIDTH, ahead / zoom / _STREAK_LENGTH
                )
                amount = 1 + _FIBRES * fibre + _MOTTLE * noise(table, x / _CLOUD, y / _CLOUD)
                amount += dry * (_STREAKS * streak - _FADE * along / 2)
                amount += dry * _POOL * (along < 0) * clamp(1.5 - end / radius, 0.0, 1.0)
                alpha *= 1 - starved * clamp(0.15 + (along - streak - 0.8 * fibre) / 2.5, 0.0, 1.0)
                for channel in range(3):
                    new, old = colour[channel] * amount, dye[row, column, channel]
                    dye[row, column, channel] += alpha * (new - (1 - overlap) * min(old, new))
