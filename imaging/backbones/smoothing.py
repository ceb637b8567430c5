"""Per-channel statistics that let a transformer's linear layers lose less to 8-bit rounding.

`python -m artjudge.imaging.backbones.smoothing NAME PICTURE...` measures them for a pinned
backbone. They shape the features that models are fitted on, so a released file never changes.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, Pretrained, find_checkpoint
from artjudge.imaging.colour import Pixels
from artjudge.weights.store import SHIPPED, read_model, write_model

_KIND = "backbone's smoothing"
# A channel that the sample pictures never excite must not be magnified without limit.
_SMALLEST_SPREAD = 0.5  # of the median channel's


def load_smoothing(source: Pretrained) -> dict[str, Floats]:
    """By linear layer, (2, inputs): each channel's mean and scale. Empty if none is shipped."""
    if not _path(source).exists():
        return {}
    _, arrays = read_model(_path(source), _KIND, "Install artjudge again.")
    return {layer: values.astype(np.float32) for layer, values in arrays.items()}


def measure_smoothing(source: Pretrained, views: Pixels) -> dict[str, Floats]:
    """What `load_smoothing` gives, from a float32 pass over (n, side, side, 3) views."""
    import torch

    from artjudge.imaging.backbones.timm_network import TimmNetwork

    network = TimmNetwork(source, find_checkpoint(source))
    layers = {
        module: f"blocks.{name}"
        for name, module in network.model.blocks.named_modules()
        if isinstance(module, torch.nn.Linear)
    }
    smoothing = {}

    def record(layer: Any, inputs: tuple[torch.Tensor]) -> None:
        tokens = inputs[0].flatten(0, 1)
        mean = tokens.mean(dim=0)
        directions = torch.nn.functional.normalize(tokens - mean)  # tokens are scaled one by one
        spreads = [values.norm(p=4, dim=0) for values in (directions, layer.weight)]
        of_inputs, of_weights = ((s / s.median()).clamp(min=_SMALLEST_SPREAD) for s in spreads)
        smoothing[layers[layer]] = torch.stack([mean, (of_inputs / of_weights).sqrt()]).numpy()

    for layer in layers:
        layer.register_forward_pre_hook(record)
    with torch.inference_mode():
        network(torch.tensor(views))
    return smoothing


def _path(source: Pretrained) -> Path:
    return SHIPPED / "backbones" / f"{source.name}.safetensors"


def main(name: str, pictures: Sequence[str]) -> None:
    from PIL import Image

    from artjudge.imaging.views import Views

    everything = [Views(np.asarray(Image.open(path).convert("RGB"))) for path in pictures]
    views = [view for views in everything for view in (views.whole, views.patches.pixels[0])]
    smoothing = measure_smoothing(PINNED[name], np.stack(views))
    halves = {layer: values.astype(np.float16) for layer, values in smoothing.items()}
    write_model(_path(PINNED[name]), _KIND, {"views": len(views)}, halves)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
