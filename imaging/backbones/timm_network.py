"""Any timm backbone in torch, on the CPU or a GPU."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load_file
from timm.models import get_pretrained_cfg, is_model_in_modules

from artjudge.imaging.backbones.activations import STAGES, Activations, spanning_blocks
from artjudge.imaging.backbones.checkpoints import SIGLIP, SIGLIP2, Pretrained, wrong_weights
from artjudge.imaging.backbones.vit_weights import VitWeights
from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import PATCH_SIDE

# Some checkpoints hold weights this small, whose denormal products slow a CPU fivefold.
_NEGLIGIBLE = 1e-8
_TIMM_SIGLIPS = {
    SIGLIP: "vit_base_patch16_siglip_224.webli",
    SIGLIP2: "vit_base_patch16_siglip_224.v2_webli",
}


class TimmNetwork(torch.nn.Module):
    """`tuned` marks a checkpoint that holds this module's own state, not timm's."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, source: Pretrained, checkpoint: Path, tuned: bool = False) -> None:
        super().__init__()
        self._one_at_a_time = threading.Lock()
        self._pooled = source.name in _TIMM_SIGLIPS
        name = _TIMM_SIGLIPS.get(source.name, source.name)
        self.is_transformer = is_model_in_modules(name, source.transformers)
        try:
            with torch.random.fork_rng(devices=[]):  # initial weights draw from the caller's state
                self.model = _build(name, self.is_transformer, None if tuned else checkpoint)
            self.depth = len(self.model.blocks if self.is_transformer else self.model.feature_info)
            if tuned:
                state = load_file(checkpoint)
                self.cut(len({key.split(".")[2] for key in state if "model.blocks." in key}))
                self.load_state_dict(state)
        except Exception as error:  # torch, timm and safetensors each raise their own
            raise wrong_weights(checkpoint, source.name, error) from error
        for key, buffer in (("mean", "centre"), ("std", "spread")):
            values = torch.tensor(self.model.pretrained_cfg[key]).view(3, 1, 1)
            self.register_buffer(buffer, 255 * values, persistent=False)
        for tensor in self.state_dict().values():
            tensor.masked_fill_(tensor.abs() < _NEGLIGIBLE, 0)
        self.eval()

    @property
    def stages(self) -> tuple[int, ...]:
        last = range(1, self.depth + 1)[-STAGES:]
        return spanning_blocks(self.depth) if self.is_transformer else tuple(last)

    def cut(self, depth: int) -> None:
        """Drop a transformer's later blocks."""
        if self.is_transformer:
            self.model.blocks = self.model.blocks[:depth]

    def forward(self, views: torch.Tensor, depth: int | None = None) -> list[list[torch.Tensor]]:
        """From uint8 (n, 224, 224, 3), each block's cells and, if it has them, class tokens."""
        batch = (views.to(self.centre.device).permute(0, 3, 1, 2) - self.centre) / self.spread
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

    def activations(self, views: Pixels, depth: int | None, half: bool) -> list[Activations]:
        precision = torch.autocast(self.centre.device.type, torch.float16, enabled=half)
        # torch spreads one call over its own threads, so the callers' threads take turns.
        with self._one_at_a_time, torch.inference_mode(), precision:
            blocks = self(torch.tensor(views), depth)
            whole = self._pooled and len(blocks) == self.depth
            pooled = self.model.attn_pool(self.model.norm(blocks[-1][0])) if whole else None
            arrays = [[part.float().cpu().numpy() for part in block] for block in blocks]
        return [
            Activations(
                {block: parts[0][row] for block, parts in enumerate(arrays, 1)},
                {block: parts[1][row] for block, parts in enumerate(arrays, 1) if parts[1:]},
                self.stages,
                None if pooled is None else pooled[row].float().cpu().numpy(),
            )
            for row in range(len(views))
        ]


def _build(name: str, is_transformer: bool, checkpoint: Path | None) -> Any:
    options: dict[str, Any] = {} if is_transformer else {"features_only": True}
    if is_transformer or getattr(get_pretrained_cfg(name), "fixed_input_size", False):
        options["img_size"] = PATCH_SIDE
    if name in _TIMM_SIGLIPS.values():
        options["act_layer"] = "gelu_tanh"
    if checkpoint:
        # Left alone, timm reads any file of a model first published as .npz as one.
        source: dict[str, Any] = {"file": str(checkpoint), "custom_load": False}
        if name in _TIMM_SIGLIPS.values():
            source["state_dict"] = {k: torch.tensor(v) for k, v in VitWeights(checkpoint).items()}
        options |= {"pretrained": True, "pretrained_cfg_overlay": source}
    return timm.create_model(name, **options)
