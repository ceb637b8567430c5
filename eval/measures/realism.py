"""How much a picture looks like a hand-made work, and where it does not."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.measures.measure import PictureMeasure
from artjudge.eval.references.held_out import PHOTO
from artjudge.eval.references.target import Target
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import Estimate, score_interval
from artjudge.imaging.patches import Box
from artjudge.recognizer.realism.model import REALISM_RANGE, load_realism

_NOT_HAND_MADE = (PHOTO, "digital")


@dataclass(frozen=True)
class RealismMap:
    box: Box
    """The part of the picture that the cells cover: left, top, right and bottom, as shares."""
    cells: tuple[tuple[float, ...], ...]
    """Rows of local realism, low where the picture looks machine-made."""

    @classmethod
    def of(cls, seen: Assessment) -> RealismMap | None:
        if not seen.realism:
            return None
        left, top, right, bottom = (round(float(edge), 4) for edge in seen.realism.box)
        rows = np.round(seen.realism.cells.astype(float), 2).tolist()
        return cls((left, top, right, bottom), tuple(map(tuple, rows)))


def _interval(values: Floats, level: float, count: float) -> Estimate:
    """As for a score: a few works are taken for a program's, and a few imitations pass."""
    lowest, reach = REALISM_RANGE[0], REALISM_RANGE[1] - REALISM_RANGE[0]
    found = score_interval((np.asarray(values) - lowest) / reach, level, count)
    return Estimate(float(np.mean(values)), lowest + reach * found.low, lowest + reach * found.high)


def _floor(target: Target) -> float | None:
    return None if target.medium in _NOT_HAND_MADE else load_realism().gate_floor


REALISM = PictureMeasure(
    name="realism",
    label="Realism",
    definition="How much a picture looks like a work that a person made by hand.",
    better="higher",
    span=REALISM_RANGE,
    spec="z.2f",
    margin=0.08,
    collapse=0.5,
    interval=_interval,
    needs="pictures scored by this version, without --no-realism",
    applies=lambda target: target.realism,
    floor=_floor,
    value=lambda seen, target: seen.realism.value if seen.realism else None,
    known=lambda target: (load_realism().real, load_realism().photographs),
    fingerprint=lambda: load_realism().fingerprint,
)
