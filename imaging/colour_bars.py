"""Find the strip of colour patches that photographers lay beside a work."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels

_DEEPEST = 0.3  # of the picture; patches that go on further are a part of the work
_STEP = 24  # grey levels between one patch and the next
_FEWEST_PATCHES, _FEWEST_HUES = 6, 4
_NARROWEST = 5  # pixels, both ways
_VIVID = 66  # saturation and value, of 255


def colour_bar_depths(square: Pixels) -> list[float]:
    """How far a colour bar reaches in from the top, right, bottom and left, as shares of a side."""
    turned = [np.rot90(square, turn) for turn in range(4)]
    # A bar is `_NARROWEST` rows deep or more, so these few rows rule it out in most pictures.
    sampled = [side[: round(_DEEPEST * len(side)) : _NARROWEST] for side in turned]
    barred = {row // len(sampled[0]) for row in _barred_rows(np.concatenate(sampled))[0]}
    return [_depth(side) if turn in barred else 0 for turn, side in enumerate(turned)]


def _depth(pixels: Pixels) -> float:
    """How far down a colour bar along the top reaches, as a share of the height. 0 for none."""
    rows = pixels[: round(_DEEPEST * len(pixels))]
    barred, steps, flat = _barred_rows(rows)
    if len(barred) < _NARROWEST or barred[-1] >= len(rows) - _NARROWEST:
        return 0
    # A row of paler or grey patches often lies beside the vivid one, and has the same joints.
    end, inner = int(barred[-1]), flat[barred[len(barred) // 2]]
    for y in range(end + 1, len(rows)):
        if y > end + _NARROWEST:
            break
        if flat[y, inner].mean() > 0.9 and (steps[y, ~inner] > _STEP / 2).mean() > 0.6:
            end = y
    return float(end + 3) / len(pixels)


def _barred_rows(rows: Pixels) -> tuple[list[int], NDArray[np.uint8], NDArray[np.bool_]]:
    """The rows that cross a bar's patches; each pixel's step in colour; and where it is flat."""
    rows = np.ascontiguousarray(rows)
    steps = np.maximum.reduce(cv2.split(cv2.absdiff(rows[:, 2:], rows[:, :-2])))
    run = np.ones((1, _NARROWEST))
    flat = cv2.morphologyEx((steps < _STEP).astype(np.uint8), cv2.MORPH_OPEN, run) > 0
    rows = rows[:, 1:-1]
    hue, saturation, value = cv2.split(cv2.cvtColor(rows, cv2.COLOR_RGB2HSV))
    hues = np.where(flat & (np.minimum(saturation, value) > _VIVID), (hue + 15) // 30 % 6, 6)
    colourful = np.flatnonzero(sum((hues == hue).any(axis=1) for hue in range(6)) >= _FEWEST_HUES)
    return (
        [y for y in colourful.tolist() if _crosses_patches(rows[y], flat[y], hues[y])],
        steps,
        flat,
    )


def _crosses_patches(row: Pixels, flat: NDArray[np.bool_], hues: NDArray[np.uint8]) -> bool:
    """Whether it has flat patches of one width, side by side, in vivid and different hues."""
    starts, ends = np.flatnonzero(np.diff(flat, prepend=False, append=False)).reshape(-1, 2).T
    width = np.median(ends - starts)
    even = np.abs(ends - starts - width) <= 1 + 0.1 * width
    even &= np.abs(row[starts + 1].astype(int) - row[ends - 2]).max(axis=1) < _STEP
    neighbours = even[1:] & even[:-1] & (starts[1:] - ends[:-1] <= _NARROWEST)
    seen = set(hues[(starts + ends) // 2][even].tolist()) - {6}
    return bool(neighbours.sum() >= _FEWEST_PATCHES - 1 and len(seen) >= _FEWEST_HUES)
