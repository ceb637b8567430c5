"""Any timm backbone in torch, on the CPU or a GPU."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load_file
from timm.models import get_pretrained_cfg, is_model_in_modules

from artjudge.imaging.backbones.activations import STAGES, Activations, Floats, spanning_blocks
from artjudge.imaging.backbones.checkpoints import SIGLIP, SIGLIP2, Pretrained, wrong_weights
from artjudge.imaging.backbones.devices import building_network, one_torch_call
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
    """A backbone that gives the output of every block.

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
        self._pooled = source.name in _TIMM_SIGLIPS
        self._constants: dict[int, tuple[Floats, torch.Tensor]] = {}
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
                tensor.masked_fill_(tensor.abs() < _NEGLIGIBLE, 0)

    @property
    def stages(self) -> tuple[int, ...]:
        last = range(1, self.depth + 1)[-STAGES:]
        return spanning_blocks(self.depth) if self.is_transformer else tuple(last)

    def cut(self, depth: int) -> None:
        """Drop a transformer's later blocks."""
        if self.is_transformer:
            self.model.blocks = self.model.blocks[:depth]

    def forward(self, views: torch.Tensor, depth: int | None = None) -> list[list[torch.Tensor]]:
        """From uint8 (n, side, side, 3), each block's cells and, if it has them, class tokens."""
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

    def activations(
        self, views: Pixels, depth: int | None, half: bool
    ) -> Callable[[torch.Tensor], Activations]:
        """Run a batch. The result gives the activations of the views with the indices given."""
        device = self.centre.device
        with torch.autocast(device.type, torch.float16) if half else nullcontext():
            blocks = self(torch.tensor(views, device=device), depth)
            whole = self._pooled and len(blocks) == self.depth
            pooled = self.model.attn_pool(self.model.norm(blocks[-1][0])) if whole else None
        tokens = {block: parts[0] for block, parts in enumerate(blocks, 1)}
        class_tokens = {block: parts[1] for block, parts in enumerate(blocks, 1) if parts[1:]}
        return lambda rows: Activations(
            _Rows(tokens, rows),
            _Rows(class_tokens, rows),
            self.stages,
            None if pooled is None else pooled[rows].float(),
            self._constant,
        )

    def on_host(self, views: Pixels, depth: int | None, half: bool) -> list[Activations]:
        """Each view's activations, copied whole into NumPy."""
        with one_torch_call(), torch.inference_mode():
            select = self.activations(views, depth, half)
            return [
                Activations(
                    {block: tensor.cpu().numpy() for block, tensor in view.tokens.items()},
                    {block: tensor.cpu().numpy() for block, tensor in view.class_tokens.items()},
                    self.stages,
                    None if view.embedding is None else view.embedding.cpu().numpy(),
                )
                for view in map(select, torch.arange(len(views), device="cpu"))
            ]

    def _constant(self, array: Floats) -> torch.Tensor:
        if id(array) not in self._constants:  # the array is kept, so its id stays its own
            dtype = torch.float32 if array.dtype.kind == "f" else None
            tensor = torch.tensor(array, dtype=dtype, device=self.centre.device)
            self._constants[id(array)] = array, tensor
        return self._constants[id(array)][1]


class _Rows(Mapping[int, torch.Tensor]):
    """Some views of a batch, by block. Only a block that is read is copied, and made float32."""

    def __init__(self, blocks: Mapping[int, torch.Tensor], rows: torch.Tensor) -> None:
        self._blocks, self._rows = blocks, rows

    def __getitem__(self, block: int) -> torch.Tensor:
        return self._blocks[block][self._rows].float()

    def __iter__(self) -> Iterator[int]:
        return iter(self._blocks)

    def __len__(self) -> int:
        return len(self._blocks)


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
