"""Any timm backbone in torch, on the CPU or a GPU."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load_file
from timm.models import get_pretrained_cfg, is_model_in_modules

from artjudge.imaging.backbones.activations import STAGES, spanning_blocks
from artjudge.imaging.backbones.checkpoints import SIGLIP, SIGLIP2, Pretrained, wrong_weights
from artjudge.imaging.backbones.devices import building_network
from artjudge.imaging.backbones.torch_network import TorchNetwork, zero_negligible
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.imaging.patches import PATCH_SIDE

_TIMM_SIGLIPS = {
    SIGLIP: "vit_base_patch16_siglip_224.webli",
    SIGLIP2: "vit_base_patch16_siglip_224.v2_webli",
}


class TimmNetwork(TorchNetwork):
    """A backbone that timm builds. It can be trained.

    Args:
        source: Which backbone it is.
        checkpoint: The file of its weights.
        tuned: Whether that file holds this module's own state, and not timm's.
        side: Of its views, in pixels.
        device: Where it runs.
    """

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(
        self,
        source: Pretrained,
        checkpoint: Path,
        tuned: bool = False,
        side: int = PATCH_SIDE,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        self._is_siglip = source.name in _TIMM_SIGLIPS
        name = _TIMM_SIGLIPS.get(source.name, source.name)
        self.is_transformer = is_model_in_modules(name, source.transformers)
        with building_network():
            try:
                self.model = _build(name, self.is_transformer, side, None if tuned else checkpoint)
                stages = self.model.blocks if self.is_transformer else self.model.feature_info
                self.depth = len(stages)
                if tuned:
                    state = load_file(checkpoint)
                    self.cut(len({key.split(".")[2] for key in state if "model.blocks." in key}))
                    self.load_state_dict(state)
            except Exception as error:  # torch, timm and safetensors each raise their own
                raise wrong_weights(checkpoint, source.name, error) from error
            for key, buffer in (("mean", "centre"), ("std", "spread")):
                values = torch.tensor(self.model.pretrained_cfg[key]).view(3, 1, 1)
                self.register_buffer(buffer, 255 * values, persistent=False)
            for tensor in self.to(device).eval().state_dict().values():
                zero_negligible(tensor)

    @property
    def device(self) -> torch.device:
        return self.centre.device

    @property
    def stages(self) -> tuple[int, ...]:
        last = range(1, self.depth + 1)[-STAGES:]
        return spanning_blocks(self.depth) if self.is_transformer else tuple(last)

    def cut(self, depth: int) -> None:
        """Drop a transformer's later blocks."""
        if self.is_transformer:
            self.model.blocks = self.model.blocks[:depth]

    def forward(self, views: torch.Tensor, depth: int | None = None) -> list[list[torch.Tensor]]:
        batch = (views.to(self.device).permute(0, 3, 1, 2) - self.centre) / self.spread
        if not self.is_transformer:
            last = getattr(self.model, "output_fmt", "NCHW") == "NHWC"
            return [[m.flatten(1, 2) if last else m.flatten(2).mT] for m in self.model(batch)]
        blocks = self.model.forward_intermediates(
            batch,
            list(range(depth or len(self.model.blocks))),
            return_prefix_tokens=bool(self.model.num_prefix_tokens),
            stop_early=True,
            output_fmt="NLC",
            intermediates_only=True,
        )
        return [[b[0], b[1][:, 0]] if self.model.num_prefix_tokens else [b] for b in blocks]

    def pooled(self, tokens: torch.Tensor) -> torch.Tensor | None:
        return self.model.attn_pool(self.model.norm(tokens)) if self._is_siglip else None


def _build(name: str, is_transformer: bool, side: int, checkpoint: Path | None) -> Any:
    options: dict[str, Any] = {} if is_transformer else {"features_only": True}
    if is_transformer or getattr(get_pretrained_cfg(name), "fixed_input_size", False):
        options["img_size"] = side
    if name in _TIMM_SIGLIPS.values():
        options["act_layer"] = "gelu_tanh"
    if checkpoint and is_model_in_modules(name, ("vision_transformer",)):
        options["weight_init"] = "skip"  # drawing weights that are then replaced takes seconds
    if checkpoint:
        # Left alone, timm reads any file of a model first published as .npz as one.
        source: dict[str, Any] = {"file": str(checkpoint), "custom_load": False}
        if name in _TIMM_SIGLIPS.values():
            source["state_dict"] = {k: torch.tensor(v) for k, v in VitWeights(checkpoint).items()}
        options |= {"pretrained": True, "pretrained_cfg_overlay": source}
    return timm.create_model(name, **options)
