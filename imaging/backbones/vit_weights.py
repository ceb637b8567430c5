"""A transformer's checkpoint under timm's names, read one tensor at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from artjudge.imaging.backbones.activations import Floats

# Google publishes SigLIP under the names of the `transformers` library. Applied in this order.
_RENAMED = {
    "embeddings.patch_embedding": "patch_embed.proj",
    "embeddings.position_embedding.weight": "pos_embed",
    "encoder.layers": "blocks",
    "layer_norm": "norm",
    "post_layernorm": "norm",
    "layernorm": "norm",
    "self_attn.q_proj": "attn.qkv",
    "self_attn.out_proj": "attn.proj",
    "head.attention.in_proj_": "attn_pool.q.",
    "head.attention.out_proj": "attn_pool.proj",
    "head.probe": "attn_pool.latent",
    "head.": "attn_pool.",
}


class VitWeights(Mapping[str, Floats]):
    """`tower` is `vision_model` or `text_model`, in a checkpoint that has both."""

    def __init__(self, path: Path, tower: str = "vision_model") -> None:
        self._file = safe_open(path, "numpy")
        stored = self._file.keys()
        self._keys = {_renamed(key, tower): key for key in stored if key.startswith(f"{tower}.")}
        if "attn_pool.latent" in self._keys:
            for part in ("weight", "bias"):
                self._keys[f"attn_pool.kv.{part}"] = self._keys[f"attn_pool.q.{part}"]
        self._keys = self._keys or dict(zip(stored, stored, strict=True))

    def __getitem__(self, name: str) -> Floats:
        key = self._keys[name]
        if "q_proj" in key:
            parts = [self._file.get_tensor(key.replace("q_proj", f"{c}_proj")) for c in "qkv"]
            return np.concatenate(parts)
        tensor: Floats = self._file.get_tensor(key)
        if "in_proj" in key:
            return np.split(tensor, [len(tensor) // 3])[".kv." in name]
        return tensor[None] if "position_embedding" in key else tensor

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._keys if ".self_attn." not in name)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _renamed(key: str, tower: str) -> str:
    name = key.removeprefix(f"{tower}.")
    for old, new in _RENAMED.items():
        name = name.replace(old, new)
    return name
