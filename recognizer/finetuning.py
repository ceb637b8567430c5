"""Train the backbone end to end, as Yang and Min (2019) do: on single patches, with Adam."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from artjudge.imaging.backbones.timm_network import TimmNetwork
from artjudge.imaging.colour import Pixels
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.patches import DECODE_SIDE, cut_patches
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer.augmentation.reproductions import reproduce
from artjudge.recognizer.balance import balanced_weights
from artjudge.recognizer.training import stage_weights
from artjudge.weights.resuming import resume_checkpoint, save_checkpoint

_BATCH = 24
_RATE = 1e-4  # the paper's
_TRANSFORMER_RATE = 1e-5  # at the paper's rate, a transformer forgets its pretraining
_HEAD_RATE = 1e-3
_GRAM_CHANNELS = 32


@dataclass(frozen=True)
class Schedule:
    epochs: int
    checkpoint: Path
    """Written after each epoch, and resumed from if it is there."""
    identity: str
    """Of the pictures and the backbone: a checkpoint of another run is refused."""


class RecognizingModule(torch.nn.Module):
    """The paper's Figure 7: a linear layer on the weighted Grams, averaged with the last layer."""

    def __init__(
        self, network: TimmNetwork, blocks: Sequence[int], sample: torch.Tensor, classes: int
    ) -> None:
        super().__init__()
        self.network, self.blocks = network, blocks
        with torch.no_grad():
            widths = [stage.shape[-1] for stage in self._stages(sample)]
        self.reducers = torch.nn.ModuleList(torch.nn.Linear(w, _GRAM_CHANNELS) for w in widths)
        self.of_grams = torch.nn.Linear(len(widths) * _GRAM_CHANNELS**2, classes)
        self.of_last = torch.nn.Linear(widths[-1], classes)
        self.weights = stage_weights(len(widths)).tolist()

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        stages = self._stages(patches)
        grams = []
        for reducer, weight, stage in zip(self.reducers, self.weights, stages, strict=True):
            cells = reducer(stage[:, 1:])
            grams.append(weight * (cells.mT @ (cells / cells.shape[1])).flatten(1))
        return (self.of_grams(torch.cat(grams, 1)) + self.of_last(stages[-1][:, 0])) / 2

    def _stages(self, patches: torch.Tensor) -> list[torch.Tensor]:
        """Each is (patches, 1 + cells, channels): the class token or the mean, then the cells."""
        outputs = self.network(patches, max(self.blocks))
        stages = [
            torch.cat([(token[0] if token else cells.mean(1))[:, None], cells], 1).float()
            for cells, *token in (outputs[block - 1] for block in self.blocks)
        ]
        return [torch.layer_norm(stage, stage.shape[-1:]) for stage in stages]


def finetune(
    network: TimmNetwork,
    blocks: Sequence[int],
    works: Sequence[Labelled],
    media: Sequence[str],
    schedule: Schedule,
    progress: Callable[[int, int], None] | None,
) -> list[float]:
    """Change `network` in place. An epoch is one patch of each work. Gives each epoch's loss.

    Batch normalisation keeps its pretrained statistics: a set of artworks is too small for new.
    """
    device = network.centre.device
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        module = RecognizingModule(
            network, blocks, torch.tensor(_patch(works[0], 0, 0)[None]), len(media)
        )
    optimiser = _optimiser(module.to(device))
    run = (schedule.checkpoint, schedule.identity, module, [optimiser])
    losses: list[float] = resume_checkpoint(*run)["losses"] if schedule.checkpoint.exists() else []
    labels = torch.tensor([media.index(work.label) for work in works], device=device)
    weights = torch.tensor(balanced_weights(works, 1), dtype=torch.float32, device=device)
    half = device.type == "cuda" and torch.cuda.is_bf16_supported()
    for epoch in range(len(losses), schedule.epochs):
        order = np.random.default_rng(epoch).permutation(len(works)).tolist()
        total = 0.0
        for start in range(0, len(works), _BATCH):
            batch = order[start : start + _BATCH]
            patches = map_in_order(lambda job: _patch(*job), [(works[i], epoch, i) for i in batch])
            with torch.enable_grad(), torch.autocast(device.type, torch.bfloat16, enabled=half):
                logits = module(torch.tensor(np.stack(list(patches))))
                by_patch = torch.nn.functional.cross_entropy(
                    logits, labels[batch], reduction="none"
                )
                loss = by_patch @ weights[batch]
                mean = loss / len(batch)
            optimiser.zero_grad()
            mean.backward()
            optimiser.step()
            total += loss.item()
            if progress:
                progress(epoch * len(works) + start + len(batch), schedule.epochs * len(works))
        losses.append(total / len(works))
        save_checkpoint(*run, {"losses": losses})
    return losses


def save_backbone(network: TimmNetwork, path: Path) -> None:
    with replacing(path) as draft:
        save_file({name: t.cpu().contiguous() for name, t in network.state_dict().items()}, draft)


def _patch(work: Labelled, epoch: int, index: int) -> Pixels:
    rng = np.random.default_rng([epoch, index])
    pixels = work.picture.load(DECODE_SIDE)
    patches = cut_patches(reproduce(pixels, rng) if rng.random() < 0.5 else pixels).pixels
    return np.ascontiguousarray(patches[rng.integers(4), :, :: rng.choice([1, -1])])


def _optimiser(module: RecognizingModule) -> torch.optim.Adam:
    heads = [module.reducers, module.of_grams, module.of_last]
    rate = _TRANSFORMER_RATE if module.network.is_transformer else _RATE
    groups = [
        {"params": list(module.network.parameters()), "lr": rate},
        {"params": [weights for head in heads for weights in head.parameters()], "lr": _HEAD_RATE},
    ]
    return torch.optim.Adam(groups)
