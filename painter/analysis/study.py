"""What a planner learns about a picture before its first stroke."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.analysis.flow import angles, diffuse, edge_tangent_flow
from artjudge.painter.analysis.regions import mean_shift_regions
from artjudge.painter.strokes.plan import CANVAS_SIDE, Floats, pixels_per_point

_PIXELS_A_STROKE = 12
_REST_ANGLE = -0.6  # a right hand's natural slant


def working_copy(pixels: NDArray[np.uint8], strokes: int) -> Floats:
    """The picture at the size it is planned at, which grows only for very many strokes."""
    height, width = pixels.shape[:2]
    area = max(CANVAS_SIDE**2, min(strokes * _PIXELS_A_STROKE, height * width))
    factor = np.sqrt(area / (height * width))
    size = (max(1, round(width * factor)), max(1, round(height * factor)))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, size, interpolation=method).astype(np.float32) / 255


def grey_of(picture: Floats) -> Floats:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))


class Study:
    """A picture with its regions and its flow. Sizes that the methods take are in points."""

    def __init__(self, picture: Floats, seed: int) -> None:
        self.picture, self._seed = picture, seed
        self.zoom = pixels_per_point(picture.shape[1], picture.shape[0])
        self.regions = mean_shift_regions(picture)
        edges = edge_tangent_flow(picture)
        contrast = np.hypot(edges[..., 0], edges[..., 1])
        self._hold = np.clip(contrast * 1.5 + self.regions.borders - 0.12, 0, 1) ** 2
        self._flow = diffuse(edges, self._hold, _REST_ANGLE)

    def soften(self, image: Floats, radius: float) -> Floats:
        return blurred(image, radius * self.zoom)

    def directions(self, radius: float, freedom: float = 0.0) -> Floats:
        """The angle of the flow at each pixel, as a brush of this radius feels it.

        With `freedom`, the hand changes direction from patch to patch where no edge guides it.
        """
        flow = angles(self.soften(self._flow, radius))
        return flow + freedom * self.wander(14, 0) * (1 - self.detail(6))

    def detail(self, radius: float) -> Floats:
        """How much there is to see nearby, from 0 to 1."""
        return np.minimum(self.soften(self._hold, radius) * 4, 1)

    def wander(self, size: float, stream: int) -> Floats:
        """Smooth noise of deviation about 1, with bumps of this size; another for each `stream`."""
        height, width = self._hold.shape
        cells = [int(side / self.zoom / size) + 2 for side in (height, width)]
        white = np.random.default_rng([self._seed, stream]).standard_normal(cells, np.float32)
        return np.asarray(cv2.resize(white, (width, height), interpolation=cv2.INTER_CUBIC))
