"""A chisel marker, which fills a wide stroke with bands."""

from __future__ import annotations

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import LOAD, RED, WIDTH, Floats, Strokes

_CHISEL = 7.5  # points
_OVERLAP = 0.5  # how much a stroke adds to an earlier one under it


@compiled
def stain(dye: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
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
                for channel in range(3):
                    new, old = colour[channel] * amount, dye[row, column, channel]
                    dye[row, column, channel] += alpha * (
                        new + _OVERLAP * (old if old < new else new) - old
                    )
