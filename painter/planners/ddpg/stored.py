"""The files of the actor and the neural renderer."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import torch

from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.painter.planners.ddpg.networks import Actor
from artjudge.painter.planners.ddpg.renderer import NeuralRenderer
from artjudge.weights.store import SHIPPED, read_model, write_model

SHIPPED_AGENT = SHIPPED / "painter/ddpg"
ACTOR_FILE = "actor.safetensors"
RENDERER_FILE = "renderer.safetensors"

_KINDS = {Actor: "painting agent", NeuralRenderer: "neural renderer"}
_Network = TypeVar("_Network", Actor, NeuralRenderer)


def save_network(path: Path, network: Actor | NeuralRenderer, history: Mapping[str, Any]) -> None:
    """In half precision, with `history` saying how it was trained."""
    arrays = {
        name: weight.half().numpy(force=True) for name, weight in network.state_dict().items()
    }
    write_model(path, _KINDS[type(network)], history, arrays)


def load_actor(agent: Path | None = None) -> Actor:
    """From an agent's folder, or from the file in it."""
    path = agent or SHIPPED_AGENT
    return _load(path if path.is_file() else path / ACTOR_FILE, Actor)


def load_renderer() -> NeuralRenderer:
    return _load(SHIPPED_AGENT / RENDERER_FILE, NeuralRenderer)


def _load(path: Path, design: type[_Network]) -> _Network:
    _, arrays = read_model(path, _KINDS[design])
    with torch.device("meta"):  # which draws nothing from the caller's random numbers
        network = design()
    weights = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise ArtjudgeError(f"{path} holds another kind of network. Train it again.") from error
    return network.eval()
