"""How firmly and how exactly a nib or a soft pencil draws each contour."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.contours import Contour
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media.drawing.features import LINE_SCALES, feature_paths
from artjudge.painter.media.drawing.gestures import gesture_strokes, ink_left, under
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import FIELDS, LOAD, WIDTH, Floats, Strokes
from artjudge.painter.styles.schema import LinePass

GESTURE_TOOLS = {"nib": 0.85, "soft": 0.4}
"""The tools that draw gestures, and the share of a change in pressure that changes their width."""

_FULL_BUDGET = 4000  # strokes: with fewer, each must cover more of a line
_FEATURES_STREAM = 26
_LONG_FEATURE = 100  # points, on a face of the usual size
_LIFT_SIZE, _EDGE_FADE = 28, 26  # points
_LEAST_STRAIGHT = 14  # points, of a line of middling importance
_DETECTOR_SCALE = 0.7


def linework(
    contours: Sequence[Contour], settings: LinePass, looseness: float, kept: Floats, masks: Masks
) -> Strokes:
    """The strokes of the best contours first, without colour. Lines fade where `kept` is low."""
    analysis = masks.analysis
    # A line is firmest on what matters, and beside a shadow.
    shadow = ramp(analysis.soften(grey_of(analysis.smooth), 2), 0.7, 0.15)
    pressure = (0.62 + 0.5 * shadow) * (0.5 + 0.7 * analysis.importance) * ramp(kept, 0.1, 0.8)
    # Each pass lifts in places of its own, so that no outline is equally heavy all round.
    stream = zlib.crc32(f"{settings.lines} {settings.looseness:g}".encode())
    pressure *= 1 - min(2 * settings.lost, 1) * ramp(
        analysis.value_noise(_LIFT_SIZE, stream), -0.5, 0.5
    )
    pressure *= ramp(analysis.inset + _EDGE_FADE * masks.figure, 0, _EDGE_FADE)
    slack = looseness * (1.2 - analysis.importance)
    rng = analysis.choice(stream + 1)
    coarseness = float(np.clip(_FULL_BUDGET / analysis.strokes, 1, 25) ** 0.5)
    strokes = gesture_strokes(
        contours,
        slack,
        pressure,
        masks(settings.leafy),
        settings.span,
        coarseness,
        settings.blunt,
        rng,
    )
    return _pressed(strokes, settings)


def feature_linework(settings: LinePass, analysis: ImageAnalysis) -> Strokes:
    """The lines of the faces, as gestures like the other lines. A long one is drawn twice."""
    rng, lines = analysis.choice(_FEATURES_STREAM), [np.zeros((0, len(FIELDS)))]
    even = np.ones_like(analysis.importance)
    for path, weight, size in feature_paths(analysis):
        long = np.abs(np.diff(path)).sum() > _LONG_FEATURE * size
        slack = even * (settings.looseness * size * (1.6 if long else 0.35))
        pressure = (0.25 + 0.9 * weight) * np.clip(size, *LINE_SCALES) ** 0.5
        contours = [Contour(path, 1, 1)] * (1 + long)
        lines.append(
            gesture_strokes(contours, slack, pressure, 0.0, settings.span, 1, settings.blunt, rng)
        )
    return _pressed(np.concatenate(lines), settings)


def _pressed(strokes: Strokes, settings: LinePass) -> Strokes:
    """Turn the gestures' pressure into the tool's width and load."""
    swell = GESTURE_TOOLS[settings.tool]
    strokes[:, WIDTH] = settings.width * (1 + swell * (strokes[:, WIDTH] - 1))
    if settings.tool == "nib":
        strokes[:, LOAD] = (0.7 + 0.3 * strokes[:, LOAD]) * ink_left(strokes)
    strokes[:, LOAD] = np.minimum(strokes[:, LOAD], 1)
    return strokes


def trace_straights(analysis: ImageAnalysis, wanted: Floats) -> list[Contour]:
    """Straight edges, as of buildings, and the straight stretches of curved ones."""
    grey = 255 * grey_of(mixed(analysis.smooth, analysis.picture, 0.5)).clip(0, 1) ** 0.8
    if min(grey.shape) < _LEAST_STRAIGHT:
        return []
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, _DETECTOR_SCALE)
    found = detector.detect(grey.astype(np.uint8))[0]
    if found is None:
        return []
    starts, ends = ((found.reshape(-1, 2, 2) + 0.5) @ np.array([1, 1j])).T
    paths = np.linspace(starts, ends, 8, axis=1)
    importance, weight = (under(at, paths).mean(axis=1) for at in (analysis.importance, wanted))
    worth = np.abs(ends - starts) / analysis.zoom * (0.5 + importance) * weight
    return [
        Contour(paths[index] / analysis.zoom, worth[index] / _LEAST_STRAIGHT, importance[index])
        for index in np.argsort(-worth)
        if worth[index] > _LEAST_STRAIGHT
    ]
