"""The labelled pictures that the painter's models are fitted on, in a folder `regions`."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from artjudge.imaging.colour import Pixels
from artjudge.imaging.decode import decode

UNLABELLED = 255


def coco_classes(regions: Path) -> list[dict[str, str]]:
    """Each class's `index`, `name`, `supercategory` and `is_object`."""
    with (regions / "coco/classes.csv").open() as table:
        return list(csv.DictReader(table))


def coco(regions: Path, split: str) -> Iterator[tuple[Pixels, NDArray[np.uint8]]]:
    """Each photograph, with the class of each pixel, or `UNLABELLED`."""
    for path in sorted((regions / "coco" / split).glob("*.jpg")):
        with Image.open(path.with_suffix(".png")) as classes:
            yield decode(path), np.asarray(classes)


def people_boxes(regions: Path) -> dict[str, list[list[int]]]:
    """Left, top, right and bottom of each person, by the painting's path in the corpus."""
    boxes: dict[str, list[list[int]]] = {}
    with (regions / "people-in-paintings.csv").open() as table:
        for row in csv.DictReader(table):
            box = [max(0, int(row[key])) for key in ("xmin", "ymin", "xmax", "ymax")]
            boxes.setdefault(row["path"], []).append(box)
    return boxes
