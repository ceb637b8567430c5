"""How far a canvas is from its target. A step's reward is the distance that it removes."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from artjudge.painter.planners.ddpg.networks import Discriminator, State

_PENALTY = 10.0


class L2(nn.Module):
    def forward(self, state: State, contrast: Tensor) -> Tensor:
        return state.error() / contrast.flatten() ** 2

    def loss(self, state: State) -> Tensor | None:
        """Nothing to learn."""
        return None


class Wasserstein(nn.Module):
    """How much lower a WGAN discriminator rates (canvas, target) than (target, target)."""

    def __init__(self) -> None:
        super().__init__()
        self.discriminator = Discriminator()

    def forward(self, state: State, contrast: Tensor) -> Tensor:
        fake = state.pair(contrast)
        return self.discriminator(_blended(fake.detach(), 0)) - self.discriminator(fake)

    def loss(self, state: State) -> Tensor | None:
        """The discriminator's, with the gradient penalty of Gulrajani et al."""
        contrast = state.contrast()
        between = _blended(state.pair(contrast), torch.rand_like(contrast)).requires_grad_()
        (slope,) = torch.autograd.grad(
            self.discriminator(between).sum(), between, create_graph=True
        )
        # A slope of 1 for the root mean square of the pixels keeps the distance near L2's in size.
        steepness = slope[:, :3].flatten(1).norm(dim=1) * slope[0, :3].numel() ** 0.5
        return _PENALTY * (steepness - 1).square().mean() - self(state, contrast).mean()


def _blended(pair: Tensor, share: Tensor | float) -> Tensor:
    """The pair with only this share of the canvas's difference from the target."""
    return torch.cat([pair[:, :3] * share, pair[:, 3:]], 1)


REWARDS: dict[str, type[L2 | Wasserstein]] = {"l2": L2, "wgan": Wasserstein}
