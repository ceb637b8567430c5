"""Fit the segmenter's two heads into weights/segmenter.safetensors.

`learned` sees labelled photographs. `adapted` follows Wang 2023, 4.1.3: it also sees them restyled
toward each movement, and then real paintings under its own confident labels.
"""

import csv

import cv2
import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression

from artjudge.api.paint_settings import Settings
from artjudge.imaging.decode import decode
from artjudge.imaging.labels.reading import read_labels
from artjudge.painter import segmenter
from artjudge.painter.render import render
from artjudge.weights.store import write_model
from benchmarks.common import parser

MOVEMENTS = ("realism", "impressionism", "post_impressionism", "expressionism")
STRENGTHS = (0.1, 0.3, 1, 3)
FOLDS = 3
PAINTINGS_A_MOVEMENT = 40
CONFIDENT = 0.85
BANDS = 4
STROKES = 1200


def coco(regions, split):
    """Each photograph, with a mask: 1 on objects, 0 on their setting, NaN where unlabelled."""
    is_object = np.full(256, np.nan, np.float32)
    with (regions / "coco/classes.csv").open() as table:
        for row in csv.DictReader(table):
            is_object[int(row["index"])] = int(row["is_object"])
    for path in sorted((regions / "coco" / split).glob("*.jpg")):
        yield decode(path), is_object[np.asarray(Image.open(path.with_suffix(".png")))]


def people_boxes(regions):
    boxes = {}
    with (regions / "people-in-paintings.csv").open() as table:
        for row in csv.DictReader(table):
            box = [max(0, int(row[key])) for key in ("xmin", "ymin", "xmax", "ymax")]
            boxes.setdefault(row["path"], []).append(box)
    return boxes


def cell_labels(mask):
    grid = (segmenter.GRID, segmenter.GRID)
    objects, setting = (
        cv2.resize((mask == value).astype(np.float32), grid, interpolation=cv2.INTER_AREA).ravel()
        for value in (1, 0)
    )
    return np.where(objects + setting > 0.5, objects > setting, np.nan)


def bands(pixels):
    """A Laplacian pyramid in Lab, from fine to coarse."""
    level, pyramid = cv2.cvtColor(segmenter.squared(pixels), cv2.COLOR_RGB2Lab), []
    for _ in range(BANDS):
        smaller = cv2.pyrDown(level)
        pyramid.append(level - cv2.pyrUp(smaller))
        level = smaller
    return [*pyramid, level]


def restyled(content, painting):
    """AdaIN on pyramid bands: each takes the painting's mean and deviation."""
    level = None
    for ours, theirs in zip(bands(content)[::-1], bands(painting)[::-1], strict=True):
        gain = np.minimum(theirs.std((0, 1)) / (ours.std((0, 1)) + 1e-3), 3)
        band = (ours - ours.mean((0, 1))) * gain + theirs.mean((0, 1))
        level = band if level is None else cv2.pyrUp(level) + band
    return np.rint(cv2.cvtColor(level, cv2.COLOR_Lab2RGB).clip(0, 1) * 255).astype(np.uint8)


def fit(cells, labels, strength):
    cells, labels = np.concatenate(cells), np.concatenate(labels)
    known = ~np.isnan(labels)
    model = LogisticRegression(C=strength, max_iter=300).fit(cells[known], labels[known])
    return np.append(model.coef_, model.intercept_).astype(np.float32)


def best_strength(cells, labels):
    """By the log loss on held-out photographs."""
    folds = np.arange(len(cells)) % FOLDS

    def loss(strength, fold):
        head = fit(cells[folds != fold], labels[folds != fold], strength)
        predicted = segmenter.probabilities(head, cells[folds == fold])
        return -np.nanmean(np.log(1 - np.abs(labels[folds == fold] - predicted) + 1e-6))

    return min(STRENGTHS, key=lambda strength: sum(loss(strength, fold) for fold in range(FOLDS)))


def training_paintings(shared):
    """By movement, leaving out every artist of the paintings that the heads are measured on."""
    rows = read_labels(shared / "corpus")
    measured = people_boxes(shared / "regions")
    artists = {row.artist for row in rows if row.picture.relative in measured}
    rows = [row for row in rows if row.split != "test" and row.artist not in artists]
    return {
        movement: [row.picture.load() for row in rows if row.movement == movement][
            :PAINTINGS_A_MOVEMENT
        ]
        for movement in MOVEMENTS
    }


def main():
    shared = parser(__doc__).parse_args().shared
    features = segmenter.CellFeatures()
    paintings = training_paintings(shared)
    print({movement: len(works) for movement, works in paintings.items()})
    photographs, masks = zip(*coco(shared / "regions", "train"), strict=True)
    cells = np.stack([features(photograph) for photograph in photographs])
    labels = np.stack([cell_labels(mask) for mask in masks])
    strength = best_strength(cells, labels)
    learned = fit(cells, labels, strength)

    all_cells, all_labels = list(cells), list(labels)
    plan = Settings(strokes=STROKES).load()
    brushed = [render(plan(photograph)) for photograph in photographs]
    for movement, works in paintings.items():
        for index, content in enumerate(photographs if movement == "realism" else brushed):
            all_cells.append(features(restyled(content, works[index % len(works)])))
        all_labels.extend(labels)
    # The same photographs five times over are no reason to trust them five times as much.
    weaker = strength / (1 + len(paintings))
    on_restyled = fit(all_cells, all_labels, weaker)

    for work in (work for works in paintings.values() for work in works):
        all_cells.append(features(work))
        predicted = segmenter.probabilities(on_restyled, all_cells[-1])
        sure = np.maximum(predicted, 1 - predicted) > CONFIDENT
        all_labels.append(np.where(sure, predicted > 0.5, np.nan))
    heads = {"learned": learned, "adapted": fit(all_cells, all_labels, weaker)}
    header = {
        "backbone": segmenter.BACKBONE,
        "revision": features.checkpoint.revision,
        "C": strength,
    }
    write_model(segmenter.WEIGHTS, segmenter.KIND, header, heads)
    print(f"Wrote {segmenter.WEIGHTS} (C = {strength})")


if __name__ == "__main__":
    main()
