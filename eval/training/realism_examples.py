"""Generate realism's examples and pass them through the backbone, into a folder that resumes.

The folder keeps more than the shipped model reads, so that other readouts can be tried without
another pass. Generated pictures that have no rating yet are saved in its `to-rate`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from artjudge.imaging.backbones.activations import standardised
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.copies import matches, signature
from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.labels.table import read_rows
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.views import squashed
from artjudge.recognizer.imitations.faults import source_showing
from artjudge.recognizer.model import PHOTO
from artjudge.recognizer.realism.examples import Example, Group, Kind, itself
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.map_training import cell_levels
from artjudge.recognizer.realism.rows import CellSample, RealismRow
from artjudge.weights.store import Arrays, read_model, write_model

TO_RATE = "to-rate"
BLOCKS = (2, 4, 6, 8, 10, 12)
CELL_BLOCKS = BLOCKS[:-1]
_CELLS, _REGION_CELLS = 6, 48  # kept of each example for the map, and of one with a region
_FOLDS = 5
_FURTHER = ("regions/coco/train/*.jpg", "regions/foreground/*.jpg", "photos/*.jpg")
_COLUMNS = ("path", "detail", "rating")
_ARRAYS = ("embedding", "means", "deviations", "cells", "places", "spoilt")
_KIND = "group of realism examples"


@dataclass(frozen=True)
class Source:
    picture: Picture
    kind: Kind
    artist: str
    fold: int
    family: str = ""
    rating: float | None = None

    @property
    def name(self) -> str:
        return Path(self.picture.name).stem


def shipped_sources(shared: Path) -> list[Source]:
    """The corpus's training works and others' programs, and photographs that the corpus lacks.

    Digital art is left out: it is neither a hand's marks nor a program's.
    """
    rows = read_labels(shared / "corpus")
    table = read_rows(shared / "corpus/labels.csv", {name: [name] for name in _COLUMNS}, _COLUMNS)
    by_path = {cells["path"]: cells for _, cells in table}
    sources = []
    for row in rows:
        family, rating = (by_path[row.picture.relative][name] for name in _COLUMNS[1:])
        kind: Kind = "photograph" if row.label == PHOTO else "real"
        if row.split == "synthetic":
            kind = "generative" if family == "generative" else "program"
        elif row.split != "train" or row.label == "digital":
            continue
        known = float(rating) if rating else None
        sources.append(Source(row.picture, kind, row.artist, row.fold or 0, family, known))
    further = collect([path for pattern in _FURTHER for path in sorted(shared.glob(pattern))])
    in_corpus = [signature(row.picture.load()) for row in rows if row.label == PHOTO]
    twins = matches([signature(picture.load()) for picture in further], in_corpus)
    return sources + [
        Source(picture, "photograph", "", 1 + index % _FOLDS)
        for index, picture in enumerate(further)
        if twins[index] < 0
    ]


def read_group(
    source: Source,
    group: Group,
    backbone: Backbone,
    readout: Readout,
    ratings: Mapping[str, float],
    folder: Path,
) -> list[tuple[RealismRow, CellSample]]:
    """Each example of the group, which is made and measured if `folder` lacks it.

    A real work that shows through its repainting is of the kind `composite`: no fault, but an
    example for the map.
    """
    path = folder / f"{group}.safetensors"
    if not path.exists():
        _measure(source, group, backbone, ratings, path)
    header, arrays = read_model(path, _KIND, "Remove it.")
    own = group.recipe is itself
    found: list[tuple[RealismRow, CellSample]] = []
    for number, record in enumerate(header["examples"]):
        stored = {name: arrays[f"{number} {name}"] for name in _ARRAYS}
        features = [
            stored["embedding"],
            *(stored["means"][BLOCKS.index(block)] for block in readout.whole_means),
            *(stored["deviations"][BLOCKS.index(block)] for block in readout.whole_deviations),
        ]
        composite = source.kind == "real" and record["fault"] == source_showing.__name__
        row = RealismRow(
            kind="composite" if composite else record["kind"],
            features=np.concatenate(features),
            fold=source.fold,
            rating=ratings.get(f"{group} {number}", source.rating if own and not number else None),
            change=record["change"],
            fault=record["fault"],
            maker=source.artist if own else record["maker"],
            family=source.family if own else "",
        )
        original = found[0][0] if found else row
        spoilt = stored["spoilt"].astype(np.float32)
        levels = cell_levels(original.level, row.fault, spoilt, composite)
        found.append((row, CellSample(stored["cells"], stored["places"].astype(np.intp), levels)))
    return found


def _measure(
    source: Source, group: Group, backbone: Backbone, ratings: Mapping[str, float], path: Path
) -> None:
    records = []
    arrays: Arrays = {}
    for number, example in enumerate(group.examples(source.picture.load(), source.kind)):
        records.append({n: getattr(example, n) for n in ("kind", "maker", "change", "fault")})
        arrays |= {f"{number} {name}": a for name, a in _arrays(example, backbone).items()}
        if example.to_rate and f"{group} {number}" not in ratings:
            with replacing(path.parent / TO_RATE / f"{group} {number}.png") as draft:
                Image.fromarray(example.pixels).save(draft, compress_level=1)
    write_model(path, _KIND, {"examples": records}, arrays)


def _arrays(example: Example, backbone: Backbone) -> Arrays:
    view = squashed(np.ascontiguousarray(example.pixels))
    [activations] = backbone.run(view[None])
    tokens = {block: standardised(activations.tokens[block]) for block in BLOCKS}
    cells = np.hstack([tokens[block] for block in CELL_BLOCKS])
    places, spoilt = np.random.default_rng(view.sum()).permutation(len(cells)), np.zeros(len(cells))
    if example.region is not None:
        grid = (math.isqrt(len(cells)),) * 2
        mask = Image.fromarray(example.region.astype(np.float32))
        spoilt = np.asarray(mask.resize(grid, Image.Resampling.BOX)).ravel()
        inside = spoilt[places] > 0.5
        places = np.concatenate([places[inside][: _REGION_CELLS // 2], places[~inside]])
    places = places[: _CELLS if example.region is None else _REGION_CELLS]
    arrays = {
        "embedding": np.asarray(activations.embedding),
        "means": np.stack([cells.mean(axis=0) for cells in tokens.values()]),
        "deviations": np.stack([cells.std(axis=0) for cells in tokens.values()]),
        "cells": cells[places],
        "places": places,
        "spoilt": spoilt[places],
    }
    return {name: array.astype(np.float16) for name, array in arrays.items()}
