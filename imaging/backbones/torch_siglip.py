"""The pinned SigLIP backbones in torch. Importing timm would take half of a GPU's start."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from artjudge.imaging.backbones.activations import spanning_blocks
from artjudge.imaging.backbones.devices import one_torch_call, without_autocast
from artjudge.imaging.backbones.torch_network import TorchNetwork, zero_negligible
from artjudge.imaging.backbones.vit_weights import VitWeights

SIDE = 224
"""Of its views, in pixels."""

_CELL, _HEADS, _EPSILON = 16, 12, 1e-6
_MID_GREY = 127.5


class TorchSiglip(TorchNetwork):
    """For inference.

    Args:
        checkpoint: The file of its weights.
        device: Where it runs.
        half: Hold the linear layers in float16, to which autocast would convert them at each call.
    """

    depth = 12

    def __init__(self, checkpoint: Path, device: str, half: bool) -> None:
        super().__init__()
        self._weights = {}
        with one_torch_call():
            for name, array in VitWeights(checkpoint).items():
                tensor = zero_negligible(torch.tensor(array, device=device))
                is_linear = name.startswith(("blocks.", "attn_pool.")) and "norm" not in name
                self._weights[name] = tensor.half() if half and is_linear else tensor

    @property
    def device(self) -> torch.device:
        return self._weights["pos_embed"].device

    @property
    def stages(self) -> tuple[int, ...]:
        return spanning_blocks(self.depth)

    def forward(self, views: Tensor, depth: int | None = None) -> list[list[Tensor]]:
        tokens, blocks = self._embedded(views), []
        for name in (f"blocks.{index}" for index in range(depth or self.depth)):
            projected = self._linear(self._norm(tokens, f"{name}.norm1"), f"{name}.attn.qkv")
            tokens = tokens + self._linear(_attention(*projected.chunk(3, -1)), f"{name}.attn.proj")
            tokens = tokens + self._mlp(self._norm(tokens, f"{name}.norm2"), name)
            blocks.append([tokens])
        return blocks

    def pooled(self, tokens: Tensor) -> Tensor:
        latent = self._weights["attn_pool.latent"].expand(len(tokens), -1, -1)
        keys, values = self._linear(self._norm(tokens, "norm"), "attn_pool.kv").chunk(2, -1)
        mixed = _attention(self._linear(latent, "attn_pool.q"), keys, values)
        token = self._linear(mixed[:, 0], "attn_pool.proj")
        return token + self._mlp(self._norm(token, "attn_pool.norm"), "attn_pool")

    def _embedded(self, views: Tensor) -> Tensor:
        """In float32: this one layer would cause most of float16's error."""
        grid = SIDE // _CELL
        cells = views.reshape(-1, grid, _CELL, grid, _CELL, 3).permute(0, 1, 3, 5, 2, 4)
        levels = (cells.reshape(len(views), grid * grid, -1).float() - _MID_GREY) / _MID_GREY
        kernel, bias = self._layer("patch_embed.proj")
        with without_autocast():
            return functional.linear(levels, kernel.flatten(1), bias) + self._weights["pos_embed"]

    def _mlp(self, tokens: Tensor, name: str) -> Tensor:
        hidden = functional.gelu(self._linear(tokens, f"{name}.mlp.fc1"), approximate="tanh")
        return self._linear(hidden, f"{name}.mlp.fc2")

    def _linear(self, tokens: Tensor, name: str) -> Tensor:
        return functional.linear(tokens, *self._layer(name))

    def _norm(self, tokens: Tensor, name: str) -> Tensor:
        return functional.layer_norm(tokens, tokens.shape[-1:], *self._layer(name), eps=_EPSILON)

    def _layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _attention(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Each is (n, tokens, channels), and the result has the queries' shape."""
    by_head = (part.unflatten(-1, (_HEADS, -1)).transpose(1, 2) for part in (queries, keys, values))
    return functional.scaled_dot_product_attention(*by_head).transpose(1, 2).flatten(2)
