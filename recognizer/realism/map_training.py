"""Fit the map's head to tell the spoilt cells of a picture from its sound ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from artjudge.imaging.backbones.activations import Floats
from artjudge.recognizer.realism.local import MapHead
from artjudge.recognizer.realism.rows import CellSample

# What a fault takes from the cells that it touches, as a share of their level.
_LOSSES = {"seams": 0.6, "smears": 0.7, "lost_face": 0.85}
_UNITS, _EPOCHS, _BATCH_PICTURES = 48, 8, 64
_RATE, _DECAY, _DROPOUT = 1e-3, 0.3, 0.2
_LEVEL_WEIGHT = 0.25  # beside the contrast within a picture, which is all that a map shows
_SMOOTHING = np.array([0.2, 0.6, 0.2], np.float32)


def cell_levels(level: float, fault: str, spoilt: Floats, over_a_real_work: bool) -> Floats:
    """What cells should get, from their original's level and the share of each that is spoilt."""
    left = level * (1 - _LOSSES.get(fault, 1))
    return level + spoilt * ((1 if over_a_real_work else left) - level)


def fit_map(samples: Sequence[CellSample], places: int) -> MapHead:
    """`places` is the number of cells in a view."""
    some = np.concatenate([sample.features[:1] for sample in samples], dtype=np.float32)
    centre, spread = some.mean(axis=0), some.std(axis=0) + 1e-3
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        hidden, output = _trained(samples, centre, spread)
    weights = hidden.weight.detach().numpy().T / spread[:, None]
    bias = hidden.bias.detach().numpy() - centre @ weights
    last, offsets = output.weight.detach().numpy()[0], np.zeros(places, np.float32)
    head, counts = MapHead(last, offsets, _SMOOTHING, weights, bias), np.zeros(places)
    for sample in samples:
        if not np.ptp(sample.levels):
            local = head(sample.features.astype(np.float32))
            offsets[sample.places] += local - local.mean()
            counts[sample.places] += 1 - 1 / len(local)  # centring takes that much of each offset
    return replace(head, offsets=np.asarray(offsets / counts.clip(1), np.float32))


def _trained(
    samples: Sequence[CellSample], centre: Floats, spread: Floats
) -> tuple[torch.nn.Linear, torch.nn.Linear]:
    hidden, output = torch.nn.Linear(len(centre), _UNITS), torch.nn.Linear(_UNITS, 1)
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Dropout(_DROPOUT), output)
    batches = [
        batch.tolist()
        for _ in range(_EPOCHS)
        for batch in torch.randperm(len(samples)).split(_BATCH_PICTURES)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
    for batch in batches:
        chosen = [samples[index] for index in batch]
        cells = torch.from_numpy(np.concatenate([sample.features for sample in chosen])).float()
        levels = np.concatenate([sample.levels for sample in chosen], dtype=np.float32)
        cells = (cells - torch.from_numpy(centre)) / torch.from_numpy(spread)
        errors = network(cells)[:, 0] - torch.from_numpy(levels)
        by_picture = errors.split([len(sample.levels) for sample in chosen])
        contrasts = torch.cat([own - own.mean() for own in by_picture])
        optimiser.zero_grad()
        (contrasts.square().mean() + _LEVEL_WEIGHT * errors.square().mean()).backward()
        optimiser.step()
        schedule.step()
    return hidden, output
