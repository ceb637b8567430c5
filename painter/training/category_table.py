"""Fit the table of regions that abstraction is measured with (Zhao and Zhu 2010).

Each training photograph enters as it is, and plainly painted in every medium, so that the look of
paint alone is not taken for ambiguity. The kernel's sharpness and the strength of co-occurrence are
chosen by the log loss on held-out photographs.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from artjudge.imaging.colour import Pixels
from artjudge.painter.abstraction.beliefs import Chances, propagate
from artjudge.painter.abstraction.descriptors import Projection, pooled, steady_cells
from artjudge.painter.abstraction.evidence import CategoryTable
from artjudge.painter.abstraction.parsing import parse
from artjudge.painter.abstraction.tree import SIDE, ParseTree
from artjudge.painter.media import MEDIA
from artjudge.painter.planning import Painter
from artjudge.painter.render import render
from artjudge.painter.segmentation.learned import CellFeatures
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.training.datasets import coco, coco_classes

# COCO's supercategories, merged until 100 photographs hold several of each.
CATEGORIES = {
    "person": "person",
    "animal": "animal",
    "vehicle": "vehicle",
    "food": "food food-stuff",
    "tableware": "kitchen",
    "furniture": "furniture furniture-stuff",
    "appliance": "appliance electronic",
    "object": "indoor accessory sports outdoor raw-material",
    "textile": "textile",
    "plant": "plant",
    "ground": "ground floor",
    "sky": "sky",
    "water": "water",
    "rock": "solid",
    "building": "building structural",
    "wall": "wall ceiling window",
}
_MERGED = {part: name for name, parts in CATEGORIES.items() for part in parts.split()}
COUNT = len(CATEGORIES)
DIMENSIONS = 32
CONTENT_DIMENSIONS = 64
PURITY = 0.6
LEAST_SEGMENT = 0.01
FOLDS = 5
SHARPNESSES = (9, 10, 11, 12, 13, 15)
STRENGTHS = (0.1, 0.15, 0.25, 0.5, 1)


@dataclass
class LabelledPhotograph:
    """One photograph. Its masks are the tree's nodes, and then COCO's own segments."""

    pixels: Pixels
    tree: ParseTree
    masks: NDArray[np.bool_]
    cover: Floats
    """(masks, categories): the share of each mask that has each label."""
    views: list[Floats]
    """The masks' descriptors in the photograph, and then in any paintings of it."""


def synonyms(regions: Path) -> dict[str, str]:
    names = {}
    for key, row in itertools.product(("supercategory", "name"), coco_classes(regions)):
        words = row[key].replace("-", " ").split()
        names[" ".join(words)] = _MERGED[row["supercategory"]]
        names[" ".join(w for w in words if w not in ("merged", "other", "stuff"))] = _MERGED[
            row["supercategory"]
        ]
    return {name: category for name, category in names.items() if name not in CATEGORIES}


def examples(
    regions: Path, split: str, features: CellFeatures, media: Sequence[str] = ()
) -> Iterator[LabelledPhotograph]:
    category_of = np.full(256, COUNT)
    for row in coco_classes(regions):
        category_of[int(row["index"])] = list(CATEGORIES).index(_MERGED[row["supercategory"]])
    planners = [Painter(Settings(medium=medium)).plan for medium in media]
    for pixels, classes in coco(regions, split):
        truth = np.asarray(cv2.resize(classes, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST))
        cells = steady_cells(features, pixels)
        tree = parse(pixels, cells)
        segments = truth == np.arange(255)[:, None, None]
        masks = np.concatenate([tree.masks(), segments[segments.mean((1, 2)) > LEAST_SEGMENT]])
        cover = [np.bincount(category_of[truth[m]], minlength=COUNT + 1) / m.sum() for m in masks]
        painted = [steady_cells(features, render(plan(pixels))) for plan in planners]
        views = [pooled(view, masks) for view in (cells, *painted)]
        yield LabelledPhotograph(pixels, tree, masks, np.array(cover)[:, :COUNT], views)


def projection(points: Floats, nuisances: Floats, dimensions: int, shrinkage: float) -> Projection:
    """Onto the directions in which the points spread most, for the spread of the nuisances."""
    noise = nuisances.astype(float).T @ nuisances / len(nuisances)
    noise += shrinkage * np.trace(noise) / len(noise) * np.eye(len(noise))
    directions = eigh(np.cov(points.T), noise)[1][:, -dimensions:]
    return Projection(points.mean(axis=0), directions.astype(np.float32))


def content_projection(training: Sequence[LabelledPhotograph]) -> Projection:
    plain, *painted = (
        np.concatenate(view) for view in zip(*(e.views for e in training), strict=True)
    )
    return projection(plain, np.concatenate(np.array(painted) - plain), CONTENT_DIMENSIONS, 0.5)


def fit(training: Sequence[LabelledPhotograph]) -> CategoryTable:
    """A table whose `by_content` is a stand-in, and whose `compatibility` holds plain counts."""
    pure = [(photograph, photograph.cover.max(axis=1) > PURITY) for photograph in training]
    points = np.concatenate([view[keep] for photograph, keep in pure for view in photograph.views])
    labels = np.concatenate([e.cover[keep].argmax(axis=1) for e, keep in pure for _ in e.views])
    means = {label: points[labels == label].mean(axis=0) for label in np.unique(labels)}
    by_category = projection(points, points - [means[label] for label in labels], DIMENSIONS, 1)
    counts = np.full((COUNT, COUNT), 0.5)
    for photograph in training:
        of_node = photograph.cover.argmax(axis=1)
        children = np.arange(1, len(photograph.tree.parents))
        np.add.at(counts, (of_node[list(photograph.tree.parents[1:])], of_node[children]), 1)
    stored: tuple[Any, Any] = by_category(points).astype(np.float16), labels.astype(np.uint8)
    return CategoryTable(tuple(CATEGORIES), {}, "", 0, by_category, by_category, *stored, counts)


def tuned(table: CategoryTable, sharpness: float, strength: float) -> CategoryTable:
    """Balanced so that no evidence stays no evidence, whatever the tree (Sinkhorn's scaling)."""
    compatibility = table.compatibility**strength
    for _ in range(200):
        compatibility /= compatibility.sum(axis=0)
        compatibility /= compatibility.sum(axis=1, keepdims=True)
    return replace(table, sharpness=sharpness, compatibility=compatibility)


def verdicts(
    table: CategoryTable, held_out: Sequence[LabelledPhotograph]
) -> Iterator[tuple[float, int, Chances]]:
    """For each mostly labelled region: its share, its true category, and the beliefs about it."""
    for photograph in held_out:
        tree = photograph.tree
        evidence = table.evidence(photograph.views[0][: len(tree.parents)])
        beliefs = propagate(tree.parents, evidence, table.compatibility)
        for node, share in zip(tree.regions, tree.shares, strict=True):
            if photograph.cover[node].sum() > 0.5:
                yield share, int(photograph.cover[node].argmax()), beliefs[node]


def best_table(
    training: Sequence[LabelledPhotograph], sharpnesses: Sequence[float] = SHARPNESSES
) -> CategoryTable:
    folds = [
        (fit([e for i, e in enumerate(training) if i % FOLDS != fold]), fold)
        for fold in range(FOLDS)
    ]
    losses = {}
    for choice in itertools.product(sharpnesses, STRENGTHS):
        rows = [
            (share, -np.log(beliefs[truth]))
            for table, fold in folds
            for share, truth, beliefs in verdicts(tuned(table, *choice), training[fold::FOLDS])
        ]
        shares, surprises = zip(*rows, strict=True)
        losses[choice] = np.average(surprises, weights=shares)
    best = min(losses, key=losses.__getitem__)
    return tuned(fit(training), *best)


def fit_category_table(shared: Path, path: Path) -> None:
    features, regions = CellFeatures(), shared / "regions"
    training = list(examples(regions, "train", features, tuple(MEDIA)))
    table = replace(best_table(training), by_content=content_projection(training))
    replace(table, synonyms=synonyms(regions), revision=features.backbone.source.revision).write(
        path
    )
