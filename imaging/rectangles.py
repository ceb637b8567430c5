"""Rectangles seen in perspective: four long straight edges that end where they meet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels

Array = NDArray[Any]

_FAINTEST = 14  # Sobel response: a step of about five grey levels
_STRONGEST = 800  # summed over the channels; a stronger edge gets no more votes
# Texture gives specks and short runs, and an edge that crosses a line leaves a gap in it.
_RUNS = ((cv2.MORPH_OPEN, 3), (cv2.MORPH_CLOSE, 5), (cv2.MORPH_OPEN, 11))
_RIM = 3  # pixels; a line so near the border is what a careless crop left
_LINES = 30  # in each direction: a brick wall takes twenty
_SHORTEST_SIDE = 0.15  # this and the next, as shares of the picture's side
_OVERRUN = 0.07
_LEAST_SUPPORT = 0.35
_DARKS_LIFTED = np.rint(255 * np.linspace(0, 1, 256) ** 0.75).astype(np.uint8)


class _HoughGrid(NamedTuple):
    slope_step: float
    slopes_tried: int
    """Steps to each side of an edge pixel's own slope."""
    peaks: int
    slope_tolerance: float
    """Between an edge pixel and its line."""


_FINE, _COARSE = _HoughGrid(0.008, 10, 100, 0.4), _HoughGrid(0.016, 5, 40, 0.2)


@dataclass(frozen=True)
class Rectangles:
    corners: Array
    """(n, 4, 2): x and y as shares of the picture, clockwise from the top left."""
    support: Array
    """(n, 4): how much of the left, right, top and bottom side is an edge, from 0 to 1."""
    overrun: Array
    """(n, 4): how much each side runs on past its corners, as a shelf or a horizon does."""
    cut: Array
    """(n, 4): whether each side is only the picture's own border."""


def find_rectangles(pixels: Pixels, steepest: float) -> Rectangles:
    """Those whose sides slope by `steepest` at most, in a picture a few hundred pixels wide."""
    height, width = pixels.shape[:2]
    strength, angle = _edges(pixels)
    upright = _Lines.find(strength, angle, steepest)
    level = _Lines.find(strength.T, np.pi / 2 - angle.T, steepest)
    y = level.offset + level.slope * upright.offset[:, None]
    y /= 1 - level.slope * upright.slope[:, None]
    x = upright.offset[:, None] + upright.slope[:, None] * y

    sides, side_overruns = upright.between(y)  # by (line, top, bottom)
    ends, end_overruns = level.between(x.T)  # by (line, left, right)
    good_sides, good_ends = sides >= _LEAST_SUPPORT, (ends >= _LEAST_SUPPORT).transpose(1, 2, 0)
    left, right, top, bottom = np.nonzero(
        good_sides[:, None] & good_sides & good_ends[..., None] & good_ends[:, :, None]
    )

    def by_side(of_sides: Array, of_ends: Array) -> Array:
        uprights = [of_sides[line, top, bottom] for line in (left, right)]
        return np.stack([*uprights, *(of_ends[line, left, right] for line in (top, bottom))], 1)

    at = np.stack([left, right, right, left], 1), np.stack([top, top, bottom, bottom], 1)
    return Rectangles(
        np.stack([(x[at] + 0.5) / width, (y[at] + 0.5) / height], -1),
        by_side(sides, ends),
        by_side(side_overruns, end_overruns),
        np.stack([left, right, top, bottom], 1) < 2,
    )


def longest_sides(pixels: Pixels, steepest: float) -> Array:
    """(4,): the longest straight edge left of, right of, above and below the picture's middle.

    Each is a share of the picture's side. On a thumbnail this costs a tenth of `find_rectangles`.
    """
    strength, angle = _edges(pixels)
    longest = []
    for strengths, angles in ((strength, angle), (strength.T, np.pi / 2 - angle.T)):
        height, width = strengths.shape
        slopes = _slopes(strengths, angles)
        offset, slope = _hough_peaks(strengths, slopes, steepest, _COARSE)
        lengths = _traced(slopes, offset, slope, _COARSE)[1].mean(1)
        middle = offset + slope * height / 2
        for side in (middle < width / 2, middle >= width / 2):
            longest.append(lengths[side].max(initial=0))
    return np.array(longest)


def _slopes(strength: Array, angle: Array) -> Array:
    """Of the upright line through each edge pixel, and infinite elsewhere."""
    return np.where(strength > 0, -np.tan(angle), np.inf)


def _edges(pixels: Pixels) -> tuple[Array, Array]:
    """The strength of each edge pixel, 0 elsewhere, and the direction in which colour changes."""
    smooth = cv2.GaussianBlur(cv2.LUT(pixels, _DARKS_LIFTED), (3, 3), 0.7)
    dx, dy = cv2.Sobel(smooth, cv2.CV_16S, 1, 0), cv2.Sobel(smooth, cv2.CV_16S, 0, 1)
    at = np.flatnonzero(cv2.Canny(dx, dy, _FAINTEST, _FAINTEST, L2gradient=True) > 0)
    across, down = (d.reshape(-1, 3).take(at, 0).T.astype(np.float32, order="C") for d in (dx, dy))
    strength, angle = np.zeros((2, *pixels.shape[:2]), np.float32)
    strength.put(at, np.minimum((np.abs(across) + np.abs(down)).sum(0), _STRONGEST))
    angle.put(at, np.arctan2(2 * (across * down).sum(0), (across**2 - down**2).sum(0)) / 2)
    return strength, angle


@dataclass(frozen=True)
class _Lines:
    """Upright lines, x = offset + slope * y. The first two are the picture's borders."""

    offset: Array
    slope: Array
    counts: Array
    """(lines, rows + 1): the edge pixels on each, above each row."""

    @classmethod
    def find(cls, strength: Array, angle: Array, steepest: float) -> _Lines:
        height, width = strength.shape
        slopes = _slopes(strength, angle)
        columns, found = _traced(slopes, *_hough_peaks(strength, slopes, steepest, _FINE), _FINE)
        unclaimed, fits = strength.copy(), []
        for line in np.argsort(-found.sum(1), kind="stable"):
            (rows,) = found[line].nonzero()
            if 2 * len(rows) <= _SHORTEST_SIDE * height:
                break
            own = rows[unclaimed[rows, columns[line, rows]] > 0]
            xs = columns[line, own]
            # One that runs mostly through the pixels of a longer line is its echo.
            is_own = 2 * len(own) > max(_SHORTEST_SIDE * height, len(rows))
            if is_own and xs.max() > _RIM and xs.min() < width - 1 - _RIM:
                x, y = xs.sum() / len(own), own.sum() / len(own)
                spread = own - y
                slope = spread @ xs / (spread @ spread)
                fits.append((unclaimed[own, xs].sum(), x - slope * y, slope))
                unclaimed[own, xs] = 0
        _, offset, slope = np.array([(0, -0.5, 0), (0, width - 0.5, 0), *sorted(fits)[-_LINES:]]).T
        found = _traced(slopes, offset, slope, _FINE)[1]
        found[:2] = True
        return cls(offset, slope, np.pad(found, ((0, 0), (1, 0))).cumsum(1, dtype=np.float32))

    def between(self, crossings: Array) -> tuple[Array, Array]:
        """Support and overrun of each line between each two of the rows where it is crossed."""
        length = self.counts.shape[1] - 1

        def above(shift: float) -> Array:
            rows = np.rint(crossings + shift).clip(0, length).astype(np.intp)
            return np.take_along_axis(self.counts, rows, 1)

        # Two pixels at each corner are left out, since the blur rounds it.
        inside = crossings.clip(0, length)
        spans = inside[:, None] - inside[..., None] - 4
        support = (above(-1.5)[:, None] - above(2.5)[..., None]) / spans.clip(1)
        far = _OVERRUN * length
        before, after = above(-1) - above(-1 - far), above(2 + far) - above(2)
        overrun = (before[..., None] + after[:, None]) / (2 * far)
        return np.where(spans > _SHORTEST_SIDE * length, support.clip(0, 1), 0), overrun


def _hough_peaks(
    strength: Array, slopes: Array, steepest: float, grid: _HoughGrid
) -> tuple[Array, Array]:
    """Offsets and slopes of the lines with the most votes."""
    height, width = strength.shape
    ys, xs = _places(np.abs(slopes) < steepest + grid.slope_tolerance / 2)
    steps = round(steepest / grid.slope_step)
    reach = min(steps, grid.slopes_tried)
    own = np.rint(slopes[ys, xs] / grid.slope_step).clip(reach - steps, steps - reach)
    tried = own[:, None] + np.arange(-reach, reach + 1, dtype=np.float32)
    rise = ((ys - height / 2) * grid.slope_step).astype(np.float32)
    middle = (xs.astype(np.float32)[:, None] + 0.5 - tried * rise[:, None]).clip(0, width - 1)
    cells = ((tried + steps) * width + middle).astype(np.intp).ravel()
    votes = np.bincount(cells, strength[ys, xs].repeat(2 * reach + 1), (2 * steps + 1) * width)
    smooth = cv2.GaussianBlur(votes.reshape(-1, width).astype(np.float32), (3, 3), 0.7)
    rows, columns = _places((smooth == cv2.dilate(smooth, np.ones((5, 3)))) & (smooth > 0))
    best = np.argsort(-smooth[rows, columns], kind="stable")[: grid.peaks]
    slope = (rows[best] - steps) * grid.slope_step
    return columns[best] - slope * height / 2, slope


def _places(mask: Array) -> tuple[Array, Array]:
    """`np.nonzero` of a 2-D mask, in a fifth of its time."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def _traced(slopes: Array, offset: Array, slope: Array, grid: _HoughGrid) -> tuple[Array, Array]:
    """For each line and row, the column of an edge along it within a pixel, and if there is one."""
    rows = np.arange(len(slopes))
    centre = np.rint(offset[:, None] + slope[:, None] * rows).astype(np.intp)
    columns, found = np.clip(centre, 0, slopes.shape[1] - 1), np.zeros(centre.shape, bool)
    flat, starts = slopes.ravel(), rows * slopes.shape[1]
    for shift in (-1, 1, 0):
        beside = (centre + shift).clip(0, slopes.shape[1] - 1)
        hit = np.abs(flat.take(starts + beside) - slope[:, None]) < grid.slope_tolerance
        hit &= beside == centre + shift
        columns, found = np.where(hit, beside, columns), found | hit
    for change, pixels in _RUNS if len(found) else ():
        found = cv2.morphologyEx(found.view(np.uint8), change, np.ones((1, pixels))).view(bool)
    return columns, found
