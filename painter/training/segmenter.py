"""Fit the segmenter's two heads.

`learned` sees labelled photographs. `adapted` follows Wang 2023, 4.1.3: it also sees them restyled
toward each movement, and then real paintings under its own confident labels.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression

from artjudge.imaging.colour import Pixels
from artjudge.imaging.labels.reading import read_labels
from artjudge.painter.planning import plan
from artjudge.painter.render import render
from artjudge.painter.segmentation import learned as segmenter
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.training.datasets import coco, coco_classes, people_boxes
from artjudge.weights.store import write_model

MOVEMENTS = ("realism", "impressionism", "post_impressionism", "expressionism")
STRENGTHS = (0.1, 0.3, 1, 3)
FOLDS = 3
PAINTINGS_A_MOVEMENT = 40
CONFIDENT = 0.85
BANDS = 4
STROKES = 1200


def object_masks(regions: Path, split: str) -> Iterator[tuple[Pixels, Floats]]:
    """Each photograph, with a mask: 1 on objects, 0 on their setting, NaN where unlabelled."""
    is_object = np.full(256, np.nan, np.float32)
    for row in coco_classes(regions):
        is_object[int(row["index"])] = int(row["is_object"])
    return ((pixels, is_object[classes]) for pixels, classes in coco(regions, split))


def cell_labels(mask: Floats) -> Floats:
    grid = (segmenter.GRID, segmenter.GRID)
    objects, setting = (
        cv2.resize((mask == value).astype(np.float32), grid, interpolation=cv2.INTER_AREA).ravel()
        for value in (1, 0)
    )
    return np.where(objects + setting > 0.5, objects > setting, np.nan)


def bands(pixels: Pixels) -> list[Floats]:
    """A Laplacian pyramid in Lab, from fine to coarse."""
    level: Floats = np.asarray(cv2.cvtColor(segmenter.squared(pixels), cv2.COLOR_RGB2Lab))
    pyramid = []
    for _ in range(BANDS):
        smaller = cv2.pyrDown(level)
        pyramid.append(level - cv2.pyrUp(smaller))
        level = np.asarray(smaller)
    return [*pyramid, level]


def restyled(content: Pixels, painting: Pixels) -> Pixels:
    """AdaIN on pyramid bands: each takes the painting's mean and deviation."""
    levels: list[Floats] = []
    for ours, theirs in zip(bands(content)[::-1], bands(painting)[::-1], strict=True):
        gain = np.minimum(theirs.std((0, 1)) / (ours.std((0, 1)) + 1e-3), 3)
        band = (ours - ours.mean((0, 1))) * gain + theirs.mean((0, 1))
        levels.append(cv2.pyrUp(levels[-1]) + band if levels else band)
    return np.rint(cv2.cvtColor(levels[-1], cv2.COLOR_Lab2RGB).clip(0, 1) * 255).astype(np.uint8)


def fit(cells: Floats, labels: Floats, strength: float) -> Floats:
    cells, labels = cells.reshape(labels.size, -1), labels.ravel()
    known = ~np.isnan(labels)
    model = LogisticRegression(C=strength, max_iter=300).fit(cells[known], labels[known])
    return np.append(model.coef_, model.intercept_).astype(np.float32)


def best_strength(cells: Floats, labels: Floats) -> float:
    """By the log loss on held-out photographs."""
    folds = np.arange(len(cells)) % FOLDS

    def loss(strength: float, fold: int) -> float:
        head = fit(cells[folds != fold], labels[folds != fold], strength)
        predicted = segmenter.probabilities(head, cells[folds == fold])
        return -np.nanmean(np.log(1 - np.abs(labels[folds == fold] - predicted) + 1e-6))

    return min(STRENGTHS, key=lambda strength: sum(loss(strength, fold) for fold in range(FOLDS)))


def training_paintings(shared: Path) -> dict[str, list[Pixels]]:
    """By movement, leaving out every artist of the paintings that the heads are measured on."""
    rows = read_labels(shared / "corpus")
    measured = people_boxes(shared / "regions")
    artists = {row.artist for row in rows if row.picture.relative in measured}
    rows = [row for row in rows if row.split != "test" and row.artist not in artists]
    return {
        movement: [row.picture.load() for row in works[:PAINTINGS_A_MOVEMENT]]
        for movement in MOVEMENTS
        if (works := [row for row in rows if row.movement == movement])
    }


def fit_segmenter(shared: Path, path: Path) -> None:
    features = segmenter.CellFeatures()
    paintings = training_paintings(shared)
    photographs, masks = zip(*object_masks(shared / "regions", "train"), strict=True)
    cells = np.stack([features(photograph) for photograph in photographs])
    labels = np.stack([cell_labels(mask) for mask in masks])
    strength = best_strength(cells, labels)
    learned = fit(cells, labels, strength)

    all_cells, all_labels = list(cells), list(labels)
    brushed = [render(plan(photograph, Settings(strokes=STROKES))) for photograph in photographs]
    for movement, works in paintings.items():
        for index, content in enumerate(photographs if movement == "realism" else brushed):
            all_cells.append(features(restyled(content, works[index % len(works)])))
        all_labels.extend(labels)
    # The same photographs five times over are no reason to trust them five times as much.
    weaker = strength / (1 + len(paintings))
    on_restyled = fit(np.stack(all_cells), np.stack(all_labels), weaker)

    for work in (work for works in paintings.values() for work in works):
        all_cells.append(features(work))
        predicted = segmenter.probabilities(on_restyled, all_cells[-1])
        sure = np.maximum(predicted, 1 - predicted) > CONFIDENT
        all_labels.append(np.where(sure, predicted > 0.5, np.nan))
    heads = {"learned": learned, "adapted": fit(np.stack(all_cells), np.stack(all_labels), weaker)}
    header = {
        "backbone": segmenter.BACKBONE,
        "revision": features.backbone.source.revision,
        "C": strength,
    }
    write_model(path, segmenter.KIND, header, heads)
