"""Fit the scene network: `python -m artjudge.painter.training.scene SHARED OUTPUT.onnx`.

It needs the extra `scene`, and a GPU, on which it takes minutes.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from artjudge.imaging.backbones.devices import resolve_device
from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import decode
from artjudge.painter.analysis import scene
from artjudge.painter.training.datasets import coco, coco_classes
from artjudge.painter.training.scene_labels import SIDE, UNLABELLED, Teachers
from artjudge.painter.training.scene_network import SceneNetwork, export, train

# Photographs are few, and paintings show objects too.
_PAINTED_MEDIA = ("oil", "acrylic", "gouache", "pastel", "watercolor", "digital")
_PHOTOGRAPHS_SHARE = 0.6  # of what is drawn in training
_THUMBNAIL_SIDE, _SAME_PICTURE = 16, 0.92  # pixels, and a correlation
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


def kind_numbers(regions: Path) -> NDArray[np.uint8]:
    """For each of COCO's classes, its place in `scene.KINDS`."""
    numbers = np.full(256, UNLABELLED, np.uint8)
    for row in coco_classes(regions):
        kind = _KIND_BY_NAME.get(row["name"]) or _KIND_BY_SUPERCATEGORY.get(row["supercategory"])
        kind = kind or ("thing" if int(row["is_object"]) else "other")
        numbers[int(row["index"])] = scene.KINDS.index(kind)
    return numbers


def examples(shared: Path) -> tuple[list[Pixels], list[NDArray[Any]], int]:
    """Square pictures, the kinds of the first few, and how many at the start are photographs.

    The sets overlap, so a photograph that is also kept for measuring is left out.
    """

    def folder(pattern: str) -> list[Pixels]:
        return [_square(decode(path)) for path in sorted(shared.glob(pattern))]

    kept_back = ("corpus/test/photo/*.jpg", "regions/coco/test/*.jpg")
    measured = np.array([_thumbnail(pixels) for pattern in kept_back for pixels in folder(pattern)])

    def is_free(pixels: Pixels) -> bool:
        return bool((measured @ _thumbnail(pixels)).max() < _SAME_PICTURE)

    numbers = kind_numbers(shared / "regions")
    labelled = [pair for pair in coco(shared / "regions", "train") if is_free(pair[0])]
    pictures = [_square(pixels) for pixels, _ in labelled]
    for pattern in ("corpus/train/photo/*.jpg", "regions/foreground/*.jpg"):
        pictures += filter(is_free, folder(pattern))
    photographs = len(pictures)
    for medium in _PAINTED_MEDIA:
        pictures += folder(f"corpus/train/{medium}/*.jpg")
    kinds = [_square(numbers[classes], cv2.INTER_NEAREST_EXACT) for _, classes in labelled]
    return pictures, kinds, photographs


def _square(image: NDArray[Any], method: int = cv2.INTER_AREA) -> NDArray[Any]:
    return cv2.resize(image, (SIDE, SIDE), interpolation=method)


def _thumbnail(pixels: Pixels) -> NDArray[np.float64]:
    small = cv2.resize(pixels, (_THUMBNAIL_SIDE,) * 2, interpolation=cv2.INTER_AREA).mean(axis=2)
    centred = (small - small.mean()).ravel()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))


def fit_scene_network(shared: Path, path: Path) -> None:
    def stacked(arrays: Iterable[NDArray[Any]]) -> torch.Tensor:
        return torch.from_numpy(np.stack(list(arrays))).to(resolve_device("auto"))

    torch.manual_seed(0)
    squares, kinds, photographs = examples(shared)
    pictures = stacked(squares).permute(0, 3, 1, 2)
    teachers = Teachers(pictures[: len(kinds)], stacked(kinds), len(scene.KINDS))
    targets = torch.stack([teachers(picture) for picture in pictures])
    chances = torch.empty(len(pictures), device=pictures.device)
    chances[:photographs] = _PHOTOGRAPHS_SHARE / photographs
    chances[photographs:] = (1 - _PHOTOGRAPHS_SHARE) / (len(pictures) - photographs)
    network = SceneNetwork(len(scene.KINDS))
    train(network, pictures, targets, chances, scene.SIDE)
    export(network, scene.SIDE, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder of corpus/ and regions/")
    parser.add_argument("output", type=Path, help="the ONNX file to write")
    options = parser.parse_args()
    fit_scene_network(options.shared, options.output)
