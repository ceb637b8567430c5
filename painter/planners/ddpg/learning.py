"""Model-based DDPG: the policy's gradient runs through the renderer, the reward and the critic."""

from __future__ import annotations

import copy

import torch
from torch import Tensor, nn

from artjudge.painter.planners.ddpg.muon import Muon
from artjudge.painter.planners.ddpg.networks import Actor, Critic, State
from artjudge.painter.planners.ddpg.precision import fast_precision
from artjudge.painter.planners.ddpg.renderer import NeuralRenderer
from artjudge.painter.planners.ddpg.rewards import REWARDS
from artjudge.painter.planners.ddpg.shapes import TILE, best_colours, lay

_DISCOUNT = 0.5
_SOFT_UPDATE_RATE = 0.02
_ACTOR_RATE, _CRITIC_RATE = 2e-3, 1e-3


class Learner(nn.Module):
    """All that is trained, with the target networks that follow it."""

    def __init__(self, actor: Actor, renderer: NeuralRenderer, reward: str, device: str) -> None:
        super().__init__()
        self.device = device
        self.renderer = renderer.requires_grad_(False)
        self.actor, self.critic, self.distance = actor, Critic(), REWARDS[reward]()
        self.target_actor = copy.deepcopy(self.actor).requires_grad_(False)
        self.target_critic = copy.deepcopy(self.critic).requires_grad_(False)
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        inner = [weight for weight in self.actor.body[1:-1].parameters() if weight.ndim == 4]
        outer = [
            weight for weight in self.actor.parameters() if not any(weight is w for w in inner)
        ]
        critic_weights = [*self.critic.parameters(), *self.distance.parameters()]
        self.optimisers: list[torch.optim.Optimizer] = [
            Muon(inner, weight_decay=0.05),
            torch.optim.Adam(outer, betas=(0.9, 0.99), fused=True),
            torch.optim.Adam(critic_weights, betas=(0.5, 0.99), fused=True),
        ]

    def set_pace(self, pace: float) -> None:
        """Scale the learning rates, 0 to 1."""
        rates = (_ACTOR_RATE, _ACTOR_RATE / 2, _CRITIC_RATE)
        for optimiser, rate in zip(self.optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace

    @torch.enable_grad()
    def update_actor(self, state: State) -> None:
        with fast_precision(self.device):
            returns = self._returns(state, self.actor, self.target_critic)
        self.actor.zero_grad()
        (-returns.mean()).backward(inputs=list(self.actor.parameters()))
        nn.utils.clip_grad_norm_(self.actor.parameters(), 1.0)
        for optimiser in self.optimisers[:2]:
            optimiser.step()
        _soft_update(self.target_actor, self.actor)

    @torch.enable_grad()
    def update_critic(self, state: State) -> None:
        """One step of temporal difference, and one of the discriminator if there is one."""
        with fast_precision(self.device):
            with torch.no_grad():
                returns = self._returns(state, self.target_actor, self.target_critic)
                distance = self.distance(state, state.contrast())
            loss = (self.critic(state) * distance - returns).square().mean()
        if (discriminator_loss := self.distance.loss(state)) is not None:
            loss = loss + discriminator_loss
        self.optimisers[2].zero_grad()
        loss.backward()
        self.optimisers[2].step()
        _soft_update(self.target_critic, self.critic)

    def _returns(self, state: State, actor: Actor, critic: Critic) -> Tensor:
        """The reward for the actor's next bundle, plus the discounted value of what follows."""
        shapes = actor(state)
        covers = self.renderer(shapes.flatten(0, 1)).sigmoid().view(*shapes.shape[:2], TILE, TILE)
        canvas = lay(state.canvas, covers, best_colours(state.target, covers).float())
        after = State(canvas, state.target, state.step + 1)
        contrast = state.contrast()
        before, left = self.distance(state, contrast), self.distance(after, contrast)
        return before - left + _DISCOUNT * critic(after) * left


@torch.no_grad()
def _soft_update(target: nn.Module, online: nn.Module) -> None:
    for slow, fast in zip(target.parameters(), online.parameters(), strict=True):
        slow.lerp_(fast, _SOFT_UPDATE_RATE)
