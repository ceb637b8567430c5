"""The realism model and its file: kernel ridge regression on SigLIP's features."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP, file_revision
from artjudge.imaging.patches import Box
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.kernel import KernelExpansion
from artjudge.weights.store import SHIPPED, read_model, write_model

REALISM_BACKBONE = PINNED[SIGLIP]
REALISM_FILE = SHIPPED / "realism" / "realism.safetensors"
REALISM_RANGE = (-0.25, 1.25)
"""Photographs get 0 on average and real works 1, so single pictures need room on both sides."""

_KIND = "realism model"
_ARRAYS = ("map_head", "real", "photographs")


@dataclass(frozen=True, eq=False)
class Realism:
    """How much one picture looks like a hand-made work."""

    value: float
    cells: Floats = field(repr=False)
    """(rows, columns) on the same scale: low where it looks machine-made."""
    box: Box
    """The part of the picture that the cells cover."""


@dataclass(frozen=True, eq=False)
class RealismModel:
    readout: Readout
    gate_floor: float
    regression: KernelExpansion
    map_head: Floats
    real: Floats
    photographs: Floats
    """With `real`, what the training pictures get from a model that never saw their artist."""
    fingerprint: str = ""

    def predict(self, features: Floats, local: Floats, box: Box) -> Realism:
        """From the features that `readout` gives, and its cells times `map_head`."""
        value = float(self.values(features[None])[0])
        side = math.isqrt(len(local))
        local = np.pad(local.reshape(side, side), 1, "edge")
        # One cell alone is too noisy to point at. The map says where, and the value how much.
        local = sliding_window_view(local, (3, 3)).mean(axis=(2, 3))
        return Realism(value, (value + local - local.mean()).clip(*REALISM_RANGE), box)

    def values(self, features: Floats) -> Floats:
        return self.regression(features).clip(*REALISM_RANGE)

    def write(self, path: Path) -> None:
        header = {
            "backbone": str(REALISM_BACKBONE),
            "readout": asdict(self.readout),
            "gate_floor": self.gate_floor,
        }
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {
            each.name: getattr(self.regression, each.name) for each in fields(KernelExpansion)
        }
        write_model(path, _KIND, header, arrays)


@cache
def load_realism(path: Path = REALISM_FILE) -> RealismModel:
    header, arrays = read_model(path, _KIND)
    return RealismModel(
        Readout(**{name: tuple(blocks) for name, blocks in header["readout"].items()}),
        header["gate_floor"],
        **{name: arrays.pop(name) for name in _ARRAYS},
        regression=KernelExpansion(**arrays),
        fingerprint=file_revision(path),
    )
