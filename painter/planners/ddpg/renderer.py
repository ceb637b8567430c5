"""The neural renderer: a shape's cover of the tile, as a function that has a gradient."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from artjudge.painter.planners.ddpg.shapes import TILE

FEATURES = 16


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
