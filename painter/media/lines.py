"""Contours as strokes, drawn as a hand draws them: sought, restated, and of varied weight."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.contours import Contour, arcs
from artjudge.painter.analysis.density import draw_anchors
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    FIELDS,
    LENGTH,
    LOAD,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
)

_AREA_A_FLICK = 25  # square points
_LEAST_GLINT = 0.04


def line_strokes(
    contours: Sequence[Contour], width: float, load: float, looseness: float, seed: int
) -> Strokes:
    """The strokes of the best contours first, without colour.

    At a `looseness` of 1 a line keeps within a point or so of its edge. At 4 it cuts corners, and
    runs on past its ends. What matters most is always drawn with the most care.
    """
    rng = np.random.default_rng([seed, round(10 * looseness)])
    lines = [np.zeros((0, len(FIELDS)))]
    for contour in contours:
        slack = looseness * (1.25 - contour.importance)
        tolerance = 0.35 + slack * (1.0 + 0.8 * (1 - contour.smoothness))
        strokes = np.array(list(arcs(contour.path, tolerance))).reshape(-1, len(FIELDS))
        chance = rng.standard_normal((7, len(strokes))).clip(-2, 2)
        weight = min(0.55 + 4.5 * contour.contrast, 1.1) * (0.7 + 0.5 * contour.importance)
        strokes[:, LENGTH] += 1.5 + 0.15 * strokes[:, LENGTH] + slack * (1.6 + 0.8 * chance[0])
        strokes[:, [X, Y]] += 0.3 * slack * chance[1:3].T
        strokes[:, ANGLE] += 0.9 * slack * chance[3] / (strokes[:, LENGTH] + 6)
        strokes[:, WIDTH] = width * (0.45 + 0.65 * weight) * np.exp(0.2 * chance[4])
        strokes[:, LOAD] = np.minimum(load * weight * np.exp(0.25 * chance[5]), 1)
        strokes[:, TAPER] = 0.2 * chance[6]
        # A hand pulls a line downward more often than it pushes one up.
        upward = np.sin(strokes[:, ANGLE]) < 0
        strokes[upward, ANGLE] += np.pi
        strokes[upward, BEND] *= -1
        lines.append(strokes)
    return np.concatenate(lines)


def catchlights(analysis: ImageAnalysis) -> Strokes:
    """A dab in each eye that has a spot of light. The error that it removes would never buy one."""
    grey = grey_of(analysis.picture)
    dabs = []
    for face in analysis.faces:
        spots = [_glint(grey, eye, round(0.045 * face.size)) for eye in face.eyes]
        brightest = max(spots)
        for eye, spot in zip(face.eyes, spots, strict=True) if brightest[0] > _LEAST_GLINT else ():
            # One light falls on both eyes.
            _, *offset = spot if spot[0] > _LEAST_GLINT / 2 else brightest
            dab = np.zeros(len(FIELDS))
            dab[[X, Y]] = (np.add(eye, offset) + 0.5) / analysis.zoom
            dab[[LENGTH, WIDTH]] = np.array([0.02, 0.015]) * face.size / analysis.zoom
            dab[LOAD] = min(0.45 + 2 * brightest[0], 1)
            dabs.append(dab)
    return np.array(dabs).reshape(-1, len(FIELDS))


def _glint(grey: Floats, eye: tuple[float, float], reach: int) -> tuple[float, int, int]:
    """How much the brightest spot stands out, and how far it is from the middle of the eye."""
    patch = cv2.getRectSubPix(grey, (4 * reach + 1,) * 2, eye)
    # It has the iris all around it, which the white of the eye has not.
    around = cv2.dilate(patch, np.pad(np.zeros((reach | 1,) * 2, np.uint8), 1, constant_values=1))
    middle = np.s_[reach : 3 * reach + 1]
    glints = ((patch - around) * (around < np.median(patch)))[middle, middle]
    _, glint, _, (column, row) = cv2.minMaxLoc(glints)
    return glint if reach > 2 else 0, column - reach, row - reach


def flicks(analysis: ImageAnalysis, wanted: Floats, width: float, load: float) -> Strokes:
    """Texture, suggested and not copied: strands where it has a grain, and dabs where it has none.

    They fall in its darks, and have no colour.
    """
    rng = np.random.default_rng(analysis.seed)
    grey = grey_of(analysis.picture) ** 0.7
    relief = analysis.soften(grey, 5) - analysis.soften(grey, 1)
    grain = analysis.coherence(4)
    # Beside the edge of a mass there is relief too, but no texture.
    busy = (1 - analysis.calm) * ramp(analysis.soften(analysis.borders, 2.5), 0.45, 0.1)
    chance = ramp(relief, 0, 0.05) * busy * wanted * (1 - analysis.attention.faces)
    count = int(chance.sum() / analysis.zoom**2 / _AREA_A_FLICK)
    columns, rows = rng.permutation(draw_anchors(chance, count, 1, rng)).T
    strand = ramp(grain[rows, columns], 0.25, 0.6)
    noise = rng.standard_normal((6, len(rows))).clip(-2, 2)
    flow = analysis.directions(2.5)
    strokes = np.zeros((len(rows), len(FIELDS)))
    strokes[:, X], strokes[:, Y] = columns / analysis.zoom, rows / analysis.zoom
    strokes[:, ANGLE] = angle = flow[rows, columns] + (0.5 - 0.42 * strand) * noise[0]
    strokes[:, LENGTH] = (7 + 30 * strand) * np.exp(0.3 * noise[1])
    strokes[:, WIDTH] = width * (1.5 - 0.7 * strand) * np.exp(0.25 * noise[2])
    strokes[:, BEND] = (0.2 - 0.17 * strand) * noise[3]
    for end in (-1, 1):
        reach = end * strokes[:, LENGTH] * analysis.zoom / 2
        x = (columns + reach * np.cos(angle)).astype(int).clip(0, flow.shape[1] - 1)
        y = (rows + reach * np.sin(angle)).astype(int).clip(0, flow.shape[0] - 1)
        strokes[:, BEND] += strand * end * np.sin(2 * (flow[y, x] - angle)) / 8
    strokes[:, TAPER] = 0.2 * noise[4]
    strokes[:, LOAD] = np.minimum(load * np.exp(0.35 * noise[5]), 1)
    return strokes
