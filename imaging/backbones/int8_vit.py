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
from artjudge.imaging.support.cache import BYTES, FeatureCache, code_digest, get_or_compute
from artjudge.imaging.support.workers import map_in_order

_GRAPH_CODE = [f"artjudge.imaging.backbones.{name}" for name in ("vit_graph", "vit_weights")]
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
        self._layers: dict[tuple[str, int], Callable[[Floats], Floats]] = {}
        self._loading = threading.Lock()

    def __call__(self, view: Pixels, depth: int | None) -> Activations:
        """Of one uint8 (side, side, 3) view, as far as block `depth`, or else to the end."""
        shape, depth = self._architecture, depth or _DEPTH
        # A layer is its name and the side that it is built for, which only the first depends on.
        layers = [("patch_embed", len(view)), *((f"blocks.{index}", 0) for index in range(depth))]
        layers += [("attn_pool", 0)] * (shape.pooled and depth == _DEPTH)
        with self._loading:
            if missing := [layer for layer in layers if layer not in self._layers]:
                self._layers.update(zip(missing, map_in_order(self._load, missing), strict=True))

        grid = len(view) // shape.cell
        plain = ((view / 255 - shape.mean) / shape.deviation).astype(np.float32)
        cells = plain.reshape(grid, shape.cell, grid, shape.cell, 3).transpose(0, 2, 4, 1, 3)
        outputs = [cells.reshape(grid * grid, -1)]
        for layer in layers:
            outputs.append(self._layers[layer](outputs[-1]))
        blocks = dict(enumerate(outputs[2 : 2 + _DEPTH], 1))
        return Activations(
            {block: tokens[-grid * grid :] for block, tokens in blocks.items()},
            {block: tokens[0] for block, tokens in blocks.items() if not shape.pooled},
            spanning_blocks(_DEPTH),
            outputs[-1][0] if len(outputs) > 2 + _DEPTH else None,
        )

    def _load(self, layer: tuple[str, int]) -> Callable[[Floats], Floats]:
        def build() -> bytes:
            from artjudge.imaging.backbones.vit_graph import layer_graph  # onnx is slow to import

            name, side = layer
            weights = VitWeights(self._checkpoint)
            return layer_graph(weights, name, load_smoothing(self._source), side=side)

        key = f"graph {code_digest(*_GRAPH_CODE, imports=False)} {self._source} {layer}"
        return run_graph(get_or_compute(self._cache, key, build, BYTES))


def run_graph(graph: bytes) -> Callable[[Floats], Any]:
    import onnxruntime  # which a run that finds all its pictures in the cache does without

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda values: session.run(None, {"x": values})[0]
