"""Training episodes: the agent paints a picture, then ever smaller tiles of its own painting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from artjudge.painter.planners.ddpg.networks import STEPS, Actor, State
from artjudge.painter.planners.ddpg.precision import fast_precision
from artjudge.painter.planners.ddpg.shapes import (
    ACTION_SIZE,
    SHAPE_FIELDS,
    TILE,
    best_colours,
    lay,
    rasterise,
)
from artjudge.painter.strokes.plan import LENGTH, WIDTH, X, Y

PRACTICE_SIDE = 256
"""The short side at which pictures are kept for training."""

_LEVELS = 5
_ZOOMS = (0.45, 0.8)

Pictures = Sequence[NDArray[np.uint8]]


@torch.no_grad()
def episodes(
    actor: Actor, pictures: Pictures, rng: np.random.Generator, noise: float
) -> Iterator[list[State]]:
    """For each level from coarse to fine, the `STEPS + 1` states of one tile of every picture."""
    device = next(actor.parameters()).device
    count = len(pictures)
    sizes = np.array([picture.shape[1::-1] for picture in pictures])
    sides = np.rint(sizes.min(axis=1) * rng.uniform(0.7, 1.2, count)).astype(int).clip(min=1)
    corners = np.rint((sizes - sides[:, None]) * rng.random((count, 2))).astype(int)
    # A plain ground of about the picture's own tone, as the media start from.
    tones = np.array([picture[::8, ::8].mean(axis=(0, 1)) / 255 for picture in pictures])
    tones = np.clip(tones + rng.normal(0, 0.04, (count, 3)), 0, 1)
    ground = torch.tensor(tones, dtype=torch.float32, device=device)[..., None, None]
    shapes = torch.zeros(count, 0, SHAPE_FIELDS, device=device)
    colours = torch.zeros(count, 0, 3, device=device)
    for _ in range(_LEVELS):
        tiles = map(_cut_tile, pictures, corners[:, 0], corners[:, 1], sides)
        target = torch.from_numpy(np.stack(list(tiles))).to(device) / 255
        canvas = ground.expand_as(target)
        if shapes.numel():
            canvas = lay(canvas, rasterise(shapes), colours)
        states = [State(canvas, target, torch.zeros(count, device=device))]
        for _ in range(STEPS):
            shake = torch.tensor(rng.normal(0, noise, (count, 4, ACTION_SIZE)), dtype=torch.float32)
            with fast_precision(str(device)):
                bundle = actor(states[-1], shake.to(device))
            covers = rasterise(bundle)
            mixed = best_colours(target, covers)
            canvas = lay(canvas, covers, mixed)
            states.append(State(canvas, target, states[-1].step + 1))
            shapes, colours = torch.cat([shapes, bundle], 1), torch.cat([colours, mixed], 1)
        yield states
        smaller = np.ceil(sides * rng.uniform(*_ZOOMS, count)).astype(int)
        moved = corners + np.rint((sides - smaller)[:, None] * rng.random((count, 2))).astype(int)
        moved = moved.clip(1 - smaller[:, None], sizes - 1)
        shapes = _seen_closer(shapes, (moved - corners) * TILE / sides[:, None], sides / smaller)
        corners, sides = moved, smaller


def _cut_tile(picture: NDArray[np.uint8], left: int, top: int, side: int) -> NDArray[np.uint8]:
    """(3, TILE, TILE) of an (H, W, 3) picture, whose edge is drawn out where the window overhangs.

    The window must hold some of the picture.
    """
    height, width = picture.shape[:2]
    inside = picture[max(top, 0) : top + side, max(left, 0) : left + side]
    margins = (
        max(overhang, 0) for overhang in (-top, top + side - height, -left, left + side - width)
    )
    window = cv2.copyMakeBorder(inside, *margins, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    method = cv2.INTER_AREA if side > TILE else cv2.INTER_LINEAR
    return np.moveaxis(cv2.resize(window, (TILE, TILE), interpolation=method), 2, 0)


def _seen_closer(
    shapes: Tensor, corners: NDArray[np.float64], zooms: NDArray[np.float64]
) -> Tensor:
    """The same strokes, in a window that starts at `corners` of the present tile."""
    closer = shapes.clone()
    closer[..., [X, Y]] -= shapes.new_tensor(corners)[:, None]
    closer[..., [X, Y, LENGTH, WIDTH]] *= shapes.new_tensor(zooms)[:, None, None]
    return closer


def error_left(actor: Actor, pictures: Pictures) -> float:
    """The mean share of a tile's squared error that the actor leaves, on tiles fixed by a seed."""
    shares = [
        states[-1].error() / states[0].contrast().flatten() ** 2
        for states in episodes(actor, pictures, np.random.default_rng(0), noise=0)
    ]
    return float(torch.cat(shares).mean())


class ReplayBuffer:
    """Past states. The renderer gives their actions and rewards afresh, so those are not kept."""

    def __init__(self, capacity: int, device: str) -> None:
        self.pixels = torch.zeros(capacity, 6, TILE, TILE, dtype=torch.uint8, device=device)
        self.steps = torch.zeros(capacity, device=device)
        self.added = 0

    def add(self, state: State) -> None:
        slots = (self.added + torch.arange(len(state.step))) % len(self.steps)
        pixels = torch.cat([state.canvas, state.target], 1)
        self.pixels[slots] = (pixels * 255).round().clamp(0, 255).to(torch.uint8)
        self.steps[slots] = state.step
        self.added += len(slots)

    def sample(self, count: int, rng: np.random.Generator) -> State:
        """Turned and mirrored, and with the colour channels shuffled, at random."""
        slots = torch.from_numpy(rng.integers(min(self.added, len(self.steps)), size=count))
        channels = rng.permutation(3)
        pixels = self.pixels[slots][:, [*channels, *channels + 3]].rot90(
            int(rng.integers(4)), (2, 3)
        )
        pixels = (pixels.mT if rng.random() < 0.5 else pixels).contiguous() / 255
        return State(pixels[:, :3], pixels[:, 3:], self.steps[slots])
