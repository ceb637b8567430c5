"""The checkpoint of a training run: a module, its optimisers, and which run they belong to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.weights.store import read_model, write_model

_KIND = "training checkpoint"
START_AGAIN = "Delete it to start again, or choose another folder with -o."


def save_checkpoint(
    path: Path,
    run: str,
    module: torch.nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    history: Mapping[str, Any],
) -> None:
    """`run` stands for the pictures and settings, which a resumed run must share."""
    tensors = {f"module/{name}": value for name, value in module.state_dict().items()}
    for index, optimiser in enumerate(optimisers):
        for number, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{number}/{name}": value for name, value in state.items()}
    arrays = {name: value.numpy(force=True) for name, value in tensors.items()}
    write_model(path, _KIND, {"run": run, **history}, arrays)


def resume_checkpoint(
    path: Path, run: str, module: torch.nn.Module, optimisers: Sequence[torch.optim.Optimizer]
) -> dict[str, Any]:
    """Restore the module and the optimisers, and return the history that was saved with them."""
    history, arrays = read_model(path, _KIND, START_AGAIN)
    if history.pop("run") != run:
        raise ArtjudgeError(
            f"{path} is from a run on other pictures or with other settings. {START_AGAIN}"
        )
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, array in arrays.items():
        part, name = key.rsplit("/", 1)
        parts.setdefault(part, {})[name] = torch.tensor(array)
    module.load_state_dict(parts.pop("module"))
    states: list[dict[int, dict[str, torch.Tensor]]] = [{} for _ in optimisers]
    for part, named in parts.items():
        index, number = map(int, part.split("/"))
        # Fused optimisers take it that a state lies in memory as its weight does.
        groups = optimisers[index].param_groups
        weight = [parameter for group in groups for parameter in group["params"]][number]
        states[index][number] = {
            name: torch.empty_like(weight).copy_(value) if value.ndim else value
            for name, value in named.items()
        }
    for optimiser, state in zip(optimisers, states, strict=True):
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return history
