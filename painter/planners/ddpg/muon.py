"""Muon (Jordan et al., 2024): momentum, made orthogonal for each layer.

torch's own takes no convolutions, and insists on bfloat16, which most CPUs only emulate.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from artjudge.painter.planners.ddpg.precision import fast_precision

_MOMENTUM = 0.9


class Muon(torch.optim.Optimizer):
    """Its steps are the size of Adam's at the same learning rate."""

    def __init__(self, weights: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                update = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(
                    update.view(weight.shape), alpha=group["lr"] * 0.2 * max(update.shape) ** 0.5
                )


def _orthogonalised(matrix: Tensor) -> Tensor:
    """By five Newton-Schulz steps, which bring every singular value near 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    with fast_precision(str(matrix.device)):
        for _ in range(5):
            gram = matrix @ matrix.T
            blend = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            matrix = torch.addmm(matrix, blend, matrix, beta=3.4445)
    return matrix.float()
