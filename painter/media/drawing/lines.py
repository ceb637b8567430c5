"""Contours as strokes, with the varied weight and overshoot of a drawn line."""

from __future__ import annotations

from collections.abc import Sequence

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

_AREA_A_MARK = 14  # square points, for a mark one point wide
_DARKS_STREAM, _CLUSTERS_STREAM = 20, 23


def line_strokes(contours: Sequence[Contour], width: float, looseness: float, seed: int) -> Strokes:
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
        strokes[:, WIDTH] = width * (0.45 + 0.65 * weight) * np.exp(0.33 * chance[4])
        strokes[:, LOAD] = np.minimum(weight * np.exp(0.25 * chance[5]), 1)
        strokes[:, TAPER] = 0.3 * chance[6]
        # A hand pulls a line downward more often than it pushes one up.
        upward = np.sin(strokes[:, ANGLE]) < 0
        strokes[upward, ANGLE] += np.pi
        strokes[upward, BEND] *= -1
        lines.append(strokes)
    return np.concatenate(lines)


def texture_marks(analysis: ImageAnalysis, wanted: Floats, width: float) -> Strokes:
    """Marks that suggest a texture: strands where it has a grain, and dabs where it has none.

    They fall in its darks, and have no colour.
    """
    rng = analysis.choice(_DARKS_STREAM)
    grey = grey_of(analysis.picture) ** 0.7
    relief = analysis.soften(grey, 5) - analysis.soften(grey, 0.8)
    clusters = ramp(analysis.value_noise(22, _CLUSTERS_STREAM), -0.2, 1)
    chance = ramp(relief, 0.005, 0.06) * wanted * clusters
    count = int(chance.sum() / analysis.zoom**2 / _AREA_A_MARK / width)
    columns, rows = rng.permutation(draw_anchors(chance, count, 1, rng)).T
    strand = ramp(analysis.coherence(4)[rows, columns], 0.45, 0.75)
    turn, length, breadth, bend, taper, load = rng.standard_normal((6, len(rows))).clip(-2, 2)
    flow = analysis.directions(2.5)
    strokes = np.zeros((len(rows), len(FIELDS)))
    strokes[:, X], strokes[:, Y] = (columns + 0.5) / analysis.zoom, (rows + 0.5) / analysis.zoom
    strokes[:, ANGLE] = angle = flow[rows, columns] + (0.6 - 0.54 * strand) * turn
    strokes[:, LENGTH] = (2.5 + 1.5 * width + 28 * strand**2) * np.exp(
        0.25 * length + 0.4 * breadth
    )
    strokes[:, WIDTH] = width * (1.1 - 0.55 * strand) * np.exp(0.45 * breadth)
    # A thin mark in foliage is a small arch, as leaves are usually drawn.
    strokes[:, BEND] = (1 - strand) * 0.45 / max(width, 1) + (0.2 - 0.17 * strand) * bend
    for end in (-1, 1):
        reach = end * strokes[:, LENGTH] * analysis.zoom / 2
        x = (columns + reach * np.cos(angle)).astype(int).clip(0, flow.shape[1] - 1)
        y = (rows + reach * np.sin(angle)).astype(int).clip(0, flow.shape[0] - 1)
        strokes[:, BEND] += strand * end * np.sin(2 * (flow[y, x] - angle)) / 8
    strokes[:, BEND] = strokes[:, BEND].clip(-1, 1)
    strokes[:, TAPER] = 0.25 * taper
    strokes[:, LOAD] = np.minimum(np.exp(0.25 * load), 1)
    return strokes
