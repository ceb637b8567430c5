"""Contours as strokes, drawn as a hand draws them: sought, restated, and of varied weight."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from artjudge.painter.analysis.contours import Contour, arcs
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    FIELDS,
    LENGTH,
    LOAD,
    TAPER,
    WIDTH,
    Strokes,
    X,
    Y,
)


def drawn(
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
        strokes = np.array(list(arcs(contour.path, 0.3 + 0.9 * slack))).reshape(-1, len(FIELDS))
        chance = rng.standard_normal((7, len(strokes))).clip(-2, 2)
        weight = min(0.55 + 4.5 * contour.contrast, 1.1) * (0.7 + 0.5 * contour.importance)
        strokes[:, LENGTH] += 1.5 + slack * (3 + 1.4 * chance[0])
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
