"""The actor, the critic and the discriminator, and the state that they look at."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from artjudge.painter.planners.ddpg.shapes import ACTION_SIZE, TILE, shapes_of

STEPS = 3
"""On one tile. Each lays a bundle of four strokes."""

_STATE_CHANNELS = 9
_LEAST_CONTRAST = 0.02


class State(NamedTuple):
    canvas: Tensor
    """(N, 3, TILE, TILE), sRGB from 0 to 1."""
    target: Tensor
    step: Tensor
    """(N,), how many of the tile's `STEPS` are done."""

    def error(self) -> Tensor:
        return (self.canvas - self.target).square().mean((1, 2, 3))

    def contrast(self) -> Tensor:
        """The root mean square error, (N, 1, 1, 1). It is never near zero."""
        return (self.error().detach() + _LEAST_CONTRAST**2).sqrt()[:, None, None, None]

    def pair(self, contrast: Tensor) -> Tensor:
        """Canvas and target at unit contrast, so that faint and bold tiles weigh the same."""
        centred = self.target - self.target.mean((2, 3), keepdim=True)
        spread = (centred.square().mean((1, 2, 3), keepdim=True) + _LEAST_CONTRAST**2).sqrt()
        return torch.cat([(self.canvas - self.target) / contrast, centred / spread], 1)

    def channels(self) -> Tensor:
        """Canvas, target, step ratio and two coordinates."""
        count = len(self.step)
        axis = torch.linspace(-1, 1, TILE, device=self.step.device)
        places = torch.stack(torch.meshgrid(axis, axis, indexing="xy")).expand(count, -1, -1, -1)
        ratio = (self.step / STEPS)[:, None, None, None].expand(-1, 1, TILE, TILE)
        stacked = torch.cat([self.pair(self.contrast()), ratio, places], 1)
        return stacked.contiguous(memory_format=torch.channels_last)


class _Block(nn.Module):
    """ResNet's basic block, less its batch norm: no tile's strokes depend on its batch."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(inputs, outputs, 3, stride, 1)
        self.second = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.shortcut = nn.Conv2d(inputs, outputs, 2, 2, bias=False) if stride > 1 else None
        nn.init.kaiming_normal_(self.first.weight)
        nn.init.zeros_(self.second.weight)
        if self.shortcut:
            nn.init.kaiming_normal_(self.shortcut.weight, nonlinearity="linear")

    def forward(self, features: Tensor) -> Tensor:
        change = self.second(self.first(features.relu()).relu_())
        return change + (self.shortcut(features) if self.shortcut else features)


def _resnet18(widths: tuple[int, int, int, int], outputs: int) -> nn.Sequential:
    """Four stages of two blocks, from a state to `outputs` channels for each quarter of it."""
    layers: list[nn.Module] = [nn.Conv2d(_STATE_CHANNELS, widths[0], 4, 2, 1)]
    for stage, width in enumerate(widths):
        before = widths[max(stage - 1, 0)]
        layers += [_Block(before, width, 2 if stage else 1), _Block(width, width, 1)]
    head = nn.Conv2d(widths[-1], outputs, 1)
    nn.init.normal_(head.weight, std=0.02)
    return nn.Sequential(*layers, nn.GroupNorm(1, widths[-1]), nn.ReLU(), head)


class Actor(nn.Module):
    """A state to a bundle of shapes, (N, 4, SHAPE_FIELDS): one from each quarter of the tile."""

    def __init__(self) -> None:
        super().__init__()
        self.body = _resnet18((32, 48, 64, 96), ACTION_SIZE)

    def forward(self, state: State, noise: Tensor | float = 0.0) -> Tensor:
        outputs = self.body(state.channels()).float().flatten(2).mT
        quarter_centres = outputs.new_tensor([[-0.6, -0.6], [0.6, -0.6], [-0.6, 0.6], [0.6, 0.6]])
        outputs = outputs + nn.functional.pad(quarter_centres, (0, ACTION_SIZE - 2))
        return shapes_of(torch.tanh(outputs + noise))


class Critic(nn.Module):
    """The share of a state's distance from its target that the remaining steps will remove."""

    def __init__(self) -> None:
        super().__init__()
        self.body = _resnet18((16, 16, 32, 32), 1)

    def forward(self, state: State) -> Tensor:
        share = self.body(state.channels()).float().mean((1, 2, 3)).sub(1).sigmoid()
        return share * (state.step < STEPS)


class Discriminator(nn.Module):
    """WGAN's score of a (canvas, target) pair: higher, the more it is like (target, target)."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(6, 16, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(16, 32, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(32, 64, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(64, 1, 1),
        )

    def forward(self, pairs: Tensor) -> Tensor:
        return self.body(pairs).float().mean((1, 2, 3))
