"""The four designs of neural renderer, each trained on one core for the same time."""

import argparse
import time

import torch
from torch import nn

from artjudge.painter.planners.ddpg.precision import fast_precision
from artjudge.painter.planners.ddpg.renderer import (
    FEATURES,
    NeuralRenderer,
    features_of,
)
from artjudge.painter.planners.ddpg.shapes import TILE, random_shapes
from artjudge.painter.training.renderer import overlaps, train
from benchmarks.common import print_table


def normalised(layer):
    return nn.Sequential(layer, nn.BatchNorm2d(layer.out_channels), nn.ReLU())


def up(inputs, outputs):
    return normalised(nn.ConvTranspose2d(inputs, outputs, 4, 2, 1, bias=False))


def down(inputs, outputs):
    return normalised(nn.Conv2d(inputs, outputs, 3, 2, 1, bias=False))


class Dcgan(nn.Module):
    def __init__(self):
        super().__init__()
        self.project = nn.Sequential(nn.Linear(FEATURES, 4 * 4 * 64), nn.ReLU())
        self.grow = nn.Sequential(up(64, 32), up(32, 16), nn.ConvTranspose2d(16, 1, 4, 2, 1))

    def forward(self, shapes):
        seed = self.project(features_of(shapes)).view(-1, 4, 4, 64).permute(0, 3, 1, 2)
        return 4 * self.grow(seed)[:, 0].float()


class UNet(nn.Module):
    """Its input is the stroke's features at every place, beside that place's coordinates."""

    def __init__(self):
        super().__init__()
        self.spread = nn.Linear(FEATURES, 16)
        self.places = nn.Linear(2, 16)
        self.downs = nn.ModuleList([down(16, 32), down(32, 64)])
        self.ups = nn.ModuleList([up(64, 32), up(64, 16)])
        self.out = nn.ConvTranspose2d(32, 1, 4, 2, 1)
        axis = torch.linspace(-2.5, 2.5, TILE // 2)
        self.grid = torch.stack(torch.meshgrid(axis, axis, indexing="xy"), -1)

    def forward(self, shapes):
        fine = self.spread(features_of(shapes))[:, None, None] + self.places(self.grid)
        fine = fine.relu().permute(0, 3, 1, 2)
        middle = self.downs[0](fine)
        middle = torch.cat([middle, self.ups[0](self.downs[1](middle))], 1)
        return 4 * self.out(torch.cat([fine, self.ups[1](middle)], 1))[:, 0].float()


class DualPathway(nn.Module):
    """A silhouette by pixel shuffle, times a shading by transposed convolutions."""

    def __init__(self):
        super().__init__()
        self.silhouette, self.shading = NeuralRenderer(), Dcgan()

    def forward(self, shapes):
        first, second = self.silhouette(shapes), self.shading(shapes) + 4
        # The logit of the product of the two sigmoids.
        return -torch.stack([-first, -second, -first - second]).logsumexp(0)


def milliseconds(renderer, shapes):
    """Forward and back, as the actor's training uses it."""
    shapes = shapes.clone().requires_grad_()
    renderer.requires_grad_(False)
    times = []
    for _ in range(9):
        start = time.process_time()
        with fast_precision("cpu"):
            renderer(shapes).sum().backward()
        times.append(time.process_time() - start)
    return 1000 * sorted(times)[4]


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--seconds", type=float, default=45)
    seconds = arguments.parse_args().seconds
    torch.set_num_threads(1)
    unseen = random_shapes(2000, torch.Generator().manual_seed(1))
    designs = {
        "Pixel shuffle": NeuralRenderer,
        "DCGAN generator": Dcgan,
        "UNet": UNet,
        "Dual pathway": DualPathway,
    }
    table = []
    for name, design in designs.items():
        torch.manual_seed(0)
        renderer = design()
        strokes = train(renderer, seconds)
        overlap, cost = overlaps(renderer, unseen).mean(), milliseconds(renderer, unseen[:256])
        table.append([name, f"{strokes:,}", f"{overlap:.3f}", f"{cost:.0f}"])
    print_table(["Design", "Strokes seen", "IoU", "ms for 256 strokes"], table)


if __name__ == "__main__":
    main()
