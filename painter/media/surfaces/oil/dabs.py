"""Broken colour: one stroke of a plan as a patch of small touches, each mixed a little apart."""

from __future__ import annotations

import numpy as np

from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
    GRAIN,
    LENGTH,
    LOAD,
    RED,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
)

# Loads: over the first a stroke is one mark, and at the second it is all dabs.
_WHOLE, _BROKEN = 0.88, 0.6
_DAB_WIDTH, _USUAL_PATCH, _GROWTH = 4.8, 12.0, 0.35  # points, points, and a power of their ratio
_DAB_ASPECT = 2.7
_DENSITY = 0.9  # the dabs' area over the patch's
_MOST_DABS = 48
_SIZE_SPREAD, _TURN, _BEND, _TAPER = 0.3, 0.22, 0.22, -0.2
_SPREAD_ALONG = 0.8  # of the half length
_MIXING = np.array([[0.8, 0.8, 0.8], [0.55, 0.11, -0.66], [0.3, -0.18, 0.18]]) * 0.034
"""The deviations of a dab's sRGB: in tone, from warm to cool, and from purple to green."""
_PLASTIC = np.array([0.7548777, 0.5698403])
"""Multiples of these fill a square evenly (the R2 sequence)."""
_DRAWS = 8


def dabs_of(patches: Strokes, table: Floats, rough: float) -> Strokes:
    """The strokes that fill these, in order. They depend only on the patch and the noise table."""
    broken = rough * np.clip((_WHOLE - patches[:, LOAD]) / (_WHOLE - _BROKEN), 0, 1)
    area = patches[:, WIDTH] * patches[:, LENGTH] * _DENSITY / _DAB_ASPECT
    width = _DAB_WIDTH * (patches[:, WIDTH] / _USUAL_PATCH) ** _GROWTH
    counts = np.clip(broken * area / width**2, 1, _MOST_DABS).astype(int)
    patch = np.repeat(np.arange(len(patches)), counts)
    number = np.arange(len(patch)) - (np.cumsum(counts) - counts)[patch]
    dabs = patches[patch]
    dabs[:, GRAIN] += 31 * number
    # Far apart in the table, its values are independent and normal.
    cells = dabs[:, GRAIN].astype(np.int64) * 7919 + 30_011 * np.arange(_DRAWS)[:, None]
    cells %= table[0].size
    size, length, turn, bend, taper, *colour = table[0].ravel()[cells].clip(-2, 2)

    along, across = (2 * ((patches[patch, GRAIN, None] + number[:, None]) * _PLASTIC % 1) - 1).T
    along *= _SPREAD_ALONG
    width = np.minimum(np.sqrt(area / counts)[patch] * np.exp(_SIZE_SPREAD * size), dabs[:, WIDTH])
    aside = across * (dabs[:, WIDTH] - width / 2) + dabs[:, BEND] * dabs[:, LENGTH] * along**2
    offset = (along * dabs[:, LENGTH] + 1j * aside) / 2 * np.exp(1j * dabs[:, ANGLE])
    dabs[:, X] += offset.real
    dabs[:, Y] += offset.imag
    dabs[:, ANGLE] += _TURN * turn
    dabs[:, WIDTH], dabs[:, LENGTH] = width, width * _DAB_ASPECT * np.exp(_SIZE_SPREAD * length)
    dabs[:, BEND], dabs[:, TAPER] = _BEND * bend, _TAPER * (1 + taper / 2)
    own = dabs[:, RED : BLUE + 1]
    # The middle tones vary most.
    own += (0.3 + 2.8 * own * (1 - own)) * (np.transpose(colour) @ _MIXING) * broken[patch, None]
    own.clip(0, 1, out=own)
    return np.where((counts == 1)[patch, None], patches[patch], dabs)
