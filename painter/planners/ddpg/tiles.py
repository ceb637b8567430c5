"""Square windows on the sheet: what the actor sees of it, and where its strokes land."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.planners.ddpg.shapes import SHAPE_FIELDS, TILE
from artjudge.painter.strokes.plan import ANGLE, FIELDS, LENGTH, WIDTH, Floats, Strokes, X, Y


@dataclass(frozen=True, eq=False)
class Tiles:
    """Lengths are in pixels of the sheet."""

    side: int
    middles: NDArray[np.float64]
    """(count, 2)."""
    angles: Floats
    """How far each is turned, clockwise."""

    def views(self, picture: Floats) -> Floats:
        """(count, 3, TILE, TILE) of an (H, W, 3) picture, whose edge is drawn out beyond it."""
        size = np.array(picture.shape[1::-1])
        reduced = np.ceil(size * min(TILE / self.side, 1)).astype(int)
        picture = np.asarray(cv2.resize(picture, reduced.tolist(), interpolation=cv2.INTER_AREA))
        # OpenCV counts from the middle of the first pixel, and a plan from its corner.
        maps = self._maps(first=0.5) * (reduced / size)[:, None] - [0, 0, 0.5]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        views = [
            cv2.warpAffine(picture, affine, (TILE, TILE), None, flags, cv2.BORDER_REPLICATE)
            for affine in maps
        ]
        return np.moveaxis(np.stack(views), 3, 1)

    def strokes(self, bundles: Floats, zoom: float) -> Strokes:
        """Each tile's bundle of shapes as strokes of a plan. `zoom` is in pixels a point."""
        strokes = np.zeros((*bundles.shape[:2], len(FIELDS)))
        strokes[..., :SHAPE_FIELDS] = bundles
        maps = self._maps(first=0.0) / zoom
        strokes[..., [X, Y]] = (
            bundles[..., [X, Y]] @ maps[..., :2].swapaxes(1, 2) + maps[:, None, :, 2]
        )
        strokes[..., ANGLE] += self.angles[:, None]
        strokes[..., [LENGTH, WIDTH]] *= self.side / TILE / zoom
        return strokes.reshape(-1, len(FIELDS))

    def _maps(self, first: float) -> NDArray[np.float64]:
        """(count, 2, 3): affine, to the sheet from a tile's places less `first`."""
        cos, sin = np.cos(self.angles), np.sin(self.angles)
        turns = np.stack([cos, -sin, sin, cos], axis=1).reshape(-1, 2, 2) * (self.side / TILE)
        shifts = self.middles + turns.sum(axis=2) * (first - TILE / 2)
        return np.concatenate([turns, shifts[..., None]], axis=2)
