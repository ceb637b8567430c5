"""The learned segmenter: a linear head on DINOv2's cells that tells objects from their setting."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import PINNED
from artjudge.imaging.patches import PATCH_SIDE
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import Floats, Mask
from artjudge.weights.store import SHIPPED, read_model

BACKBONE = "vit_small_patch14_dinov2.lvd142m"
WEIGHTS = SHIPPED / "painter/segmenter.safetensors"
KIND = "segmenter"
GRID = 16

_BLOCKS = (9, 12)


class CellFeatures:
    """Maps a picture, squeezed to a square, to one vector for each of its GRID x GRID cells."""

    def __init__(self, backbone_dir: Path | None = None, device: str = "cpu") -> None:
        self.backbone = Backbone(PINNED[BACKBONE], Runtime(backbone_dir, device))

    def __call__(self, pixels: NDArray[np.uint8]) -> Floats:
        (seen,) = self.backbone.run(np.rint(squared(pixels)[None] * 255).astype(np.uint8), _BLOCKS)
        cells = np.stack([seen.tokens[block] for block in _BLOCKS], axis=1)
        return (cells / np.linalg.norm(cells, axis=2, keepdims=True)).reshape(GRID**2, -1)


class LearnedSegmenter:
    """`head` is "learned", fitted on photographs, or "adapted", fitted further for paintings."""

    def __init__(self, head: str, backbone_dir: Path | None = None) -> None:
        _, heads = read_model(WEIGHTS, KIND)
        self._head = heads[head]
        self._features = CellFeatures(backbone_dir)

    def __call__(self, pixels: NDArray[np.uint8]) -> Mask:
        return foreground(self._head, self._features(pixels), pixels)


def squared(pixels: NDArray[np.uint8]) -> Floats:
    square = cv2.resize(pixels, (PATCH_SIDE, PATCH_SIDE), interpolation=cv2.INTER_AREA)
    return square.astype(np.float32) / 255


def probabilities(head: Floats, cells: Floats) -> Floats:
    """Each cell's probability of showing an object. `head` ends with its bias."""
    return 1 / (1 + np.exp(-(cells @ head[:-1] + head[-1])))


def foreground(head: Floats, cells: Floats, pixels: NDArray[np.uint8]) -> Mask:
    """The cells' verdicts, drawn onto the picture's own edges by a guided filter."""
    guide = squared(pixels)
    coarse = cv2.resize(probabilities(head, cells).reshape(GRID, GRID), (PATCH_SIDE, PATCH_SIDE))
    rough = np.dstack([coarse] * 3).astype(np.float32)
    guide_mean, rough_mean = blurred(guide, 6), blurred(rough, 6)
    covariance = blurred(guide * rough, 6) - guide_mean * rough_mean
    slope = covariance / (blurred(guide * guide, 6) - guide_mean**2 + 1e-3)
    fitted = blurred(slope, 3) * guide + blurred(rough_mean - slope * guide_mean, 3)
    return np.asarray((fitted.mean(axis=2) + coarse) / 2 > 0.5)
