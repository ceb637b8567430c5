"""A soft brush in oil: smooth marks, which have exactly the planned outline when unblended."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from artjudge.painter.media.surfaces.grain import noise
from artjudge.painter.media.surfaces.oil.marks import HEIGHT, room
from artjudge.painter.media.surfaces.pigments import blend
from artjudge.painter.media.surfaces.surface import Band, RenderParams
from artjudge.painter.strokes import footprint, shapes
from artjudge.painter.strokes.kernels import clamp, compiled, helper
from artjudge.painter.strokes.plan import (
    BLEND,
    LENGTH,
    LOAD,
    RED,
    TOOL,
    WIDTH,
    Floats,
    Strokes,
    Tool,
)

WET_ZOOM = 0.5
"""The brush picks paint up from a coarse copy of the canvas, alike at any scale."""

_SIDE, _END, _SUPPLY, _COVER = 4, 5, 6, 7
_TUFTS, _STATIONS = 6, 8
_MOST_LANES = 4096
_DABBED = int(Tool.POINT)


@compiled
def pick_up(wet: Floats, strokes: Strokes, table: Floats, labels: shapes.Labels) -> Floats:
    """The colour on each tuft of each brush along its way: its own, and what it has picked up."""
    carried = np.empty((len(strokes), _STATIONS + 1, _TUFTS + 1, 3), np.float32)
    for index in range(len(strokes)):
        stroke = strokes[index]
        frame = footprint.frame_of(stroke, WET_ZOOM, 0.0)
        for tuft in range(_TUFTS + 1):
            here = frame.grain * 0.37 + tuft * clamp(stroke[WIDTH] / 4, 0.8, 4.0) / _TUFTS
            pickup = stroke[BLEND] * clamp(0.17 + 0.17 * noise(table, here, 11.0), 0.0, 1.0)
            # Tufts differ a little in colour.
            streak, tinge = 0.022 * noise(table, here, 23.0), 0.012 * noise(table, here, 37.0)
            for station in range(_STATIONS + 1):
                way = station / _STATIONS
                across = (2 * tuft / _TUFTS - 1) * frame.half_width
                x, y = footprint.place(frame, 2 * way - 1.15, across)
                row = int(clamp(y + 0.5, 0.0, wet.shape[0] - 1.0))
                column = int(clamp(x + 0.5, 0.0, wet.shape[1] - 1.0))
                share = pickup * shapes.inside(labels, frame.shape, x / WET_ZOOM, y / WET_ZOOM)
                for channel in range(3):
                    own = stroke[RED + channel]
                    spread = stroke[BLEND] * room(own)
                    own = clamp(own + spread * (streak + tinge * (channel - 1)), 0.0, 1.0)
                    held = carried[index, station - 1, tuft, channel] if station else own
                    # The stroke's own colour is replenished, less toward its end.
                    held += (own - held) * (0.7 - 0.4 * way)
                    carried[index, station, tuft, channel] = blend(
                        held, wet[row, column, channel], share
                    )
        top, bottom = footprint.rows(frame, wet.shape[0])
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, wet.shape[1])
            for column in range(left, right):
                if abs(footprint.locate(frame, column, row)[1]) < 0.9 * frame.half_width:
                    x, y = (column + 0.5) / WET_ZOOM, (row + 0.5) / WET_ZOOM
                    for channel in range(
                        3 if shapes.inside(labels, frame.shape, x, y) > 0.5 else 0
                    ):
                        wet[row, column, channel] = stroke[RED + channel]
    return carried


@helper
def _load(
    track: Floats,
    carried: Floats,
    stroke: Strokes,
    frame: footprint.Frame,
    params: RenderParams,
    lanes: int,
) -> None:
    """The mark in the stroke's own coordinates: stations along it, and lanes across.

    Bristle tracks change slowly along a stroke, so a few stations stand for all its pixels.
    """
    zoom, outline, _, table, rough, _ = params
    width, origin, wetness = stroke[WIDTH], frame.grain * 0.37, stroke[BLEND] * rough
    reach = frame.half_width * (1 + abs(frame.taper)) + frame.margin
    hair = 1 / clamp(0.7 + 0.06 * width, 0.7, 2.0) / zoom
    light = (stroke[RED] + stroke[RED + 1] + stroke[RED + 2]) / 3
    # Lights are laid on thick. Darks are thin, and the bristles scratch through them.
    body = (0.12 + 0.78 * light**2) * math.exp(0.7 * noise(table, origin, 3.0))
    body *= 1.12 - stroke[BLEND]
    body *= clamp(width / 4, 0.4, 1.0) * clamp(0.1 + 4 * stroke[BLEND], 0.0, 1.0)
    thin = wetness * clamp(0.25 - 0.5 * light + 0.1 * noise(table, origin, 9.0), 0.0, 0.5)
    # One flank is pressed into the wet paint beside it, the other is left crisp.
    soft = 0.5 * wetness * frame.half_width * math.exp(0.3 * noise(table, origin, 15.0))
    flank = clamp(1.5 * noise(table, origin, 5.0), -1.0, 1.0)
    square = clamp(3 * wetness, 0.0, 1.0) * clamp(width / 10, 0.0, 0.7)
    streaked = 0.02 * wetness
    for station in range(_STATIONS + 1):
        way = station / _STATIONS
        flare = 1 + frame.taper * (2 * way - 1)
        share = outline[int((0.012 + 0.976 * way) * (len(outline) - 1))]
        share += square * (0.95 - share) * (1 - 0.6 * way)
        # The centre line wobbles along the stroke.
        waver = 0.3 * (frame.margin - 1) * noise(table, origin + 19, way * stroke[LENGTH] * 0.12)
        for lane in range(lanes):
            offset = ((2 * lane + 1) / lanes - 1) * reach
            side = clamp(offset / flare / frame.half_width, -1.0, 0.999)
            bristle = noise(
                table, origin + offset / flare * hair, origin + way * stroke[LENGTH] * 0.05
            )
            tuft = (side + 1) / 2 * _TUFTS
            for channel in range(3):
                colour = carried[station, int(tuft), channel]
                colour += (carried[station, int(tuft) + 1, channel] - colour) * (tuft - int(tuft))
                track[lane, station, channel] = colour * (1 + streaked * bristle)
            # Paint is thickest at the stroke's sides and at its start.
            track[lane, station, HEIGHT] = body * (1.3 - way) * (1 + 0.5 * side**4 + 0.3 * bristle)
            inside = share * frame.half_width * flare - abs(offset + waver)
            track[lane, station, _SIDE] = inside / (1 + soft * (1 + 0.7 * flank * side)) + 0.5
            ragged = bristle * (0.2 + 0.5 * way) + 0.3 * flank * side
            track[lane, station, _END] = (frame.margin - 1) * ragged
            track[lane, station, _SUPPLY] = stroke[LOAD] * (1 + wetness * (0.5 - 0.7 * way))
            track[lane, station, _COVER] = clamp(1 - thin * (1 - 0.7 * bristle), 0.0, 1.0)


@compiled
def brush(
    paint: Floats,
    weave: Floats,
    first: int,
    strokes: Strokes,
    carried: Floats,
    params: RenderParams,
    band: Band,
) -> None:
    """`paint` and `weave` begin at the row `first`."""
    zoom, _, templates, table, rough, labels = params
    track = np.empty((_MOST_LANES + 1, _STATIONS + 1, 8), np.float32)
    # Flat, and indexed without signs, since this is where a large painting spends its time.
    marks, canvas, threads = track.reshape(-1), paint.reshape(-1), weave.reshape(-1)
    width = weave.shape[1]
    zero, one, half = np.float32(0), np.float32(1), np.float32(0.5)
    for index in range(len(strokes)):
        stroke = strokes[index]
        fray = rough * clamp(0.25 * stroke[WIDTH], 0.1, 6.0)
        fray *= clamp(3 * stroke[BLEND], 0.0, 1.0)
        frame = footprint.frame_of(stroke, zoom, fray * zoom + 1)
        top, bottom = footprint.rows_in(frame, band)
        if top >= bottom:
            continue
        reach = frame.half_width * (1 + abs(frame.taper)) + frame.margin
        lanes = int(clamp(2.4 * reach, 2.0, _MOST_LANES))
        _load(track, carried[index], stroke, frame, params, lanes)
        wetness = stroke[BLEND] * rough
        blunt, bite = (
            np.float32(1 / (1 + 0.7 * wetness**2 * frame.half_width)),
            np.float32(clamp(1.2 * wetness, 0.0, 0.3)),
        )
        origin, streaked = frame.grain * 0.37, np.float32(0.04 * clamp(3 * wetness, 0.0, 1.0))
        # Bristles that are dabbed on leave shorter tracks than those that are pulled along.
        run = 0.25 if stroke[TOOL] == _DABBED else 0.12
        overrun = 0.5 * noise(table, origin, 63.0)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, width)
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                if abs(across) >= reach:
                    continue
                station = clamp((along + 1) / 2, 0.0, 0.9999) * _STATIONS
                lane = int((across / reach + 1) * 0.49999 * lanes)
                at = 8 * (lane * (_STATIONS + 1) + int(station))
                part = np.float32(station - int(station))
                end = np.float32((1 - abs(along)) * frame.half_length)
                end += _between(marks, at + _END, part)
                inside = min(_between(marks, at + _SIDE, part), end * blunt + half)
                if inside < -bite:
                    continue
                ahead, aside = along * frame.half_length / zoom, across / zoom
                hair = np.float32(0.72 * noise(table, origin + ahead * run, origin + aside * 0.45))
                # A brush running dry, or lifting off, paints only the high points of the weave.
                pixel = (row - first) * width + column
                crest = bite * (half * threads[np.uint64(pixel)] + hair)
                alpha = min(max(inside + crest, zero), one) * _between(marks, at + _COVER, part)
                alpha *= min(max(_between(marks, at + _SUPPLY, part) + crest, zero), one)
                if frame.shape:
                    # Bristles overrun the edge of the shape, each by its own distance.
                    over = overrun + 0.7 * float(hair)
                    x = column / zoom + over * (frame.sin + frame.cos)
                    y = row / zoom + over * (frame.sin - frame.cos)
                    alpha *= np.float32(shapes.inside(labels, frame.shape, x, y))
                if len(templates):
                    alpha *= np.float32(footprint.stencil(frame, templates, along, across))
                for channel in range(4):
                    streak = one + hair * (np.float32(0.3) if channel == HEIGHT else streaked)
                    value = _between(marks, at + channel, part) * streak
                    _toward(canvas, 4 * pixel + channel, value, alpha)


@helper
def _toward(canvas: Floats, at: int, value: np.float32, share: np.float32) -> None:
    canvas[np.uint64(at)] += share * (value - canvas[np.uint64(at)])


@helper
def _between(marks: Floats, at: int, part: np.float32) -> Any:
    here = marks[np.uint64(at)]
    return here + (marks[np.uint64(at + 8)] - here) * part
