"""DINOv2 and SigLIP on ONNX Runtime with 8-bit weights: twice torch's speed, without torch."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.imaging.backbones.activations import Activations, Floats, spanning_blocks
from artjudge.imaging.backbones.checkpoints import (
    DINOV2_BASE,
    DINOV2_SMALL,
    SIGLIP,
    SIGLIP2,
    Pretrained,
)
from artjudge.imaging.backbones.smoothing import load_smoothing
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import PATCH_SIDE
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.support.workers import map_in_order

_GRAPH_VERSION = 2  # in the cache's key
_DEPTH = 12


@dataclass(frozen=True)
class _Architecture:
    cell: int
    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    pooled: bool
    """By attention after the last block, in place of a class token."""


_DINOV2 = _Architecture(14, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225), pooled=False)
_SIGLIP = _Architecture(16, (0.5,), (0.5,), pooled=True)
ARCHITECTURES = {
    DINOV2_BASE: _DINOV2,
    DINOV2_SMALL: _DINOV2,
    SIGLIP: _SIGLIP,
    SIGLIP2: _SIGLIP,
}


class Int8Vit:
    """One view at a time, on the calling thread, so no result depends on a batch or a thread count.

    Calls from several threads run side by side. Each layer is a graph of its own, so that a reader
    pays only for the depth that it needs; `cache` keeps them quantised between runs.
    """

    def __init__(self, source: Pretrained, checkpoint: Path, cache: FeatureCache | None) -> None:
        self._source, self._checkpoint, self._cache = source, checkpoint, cache
        self._architecture = ARCHITECTURES[source.name]
        self._layers: list[Callable[[Floats], Floats]] = []
        self._loading = threading.Lock()

    def __call__(self, views: Pixels, depth: int | None) -> list[Activations]:
        depth = depth or _DEPTH
        names = ["patch_embed", *(f"blocks.{index}" for index in range(depth))]
        names += ["attn_pool"] * (self._architecture.pooled and depth == _DEPTH)
        with self._loading:
            if missing := names[len(self._layers) :]:
                self._layers += list(map_in_order(self._load, missing))
        return [self._run(view, len(names)) for view in views]

    def _run(self, view: Pixels, layers: int) -> Activations:
        shape = self._architecture
        grid = PATCH_SIDE // shape.cell
        plain = ((view / 255 - shape.mean) / shape.deviation).astype(np.float32)
        cells = plain.reshape(grid, shape.cell, grid, shape.cell, 3).transpose(0, 2, 4, 1, 3)
        outputs = [cells.reshape(grid * grid, -1)]
        for layer in self._layers[:layers]:
            outputs.append(layer(outputs[-1]))
        blocks = dict(enumerate(outputs[2 : 2 + _DEPTH], 1))
        return Activations(
            {block: tokens[-grid * grid :] for block, tokens in blocks.items()},
            {block: tokens[0] for block, tokens in blocks.items() if not shape.pooled},
            spanning_blocks(_DEPTH),
            outputs[-1][0] if len(outputs) > 2 + _DEPTH else None,
        )

    def _load(self, layer: str) -> Callable[[Floats], Floats]:
        key = f"graph {_GRAPH_VERSION} {self._source} {layer}"
        if stored := self._cache and self._cache.get_bytes(key):
            return run_graph(stored)
        from artjudge.imaging.backbones.vit_graph import layer_graph  # onnx is slow to import

        graph = layer_graph(VitWeights(self._checkpoint), layer, load_smoothing(self._source))
        if self._cache:
            self._cache.put_bytes(key, graph)
        return run_graph(graph)


def run_graph(graph: bytes) -> Callable[[Floats], Any]:
    import onnxruntime  # which a run that finds all its pictures in the cache does without

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda values: session.run(None, {"x": values})[0]
