"""A frozen backbone, wherever it runs, and the passes that one picture's readers share."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from artjudge.imaging.backbones.activations import Activations
from artjudge.imaging.backbones.checkpoints import PINNED, Pretrained, find_checkpoint, verified
from artjudge.imaging.backbones.devices import AUTO, resolve_device
from artjudge.imaging.backbones.int8_vit import ARCHITECTURES, Int8Vit
from artjudge.imaging.colour import Pixels
from artjudge.imaging.support.cache import FeatureCache

Arithmetic = Literal["int8", "float32", "float16"]
Network = Callable[[Pixels, int | None], list[Activations]]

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

    `tuned` is a fine-tuned checkpoint, in place of the pretrained one.
    """

    def __init__(self, source: Pretrained, runtime: Runtime, tuned: Path | None = None) -> None:
        self.source, self.tuned = source, tuned
        # Chosen here, once: a Ray worker that is sent this backbone must not choose another.
        self.runtime = replace(runtime, device=resolve_device(runtime.device))
        self._network: Network | None = None

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_network": None}

    @property
    def arithmetic(self) -> Arithmetic:
        if self.runtime.float32:
            return "float32"
        if self.runtime.device != "cpu":
            return "float16"
        name = self.source.name
        known = name in ARCHITECTURES and self.source.revision == PINNED[name].revision
        return "int8" if known else "float32"

    def __str__(self) -> str:
        """Everything that shapes its activations."""
        return f"{self.source} {self.arithmetic}"

    def run(self, views: Pixels, blocks: Sequence[int] = ()) -> list[Activations]:
        """Each of (n, 224, 224, 3) views, as far as the last of `blocks`, or else to the end."""
        with _LOADING:
            network = self._network = self._network or self._load()
        return network(views, max(blocks, default=None))

    def checkpoint(self) -> Path:
        cache = self.runtime.feature_cache()
        if self.tuned:
            return verified(self.tuned, self.source, cache)
        return find_checkpoint(self.source, self.runtime.backbone_dir, cache)

    def _load(self) -> Network:
        if self.arithmetic == "int8":
            return Int8Vit(self.source, self.checkpoint(), self.runtime.feature_cache())
        from artjudge.imaging.backbones.timm_network import TimmNetwork  # imports torch

        network = TimmNetwork(self.source, self.checkpoint(), bool(self.tuned))
        network.to(self.runtime.device)
        return partial(network.activations, half=self.arithmetic == "float16")


class Passes:
    """The activations of one picture's views: a second reader of a view costs no second pass.

    `side_by_side` gives each view a thread, for a picture that has the cores to itself.
    """

    def __init__(self, side_by_side: bool = False) -> None:
        self.side_by_side = side_by_side
        self._done: dict[tuple[str, bytes], Activations] = {}

    def of(
        self, backbone: Backbone, views: Pixels, blocks: Sequence[int] = ()
    ) -> list[Activations]:
        """As `backbone.run`. Readers that go deeper should come first."""
        keys = [(str(backbone), view.tobytes()) for view in views]
        missing = [
            index
            for index, done in enumerate(map(self._done.get, keys))
            if not done or max(blocks or done.stages) not in done.tokens
        ]
        if missing:
            found = backbone.run(views[missing], blocks)
            self._done.update(zip([keys[index] for index in missing], found, strict=True))
        return [self._done[key] for key in keys]
