"""The realism model and its file: kernel ridge regression on SigLIP's features."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP, file_revision
from artjudge.imaging.patches import Box
from artjudge.recognizer.realism.features import Readout
from artjudge.weights.store import SHIPPED, read_model, write_model

REALISM_BACKBONE = PINNED[SIGLIP]
REALISM_FILE = SHIPPED / "realism" / "realism.safetensors"
REALISM_RANGE = (-0.25, 1.25)
"""Photographs get 0 on average and real works 1, so single pictures need room on both sides."""

_KIND = "realism model"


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
    """The two large arrays are 8-bit levels, with a step for each column."""

    readout: Readout
    gate_floor: float
    centre: Floats
    spread: Floats
    projection: NDArray[np.int8]
    projection_step: Floats
    """Standardised features to a space in which the kernel is exp(-distance squared)."""
    support: NDArray[np.int8]
    support_step: Floats
    dual: Floats
    """One coefficient for each row of `support`, and then the offset."""
    map_head: Floats
    real: Floats
    photographs: Floats
    """With `real`, what the training pictures get from a model that never saw their artist."""
    fingerprint: str = ""

    def predict(self, features: Floats, cells: Floats, box: Box) -> Realism:
        """From what `readout.describe` gives."""
        value = float(self.values(features[None])[0])
        side = math.isqrt(len(cells))
        local = np.pad((cells @ self.map_head).reshape(side, side), 1, "edge")
        # One cell alone is too noisy to point at. The map says where, and the value how much.
        local = sliding_window_view(local, (3, 3)).mean(axis=(2, 3))
        return Realism(value, (value + local - local.mean()).clip(*REALISM_RANGE), box)

    def values(self, features: Floats) -> Floats:
        """(n,) from (n, features). Whatever is unlike every training picture falls below 0."""
        projection, support = self._expanded
        similarity = radial_kernel((features - self.centre) / self.spread @ projection, support)
        return (similarity @ self.dual[:-1] + self.dual[-1]).clip(*REALISM_RANGE)

    @cached_property
    def _expanded(self) -> tuple[Floats, Floats]:
        return self.projection * self.projection_step, self.support * self.support_step

    def write(self, path: Path) -> None:
        header = {
            "backbone": str(REALISM_BACKBONE),
            "readout": asdict(self.readout),
            "gate_floor": self.gate_floor,
        }
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        write_model(path, _KIND, header, arrays)


@cache
def load_realism(path: Path = REALISM_FILE) -> RealismModel:
    header, arrays = read_model(path, _KIND)
    return RealismModel(
        Readout(**{name: tuple(blocks) for name, blocks in header["readout"].items()}),
        header["gate_floor"],
        fingerprint=file_revision(path),
        **arrays,
    )


def radial_kernel(first: Floats, second: Floats) -> Floats:
    """exp(-distance squared) between each row of `first` and each of `second`."""
    exponents = (2 * first) @ second.T
    exponents -= np.einsum("ij,ij->i", first, first)[:, None]
    exponents -= np.einsum("ij,ij->i", second, second)
    return np.exp(exponents, out=exponents)
