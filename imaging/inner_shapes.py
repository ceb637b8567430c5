"""Tell a shape that was painted inside a work from the edge of a work.

Both are clear rectangles. A painted one is a field of plain colour, as in an Albers, or has more
of the same painting around it, as in a Léger.
"""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels

Mask = NDArray[Any]

# Steps are in grey levels, and shares are of pixels.
_MARK_STEP, _SLANT_STEP = 5, 3
_LEAST_MARKED_SHARE = 0.015
_ONE_COLOUR_STEP, _ONE_COLOUR_SHARE = 24, 0.9
_EDGE_STEP, _BUSY_SHARE, _BUSY_BESIDE_INSIDE = 20, 0.1, 0.3
_LAB_BINS = [12, 32, 32]
_SHARED_IF_UPRIGHT, _SHARED_IF_TILTED = 0.45, 0.6
_EDGE = np.ones((7, 7), np.uint8)  # pixels beside an outline belong to neither side
_BAND = np.ones((41, 41), np.uint8)


def is_colour_field(square_on: Pixels) -> bool:
    """Whether a view of about 128 pixels has only plain areas, and lines along its own sides."""
    grey = cv2.cvtColor(square_on, cv2.COLOR_RGB2GRAY)
    across, down = (
        cv2.absdiff(grey[1:, 1:], grey[1:, :-1]),
        cv2.absdiff(grey[1:, 1:], grey[:-1, 1:]),
    )
    # A median removes thin lines and texture, and keeps the step between two plain areas.
    detail = cv2.absdiff(grey, cv2.medianBlur(grey, 5))[1:, 1:]
    marked = (detail > _MARK_STEP) & (np.minimum(across, down) > _SLANT_STEP)
    return bool(marked.mean() < _LEAST_MARKED_SHARE)


def is_one_colour(pixels: Pixels) -> bool:
    steps = np.abs(pixels - np.median(pixels[::4, ::4], axis=(0, 1))).max(axis=2)
    return bool((steps < _ONE_COLOUR_STEP).mean() > _ONE_COLOUR_SHARE)


def continues_outside(
    pixels: Pixels, inside: Mask, upright: bool, may_be_bare: bool = False
) -> bool:
    """Whether the band around a rectangle looks like more of what lies inside it.

    A rectangle that is not `upright` was probably photographed, so it takes a closer likeness.
    Unless it `may_be_bare`, the band must have detail: a white wall shares the colours of a sheet.
    """
    band = cv2.dilate(inside, _BAND) - cv2.dilate(inside, _EDGE)
    inside = cv2.erode(inside, _EDGE)
    if not (band.any() and inside.any()):
        return False
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))) > _EDGE_STEP
    busy = max(_BUSY_SHARE, _BUSY_BESIDE_INSIDE * edges[inside > 0].mean())
    if edges[band > 0].mean() < busy and not may_be_bare:
        return False
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2LAB)
    shared = np.minimum(_colour_shares(lab, inside), _colour_shares(lab, band)).sum()
    return bool(shared > (_SHARED_IF_UPRIGHT if upright else _SHARED_IF_TILTED))


def _colour_shares(lab: NDArray[Any], mask: Mask) -> NDArray[np.float32]:
    counts = cv2.calcHist([lab], [0, 1, 2], mask, _LAB_BINS, [0, 256] * 3).reshape(_LAB_BINS)
    smooth = cv2.GaussianBlur(counts.transpose(1, 2, 0).copy(), (3, 3), 0.6)
    return np.asarray(smooth / smooth.sum(), np.float32)
