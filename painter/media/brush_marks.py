"""Marks of a brush, strewn over a picture along its flow, and the areas that they make."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.plan import Floats, Mask

Cells = NDArray[np.intp]
"""The number of each pixel's cell, from 0."""

POINTED = (0.15, 0.8, 1.0, 0.95, 0.75, 0.42, 0.0)
BLUNT = (0.6, 0.95, 1.0, 1.0, 0.95, 0.85, 0.5)
"""A mark's share of its width, at even steps from its start to its end."""
_STEPS = 3  # from the middle to each end
_SIZE_VARIETY, _CURL = 0.4, 0.09  # deviations: of the width's logarithm, and of radians a step
_FOLLOW = 0.6  # the share of the flow's turn that a mark takes at each step
_BITS, _MOST_GAP_FILLS = 3, 12
_THINNEST = 1.5  # pixels
_LANES = np.array([-0.6, 0, 0.6])[:, None, None]  # where a mark is tested, in half widths


@dataclass(frozen=True, eq=False)
class Brushwork:
    """How a brush is moved. Each map is (H, W)."""

    widths: Floats
    """In pixels."""
    directions: Floats
    aspect: tuple[float, float]
    """Least and most length, in widths."""
    turn: float
    """Deviation from the directions, in radians."""
    coats: float
    """How many times the marks' rectangles cover the picture."""
    grain: Floats | None = None
    """From 0 to 1. Where it is high, marks are longer and turn less."""
    profile: tuple[float, ...] = POINTED


class Marks:
    """A mark's edges are its `spines` plus and minus its `sides`: complex, (count, steps)."""

    def __init__(self, work: Brushwork, where: Mask, rng: np.random.Generator) -> None:
        """The marks have their middles in `where`, (H, W)."""
        self.shape, self.rng = work.widths.shape, rng
        widths, (least, most) = np.maximum(work.widths[::2, ::2], _THINNEST), work.aspect
        chance = 4 * work.coats / (widths**2 * np.float32((least + most) / 2))
        rows, columns = np.nonzero(rng.random(chance.shape, np.float32) < chance * where[::2, ::2])
        size, turn, curl = rng.standard_normal((3, len(rows)))
        self.widths = widths[rows, columns] * np.exp(_SIZE_VARIETY * size)
        middles = 2 * (columns + 1j * rows)
        grain = 0.5 if work.grain is None else self._at(work.grain, middles)
        aspects = least + (most - least) * (0.6 * grain + 0.4 * rng.random(len(rows)))
        turn *= work.turn * (1.3 - grain)
        first = self._at(work.directions, middles) + turn + np.pi * rng.integers(2, size=len(rows))
        places, angles = {0: middles}, {0: first}
        for way in (-1, 1):
            for step in range(0, way * _STEPS, way):
                stride = way * self.widths * aspects / (2 * _STEPS) * np.exp(1j * angles[step])
                places[step + way] = place = places[step] + stride
                off = self._at(work.directions, place) + turn - angles[step]
                angles[step + way] = (
                    angles[step] + _FOLLOW * np.sin(2 * off) / 2 + way * _CURL * curl
                )
        self.spines = np.stack([places[step] for step in sorted(places)], axis=1)
        normals = 1j * np.exp(1j * np.stack([angles[step] for step in sorted(angles)], axis=1))
        self.sides = normals * self.widths[:, None] / 2 * work.profile

    def cells(self, parts: NDArray[np.integer]) -> Cells:
        """What shows of each mark, with narrow ones on top, cut wherever `parts` changes.

        Gaps between the marks go to their neighbours, except in part 0.
        """
        numbers, outlines = np.zeros(self.shape, np.float32), self._outlines()
        order = np.argsort(
            -self.widths * np.exp(_SIZE_VARIETY * self.rng.normal(size=len(outlines)))
        )
        for number, outline in enumerate(outlines[order], 1):
            cv2.fillPoly(numbers, [outline], (number,), shift=_BITS)
        for _ in range(_MOST_GAP_FILLS):
            if (gaps := (numbers == 0) & (parts > 0)).any():
                np.copyto(numbers, cv2.dilate(numbers, np.ones((5, 5), np.uint8)), where=gaps)
        return renumbered(numbers.astype(np.intp) * (int(parts.max()) + 1) + parts)

    def covering(self, wanted: Floats, parts: NDArray[np.integer], least: float | Floats) -> Mask:
        """The union of the marks over which `wanted` has a mean above `least`.

        Each keeps inside the part that holds its middle. `least` may have a value for each mark.
        """
        tested = (self.spines + _LANES * self.sides)[..., 1:-1]
        own = self.at_middles(parts)
        inside = self._at(parts, tested) == own[:, None]
        mean = (self._at(wanted, tested) * inside).sum(axis=(0, 2)) / inside.sum(axis=(0, 2))
        chosen, outlines = mean > least, self._outlines()
        covered, marked = np.zeros(self.shape, bool), np.zeros(self.shape, np.uint8)
        for part in np.unique(own[chosen]).tolist():
            marked[:] = 0
            for outline in outlines[chosen & (own == part)]:
                cv2.fillPoly(marked, [outline], (1,), shift=_BITS)
            covered |= marked.view(bool) & (parts == part)
        return covered

    def at_middles(self, values: NDArray[np.generic] | float) -> Floats:
        return self._at(np.broadcast_to(values, self.shape), self.spines[:, _STEPS])

    def _at(self, values: NDArray[np.generic], places: NDArray[np.complexfloating]) -> Floats:
        rows = places.imag.astype(int).clip(0, self.shape[0] - 1)
        return np.asarray(values[rows, places.real.astype(int).clip(0, self.shape[1] - 1)])

    def _outlines(self) -> NDArray[np.int32]:
        """(count, corners, 2), in fixed point."""
        edges = np.hstack([self.spines + self.sides, (self.spines - self.sides)[:, ::-1]])
        return np.rint(np.stack([edges.real, edges.imag], axis=2) * 2**_BITS).astype(np.int32)


def renumbered(keys: Cells) -> Cells:
    """The same cells, with no number unused."""
    used = np.zeros(keys.max() + 1, bool)
    used[keys] = True
    return np.asarray(np.cumsum(used, dtype=np.int32)[keys] - 1, np.intp)


def means(cells: Cells, values: Floats, weights: Floats | None = None) -> Floats:
    """Each cell's mean, (count,). It is 0 for a cell without weight."""
    flat = cells.ravel()
    total = np.bincount(flat, None if weights is None else weights.ravel())
    sums = np.bincount(flat, (values if weights is None else values * weights).ravel())
    return np.asarray(sums / np.maximum(total, 1e-9), np.float32)
