"""Any timm backbone in torch, on the CPU or a GPU, cut off after the last stage that is read."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from timm.models import VisionTransformer, get_pretrained_cfg, is_model_in_modules

from artjudge.imaging.backbones.checkpoints import wrong_weights
from artjudge.imaging.patches import PATCH_SIDE
from artjudge.imaging.support.errors import UsageError

# Some checkpoints hold weights this small, whose denormal products slow a CPU fivefold.
_NEGLIGIBLE = 1e-8
_STAGES = 5


class TimmNetwork(torch.nn.Module):
    """Maps patches to one (patches, 1 + cells, channels) tensor a stage.

    A stage's first row sums it up: a transformer's class token, or else the mean over cells.
    `stages` counts a transformer's blocks from 1; without it, five stages span the network.
    `tuned` marks a checkpoint that holds this module's own state, not timm's.
    """

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, name: str, checkpoint: Path, stages: Sequence[int], tuned: bool) -> None:
        super().__init__()
        self._one_at_a_time = threading.Lock()
        try:
            with torch.random.fork_rng(devices=[]):  # initial weights draw from the caller's state
                self.model = _build(name, None if tuned else checkpoint)
            self._blocks = self._cut_transformer(stages)
            if tuned:
                self.load_state_dict(load_file(checkpoint))
        except Exception as error:  # torch, timm and safetensors each raise their own
            raise wrong_weights(checkpoint, name, error) from error
        for key, buffer in (("mean", "centre"), ("std", "spread")):
            values = torch.tensor(self.model.pretrained_cfg[key]).view(3, 1, 1)
            self.register_buffer(buffer, 255 * values, persistent=False)
        for tensor in self.state_dict().values():
            tensor.masked_fill_(tensor.abs() < _NEGLIGIBLE, 0)
        self.eval()

    @property
    def is_transformer(self) -> bool:
        return bool(self._blocks)

    def forward(self, patches: torch.Tensor) -> list[torch.Tensor]:
        """`patches` is uint8, (n, 224, 224, 3)."""
        batch = (patches.to(self.centre.device).permute(0, 3, 1, 2) - self.centre) / self.spread
        if self.is_transformer:
            stages = self.model.forward_intermediates(
                batch,
                self._blocks,
                return_prefix_tokens=True,
                output_fmt="NLC",
                intermediates_only=True,
            )
            if self.model.num_prefix_tokens:
                return [torch.cat([prefix[:, :1], cells], 1) for cells, prefix in stages]
        else:
            last = getattr(self.model, "output_fmt", "NCHW") == "NHWC"
            maps = self.model(batch)[-_STAGES:]
            stages = [m.flatten(1, 2) if last else m.flatten(2).mT for m in maps]
        return [torch.cat([cells.mean(1, keepdim=True), cells], 1) for cells in stages]

    def tokens(self, patches: NDArray[np.uint8]) -> list[list[NDArray[np.float32]]]:
        """For each patch, its stages as arrays. A GPU computes in half precision."""
        kind = self.centre.device.type
        half = torch.autocast(kind, torch.float16, enabled=kind != "cpu")
        # torch spreads one call over its own threads, so the callers' threads take turns.
        with self._one_at_a_time, torch.inference_mode(), half:
            stages = [stage.float().cpu().numpy() for stage in self(torch.tensor(patches))]
        return [list(of_patch) for of_patch in zip(*stages, strict=True)]

    def _cut_transformer(self, stages: Sequence[int]) -> list[int]:
        if not isinstance(self.model, VisionTransformer):
            return []
        spread = np.linspace(0, len(self.model.blocks), _STAGES + 1)[1:]
        blocks = sorted({int(np.ceil(stage)) - 1 for stage in stages or spread})
        self.model.blocks = self.model.blocks[: blocks[-1] + 1]
        return blocks


def full_name(name: str) -> str:
    """With timm's default tag, as the hub has it: `densenet161` is `densenet161.tv_in1k`."""
    if not timm.is_model(name):
        raise UsageError(f"timm has no model named {name!r}. See `timm.list_pretrained()`.")
    tag = None if "." in name else getattr(get_pretrained_cfg(name), "tag", None)
    return f"{name}.{tag}" if tag else name


def _build(name: str, checkpoint: Path | None) -> Any:
    options: dict[str, Any] = {"features_only": True}
    if is_model_in_modules(name, ["vision_transformer", "deit"]):
        options = {"img_size": PATCH_SIDE}
    elif getattr(get_pretrained_cfg(name), "fixed_input_size", False):
        options["img_size"] = PATCH_SIDE
    if checkpoint:
        options |= {"pretrained": True, "pretrained_cfg_overlay": {"file": str(checkpoint)}}
    return timm.create_model(name, **options)
