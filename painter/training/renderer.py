"""Fit the neural renderer to the painter's own rasteriser."""

from __future__ import annotations

import time
from pathlib import Path

import torch
from torch import Tensor, nn

from artjudge.painter.planners.ddpg.precision import fast_precision
from artjudge.painter.planners.ddpg.renderer import NeuralRenderer
from artjudge.painter.planners.ddpg.shapes import random_shapes, rasterise
from artjudge.painter.planners.ddpg.stored import save_network

_BATCH = 128
_LEARNING_RATE = 3e-3


def fit_neural_renderer(path: Path, seconds: float = 150) -> None:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        renderer = NeuralRenderer()
    save_network(path, renderer, {"cpu_seconds": seconds, "strokes": train(renderer, seconds)})


def train(renderer: nn.Module, seconds: float, seed: int = 0) -> int:
    """Train on fresh strokes from the rasteriser for this much CPU time. Returns their number."""
    generator = torch.Generator().manual_seed(seed)
    optimiser = torch.optim.Adam(renderer.parameters(), betas=(0.9, 0.98), fused=True)
    start, strokes = time.process_time(), 0
    renderer.train()
    while (done := (time.process_time() - start) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(done / 0.02, 1, (1 - done) / 0.7)
        shapes = random_shapes(_BATCH, generator)
        with fast_precision("cpu"):
            logits = renderer(shapes)
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, rasterise(shapes)).backward()
        optimiser.step()
        strokes += _BATCH
    renderer.eval()
    return strokes


@torch.no_grad()
def overlaps(renderer: nn.Module, shapes: Tensor) -> Tensor:
    """For each shape, the IoU of the pixels that the renderer and the rasteriser half cover."""
    guessed, true = renderer(shapes) > 0, rasterise(shapes) > 0.5
    return (guessed & true).sum((1, 2)) / (guessed | true).sum((1, 2)).clamp(min=1)
