"""Fit the shipped realism model: `python -m artjudge.eval.training.realism SHARED FILE`.

Features are cached picture by picture, so a run that is cut off resumes.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.copies import matches, signature
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.reading import Labelled, read_labels
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.model import PHOTO
from artjudge.recognizer.realism.examples import Kind, RealismExample, examples_from
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.model import REALISM_BACKBONE
from artjudge.recognizer.realism.training import FittedRealism, RealismRow, fit_realism
from artjudge.weights.store import Arrays

_CACHE_VERSION = 1  # raise it with any change to the examples
_MAP_CELLS = 8  # kept of each example, but all of a composite
_FOLDS = 5
_FURTHER = ("regions/coco/train/*.jpg", "regions/foreground/*.jpg")
_COLUMNS = ("path", "detail")


def train_realism(
    sources: Sequence[tuple[Labelled, Kind]], backbone: Backbone, readout: Readout
) -> FittedRealism:
    """From pictures that have folds, each with its kind."""
    ordered = sorted(sources, key=lambda source: source[0].picture.digest())
    measured = map_in_order(lambda source: _measure(*source, backbone, readout), ordered)
    return fit_realism([each for examples in measured for each in examples], readout)


def shipped_sources(shared: Path) -> list[tuple[Labelled, Kind]]:
    """The corpus's training works and others' programs, and photographs that the corpus lacks.

    Digital art is left out: it is neither a hand's marks nor a program's.
    """
    rows = read_labels(shared / "corpus")
    table = read_rows(shared / "corpus/labels.csv", {n: [n] for n in _COLUMNS}, _COLUMNS)
    generative = {cells["path"] for _, cells in table if cells["detail"] == "generative"}
    sources: list[tuple[Labelled, Kind]] = []
    for row in rows:
        if row.split == "synthetic":
            sources.append((row, "generative" if row.picture.relative in generative else "program"))
        elif row.split == "train" and row.label != "digital":
            sources.append((row, "photograph" if row.label == PHOTO else "real"))
    further = collect([path for each in _FURTHER for path in sorted(shared.glob(each))])
    known = [signature(row.picture.load()) for row in rows if row.label == PHOTO]
    twins = matches([signature(each.load()) for each in further], known)
    return sources + [
        (Labelled(picture, PHOTO, fold=1 + index % _FOLDS), "photograph")
        for index, picture in enumerate(further)
        if twins[index] < 0
    ]


def _measure(work: Labelled, kind: Kind, backbone: Backbone, readout: Readout) -> list[RealismRow]:
    digest, cache = work.picture.digest(), backbone.runtime.feature_cache()
    key = f"realism examples {_CACHE_VERSION} {backbone} {readout} {kind} {digest}"
    stored = cache.get(key) if cache else None
    if stored is None:
        stored = {}
        examples = examples_from(work.picture.load(), kind, seed=int(digest[:8], 16))
        for number, example in enumerate(examples):
            arrays = _arrays(example, backbone, readout)
            stored |= {f"{number} {name}": array for name, array in arrays.items()}
        if cache:
            cache.put(key, stored)
    measured = []
    for number in range(sum(name.endswith(" features") for name in stored)):
        named, change = stored[f"{number} words"].tobytes().decode().split(" ")
        measured.append(
            RealismRow(
                kind=named,
                grade=stored[f"{number} grade"].item(),
                change=change,
                features=stored[f"{number} features"],
                cells=stored[f"{number} cells"],
                repainted=stored[f"{number} repainted"],
                artist=work.artist,
                fold=work.fold or 0,
            )
        )
    return measured


def _arrays(example: RealismExample, backbone: Backbone, readout: Readout) -> Arrays:
    views = Views(np.ascontiguousarray(example.pixels))
    features, cells = readout.describe(views, backbone)
    repainted = np.empty(0)
    if example.repainted is None:
        cells = np.random.default_rng(example.pixels.sum()).permutation(cells)[:_MAP_CELLS]
    else:
        mask = Image.fromarray(example.repainted)
        side, box = math.isqrt(len(cells)), np.multiply(views.box, mask.size * 2)
        repainted = np.asarray(mask.resize((side, side), Image.Resampling.BOX, tuple(box))).ravel()
    halves: Arrays = {"features": features, "cells": cells, "repainted": repainted}
    return {name: array.astype(np.float16) for name, array in halves.items()} | {
        "grade": np.array([example.grade], np.float32),
        "words": np.frombuffer(f"{example.kind} {example.change}".encode(), np.uint8),
    }


def fit_shipped_realism(shared: Path) -> FittedRealism:
    backbone = Backbone(REALISM_BACKBONE, Runtime(device="cpu"))
    return train_realism(shipped_sources(shared), backbone, Readout())


if __name__ == "__main__":
    shared, file = map(Path, sys.argv[1:])
    fit_shipped_realism(shared).final.write(file)
