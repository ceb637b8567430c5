"""Where objects end and what kind each is, by a small network that OpenCV runs.

It was taught by larger models (`painter/training/scene.py`). Unlike a gradient, it ignores the
edge of a shadow, and finds a white jug's side against a white cloth.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from artjudge.painter.strokes.plan import Floats
from artjudge.weights.store import SHIPPED

SIDE = 384
"""The network sees the picture squeezed to a square with this side."""
KINDS = ("other", "sky", "foliage", "grass", "water", "building", "thing", "figure")
"""A figure is a person or an animal, and a thing is any other object, such as a jug or a bus."""


@dataclass(frozen=True, eq=False)
class Scene:
    """Probabilities. The two boundary maps are float32 (H, W), and peak along thin lines."""

    outlines: Floats
    """The boundaries of whole objects."""
    parts: Floats
    """Those, and the boundaries of their parts, such as a sleeve or a window."""
    kinds: Floats
    """(len(KINDS), SIDE / 2, SIDE / 2)."""

    def share(self, kind: str) -> Floats:
        """How likely each pixel is to show one of `KINDS`, (H, W)."""
        return np.asarray(cv2.resize(self.kinds[KINDS.index(kind)], self.outlines.shape[::-1]))


def parse_scene(picture: Floats) -> Scene:
    """`picture` is float32 (H, W, 3) sRGB, from 0 to 1."""
    network = cv2.dnn.readNetFromONNX(np.fromfile(SHIPPED / "painter/scene.onnx", np.uint8))
    square = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    network.setInput(cv2.dnn.blobFromImage(square))
    (boundaries,), (kinds,) = network.forward(["boundaries", "kinds"])
    outlines, parts = (np.asarray(cv2.resize(plane, picture.shape[1::-1])) for plane in boundaries)
    return Scene(outlines, parts, np.array(kinds, np.float32))
