"""The realism map: a head on single cells of the whole view, which says where a picture fails."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artjudge.imaging.backbones.activations import Array, Floats


@dataclass(frozen=True, eq=False)
class MapHead:
    """Linear, or with one hidden layer of rectified units."""

    output: Floats
    offsets: Floats
    """(cells,): what each place gets on average. It is taken off, so position does not count."""
    smoothing: Floats
    """(3,): the weights of a cell and its neighbours along each axis. One cell alone is noisy."""
    hidden: Floats | None = None
    """(features, units)."""
    hidden_bias: Floats | None = None

    def __call__(self, cells: Array, constant: Callable[[Floats], Array] = np.asarray) -> Array:
        """(..., cells) from (..., cells, features). `constant` brings arrays to their device."""
        if self.hidden is not None and self.hidden_bias is not None:
            cells = (cells @ constant(self.hidden) + constant(self.hidden_bias)).clip(min=0)
        return cells @ constant(self.output)

    def contrast(self, local: Floats) -> Floats:
        """(rows, columns) with a mean of 0, from what a call gave for one picture."""
        side = math.isqrt(len(local))
        grid = np.pad((local - self.offsets).reshape(side, side), 1, "edge")
        smooth = sliding_window_view(grid, (3, 3)) @ self.smoothing @ self.smoothing
        return np.asarray(smooth - smooth.mean())
