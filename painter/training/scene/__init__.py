"""Fit the scene network. It takes about twenty minutes on one core."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from artjudge.painter.training.scene.examples import examples
from artjudge.painter.training.scene.learning import calibrate, train, train_context
from artjudge.painter.training.scene.network import SceneNetwork, export

_STEPS, _CONTEXT_STEPS = 1500, 500


def fit_scene_network(shared: Path, path: Path) -> None:
    torch.manual_seed(0)
    network, shown, rng = SceneNetwork(), examples(shared), np.random.default_rng(0)
    train(network, shown, _STEPS, rng)
    train_context(network, shown, _CONTEXT_STEPS, rng)
    calibrate(network, shown)
    export(network, path)
