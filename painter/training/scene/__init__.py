"""Fit the scene network. It takes about twenty minutes on one core."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from artjudge.painter.training.scene.examples import examples
from artjudge.painter.training.scene.learning import train
from artjudge.painter.training.scene.network import SceneNetwork, export

STEPS = 1500


def fit_scene_network(shared: Path, path: Path) -> None:
    torch.manual_seed(0)
    network = SceneNetwork()
    train(network, examples(shared), STEPS, np.random.default_rng(0))
    export(network, path)
