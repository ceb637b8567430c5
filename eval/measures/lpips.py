"""LPIPS (Zhang et al., 2018), version 0.1 on VGG-16: torchmetrics' network, the hub's weights."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.fidelity import at_source_size
from artjudge.eval.measures.measure import FIDELITY, Meter, SourceMeasure
from artjudge.eval.measures.reading import Reading
from artjudge.imaging.backbones.checkpoints import Pretrained, find_checkpoint
from artjudge.imaging.backbones.devices import building_network, one_torch_call
from artjudge.imaging.sample import Sample

VGG = Pretrained(
    "vgg16.tv_in1k",
    "timm/vgg16.tv_in1k",
    "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
    "57b026918159a6bf",
)
"""torchvision's ImageNet weights, which LPIPS was fitted on."""

_MOST_PIXELS = 1024**2  # a pair of this size takes 3 GB
_LEAST_SIDE = 32  # VGG halves a picture four times


@cache
def _network(backbone_dir: Path | None, device: str) -> Any:
    import torch  # slow to import, as is torchmetrics
    from safetensors import safe_open

    # The public wrapper can take its weights only from torchvision's server.
    from torchmetrics.functional.image.lpips import _LPIPS

    path = find_checkpoint(VGG, backbone_dir)
    with building_network(), safe_open(path, "pt") as stored:
        network = _LPIPS(net="vgg", pnet_rand=True)
        names = {name: f"features.{name.partition('.')[2]}" for name in network.net.state_dict()}
        network.net.load_state_dict({ours: stored.get_tensor(hub) for ours, hub in names.items()})
        return network.to(device).to(memory_format=torch.channels_last)


def _key(judge: Judge) -> str:
    return f"lpips {VGG}"


def _read(judge: Judge, painting: Sample, source: Sample) -> Reading:
    import torch

    device = judge.runtime.device
    pair = at_source_size(painting.full_pixels, source.full_pixels, _MOST_PIXELS, _LEAST_SIDE)
    with one_torch_call(), torch.no_grad():
        batches = [torch.tensor(pixels, device=device).permute(2, 0, 1)[None] for pixels in pair]
        network = _network(judge.runtime.backbone_dir, device)
        distance = network(*(batch.float() / 255 for batch in batches), False, True)
        return Reading({"lpips": float(distance)})


LPIPS = SourceMeasure(
    name="lpips",
    label="LPIPS",
    definition="How different a painting looks from its source, by a network that was fitted to "
    "people's judgements. A copy gets 0.",
    better="lower",
    span=(0, 2),
    spec=".3f",
    margin=0.03,
    collapse=0.25,
    group=FIDELITY,
    meter=Meter(_key, _read, VGG),
    on_request=True,
    needs="--sources DIR and --lpips",
)
