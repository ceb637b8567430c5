"""Patches to features: one pass through a frozen backbone, which both judges then read."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError

from artjudge.imaging.backbones.checkpoints import (
    Checkpoint,
    checkpoint_at,
    find_checkpoint,
    wrong_weights,
)
from artjudge.imaging.backbones.descriptors import (
    ChannelReduction,
    Floats,
    Stages,
    moments,
    reduction_arrays,
    reductions_from,
    standardised,
)
from artjudge.imaging.backbones.devices import resolve_device
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.workers import map_in_order

Pixels = NDArray[np.uint8]
Network = Callable[[Pixels], Sequence[Stages]]

VERSION = 1
"""Part of every cache key: raise it with any change to decoding, patches or descriptors."""

_INT8_WIDTHS = {"vit_small_patch14_dinov2.lvd142m": 384, "vit_base_patch14_dinov2.lvd142m": 768}

_LOADING = threading.Lock()
_SAMPLE_CELLS = 128  # of each patch, to fit the channel reductions on
_HALF_MAX = float(np.finfo(np.float16).max)


@dataclass(frozen=True)
class Column:
    """What is read from which backbone, for each patch."""

    backbone: str
    """A timm name."""
    blocks: tuple[int, ...] = ()
    """A transformer's blocks, from 1, read by their Grams and moments. Without any, the paper's
    way: five Gram stages that span the network, and its last layer."""
    gram_channels: int = 64


@dataclass(frozen=True)
class Runtime:
    """Where and how a backbone runs."""

    backbone_dir: Path | None = None
    device: str = "auto"
    cache: bool = True
    ray: str | None = None
    float32: bool = False
    """Forgo int8 on the CPU."""


@dataclass(eq=False)
class Backbone:
    """Loads its network when a patch first misses the cache. Threads may share it."""

    column: Column
    runtime: Runtime
    revision: str
    reductions: tuple[ChannelReduction, ...] = ()
    tuned: Path | None = None
    """A fine-tuned checkpoint, in place of the pretrained one."""
    keep_features: bool = False
    """Write features to the cache. They are large, so judging keeps only what it makes of them."""
    _network: Network | None = field(default=None, init=False, repr=False)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_network": None}

    @cached_property
    def precision(self) -> str:
        if resolve_device(self.runtime.device) != "cpu":
            return "float16"
        quantisable = self.column.backbone in _INT8_WIDTHS and self.column.blocks
        return "int8" if quantisable and not (self.runtime.float32 or self.tuned) else "float32"

    @property
    def gram_sizes(self) -> list[int]:
        """Features are each stage's Gram matrix, of these lengths, and then the summary."""
        sides = [reduction.directions.shape[1] for reduction in self.reductions]
        return [side * (side + 1) // 2 for side in sides]

    def describe(self, patches: Pixels) -> NDArray[np.float16]:
        """(n, features) from (n, 224, 224, 3)."""
        cache = FeatureCache() if self.runtime.cache else None
        keys = [self.cache_key(patch) for patch in patches]
        found = [cache.get(key) if cache else None for key in keys]
        rows = {index: entry["features"] for index, entry in enumerate(found) if entry}
        if missing := [index for index in range(len(patches)) if index not in rows]:
            for index, stages in zip(missing, self.tokens(patches[missing]), strict=True):
                rows[index] = self.features(stages)
                if cache and self.keep_features:
                    cache.put(keys[index], {"features": rows[index]})
        return np.stack([rows[index] for index in range(len(patches))])

    def features(self, stages: Stages) -> NDArray[np.float16]:
        parts = [r.gram(tokens[1:]) for r, tokens in zip(self.reductions, stages, strict=True)]
        parts += map(moments, stages) if self.column.blocks else [stages[-1][0]]
        return np.concatenate(parts).clip(-_HALF_MAX, _HALF_MAX).astype(np.float16)

    def tokens(self, patches: Pixels) -> Sequence[Stages]:
        with _LOADING:
            network = self._network = self._network or self._load()
        if self.column.blocks:
            return [[standardised(tokens) for tokens in stages] for stages in network(patches)]
        return network(patches)

    def fit_reductions(self, sample: Pixels) -> None:
        """Find each stage's principal channels on (n, 224, 224, 3) patches.

        They are cached too: a refit that differed by rounding would void every cached feature.
        """
        cache = FeatureCache() if self.runtime.cache else None
        key = f"reductions {self._network_identity} {hashlib.sha256(sample.tobytes()).hexdigest()}"
        arrays = cache.get(key) if cache else None
        if arrays is None:
            rng = np.random.default_rng(0)
            cells = [
                [rng.permutation(tokens[1:])[:_SAMPLE_CELLS] for tokens in stages]
                for (stages,) in map_in_order(self.tokens, sample[:, None])
            ]
            arrays = reduction_arrays(
                ChannelReduction.fit(np.concatenate(stage), self.column.gram_channels)
                for stage in zip(*cells, strict=True)
            )
            if cache:
                cache.put(key, arrays)
        self.reductions = reductions_from(arrays)

    def cache_key(self, patch: Pixels) -> str:
        return f"{self._identity} {hashlib.sha256(patch.tobytes()).hexdigest()}"

    @cached_property
    def _identity(self) -> str:
        parts = (part.tobytes() for r in self.reductions for part in (r.centre, r.directions))
        fitted = hashlib.sha256(b"".join(parts)).hexdigest()
        return f"patch {self._network_identity} {fitted}"

    @property
    def _network_identity(self) -> str:
        return f"{VERSION} {self.column} {self.revision} {self.precision}"

    def checkpoint(self) -> Checkpoint:
        name = self.column.backbone
        folder = self.runtime.backbone_dir
        found = checkpoint_at(self.tuned) if self.tuned else find_checkpoint(name, folder)
        if found.revision != self.revision:
            raise ArtjudgeError(
                f"{found.path} is revision {found.revision} of {name}, but this judge was fitted "
                f"on revision {self.revision}. Point --backbone-dir at that one, download the file "
                "again if it is damaged, or fit a new judge with `artjudge train`."
            )
        return found

    def _load(self) -> Network:
        path = self.checkpoint().path
        if self.precision == "int8":
            from artjudge.imaging.backbones.int8_vit import Int8Vit

            try:
                vit = Int8Vit(path, self.column.blocks)
            except (KeyError, ValueError, SafetensorError) as error:
                raise wrong_weights(path, self.column.backbone, error) from error
            if vit.width != _INT8_WIDTHS[self.column.backbone]:
                raise wrong_weights(path, self.column.backbone, f"it is {vit.width} channels wide")
            return vit.tokens
        from artjudge.imaging.backbones.timm_network import TimmNetwork

        network = TimmNetwork(self.column.backbone, path, self.column.blocks, bool(self.tuned))
        return network.to(resolve_device(self.runtime.device)).tokens


def unit_cells(tokens: Floats) -> Floats:
    """A stage's cells, each scaled to unit length."""
    return np.asarray(tokens[1:] / (np.linalg.norm(tokens[1:], axis=1, keepdims=True) + 1e-12))
