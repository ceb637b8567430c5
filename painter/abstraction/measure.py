"""How hard a painting is to read, from its pixels and its source's alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.imaging.colour import Pixels
from artjudge.painter.abstraction.beliefs import Chances, ambiguity, propagate
from artjudge.painter.abstraction.descriptors import pooled, steady_cells
from artjudge.painter.abstraction.evidence import CategoryTable
from artjudge.painter.abstraction.parsing import parse
from artjudge.painter.abstraction.tree import ParseTree
from artjudge.painter.segmentation.learned import CellFeatures
from artjudge.painter.strokes.plan import Floats

LEAST_SIDE = 64
MOST_STRETCH = 8

_MEMORY = 2 / 3
_LEAST_CLARITY = 0.2
_LEAST_CONTRAST = 0.004


class AmbiguityModel:
    """Estimates how ambiguous a picture's regions are. It loads the backbone and the table once."""

    def __init__(self, backbone_dir: Path | None = None, device: str = "cpu") -> None:
        self.table = CategoryTable.read()
        self._features = CellFeatures(backbone_dir, device)

    @property
    def fingerprint(self) -> str:
        """Stands for all that shapes a measure but the pictures."""
        return f"{self.table.fingerprint} {self._features.backbone.arithmetic}"

    def cell_features(self, pixels: Pixels) -> Floats | None:
        """A picture's cell features, or None for one that shows nothing."""
        return None if is_featureless(pixels) else steady_cells(self._features, pixels)

    def scene(
        self, source: Pixels, tree: ParseTree | None = None, given: Mapping[int, str] | None = None
    ) -> Scene:
        """The source as it reads. Without a `tree`, one is found; `given` names some nodes."""
        cells = steady_cells(self._features, source)
        tree = tree or parse(source, cells)
        descriptors = pooled(cells, tree.masks())
        evidence = self.table.evidence(descriptors)
        beliefs = propagate(tree.parents, evidence, self.table.compatibility)[tree.regions]
        right = beliefs.copy()
        for row, node in enumerate(tree.regions):
            if given and node in given:
                right[row, self.table.categories.index(given[node])] += 1
        return Scene(self.table, tree, descriptors, beliefs, right, _fault(source))


@dataclass(frozen=True, eq=False)
class RegionEvidence:
    """The evidence that one painting gives for a scene's regions."""

    evidence: Chances
    """For each node of the tree."""
    likeness: Floats
    """Of each region to the same one in the source, 0 to 1."""


@dataclass(frozen=True, eq=False)
class Scene:
    """A source's regions and what each reads as: all that its paintings are measured against."""

    table: CategoryTable
    tree: ParseTree
    descriptors: Floats
    """A row for each node."""
    beliefs: Chances
    """A row for each of the tree's regions."""
    right: Chances
    """The credit for each way of reading a region: `beliefs`, and any category that was given."""
    fault: str | None

    @property
    def doubt(self) -> str | None:
        """Why paintings of this source cannot be measured."""
        if not self.fault and self.abstraction(self.beliefs) is None:
            return "too little in the source can be recognised"
        return self.fault

    @property
    def categories(self) -> list[str]:
        return [self.table.categories[index] for index in self.right.argmax(axis=1)]

    def observe(self, cells: Floats | None) -> RegionEvidence:
        """The regions in the painting that has these cell features."""
        if cells is None:
            nothing = np.ones((len(self.tree.parents), len(self.table.categories)))
            return RegionEvidence(nothing, np.zeros(len(self.beliefs)))
        descriptors = pooled(cells, self.tree.masks())
        likeness = self.table.likeness(descriptors, self.descriptors)
        return RegionEvidence(self.table.evidence(descriptors), likeness[self.tree.regions])

    def guesses(self, observed: RegionEvidence) -> Chances:
        """What each region reads as to one who has not seen the source."""
        parents, compatibility = self.tree.parents, self.table.compatibility
        return propagate(parents, observed.evidence, compatibility)[self.tree.regions]

    def read(self, observed: RegionEvidence) -> Chances:
        """The beliefs whose entropy is measured: the guesses, mixed with the memory of the source.

        A guess counts as far as the source bears it out, or a cat that plainly reads as a rock
        would be a clear picture. The memory counts as far as the region is still like its source;
        it fades by degrees, where a guess holds out and then flips.
        """
        guesses = self.guesses(observed)
        ours, best = ((chances * self.right).sum(axis=1) for chances in (guesses, self.beliefs))
        borne_out = np.minimum(ours / best, 1)
        memory = _faded(self.beliefs, observed.likeness)
        return _MEMORY * memory + (1 - _MEMORY) * _faded(guesses, borne_out)

    def abstraction(self, beliefs: Chances, among: NDArray[np.bool_] | None = None) -> float | None:
        """The size-weighted entropy, from 0 at the source's own to 1 at the most there can be.

        It is taken over all regions or `among` some, and is None if the source leaves them unclear.
        """
        weights = self.tree.shares * (1 if among is None else among)
        before = ambiguity(self.beliefs)
        clarity = weights @ (1 - before)
        if self.fault or clarity < _LEAST_CLARITY * weights.sum():
            return None
        lost = np.maximum(ambiguity(beliefs) - before, 0)
        return round(float(weights @ lost / clarity), 4)


def is_featureless(pixels: Pixels) -> bool:
    """Whether it is a blank page, an even ramp or plain noise, which all pass for sky or wall."""
    small = cv2.resize(pixels, (LEAST_SIDE, LEAST_SIDE), interpolation=cv2.INTER_AREA) / 255
    ramps = np.vstack([np.indices(small.shape[:2]).reshape(2, -1), np.ones(LEAST_SIDE**2)]).T
    shapes = small - (ramps @ np.linalg.lstsq(ramps, small.reshape(-1, 3))[0]).reshape(small.shape)
    # Shapes carry on from one pixel to the next but one; noise does not, except by chance.
    carried = max((shapes[2:] * shapes[:-2]).mean(), (shapes[:, 2:] * shapes[:, :-2]).mean())
    return bool(carried - 0.06 * shapes.var() < _LEAST_CONTRAST**2)


def _faded(beliefs: Chances, kept: Floats) -> Chances:
    """Each row keeps this part of itself, and the rest is spread over all categories."""
    return np.asarray(kept[:, None] * beliefs + (1 - kept[:, None]) / beliefs.shape[1])


def _fault(source: Pixels) -> str | None:
    short, long = sorted(source.shape[:2])
    if short < LEAST_SIDE:
        return f"the source is under {LEAST_SIDE} pixels a side"
    if long > MOST_STRETCH * short:
        return f"the source is over {MOST_STRETCH} times as long as it is wide"
    return "the source is blank or plain noise" if is_featureless(source) else None
