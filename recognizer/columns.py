"""Views to features: each through its column's backbone and descriptor, or from the cache."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import (
    Activations,
    Array,
    Floats,
    concatenated,
    namespace,
)
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.backbones.readers import Request
from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.cache import get_or_compute
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.descriptors import DESCRIPTORS, ChannelReduction
from artjudge.recognizer.designs import Column, Design

Reductions = tuple[ChannelReduction, ...]

POOLED_WIDTH = 768
"""Of SigLIP's embedding, which ends the features of a `pooled` column."""

_SAMPLE_CELLS = 128  # of each view, to fit the channel reductions on
_HALF_MAX = float(np.finfo(np.float16).max)


@dataclass(frozen=True, eq=False)
class Extractor:
    """One column, as a `Reader`. Its features are a Gram matrix a block, and then a summary."""

    column: Column
    backbone: Backbone
    reductions: Reductions = ()
    keep_features: bool = False
    """Write features to the cache. They are large, so judging keeps only what it makes of them."""

    @property
    def gram_sizes(self) -> list[int]:
        sides = [reduction.directions.shape[1] for reduction in self.reductions]
        return [side * (side + 1) // 2 for side in sides]

    @property
    def stem(self) -> int:
        """How many leading features come from the network's first layer."""
        return sum(self.gram_sizes[: DESCRIPTORS[self.column.descriptor].stem])

    @property
    def pooled(self) -> bool:
        return DESCRIPTORS[self.column.descriptor].pooled

    @property
    def depth(self) -> int | None:
        return None if self.pooled else max(self.column.blocks, default=None)

    @cached_property
    def key(self) -> str:
        fitted = hashlib.sha256(b"".join(map(bytes, reduction_arrays(self.reductions).values())))
        return f"view {self.column} {self.backbone} {fitted.hexdigest()}"

    def cache_key(self, view: Pixels) -> str:
        return f"{self.key} {hashlib.sha256(view.tobytes()).hexdigest()}"

    def reduce(self, activations: Activations) -> Array:
        """float16 (..., features), from the activations of one view or of a batch."""
        descriptor = DESCRIPTORS[self.column.descriptor]
        cells = descriptor.cells(activations, self.column.blocks)
        grams = [
            reduction.gram(tokens, activations.constant)
            for reduction, tokens in zip(self.reductions, cells.values(), strict=True)
        ]
        features = concatenated([*grams, *descriptor.summarise(activations, cells)])
        arrays = namespace(features)
        return arrays.asarray(features.clip(-_HALF_MAX, _HALF_MAX), dtype=arrays.float16)

    def describe(
        self, views: Iterable[Pixels], passes: ForwardPasses | None = None
    ) -> NDArray[np.float16]:
        """(n, features), from n views of uint8 (side, side, 3)."""
        cache, passes = self.backbone.runtime.feature_cache(), passes or ForwardPasses()

        def features_of(view: Pixels) -> NDArray[np.float16]:
            return get_or_compute(
                cache,
                self.cache_key(view),
                lambda: {"features": passes.read(Request(self, (view,)))},
                keep=lambda: self.keep_features,
            )["features"]

        return np.stack([features_of(view) for view in views])

    def cells(self, view: Pixels) -> dict[int, Floats]:
        """By block, the (cells, channels) of one view that its Gram matrices are made of."""
        (activations,) = self.backbone.run(view[None], self.column.blocks)
        return DESCRIPTORS[self.column.descriptor].cells(activations, self.column.blocks)

    def fitted(self, sample: Pixels) -> Extractor:
        """With each block's principal channels on (n, side, side, 3) views.

        They are cached too: a refit that differed by rounding would void every cached feature.
        """

        def fit() -> dict[str, Floats]:
            self.backbone.checkpoint()  # any download happens here, and not in each thread
            rng = np.random.default_rng(0)
            cells = [
                [rng.permutation(tokens)[:_SAMPLE_CELLS].copy() for tokens in blocks.values()]
                for blocks in map_in_order(self.cells, sample)
            ]
            return reduction_arrays(
                ChannelReduction.fit(np.concatenate(block), self.column.gram_channels)
                for block in zip(*cells, strict=True)
            )

        cache = self.backbone.runtime.feature_cache()
        arrays = get_or_compute(cache, f"reductions {self.cache_key(sample)}", fit)
        return replace(self, reductions=reductions_from(arrays))


def extractors_of(
    design: Design,
    runtime: Runtime,
    reductions: Sequence[Reductions] = (),
    tuned: Path | None = None,
) -> list[Extractor]:
    """One for each column. Columns with one backbone share it."""
    sources = {column.backbone for column in design.columns}
    backbones = {source: Backbone(source, runtime, tuned) for source in sources}
    return [
        Extractor(column, backbones[column.backbone], reductions[index] if reductions else ())
        for index, column in enumerate(design.columns)
    ]


def pooled_column(extractors: Iterable[Extractor]) -> Extractor | None:
    """The first whose features end with the embedding of the whole view."""
    whole = (extractor for extractor in extractors if extractor.column.view == "whole")
    return next((extractor for extractor in whole if extractor.pooled), None)


def describe(
    views: Views, numbers: Sequence[int], extractors: Sequence[Extractor]
) -> NDArray[np.float16]:
    """One row for each of the patches `numbers`, column after column."""
    return joined(describe_columns(views, numbers, extractors))


def describe_columns(
    views: Views,
    numbers: Sequence[int],
    extractors: Sequence[Extractor],
    passes: ForwardPasses | None = None,
) -> list[NDArray[np.float16]]:
    """Each column's (views, features): of the whole view, or of the patches `numbers`."""
    passes = passes or ForwardPasses()
    seen = {
        extractor: [views.whole]
        if extractor.column.view == "whole"
        else [views.patches.pixels[number] for number in numbers]
        for extractor in extractors
    }
    passes.expect(Request(extractor, (view,)) for extractor in seen for view in seen[extractor])
    return [extractor.describe(seen[extractor], passes) for extractor in extractors]


def joined(columns: Sequence[NDArray[np.float16]]) -> NDArray[np.float16]:
    """Side by side. The one row of the whole view is repeated for each patch."""
    count = max(map(len, columns))
    return np.hstack([np.broadcast_to(rows, (count, rows.shape[1])) for rows in columns])


def reduction_arrays(reductions: Iterable[ChannelReduction]) -> dict[str, Floats]:
    return {
        f"{stage}.{name}": array
        for stage, reduction in enumerate(reductions)
        for name, array in vars(reduction).items()
    }


def reductions_from(arrays: Mapping[str, Floats]) -> Reductions:
    return tuple(
        ChannelReduction(arrays[f"{stage}.centre"], arrays[f"{stage}.directions"])
        for stage in range(len(arrays) // 2)
    )
