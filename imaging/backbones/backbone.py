"""A frozen backbone, wherever it runs."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from artjudge.imaging.backbones.activations import Activations
from artjudge.imaging.backbones.checkpoints import (
    PINNED,
    SIGLIP,
    SIGLIP2,
    Pretrained,
    find_checkpoint,
    verified,
)
from artjudge.imaging.backbones.devices import AUTO, resolve_device
from artjudge.imaging.backbones.int8_vit import ARCHITECTURES, Int8Vit
from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.cache import FeatureCache

if TYPE_CHECKING:
    from artjudge.imaging.backbones.torch_network import TorchNetwork

Arithmetic = Literal["int8", "float32", "float16"]

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Runtime:
    """Where and how a backbone runs."""

    backbone_dir: Path | None = None
    device: str = AUTO
    cache: bool = True
    ray: str | None = None
    float32: bool = False
    """Forgo int8 on a CPU, and float16 on a GPU."""

    def feature_cache(self) -> FeatureCache | None:
        return FeatureCache() if self.cache else None


class Backbone:
    """Loads its network when it is first run. It can be pickled, and shared between threads.

    Args:
        source: The pretrained weights.
        runtime: Where it runs. `auto` takes a GPU if one works.
        tuned: A fine-tuned checkpoint, in place of the pretrained one.
    """

    def __init__(self, source: Pretrained, runtime: Runtime, tuned: Path | None = None) -> None:
        self.source, self.tuned = source, tuned
        # Chosen here, once: a worker that is sent this backbone must not choose another.
        self.runtime = replace(runtime, device=resolve_device(runtime.device))
        self._int8: Int8Vit | None = None
        self._networks: dict[int, TorchNetwork] = {}

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_int8": None, "_networks": {}}

    def sibling(self, source: Pretrained) -> Backbone:
        """Another pretrained backbone with this one's runtime."""
        other = copy(self)  # which leaves the networks behind, as pickling does
        other.source, other.tuned = source, None
        return other

    @property
    def arithmetic(self) -> Arithmetic:
        # Older releases of torch have no autocast on Apple's GPUs.
        if self.runtime.float32 or self.runtime.device == "mps":
            return "float32"
        if self.runtime.device != "cpu":
            return "float16"
        return "int8" if self._is_pinned and self.source.name in ARCHITECTURES else "float32"

    @property
    def _is_pinned(self) -> bool:
        """Whether it has the very weights that artjudge knows under its name."""
        known = PINNED.get(self.source.name)
        return known is not None and known.revision == self.source.revision

    def __str__(self) -> str:
        """Everything that shapes its activations."""
        return f"{self.source} {self.arithmetic}"

    def run(self, views: Pixels, blocks: Sequence[int] = ()) -> list[Activations]:
        """NumPy activations of each of uint8 (n, side, side, 3) views.

        The network runs as far as the last of `blocks`, or else to its end.
        """
        depth = max(blocks, default=None)
        if self.arithmetic != "int8":
            half = self.arithmetic == "float16"
            return self.torch_network(views.shape[1]).on_host(views, depth, half)
        return [self.int8_network()(view, depth) for view in views]

    def int8_network(self) -> Int8Vit:
        with _LOADING:
            if not self._int8:
                self._int8 = Int8Vit(self.source, self.checkpoint(), self.runtime.feature_cache())
        return self._int8

    def torch_network(self, side: int) -> TorchNetwork:
        """On its device, for views of `side` pixels."""
        with _LOADING:
            if side not in self._networks:
                self._networks[side] = self._load_in_torch(side)
        return self._networks[side]

    def _load_in_torch(self, side: int) -> TorchNetwork:
        from artjudge.imaging.backbones import torch_siglip  # imports torch

        checkpoint, device = self.checkpoint(), self.runtime.device
        if self._is_pinned and self.source.name in (SIGLIP, SIGLIP2) and side == torch_siglip.SIDE:
            return torch_siglip.TorchSiglip(checkpoint, device, self.arithmetic == "float16")
        from artjudge.imaging.backbones.timm_network import TimmNetwork  # slow to import

        return TimmNetwork(self.source, checkpoint, bool(self.tuned), side, device)

    def checkpoint(self) -> Path:
        """The verified file of its weights, downloaded if need be."""
        cache = self.runtime.feature_cache()
        if self.tuned:
            return verified(self.tuned, self.source, cache)
        return find_checkpoint(self.source, self.runtime.backbone_dir, cache)
