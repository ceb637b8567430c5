"""Where objects end and what kind each is, by a small network that OpenCV runs.

Unlike a gradient, it passes over the edges of shadows and textures.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from artjudge.painter.strokes.plan import Floats
from artjudge.weights.store import SHIPPED

WEIGHTS = SHIPPED / "painter/scene.onnx"
SIDE = 384
"""The network sees the picture squeezed to a square with this side."""
KINDS = ("other", "sky", "foliage", "grass", "water", "building", "thing", "figure")
"""A figure is a person or an animal, and a thing is any other object, such as a jug or a bus."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Probabilities, in float32."""

    boundaries: Floats
    """(H, W). It peaks along thin lines."""
    kinds: Floats
    """(len(KINDS), SIDE / 2, SIDE / 2)."""

    def share(self, kind: str) -> Floats:
        """How likely each pixel is to show one of `KINDS`, (H, W)."""
        return np.asarray(cv2.resize(self.kinds[KINDS.index(kind)], self.boundaries.shape[::-1]))


def parse_scene(picture: Floats, weights: Path = WEIGHTS) -> Scene:
    """`picture` is float32 (H, W, 3) sRGB, from 0 to 1."""
    network = cv2.dnn.readNetFromONNX(np.fromfile(weights, np.uint8))
    square = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    network.setInput(cv2.dnn.blobFromImage(square))
    (boundaries,), (kinds,) = network.forward(["boundaries", "kinds"])
    boundaries = cv2.resize(boundaries[0], picture.shape[1::-1])
    return Scene(np.asarray(boundaries, np.float32), np.array(kinds, np.float32))
