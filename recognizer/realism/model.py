"""A realism model and its file: kernel ridge regression on a frozen backbone's features."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from artjudge.imaging.backbones.activations import Floats
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP, Pretrained, file_revision
from artjudge.imaging.patches import Box
from artjudge.imaging.support.errors import UsageError
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.kernel import KernelExpansion
from artjudge.recognizer.realism.local import MapHead
from artjudge.weights.store import SHIPPED, Arrays, Header, read_model, write_model

DEFAULT_REALISM = "realism-2"
REALISM_RANGE = (-0.25, 1.25)
"""Photographs get 0 on average and real works 1, so single pictures need room on both sides."""

RealismChoice: TypeAlias = bool | str
"""True for the default model, False for none, or a model's name or fingerprint."""

_FOLDER = SHIPPED / "realism"
_KIND = "realism model"


@dataclass(frozen=True, eq=False)
class Realism:
    """How much one picture looks like a hand-made work."""

    value: float
    cells: Floats = field(repr=False)
    """(rows, columns) on the same scale: low where it looks machine-made."""
    box: Box
    """The part of the picture that the cells cover."""


@dataclass(frozen=True)
class RunSettings:
    """How a run's values are weighed. They suit one model's scale, so its file holds them."""

    floor: float
    """The gate's default."""
    margin: float
    """The drop in the mean that a baseline allows."""
    collapse: float
    """A drop in one picture that no new seed explains."""
    interval: Literal["bounded", "padded"]


RUN_SETTINGS = RunSettings(floor=0.15, margin=0.07, collapse=0.4, interval="padded")
"""Those of the default model, and of any that is fitted today."""


@dataclass(frozen=True, eq=False)
class RealismModel:
    backbone: Pretrained
    readout: Readout
    settings: RunSettings
    regression: KernelExpansion
    """Its first output ranks generated pictures, and its last tells real works from them."""
    handover: Floats
    """(2, knots): values of the last output, and its share of the result at each."""
    map_head: MapHead
    real: Floats
    photographs: Floats
    """With `real`, what the training pictures get from a model that never saw their artist."""
    name: str = ""
    fingerprint: str = ""

    def predict(self, features: Floats, local: Floats, box: Box) -> Realism:
        """From `readout.features`, and from `map_head` applied to `readout.cells`."""
        value = float(self.values(features[None])[0])
        return Realism(value, (value + self.map_head.contrast(local)).clip(*REALISM_RANGE), box)

    def values(self, features: Floats) -> Floats:
        """(n,) from (n, features)."""
        return blended(self.regression(features), self.handover).clip(*REALISM_RANGE)

    def write(self, path: Path) -> None:
        header = {name: asdict(getattr(self, name)) for name in ("readout", "settings")}
        arrays = {name: getattr(self, name) for name in ("handover", "real", "photographs")}
        arrays |= {
            part.name: getattr(self.regression, part.name) for part in fields(KernelExpansion)
        }
        arrays |= {
            f"map/{k}": array for k, array in vars(self.map_head).items() if array is not None
        }
        write_model(path, _KIND, {"backbone": self.backbone.name, **header}, arrays, version=2)

    @classmethod
    def read(cls, path: Path) -> RealismModel:
        header, arrays = read_model(path, _KIND, migrations=[_from_version_1])
        of_map = {key[4:]: arrays.pop(key) for key in list(arrays) if key.startswith("map/")}
        return cls(
            PINNED[header["backbone"]],
            Readout(**{name: tuple(blocks) for name, blocks in header["readout"].items()}),
            RunSettings(**header["settings"]),
            handover=arrays.pop("handover"),
            map_head=MapHead(**of_map),
            real=arrays.pop("real"),
            photographs=arrays.pop("photographs"),
            regression=KernelExpansion(**arrays),
            name=path.stem,
            fingerprint=file_revision(path),
        )


def blended(outputs: Floats, handover: Floats) -> Floats:
    """(n,) values from the regression's (n, outputs)."""
    order, handmade = outputs[:, 0], outputs[:, -1]
    share = np.interp(handmade, *handover)
    return np.asarray(order + share * (handmade - order), np.float32)


def chosen_realism(choice: RealismChoice) -> RealismModel | None:
    return load_realism(choice if isinstance(choice, str) else DEFAULT_REALISM) if choice else None


@cache
def load_realism(name: str = DEFAULT_REALISM) -> RealismModel:
    """A shipped model, by its name or its fingerprint."""
    if model := find_realism(name):
        return model
    known = ", ".join(path.stem for path in _shipped())
    raise UsageError(f"Unknown realism model '{name}'. Choose from {known}.")


@cache
def find_realism(name: str) -> RealismModel | None:
    named = [path for path in _shipped() if path.stem == name]
    if named:
        return RealismModel.read(named[0])
    models = (find_realism(path.stem) for path in _shipped())
    return next((model for model in models if model and model.fingerprint == name), None)


def _shipped() -> list[Path]:
    return sorted(_FOLDER.glob("*.safetensors"))


def _from_version_1(header: Header, arrays: Arrays) -> tuple[Header, Arrays]:
    """The model of 0.2.0 has one output and a linear map, and left its settings to the code."""
    settings = RunSettings(header["gate_floor"], margin=0.08, collapse=0.5, interval="bounded")
    arrays |= {name: arrays[name][:, None] for name in ("dual", "linear")}
    arrays["map/output"] = arrays.pop("map_head")
    arrays |= {
        "handover": np.zeros((2, 1)),
        "map/offsets": np.zeros(1),
        "map/smoothing": np.full(3, 1 / 3),
    }
    return header | {"backbone": SIGLIP, "settings": asdict(settings)}, arrays
