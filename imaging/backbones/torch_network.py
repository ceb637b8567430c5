"""What every backbone in torch shares: from a batch of views to each view's activations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext

import torch

from artjudge.imaging.backbones.activations import Activations, Floats
from artjudge.imaging.backbones.devices import one_torch_call
from artjudge.imaging.colour import Pixels

_NEGLIGIBLE = 1e-8


def zero_negligible(weights: torch.Tensor) -> torch.Tensor:
    """In place. Some checkpoints hold tiny weights, whose denormal products slow a CPU fivefold."""
    return weights.masked_fill_(weights.abs() < _NEGLIGIBLE, 0)


class TorchNetwork(torch.nn.Module, ABC):
    """A backbone that gives the output of every block. `depth` is how many blocks it has."""

    depth: int

    def __init__(self) -> None:
        super().__init__()
        self._constants: dict[int, tuple[Floats, torch.Tensor]] = {}

    @property
    @abstractmethod
    def device(self) -> torch.device: ...

    @property
    @abstractmethod
    def stages(self) -> tuple[int, ...]:
        """Five blocks that span the network."""

    @abstractmethod
    def forward(self, views: torch.Tensor, depth: int | None = None) -> list[list[torch.Tensor]]:
        """From uint8 (n, side, side, 3), each block's cells and, if it has them, class tokens."""

    @abstractmethod
    def pooled(self, tokens: torch.Tensor) -> torch.Tensor | None:
        """SigLIP's (n, channels) embedding, from the last block's cells. None for any other."""

    def activations(
        self, views: Pixels, depth: int | None, half: bool
    ) -> Callable[[torch.Tensor], Activations]:
        """Run a batch. The result gives the activations of the views with the indices given."""
        with torch.autocast(self.device.type, torch.float16) if half else nullcontext():
            blocks = self(torch.tensor(views, device=self.device), depth)
            pooled = self.pooled(blocks[-1][0]) if len(blocks) == self.depth else None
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
            tensor = torch.tensor(array, dtype=dtype, device=self.device)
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
