"""Everything that shapes a judge's verdicts, and the one file that holds it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from artjudge.eval.judge.migration import judge_from_version_1
from artjudge.handcrafted.features import HANDCRAFTED
from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.handcrafted.tree import BrushworkTree
from artjudge.imaging.backbones.checkpoints import Pretrained
from artjudge.imaging.patches import ViewSizes
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.recognizer.columns import Reductions, reduction_arrays, reductions_from
from artjudge.recognizer.descriptors import DESCRIPTORS
from artjudge.recognizer.designs import PREPARATIONS, Column, Design
from artjudge.recognizer.model import Recognizer
from artjudge.recognizer.text_prior import TextPrior
from artjudge.weights.store import Arrays, read_model, write_model

MODEL_FILE = "judge.safetensors"
TUNED_FILE = "backbone.safetensors"
_KIND = "judge"
_MIGRATIONS = (judge_from_version_1,)


@dataclass(frozen=True)
class Limits:
    """Past any of the first four, a verdict is uncertain."""

    confidence: float = 1.0
    familiarity: float = 0.5
    side: int = 160
    """Pixels of content; below it, strokes are lost in the enlargement."""
    aspect: float = 8
    """Beyond it, four patches see an eighth of the picture or less."""
    candidate: float = 0.1
    """The least probability of a medium among the `candidates`."""
    kind: float | None = None
    """The confidence from which a kind is sure though its medium is not. None for never."""
    process: float = 1.0
    """The probability from which a print's process is sure."""


@dataclass(frozen=True, eq=False)
class JudgeModel:
    name: str
    version: str
    """Of the artjudge that fitted it."""
    design: Design
    tuned: bool
    """Whether the backbone is the judge's own, in `TUNED_FILE`."""
    media: tuple[str, ...]
    limits: Limits
    reductions: tuple[Reductions, ...]
    """For each column."""
    recognizer: Recognizer
    colour_scale: ProbabilityNormalisation
    tree: BrushworkTree | None
    concepts: tuple[str, ...] = ()
    """The names of the text prior's leading concepts, by which it says what it suspects."""

    @property
    def brushworks(self) -> tuple[str, ...]:
        return self.tree.classes if self.tree else ()

    def write(self, folder: Path) -> None:
        plain = ("name", "version", "tuned", "media", "brushworks", "concepts")
        header = {name: getattr(self, name) for name in plain}
        header |= {"design": asdict(self.design), "limits": asdict(self.limits)}
        parts = {
            "recognizer": _arrays_of(self.recognizer),
            "text": _arrays_of(self.recognizer.text) if self.recognizer.text else {},
            "colour_scale": vars(self.colour_scale),
            "tree": self.tree.to_arrays() if self.tree else {},
            **{f"reductions/{n}": reduction_arrays(r) for n, r in enumerate(self.reductions)},
        }
        arrays = {f"{part}/{key}": a for part, named in parts.items() for key, a in named.items()}
        write_model(folder / MODEL_FILE, _KIND, header, arrays, version=1 + len(_MIGRATIONS))

    @classmethod
    def read(cls, folder: Path) -> JudgeModel:
        path = folder / MODEL_FILE
        try:
            header, arrays = read_model(path, _KIND, migrations=_MIGRATIONS)
            design, brushworks = _design(header.pop("design")), tuple(header.pop("brushworks"))
            columns = (_part(arrays, f"reductions/{n}") for n in range(len(design.columns)))
            tree, text = _part(arrays, "tree"), _part(arrays, "text")
            return cls(
                design=design,
                media=tuple(header.pop("media")),
                concepts=tuple(header.pop("concepts", ())),
                limits=Limits(**header.pop("limits")),
                reductions=tuple(map(reductions_from, columns)),
                recognizer=Recognizer(
                    **_part(arrays, "recognizer"), text=TextPrior(**text) if text else None
                ),
                colour_scale=ProbabilityNormalisation(**_part(arrays, "colour_scale")),
                tree=BrushworkTree.from_arrays(brushworks, tree) if brushworks else None,
                **header,
            )
        except (KeyError, TypeError) as error:
            raise ArtjudgeError(
                f"{path} describes a judge that this version cannot run ({error}). "
                "Upgrade artjudge, or restore the file."
            ) from error


def _design(stored: Mapping[str, Any]) -> Design:
    """Raises KeyError for any feature code that this version does not have."""

    def build(kind: Any, values: Mapping[str, Any], **parts: object) -> Any:
        return kind(
            **{k: tuple(v) if isinstance(v, list) else v for k, v in values.items()} | parts
        )

    columns = [
        build(Column, c, backbone=build(Pretrained, c["backbone"])) for c in stored["columns"]
    ]
    sizes = build(ViewSizes, stored.get("sizes", {}))
    design: Design = build(Design, stored, columns=tuple(columns), sizes=sizes)
    names = {design.handcrafted, *design.preparation, *(column.descriptor for column in columns)}
    if unknown := names - {*HANDCRAFTED, *PREPARATIONS, *DESCRIPTORS}:
        raise KeyError(*unknown)
    return design


def _arrays_of(part: Recognizer | TextPrior) -> Arrays:
    values = {field.name: getattr(part, field.name) for field in fields(part)}
    return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}


def _part(arrays: Arrays, name: str) -> Arrays:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
