"""Train the scene network on random crops of its examples."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from artjudge.painter.analysis.scene import KINDS
from artjudge.painter.analysis.scene import SIDE as WHOLE_SIDE
from artjudge.painter.training.scene.examples import SIDE, Example
from artjudge.painter.training.scene.network import SceneNetwork

_BATCH, _RATE, _ENCODER_RATE, _DECAY, _WARM_UP = 10, 6e-3, 5e-4, 0.05, 0.07
_BOUNDARY_WEIGHT, _ON_LINE_WEIGHT = 6.0, 3.0
_CONTEXT_RATE, _BALANCE = 2e-3, 0.2  # at a balance of 1, every kind would weigh the same
_CALIBRATION_STEPS = 20
_OUTLINED_CHANCE = 2.5  # times that of an example without boundaries
_SHOWN_SIDE, _CROP_SIDES, _MOST_SQUEEZE = 224, (240, 460), 0.12  # pixels, pixels, a logarithm
_GREY_SHARE, _MOST_CAST, _MOST_GAMMA, _MOST_NOISE = 0.12, 0.2, 0.55, 0.025


def train(
    network: SceneNetwork, examples: Sequence[Example], steps: int, rng: np.random.Generator
) -> None:
    """Fit the encoder and the decoder."""
    rates = {network.encoder: _ENCODER_RATE, network.decoder: _RATE}
    _descend(network.train(), rates, examples, steps, rng, None)


def train_context(
    network: SceneNetwork, examples: Sequence[Example], steps: int, rng: np.random.Generator
) -> None:
    """Then fit the context alone, with more weight on the rarer kinds."""
    shares = np.mean([example.planes[4:, ::8, ::8].mean((1, 2)) for example in examples], axis=0)
    weights = torch.from_numpy((shares + 1) ** -_BALANCE * shares.mean() ** _BALANCE).float()
    _descend(network.eval(), {network.context: _CONTEXT_RATE}, examples, steps, rng, weights)


@torch.no_grad()
def calibrate(network: SceneNetwork, examples: Sequence[Example]) -> None:
    """Last, give each kind its true area on whole pictures, which differ from the crops."""
    logits, shares = [], []
    for example in examples:
        whole = F.interpolate(torch.from_numpy(example.planes)[None] / 255, WHOLE_SIDE, mode="area")
        logits.append(network.eval()(whole[:, :3])[1][..., ::8, ::8])
        shares.append(whole[:, 4:].mean((0, 2, 3)))
    found, wanted, shift = torch.cat(logits), torch.stack(shares).mean(0), torch.zeros(len(KINDS))
    for _ in range(_CALIBRATION_STEPS):
        areas = (found + shift[:, None, None]).softmax(1).mean((0, 2, 3))
        shift += ((wanted + 1e-4) / (areas + 1e-4)).log()
    network.context[-1].get_parameter("bias").add_(shift)


def _descend(
    network: SceneNetwork,
    rates: dict[nn.Module, float],
    examples: Sequence[Example],
    steps: int,
    rng: np.random.Generator,
    kind_weights: Tensor | None,
) -> None:
    network.requires_grad_(False)
    groups = [{"params": part.requires_grad_().parameters()} for part in rates]
    optimiser = torch.optim.AdamW(groups, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, list(rates.values()), steps, pct_start=_WARM_UP
    )
    outlined = np.array([example.has_boundaries for example in examples])
    chances = np.where(outlined, _OUTLINED_CHANCE, 1)
    for _ in range(steps):
        drawn = rng.choice(len(examples), _BATCH, p=chances / chances.sum())
        batch = (
            torch.from_numpy(np.stack([_cropped(examples[at].planes, rng) for at in drawn])) / 255
        )
        lines, kinds = network(_recoloured(batch[:, :3]))
        loss = _BOUNDARY_WEIGHT * F.binary_cross_entropy_with_logits(
            lines,
            batch[:, 3:4],
            torch.from_numpy(outlined[drawn]).view(-1, 1, 1, 1).float(),
            pos_weight=torch.tensor(_ON_LINE_WEIGHT),
        )
        loss += F.cross_entropy(kinds, batch[:, 4:, ::2, ::2], kind_weights)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def _cropped(planes: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
    """A random part, a little squeezed, and perhaps mirrored."""
    squeeze = np.exp(rng.uniform(-_MOST_SQUEEZE, _MOST_SQUEEZE, 2))
    size = np.minimum(rng.uniform(*_CROP_SIDES) * squeeze, SIDE).astype(int)
    (top, left), (height, width) = rng.integers(SIDE + 1 - size), size
    part = planes[:, top : top + height, left : left + width]
    shown = np.stack([cv2.resize(plane, (_SHOWN_SIDE, _SHOWN_SIDE)) for plane in part])
    return shown[..., :: rng.choice([1, -1])]


def _recoloured(pictures: Tensor) -> Tensor:
    """As under other light, and from other cameras."""
    draws = torch.rand(len(pictures), 7, 1, 1)
    cast, saturation, gamma, noise, softness = draws.split([3, 1, 1, 1, 1], dim=1)
    grey = pictures.mean(1, keepdim=True)
    pictures = grey + (pictures - grey) * (saturation > _GREY_SHARE) * (0.5 + saturation)
    pictures = (pictures * (1 + _MOST_CAST * (2 * cast - 1) ** 3)).clamp(0, 1)
    pictures = pictures ** (_MOST_GAMMA * (2 * gamma - 0.8)).exp()
    blurred = F.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    noisy = pictures.lerp(blurred, softness**3) + _MOST_NOISE * noise**3 * torch.randn_like(grey)
    return noisy.clamp(0, 1)
