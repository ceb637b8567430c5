"""The neural renderer: a shape's cover of the tile, as a function that has a gradient."""

from __future__ import annotations

import time

import torch
from torch import Tensor, nn

from artjudge.painter.ddpg.precision import fast_precision
from artjudge.painter.ddpg.shapes import TILE, random_shapes, rasterise

FEATURES = 16
_BATCH = 128
_LEARNING_RATE = 3e-3


def features_of(shapes: Tensor) -> Tensor:
    """Each shape in terms of about unit size that change smoothly with its outline."""
    x, y, angle, length, width, bend, taper = shapes.unbind(-1)
    x, y, length, width = (x - TILE / 2) / 6, (y - TILE / 2) / 6, length / 12, width / 4
    cos, sin = angle.cos(), angle.sin()
    # A stroke turned half round looks much the same, so its axis goes in as twice the angle.
    cos2, sin2 = (2 * angle).cos(), (2 * angle).sin()
    swing, flare = 3 * bend * length, 2 * taper * width
    place = (x, y, x * cos2 + y * sin2, x * sin2 - y * cos2)
    size = (length - 1.5, width - 1.5, width.log(), cos2, sin2, length * cos2, length * sin2)
    form = (swing * cos, swing * sin, flare * cos, flare * sin)
    return torch.stack([*place, *size, *form, (x * x + y * y) / 2 - 1], -1)


class NeuralRenderer(nn.Module):
    """Shapes (N, SHAPE_FIELDS) to the logits of their covers (N, TILE, TILE), by pixel shuffle."""

    def __init__(self) -> None:
        super().__init__()
        self.dense = nn.Sequential(
            nn.Linear(FEATURES, 256),
            nn.SiLU(),
            nn.Linear(256, 256),
            nn.SiLU(),
            nn.Linear(256, 512),
            nn.SiLU(),
            nn.Linear(512, 8 * 8 * 16),
            nn.SiLU(),
        )
        self.spatial = nn.Sequential(
            nn.Conv2d(16, 32, 3, padding=1),
            nn.SiLU(),
            nn.Conv2d(32, 16, 3, padding=1),
            nn.PixelShuffle(4),
        )

    def forward(self, shapes: Tensor) -> Tensor:
        coarse = self.dense(features_of(shapes)).view(-1, 8, 8, 16).permute(0, 3, 1, 2)
        return 4 * self.spatial(coarse)[:, 0].float()


def fit_renderer(renderer: nn.Module, seconds: float, seed: int = 0) -> int:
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
