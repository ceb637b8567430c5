"""The features that a judge learns from: of each work, its altered copies, and made-up pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.extraction import PictureFeatures, extract, find_work, prepared_views
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.colour import Pixels
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.patches import most_textured
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.augmentation import examples as made
from artjudge.recognizer.columns import Extractor, describe, extractors_of
from artjudge.recognizer.designs import Column, Design
from artjudge.recognizer.model import PHOTO, Floats
from artjudge.recognizer.taxonomy import is_cropped
from artjudge.recognizer.training import ColumnLayout, Example, Layout

_REDUCTION_SAMPLE = 200
_MOST_REPRODUCED = 700  # works that get a poorer copy: more would only add to the time
_NON_ARTWORKS = (20, 200)  # fewest and most
_FRESH = (4, 120)
_SEEDS = 2**32


@dataclass(frozen=True)
class Measured:
    """A training picture's features."""

    digest: str
    whole: PictureFeatures
    cropped: PictureFeatures | None
    """Of the rectangle that was found in it, if any."""
    example: Example

    @property
    def features(self) -> PictureFeatures:
        """Whichever of the two a right verdict would come from."""
        return self.cropped if self.cropped and is_cropped(self.example.work.label) else self.whole


def fitted_extractors(
    works: Sequence[Labelled], design: Design, runtime: Runtime, tuned: Path | None = None
) -> list[Extractor]:
    """With channel reductions fitted on works chosen by content, whatever the order of files."""
    chosen = sorted((work.picture for work in works), key=lambda picture: picture.digest())
    views = [
        Views(picture.load(design.sizes.decode), sizes=design.sizes)
        for picture in chosen[:_REDUCTION_SAMPLE]
    ]

    def sample(column: Column) -> Pixels:
        if column.view == "whole":
            return np.stack([of_work.whole for of_work in views])
        count = design.patches
        return np.stack(
            [
                of_work.patches.pixels[most_textured(of_work.patches, count)[number % count]]
                for number, of_work in enumerate(views)
            ]
        )

    return [
        replace(extractor, keep_features=True).fitted(sample(extractor.column))
        for extractor in extractors_of(design, runtime, tuned=tuned)
    ]


def measure(
    works: Sequence[Labelled],
    design: Design,
    extractors: Sequence[Extractor],
    progress: Progress | None,
) -> list[Measured]:
    reproduced_share = _MOST_REPRODUCED / len(works)
    measured = []
    for of_work in map_in_order(lambda w: _measure(w, design, extractors, reproduced_share), works):
        measured.append(of_work)
        if progress:
            progress(len(measured), len(works))
    return measured


def _measure(
    work: Labelled, design: Design, extractors: Sequence[Extractor], reproduced_share: float
) -> Measured:
    digest, pixels = work.picture.digest(), work.picture.load(design.sizes.decode)
    own = whole = extract(Views(pixels, sizes=design.sizes), design, extractors)
    other = cropped = None
    if found := find_work(design, work.picture, pixels):
        other = cropped = extract(Views(found[1], sizes=design.sizes), design, extractors)
        cropped.plain["signature"] = whole.plain["signature"]
        if is_cropped(work.label):
            pixels, own, other = found[1], cropped, whole
    seed = made.seed_of(digest)
    drift = none = own.learned[:0]
    if seed / _SEEDS < reproduced_share:
        drift = _drift(pixels, own, seed, design, extractors)
    copies = made.filtered(pixels, seed) if work.label == PHOTO else ()
    filtered = [one_row(copy, seed + n, design, extractors) for n, (_, copy) in enumerate(copies)]
    other_view = other.learned if other else None
    example = Example(work, own.learned, drift, np.concatenate([none, *filtered]), other_view)
    return Measured(digest, whole, cropped, example)


def _drift(
    pixels: Pixels, own: PictureFeatures, seed: int, design: Design, extractors: Sequence[Extractor]
) -> Floats:
    """(1, features): how one patch's row changes in a poorer reproduction."""
    place, mirrored = seed % len(own.learned), seed // 4 % 2
    poorer = Views(made.reproduced(pixels, seed)[:, :: -1 if mirrored else 1], sizes=design.sizes)
    # In a mirror image, each patch is found in its neighbour's place.
    numbers = [number ^ mirrored for number in own.patch_numbers[place:][:1]]
    return np.asarray(
        describe(prepared_views(poorer, design), numbers, extractors) - own.learned[place]
    )


def one_row(pixels: Pixels, seed: int, design: Design, extractors: Sequence[Extractor]) -> Floats:
    """(1, features), with one of the patches that the design would read."""
    views = prepared_views(Views(pixels, sizes=design.sizes), design)
    numbers = most_textured(views.patches, design.patches)
    return describe(views, numbers and [numbers[seed % len(numbers)]], extractors)


def negative_features(design: Design, extractors: Sequence[Extractor], pictures: int) -> Floats:
    seeds = range(np.clip(pictures // 4, *_NON_ARTWORKS))
    rows = map_in_order(lambda seed: one_row(made.negative(seed), seed, design, extractors), seeds)
    return np.concatenate(list(rows))


def fresh_drift(measured: Sequence[Measured], design: Design, whole: Extractor) -> Floats:
    """How compression moves the whole view's features in pictures that programs made."""

    def change(of_work: Measured) -> Floats:
        pixels = of_work.example.work.picture.load(design.sizes.decode)
        pair = made.fresh_and_compressed(pixels, made.seed_of(of_work.digest))
        fresh, compressed = whole.describe(Views(copy, sizes=design.sizes).whole for copy in pair)
        return compressed - fresh

    by_content = sorted(measured, key=lambda of_work: of_work.digest)
    return np.array(list(map_in_order(change, by_content[: np.clip(len(measured) // 10, *_FRESH)])))


def feature_layout(design: Design, extractors: Sequence[Extractor]) -> Layout:
    layout = []
    for extractor in extractors:
        side = design.sizes.whole if extractor.column.view == "whole" else design.sizes.patch
        width = extractor.describe(np.zeros((1, side, side, 3), np.uint8)).size
        sizes = [*extractor.gram_sizes, width - sum(extractor.gram_sizes)]
        layout.append(ColumnLayout(sizes, extractor.column.weight, extractor.pooled))
    return layout
