"""A region's evidence for each category, by kernel density estimation over labelled regions."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from artjudge.painter.abstraction.beliefs import Chances, normalised
from artjudge.painter.abstraction.descriptors import Projection
from artjudge.painter.abstraction.tree import Labels
from artjudge.painter.strokes.plan import Floats
from artjudge.weights.store import SHIPPED, Arrays, read_model, write_model

WEIGHTS = SHIPPED / "painter/abstraction.safetensors"

_KIND = "table of regions"
_HEADER = ("categories", "synonyms", "revision", "sharpness")
_ARRAYS = ("examples", "labels", "compatibility")
_PROJECTIONS = ("by_category", "by_content")
_UNRELATED = np.sqrt(2)  # the distance between unit vectors at right angles
_CHANCE_LIKENESS = 0.3  # the cosine that regions of unrelated photographs come to
_LENIENCE = 1.3  # above 1, so that a faithful painting is not marked down for its texture


@dataclass(frozen=True, eq=False)
class CategoryTable:
    """Labelled regions, and how often their categories go together."""

    categories: tuple[str, ...]
    synonyms: Mapping[str, str]
    """Narrower names, such as "cat", and the category of each."""
    revision: str
    """Of the backbone that described the regions."""
    sharpness: float
    """The kernel is exp(-sharpness * distance)."""
    by_category: Projection
    """Keeps what tells the categories apart."""
    by_content: Projection
    """Keeps what tells regions apart, and is not changed by painting them plainly."""
    examples: Floats
    """The labelled regions, through `by_category`."""
    labels: Labels
    compatibility: Chances
    """By a parent's category and its child's. Every row and column adds up to 1."""

    @classmethod
    def read(cls, path: Path = WEIGHTS) -> CategoryTable:
        header, arrays = read_model(path, _KIND)
        header["categories"] = tuple(header["categories"])
        for name in _PROJECTIONS:
            header[name] = Projection(arrays[f"{name}.centre"], arrays[f"{name}.directions"])
        header.update((name, arrays[name]) for name in _ARRAYS)
        return cls(**header)

    def write(self, path: Path) -> None:
        header = {name: getattr(self, name) for name in _HEADER}
        write_model(path, _KIND, header, self._arrays())

    @cached_property
    def fingerprint(self) -> str:
        content = b"".join(array.tobytes() for array in self._arrays().values())
        return hashlib.sha256(f"{self.sharpness}".encode() + content).hexdigest()[:16]

    def evidence(self, descriptors: Floats) -> Chances:
        """(regions, categories). A region far from every example is as likely to be anything."""
        count = len(self.categories)
        # A common category outvotes a rare one, but only by the root of their ratio.
        weights = np.bincount(self.labels)[self.labels] ** -0.5
        distances = cdist(self.by_category(descriptors), self.examples)
        votes = np.exp(-self.sharpness * distances) * weights @ np.eye(count)[self.labels]
        return normalised(votes + np.exp(-self.sharpness * _UNRELATED) * weights.sum() / count)

    def likeness(self, ours: Floats, theirs: Floats) -> Floats:
        """For each pair of descriptors: 1 where they show the same, 0 where they are unrelated."""
        cosines = (self.by_content(ours) * self.by_content(theirs)).sum(axis=1)
        return np.asarray(1 - np.clip((1 - cosines) / (1 - _CHANCE_LIKENESS), 0, 1) ** _LENIENCE)

    def _arrays(self) -> Arrays:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for name in _PROJECTIONS:
            arrays |= {f"{name}.{key}": part for key, part in vars(getattr(self, name)).items()}
        return arrays
