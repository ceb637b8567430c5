"""The photographs that the scene network learns from, and their targets.

COCO's photographs have boundaries and kinds, and those of single objects have an outline. Kinds
that are not known come from a linear probe on DINOv2, which is fitted on COCO's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import timm
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt
from scipy.special import softmax
from skimage.segmentation import find_boundaries
from sklearn.linear_model import LogisticRegression

from artjudge.imaging.backbones.checkpoints import DINOV2_SMALL
from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import decode
from artjudge.painter.analysis.scene import KINDS
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.training.datasets import UNLABELLED, coco, coco_classes
from artjudge.painter.training.scene.network import normalised

SIDE = 512
"""Pictures and targets are squeezed to a square with this side."""

_THUMBNAIL_SIDE, _ALIKE, _SAME = 16, 0.92, 0.99  # pixels, and correlations
_WIDEST_GAP, _LINE_BLUR, _LINE_GAIN = 6, 0.9, 1.3  # pixels, pixels, and a gain
_DINO_SIDE, _GRID, _DINO_BLOCKS = 448, 32, (8, 11)
_PROBE_PENALTY, _PROBE_EVERY = 0.004, 3
_KIND_BY_NAME = {
    "tree-merged": "foliage",
    "potted plant": "foliage",
    "grass-merged": "grass",
    "flower": "thing",
    "dining table": "other",
}
_KIND_BY_SUPERCATEGORY = {
    "person": "figure",
    "animal": "figure",
    "accessory": "figure",
    "food-stuff": "thing",
    "building": "building",
    "sky": "sky",
    "water": "water",
}


@dataclass(frozen=True, eq=False)
class Example:
    planes: NDArray[np.uint8]
    """(4 + len(KINDS), SIDE, SIDE): red, green, blue, the boundaries, and each kind's share."""
    has_boundaries: bool


def kind_numbers(regions: Path) -> NDArray[np.uint8]:
    """For each of COCO's classes, its place in `KINDS`."""
    numbers = np.full(256, UNLABELLED, np.uint8)
    for row in coco_classes(regions):
        kind = _KIND_BY_NAME.get(row["name"]) or _KIND_BY_SUPERCATEGORY.get(row["supercategory"])
        kind = kind or ("thing" if int(row["is_object"]) else "other")
        numbers[int(row["index"])] = KINDS.index(kind)
    return numbers


def examples(shared: Path) -> list[Example]:
    """The sets overlap, so a photograph like one that is kept for measuring is left out."""
    regions = shared / "regions"
    measured = np.array(
        [
            _thumbnail(decode(path))
            for folder in (shared / "corpus/test/photo", regions / "coco/test")
            for path in folder.glob("*.jpg")
        ]
    )
    labelled = list(coco(regions, "train"))
    outlined = [(pixels, _without_gaps(classes)) for pixels, classes in labelled]
    for path in sorted((regions / "foreground").glob("*.jpg")):
        mask = cv2.GaussianBlur(decode(path.with_suffix(".png"))[..., 0], (0, 0), 2)
        outlined.append((decode(path), (mask > 127).astype(np.uint8)))
    thumbnails = np.array([_thumbnail(pixels) for pixels, _ in outlined])
    sources = [*labelled, *((pixels, None) for pixels, _ in outlined[len(labelled) :])]
    sources += [(decode(path), None) for path in sorted(shared.glob("corpus/train/photo/*.jpg"))]
    sources = [pair for pair in sources if (measured @ _thumbnail(pair[0])).max() < _ALIKE]

    numbers = kind_numbers(regions)
    squares = [_square(pixels, cv2.INTER_AREA) for pixels, _ in sources]
    known = [_square(numbers[classes]) for _, classes in sources if classes is not None]
    found = []
    for square, kinds in zip(squares, _kinds(squares, known), strict=True):
        likeness = thumbnails @ _thumbnail(square)
        has_boundaries = bool(likeness.max() > _SAME)
        lines = _lines(_square(outlined[likeness.argmax()][1])) * has_boundaries
        targets = np.rint(np.concatenate([lines[None], kinds]) * 255).astype(np.uint8)
        found.append(Example(np.concatenate([square.transpose(2, 0, 1), targets]), has_boundaries))
    return found


def _kinds(squares: Sequence[Pixels], known: Sequence[NDArray[np.uint8]]) -> Iterator[Floats]:
    """Each picture's shares, (len(KINDS), SIDE, SIDE). `known` labels the first few pictures."""
    dino = timm.create_model(DINOV2_SMALL, pretrained=True, img_size=_DINO_SIDE).eval()
    cells = np.stack([_cells(dino, square) for square in squares])
    inputs = np.concatenate(cells[: len(known)])[::_PROBE_EVERY]
    wanted = np.ravel([_square(labels, side=_GRID) for labels in known])[::_PROBE_EVERY]
    inputs, wanted = inputs[wanted != UNLABELLED], wanted[wanted != UNLABELLED]
    probe = LogisticRegression(C=1 / (2 * _PROBE_PENALTY * len(wanted)), max_iter=300)
    probe.fit(inputs, wanted)
    for number, picture in enumerate(cells):
        logits = np.full((_GRID**2, len(KINDS)), -30, np.float32)
        logits[:, probe.classes_] = probe.predict_log_proba(picture)
        shares = softmax(_square(logits.reshape(_GRID, _GRID, -1), cv2.INTER_LINEAR), axis=2)
        if number < len(known):
            labels = known[number][..., None]
            shares = np.where(labels == UNLABELLED, shares, labels == np.arange(len(KINDS)))
        yield shares.transpose(2, 0, 1)


@torch.no_grad()
def _cells(dino: Any, square: Pixels) -> Floats:
    small = torch.from_numpy(_square(square, cv2.INTER_LINEAR, _DINO_SIDE)).permute(2, 0, 1)
    blocks = dino.get_intermediate_layers(normalised(small[None] / 255), _DINO_BLOCKS, norm=True)
    return torch.cat([F.layer_norm(block[0], block.shape[2:]) for block in blocks], dim=1).numpy()


def _without_gaps(classes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A thin unlabelled gap between two objects would give their boundary two lines."""
    distance, nearest = distance_transform_edt(classes == UNLABELLED, return_indices=True)
    return np.where(distance < _WIDEST_GAP, classes[*nearest], classes)


def _lines(labels: NDArray[np.uint8]) -> Floats:
    lines = cv2.GaussianBlur(find_boundaries(labels).astype(np.float32), (0, 0), _LINE_BLUR)
    return np.minimum(_LINE_GAIN * lines, 1)


def _square(
    image: NDArray[Any], method: int = cv2.INTER_NEAREST_EXACT, side: int = SIDE
) -> NDArray[Any]:
    return cv2.resize(image, (side, side), interpolation=method)


def _thumbnail(pixels: Pixels) -> NDArray[np.float64]:
    small = _square(pixels, cv2.INTER_AREA, _THUMBNAIL_SIDE).mean(axis=2)
    centred = (small - small.mean()).ravel()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))
