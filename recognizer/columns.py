"""Views to features: each through its column's backbone and descriptor, or from the cache."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Activations, Floats
from artjudge.imaging.backbones.backbone import Backbone, Passes, Runtime
from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.workers import map_in_order
from artjudge.imaging.views import Views
from artjudge.recognizer.descriptors import DESCRIPTORS, ChannelReduction
from artjudge.recognizer.designs import Column, Design

Reductions = tuple[ChannelReduction, ...]

_SAMPLE_CELLS = 128  # of each view, to fit the channel reductions on
_HALF_MAX = float(np.finfo(np.float16).max)


@dataclass(frozen=True, eq=False)
class Extractor:
    """One column, ready to run. Its features are a Gram matrix a block, and then a summary."""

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

    def describe(self, views: Pixels, passes: Passes | None = None) -> NDArray[np.float16]:
        """(n, features) from (n, 224, 224, 3)."""
        cache = self.backbone.runtime.feature_cache()
        keys = [self.cache_key(view) for view in views]
        found = [cache.get(key) if cache else None for key in keys]
        rows = {index: entry["features"] for index, entry in enumerate(found) if entry}
        missing = [index for index in range(len(views)) if index not in rows]
        run = (passes or Passes()).of(
            self.backbone, views[missing], () if self.pooled else self.column.blocks
        )
        for index, activations in zip(missing, run, strict=True):
            rows[index] = self.features(activations)
            if cache and self.keep_features:
                cache.put(keys[index], {"features": rows[index]})
        return np.stack([rows[index] for index in range(len(views))])

    def cells(self, view: Pixels, passes: Passes | None = None) -> dict[int, Floats]:
        """By block, the (cells, channels) of one view that its Gram matrices are made of."""
        (activations,) = (passes or Passes()).of(self.backbone, view[None], self.column.blocks)
        return DESCRIPTORS[self.column.descriptor].cells(activations, self.column.blocks)

    def features(self, activations: Activations) -> NDArray[np.float16]:
        descriptor = DESCRIPTORS[self.column.descriptor]
        cells = descriptor.cells(activations, self.column.blocks)
        parts = [r.gram(each) for r, each in zip(self.reductions, cells.values(), strict=True)]
        parts += descriptor.summarise(activations, cells)
        return np.concatenate(parts).clip(-_HALF_MAX, _HALF_MAX).astype(np.float16)

    def fitted(self, sample: Pixels) -> Extractor:
        """With each block's principal channels on (n, 224, 224, 3) views.

        They are cached too: a refit that differed by rounding would void every cached feature.
        """
        cache = self.backbone.runtime.feature_cache()
        key = f"reductions {self.cache_key(sample)}"
        arrays = cache.get(key) if cache else None
        if arrays is None:
            rng = np.random.default_rng(0)
            cells = [
                [rng.permutation(each)[:_SAMPLE_CELLS].copy() for each in blocks.values()]
                for blocks in map_in_order(self.cells, sample)
            ]
            arrays = reduction_arrays(
                ChannelReduction.fit(np.concatenate(block), self.column.gram_channels)
                for block in zip(*cells, strict=True)
            )
            if cache:
                cache.put(key, arrays)
        return replace(self, reductions=reductions_from(arrays))

    def cache_key(self, view: Pixels) -> str:
        return f"{self._identity} {hashlib.sha256(view.tobytes()).hexdigest()}"

    @cached_property
    def _identity(self) -> str:
        fitted = hashlib.sha256(b"".join(map(bytes, reduction_arrays(self.reductions).values())))
        return f"view {self.column} {self.backbone} {fitted.hexdigest()}"


def extractors_of(
    design: Design,
    runtime: Runtime,
    reductions: Sequence[Reductions] = (),
    tuned: Path | None = None,
) -> list[Extractor]:
    """One for each column. Columns with one backbone share it."""
    backbones = {each.backbone: Backbone(each.backbone, runtime, tuned) for each in design.columns}
    return [
        Extractor(column, backbones[column.backbone], reductions[index] if reductions else ())
        for index, column in enumerate(design.columns)
    ]


def describe(
    views: Views,
    numbers: Sequence[int],
    extractors: Sequence[Extractor],
    passes: Passes | None = None,
) -> NDArray[np.float16]:
    """One row for each of the patches `numbers`, column after column.

    A column of the whole picture is the same in every row, and gives one row by itself.
    """
    apart = passes and passes.side_by_side and extractors[0].backbone.arithmetic == "int8"
    jobs = []
    for each in extractors:
        seen = (
            views.whole[None]
            if each.column.view == "whole"
            else views.patches.pixels[list(numbers)]
        )
        jobs += [(each, batch) for batch in (seen[:, None] if apart else [seen])]
    rows: dict[Extractor, list[NDArray[np.float16]]] = {each: [] for each in extractors}
    run = map_in_order if apart else map
    for (each, _), found in zip(
        jobs, run(lambda j: j[0].describe(j[1], passes), jobs), strict=True
    ):
        rows[each].extend(found)
    count = max(map(len, rows.values()))
    return np.hstack([np.broadcast_to(each, (count, len(each[0]))) for each in rows.values()])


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
