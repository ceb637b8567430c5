"""One run of the agent's training: rollouts, updates, a learning curve and checkpoints."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.planners.ddpg.episodes import Pictures, ReplayBuffer, episodes, error_left
from artjudge.painter.planners.ddpg.learning import Learner
from artjudge.painter.planners.ddpg.networks import Actor
from artjudge.painter.planners.ddpg.stored import load_actor, load_renderer
from artjudge.weights.resuming import START_AGAIN, resume_checkpoint, save_checkpoint

_BATCH, _CRITIC_BATCH = 64, 32
_STEPS_A_CRITIC_UPDATE = 2
_STEPS_A_ROLLOUT = 24
_PICTURES_A_ROLLOUT = 32
_FIRST_ROLLOUTS = 3
_BUFFER_SIZE = 20_000
_EXPLORATION = 0.1
_WARM_UP = 30
_DECAY = 0.6  # the last share of the run, over which the learning rates fall to nothing
_POINTS, _MOST_STEPS_A_POINT = 10, 500
_FINETUNING_PACE = 0.2


@dataclass(frozen=True)
class TrainConfig:
    steps: int
    reward: str
    finetune: bool
    """Start from the shipped actor."""
    checkpoint: Path
    identity: str
    """Stands for the pictures and the settings, so that only the same run resumes."""


@dataclass(frozen=True)
class CurvePoint:
    step: int
    seconds: float
    """Of training, up to here."""
    error_left: float
    """The share of a tile's squared error that the actor leaves, on held-out pictures."""


class Trainer:
    """Takes up the run's checkpoint, if there is one."""

    def __init__(
        self, pictures: Pictures, held_out: Pictures, config: TrainConfig, device: str
    ) -> None:
        self.pictures, self.held_out, self.config = pictures, held_out, config
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)  # `torch.manual_seed` would reseed CUDA's too
            actor = load_actor() if config.finetune else Actor()
            self.learner = Learner(actor, load_renderer(), config.reward, device)
        self.buffer = ReplayBuffer(_BUFFER_SIZE, device)
        if config.checkpoint.exists():
            history = resume_checkpoint(
                config.checkpoint, config.identity, self.learner, self.learner.optimisers
            )
            self.curve = [CurvePoint(**point) for point in history["curve"]]
            if (done := self.curve[-1].step) > config.steps:
                raise UsageError(
                    f"{config.checkpoint} is at step {done} already, and resumes only with that "
                    f"many --steps or more. {START_AGAIN}"
                )
        else:
            self.curve = [CurvePoint(0, 0.0, error_left(self.actor, held_out))]

    @property
    def actor(self) -> Actor:
        return self.learner.actor

    def run(self) -> Iterator[int]:
        """Yields the number of each step once it is done. Each point of the curve is saved."""
        config, learner, last = self.config, self.learner, self.curve[-1]
        began = time.perf_counter() - last.seconds
        interval = min(max(config.steps // _POINTS, 1), _MOST_STEPS_A_POINT)
        rng = np.random.default_rng(last.step)
        for _ in range(_FIRST_ROLLOUTS):
            self._collect_episodes(rng)
        for step in range(last.step + 1, config.steps + 1):
            pace = min(step / _WARM_UP, 1, (config.steps + 1 - step) / config.steps / _DECAY)
            learner.set_pace(pace * (_FINETUNING_PACE if config.finetune else 1))
            if step % _STEPS_A_ROLLOUT == 0:
                self._collect_episodes(rng)
            if step % _STEPS_A_CRITIC_UPDATE == 0:
                learner.update_critic(self.buffer.sample(_CRITIC_BATCH, rng))
            learner.update_actor(self.buffer.sample(_BATCH, rng))
            if step % interval == 0 or step == config.steps:
                left = error_left(self.actor, self.held_out)
                self.curve.append(CurvePoint(step, time.perf_counter() - began, left))
                history = {"curve": [asdict(point) for point in self.curve]}
                save_checkpoint(
                    config.checkpoint, config.identity, learner, learner.optimisers, history
                )
            yield step

    def _collect_episodes(self, rng: np.random.Generator) -> None:
        chosen = rng.integers(len(self.pictures), size=_PICTURES_A_ROLLOUT)
        for states in episodes(self.actor, [self.pictures[i] for i in chosen], rng, _EXPLORATION):
            for state in states[:-1]:
                self.buffer.add(state)
