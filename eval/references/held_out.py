"""What real works by unseen artists get from a judge: the scale that its figures are read on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.verdicts import brushwork_score
from artjudge.eval.references.sets import SetFeatures
from artjudge.eval.stats.distance import FEWEST_PICTURES, Floats, gaussian_kernel, kernel_width
from artjudge.weights.store import read_model, write_model

PHOTO = "photo"
# The dot keeps it apart from every set's file, whatever the classes are called.
HELD_OUT_FILE = "judge.anchors.safetensors"

_KIND = "table of anchors"
_FOLDS = 5
_FEWEST_RIVALS = 3
_HEADROOM = 0.2  # of the way from the rival's score to that of real works
_MOST_CONFUSION = 2  # a class whose score as the medium is over this many times its own is no rival
# Black chalk reads as pencil, and a floor above it would fail most runs of real pencil drawings.
_MOST_CONFUSION_BY_CLASS = {"chalk": 1}


@dataclass(frozen=True)
class TypicalValue:
    """What a known kind of picture gets, and over how many."""

    value: float
    count: int


@dataclass(frozen=True)
class HeldOutScores:
    """Out-of-fold scores of a judge's training pictures, and the widths of its kernels."""

    labels: NDArray[np.int32]
    """For each picture, the place of its class among the keys of `scores`."""
    scores: Mapping[str, Floats]
    """For each medium, every picture's score as that medium."""
    brushwork_scores: Mapping[str, Floats]
    widths: Mapping[str, float]
    """For `embedding` and `colour_texture`."""
    midway: bool = False
    """The default floors of 0.1.0's judges, which they keep: midway from rival to real works."""

    @classmethod
    def of(cls, judge: Judge, held_out: Sequence[tuple[str, Assessment]]) -> HeldOutScores:
        """From (label, assessment) pairs, each label one of the judge's media."""
        seen = [work for _, work in held_out]
        features = SetFeatures.of(seen)
        return cls(
            np.array([judge.media.index(label) for label, _ in held_out], np.int32),
            {name: np.array([work.score(name) for work in seen]) for name in judge.media},
            {
                name: np.array([brushwork_score(work, name) for work in seen])
                for name in judge.brushworks
            },
            {
                "embedding": kernel_width(features.embedding),
                "colour_texture": kernel_width(features.colour_texture),
            },
        )

    @classmethod
    def read(cls, folder: Path) -> HeldOutScores:
        header, arrays = read_model(folder / HELD_OUT_FILE, _KIND)
        rows = iter(arrays["scores"].astype(np.float64))
        scores = {name: next(rows) for name in header["media"]}
        brushwork_scores = {name: next(rows) for name in header["brushworks"]}
        midway = header.get("midway", True)
        return cls(arrays["labels"], scores, brushwork_scores, header["widths"], midway)

    def write(self, folder: Path) -> None:
        header = {
            "media": list(self.scores),
            "brushworks": list(self.brushwork_scores),
            "widths": self.widths,
            "midway": self.midway,
        }
        scores = np.array([*self.scores.values(), *self.brushwork_scores.values()], np.float16)
        write_model(
            folder / HELD_OUT_FILE, _KIND, header, {"labels": self.labels, "scores": scores}
        )

    def rows(self, label: str) -> NDArray[np.bool_]:
        """Which pictures are real works of `label`: none, if it is no class of the judge."""
        return self.labels == (list(self.scores).index(label) if label in self.scores else -1)

    def threshold(self, medium: str) -> float:
        """The gate's default floor: half of what real works get, and above the nearest rival.

        The rival is the class with the highest mean score as `medium`. A class that the judge
        mostly takes for `medium`, or that shares its score, is none, since real works could not
        clear it either. Photographs always count.
        """
        own = self.scores[medium][self.rows(medium)]
        rival = 0.0
        for label in self.scores:
            rows = self.rows(label)
            alike = np.array_equal(self.scores[label], self.scores[medium])
            if not alike and rows.sum() >= _FEWEST_RIVALS:
                mistaken, known = (self.scores[name][rows].mean() for name in (medium, label))
                most = _MOST_CONFUSION_BY_CLASS.get(label, _MOST_CONFUSION)
                if label == PHOTO or mistaken <= most * known:
                    rival = max(rival, mistaken)
        # Where a judge cannot tell the two apart, it is better that neither passes than both.
        real = max(own.mean(), rival) if len(own) else 1.0
        over_rival = rival + (real - rival) * (0.5 if self.midway else _HEADROOM)
        return round(float(max(real / 2, over_rival)), 2)


def typical_value(values: Floats) -> TypicalValue | None:
    return TypicalValue(float(values.mean()), len(values)) if len(values) else None


def artist_distances(
    features: Floats, artists: NDArray[np.int32], width: float
) -> tuple[TypicalValue | None, TypicalValue | None]:
    """Mean distance to the rest of a set: from a fifth of its artists, and from a single one.

    The second is the fairer mark for a painting program, which has one style. In the first, a
    picture whose artist is unknown counts as an artist of its own.
    """
    kernel = gaussian_kernel(features, features, width)
    np.fill_diagonal(kernel, 0)
    totals = kernel.sum(axis=1)

    def to_the_rest(groups: NDArray[np.integer[Any]]) -> TypicalValue | None:
        values, counts = [], []
        for group in np.unique(groups[groups >= 0]):
            rows = np.flatnonzero(groups == group)
            inside, outside = len(rows), len(kernel) - len(rows)
            if min(inside, outside) >= FEWEST_PICTURES:
                within = kernel[np.ix_(rows, rows)].sum()
                across = totals[rows].sum() - within
                beyond = totals.sum() - within - 2 * across
                own = within / (inside * (inside - 1)) + beyond / (outside * (outside - 1))
                values.append(own - 2 * across / (inside * outside))
                counts.append(inside)
        return (
            TypicalValue(float(np.average(values, weights=counts)), sum(counts)) if values else None
        )

    folds = np.where(artists >= 0, artists, np.arange(len(artists))) % _FOLDS
    return to_the_rest(folds), to_the_rest(artists)
