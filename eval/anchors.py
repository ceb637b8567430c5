"""What real works by unseen artists get from a judge: the scale that its figures are read on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.distance import FEWEST_PICTURES, Floats, kernel_distance, kernel_width
from artjudge.eval.reference_set import Features
from artjudge.eval.verdicts import brushwork_score
from artjudge.weights.store import read_model, write_model

if TYPE_CHECKING:
    from artjudge.eval.assessment import Assessment
    from artjudge.eval.judge import Judge

PHOTO = "photo"
# The dot keeps it apart from every set's file, whatever the classes are called.
ANCHORS_FILE = "judge.anchors.safetensors"

_KIND = "table of anchors"
_FOLDS = 5
_FEWEST_RIVALS = 3


@dataclass(frozen=True)
class Anchor:
    """What a known kind of picture gets, and over how many."""

    value: float
    count: int


@dataclass(frozen=True)
class Anchors:
    """Out-of-fold scores of a judge's training pictures, and the widths of its kernels."""

    media: tuple[str, ...]
    brushworks: tuple[str, ...]
    labels: NDArray[np.int32]
    """Index into `media`."""
    scores: Floats
    """(pictures, media)."""
    brushwork_scores: Floats
    """(pictures, brushworks)."""
    widths: Mapping[str, float]
    """For `embedding` and `colour_texture`."""

    @classmethod
    def of(cls, judge: Judge, held_out: Sequence[tuple[str, Assessment]]) -> Anchors:
        """From (label, assessment) pairs, each label one of the judge's media."""
        seen = [each for _, each in held_out]
        features = Features.of(seen)
        return cls(
            tuple(judge.media),
            tuple(judge.brushworks),
            np.array([judge.media.index(label) for label, _ in held_out], np.int32),
            np.array([[each.score(medium) for medium in judge.media] for each in seen]),
            np.array([[brushwork_score(each, kind) for kind in judge.brushworks] for each in seen]),
            {
                "embedding": kernel_width(features.embedding),
                "colour_texture": kernel_width(features.colour_texture),
            },
        )

    @classmethod
    def read(cls, folder: Path) -> Anchors:
        header, arrays = read_model(folder / ANCHORS_FILE, _KIND)
        return cls(
            tuple(header["media"]),
            tuple(header["brushworks"]),
            arrays["labels"],
            arrays["scores"].astype(np.float64),
            arrays["brushwork_scores"].astype(np.float64),
            header["widths"],
        )

    def write(self, folder: Path) -> None:
        header = {"media": self.media, "brushworks": self.brushworks, "widths": self.widths}
        arrays = {
            "labels": self.labels,
            "scores": self.scores.astype(np.float16),
            "brushwork_scores": self.brushwork_scores.astype(np.float16),
        }
        write_model(folder / ANCHORS_FILE, _KIND, header, arrays)

    def scores_of(self, label: str, medium: str) -> Floats:
        """The scores as `medium` of the real works of `label`; none if it is no class."""
        return self.scores[self._rows(label), self.media.index(medium)]

    def brushwork_scores_of(self, label: str, medium: str) -> Floats:
        return self.brushwork_scores[self._rows(label), self.brushworks.index(medium)]

    def threshold(self, medium: str) -> float:
        """The gate's default: midway from real works of `medium` to the class most taken for it."""
        others = [self.scores_of(label, medium) for label in self.media if label != medium]
        rival = max((each.mean() for each in others if len(each) >= _FEWEST_RIVALS), default=0.0)
        own = self.scores_of(medium, medium)
        # Where a judge cannot tell the two apart, it is better that neither passes than both.
        real = max(own.mean(), rival) if len(own) else 1.0
        return round(float(real + rival) / 2, 2)

    def _rows(self, label: str) -> NDArray[np.bool_]:
        return self.labels == (self.media.index(label) if label in self.media else -1)


def mean_anchor(values: Floats) -> Anchor | None:
    return Anchor(float(values.mean()), len(values)) if len(values) else None


def unseen_artist_distance(
    features: Floats, artists: NDArray[np.int32], width: float
) -> Anchor | None:
    """Mean distance from each fifth of a set's artists to the rest.

    A picture whose artist is unknown counts as an artist of its own.
    """
    folds = np.where(artists >= 0, artists, np.arange(len(artists))) % _FOLDS
    values, counts = [], []
    for fold in range(_FOLDS):
        inside, outside = features[folds == fold], features[folds != fold]
        if min(len(inside), len(outside)) >= FEWEST_PICTURES:
            values.append(kernel_distance(inside, outside, width)[0].value)
            counts.append(len(inside))
    return Anchor(float(np.average(values, weights=counts)), sum(counts)) if values else None
