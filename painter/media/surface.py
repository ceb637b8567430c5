"""What every medium's canvas or paper has in common. It is given strokes, never the source."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.grain import noise_table
from artjudge.painter.strokes.plan import Floats, Plan, Strokes, pixels_per_point


class Tools(NamedTuple):
    """What a compiled loop needs to make one mark."""

    zoom: float
    outline: NDArray[np.float64]
    templates: NDArray[np.uint8]
    noise: Floats
    rough: float


class Surface(ABC):
    def __init__(self, plan: Plan, width: int, height: int) -> None:
        self.shape = (height, width)
        self.zoom = pixels_per_point(width, height)
        self.ground = np.array(plan.ground, np.float32)
        self.noise = noise_table(plan.seed)
        brush = plan.brush
        self.tools = Tools(self.zoom, brush.outline, brush.templates, self.noise, brush.roughness)
        self.prepare()

    def primed(self) -> Floats:
        """(H, W, 4): the ground's colour, and a spare channel at zero."""
        height, width = self.shape
        return np.tile(np.tile(np.append(self.ground, np.float32(0)), (width, 1)), (height, 1, 1))

    @abstractmethod
    def prepare(self) -> None:
        """Make the blank surface."""

    @abstractmethod
    def lay(self, strokes: Strokes) -> None:
        """Add strokes, all of one layer."""

    def settle(self) -> None:  # noqa: B027 - oil has nothing to do
        """Finish a layer: let it dry, or rub it in."""

    @abstractmethod
    def view(self) -> NDArray[np.uint8]:
        """The picture as it stands, (H, W, 3) sRGB."""
