"""Glazes: a pointed brush on dry paper. Each dries by itself, and shows through the next."""

from __future__ import annotations

import math

import numpy as np

from artjudge.painter.media.surfaces import hatching
from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.hatching import HALF_WIDTH, LANE_FIELDS, MOST_LANES
from artjudge.painter.media.surfaces.pigments import absorbed
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes


@compiled
def glaze(dried: Floats, tooth: Floats, strokes: Strokes, params: RenderParams, band: Band) -> None:
    zoom, outline, templates, table, rough, labels = params
    lanes, pigment = np.empty((MOST_LANES, LANE_FIELDS)), np.empty(3)
    for index in range(len(strokes)):
        stroke = strokes[index]
        width = stroke[WIDTH]
        count = int(clamp(0.62 * math.sqrt(width), 1, 5)) if rough == 1 else 1
        brush = width / count
        frame = hatching.frame_of(stroke, zoom, count)
        top, bottom = footprint.rows_in(frame, band)
        if top >= bottom:
            continue
        hatching.place_lanes(
            lanes, frame, count, 1.25 + 0.6 * stroke[BLEND] if count > 1 else 1.15, table
        )
        origin = frame.grain * 0.37
        for channel in range(3):
            pigment[channel] = absorbed(stroke[RED + channel]) * stroke[LOAD]
        pointed = 0.5 if count > 1 else 0.75
        # Now and then the brush runs dry, and skips over the hollows of the paper.
        dryness = (
            rough
            * clamp(0.4 - 0.4 * stroke[BLEND] + 0.3 * noise(table, origin, 7.0), 0.0, 1.0) ** 1.5
        )
        # One flank is softened with water.
        fade = rough * (count > 1) * clamp(0.35 * noise(table, origin, 11.0), -0.6, 0.6)
        wet = stroke[BLEND] + 0.3 * noise(table, origin, 17.0)
        stray_x, stray_y = 0.5 * noise(table, origin, 19.0), 0.5 * noise(table, origin, 29.0)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, dried.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                depth, way, aside = -1e9, along, 0.0
                for lane in range(count):
                    ahead, off = hatching.on_lane(lanes, lane, along, across)
                    square = ahead * ahead
                    profile = pointed * (1 - square) * (1 - 0.4 * ahead)
                    profile += (1 - pointed) * (1 - square**3)
                    own = profile * lanes[lane, HALF_WIDTH] - abs(off)
                    if own > depth and square < 1.5:
                        depth, way, aside = own, ahead, off / lanes[lane, HALF_WIDTH]
                if rough < 1:
                    depth = footprint.depth(frame, outline, along, across)
                if depth < -0.45 * brush * zoom - 1:
                    continue
                x, y, grain = column / zoom, row / zoom, tooth[row, column]
                cloud = noise(table, origin + x * 0.11, y * 0.11)
                kept = shapes.inside(
                    labels, frame.shape, x + stray_x + 0.3 * cloud, y + stray_y + 0.2 * grain
                )
                if kept == 0:
                    continue
                depth += (
                    rough
                    * zoom
                    * (
                        0.1 * clamp(brush, 0.0, 12.0) * cloud
                        + 0.2 * clamp(brush / 6, 0.0, 1.0) * grain
                    )
                )
                # Where the paper is still damp, the edge is lost.
                lost = clamp(wet + 0.5 * noise(table, x * 0.03, origin + y * 0.03), 0.0, 1.0)
                lost *= rough * clamp(brush / 5, 0.0, 1.0)
                amount = kept * clamp(depth / (1 + 0.8 * lost**2 * brush * zoom) + 0.5, 0.0, 1.0)
                amount *= 1 + 0.5 * (1 - lost) * clamp(1 - depth / zoom / 1.3, 0.0, 1.0)
                hair = noise(
                    table,
                    origin + across / zoom * 0.4,
                    origin + along * frame.half_length / zoom * 0.04,
                )
                amount *= clamp(
                    3.3 - dryness * (3 + 1.5 * way) + 0.9 * grain + 0.75 * hair, 0.0, 1.0
                )
                amount *= (1 - 0.16 * way) * (1 + 0.5 * fade * clamp(aside, -1.0, 1.0))
                amount *= 1 + 0.16 * cloud + 0.08 * hair + 0.06 * grain
                if len(templates):
                    amount *= footprint.stencil(frame, templates, along, across)
                for channel in range(3):
                    dried[row, column, channel] += amount * pigment[channel]
