"""Everything that training fits, and the one file that holds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.tree import BrushworkTree
from artjudge.imaging.backbones.backbone import Column
from artjudge.imaging.backbones.descriptors import (
    ChannelReduction,
    reduction_arrays,
    reductions_from,
)
from artjudge.recognizer.model import Recognizer, Vote
from artjudge.weights.store import Arrays, read_model, write_model

MODEL_FILE = "judge.safetensors"
TUNED_FILE = "backbone.safetensors"
_KIND = "judge"


@dataclass(frozen=True)
class Design:
    """The choices made before training."""

    column: Column
    vote: Vote = "mean"
    patches: int = 4
    """Of the four; fewer are the most textured."""


@dataclass(frozen=True, eq=False)
class JudgeModel:
    name: str
    version: str
    """Of the artjudge that fitted it."""
    design: Design
    revision: str
    tuned: bool
    """Whether the backbone is the judge's own, in `TUNED_FILE`."""
    media: tuple[str, ...]
    confidence_floor: float
    reductions: tuple[ChannelReduction, ...]
    recognizer: Recognizer
    colour_scale: ProbabilityNormalisation
    tree: BrushworkTree | None

    def write(self, folder: Path) -> None:
        plain = ("name", "version", "revision", "tuned", "media", "confidence_floor")
        header = {name: getattr(self, name) for name in plain}
        header |= {"design": asdict(self.design)}
        parts = {
            "recognizer": vars(self.recognizer),
            "colour_scale": self.colour_scale.to_arrays(),
            "tree": self.tree.to_arrays() if self.tree else {},
            "reductions": reduction_arrays(self.reductions),
        }
        arrays = {f"{part}/{key}": a for part, named in parts.items() for key, a in named.items()}
        write_model(folder / MODEL_FILE, _KIND, header, arrays)

    @classmethod
    def read(cls, folder: Path) -> JudgeModel:
        header, arrays = read_model(folder / MODEL_FILE, _KIND)
        design = header.pop("design")
        column = design.pop("column")
        tree = _part(arrays, "tree")
        return cls(
            design=Design(Column(**column | {"blocks": tuple(column["blocks"])}), **design),
            media=tuple(header.pop("media")),
            reductions=reductions_from(_part(arrays, "reductions")),
            recognizer=Recognizer(**_part(arrays, "recognizer")),
            colour_scale=ProbabilityNormalisation.from_arrays(_part(arrays, "colour_scale")),
            tree=BrushworkTree.from_arrays(tree) if tree else None,
            **header,
        )


def _part(arrays: Mapping[str, NDArray[Any]], name: str) -> Arrays:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
