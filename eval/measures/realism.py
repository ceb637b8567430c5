"""How much a picture looks like a hand-made work, and where it does not."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.measures.measure import Figure, Measure, PictureMeasure
from artjudge.eval.references.held_out import PHOTO
from artjudge.eval.references.target import Target
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import Estimate, padded_interval, score_interval
from artjudge.imaging.patches import Box
from artjudge.recognizer.realism.model import REALISM_RANGE, RUN_SETTINGS, find_realism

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


@dataclass(frozen=True, kw_only=True)
class _RealismMeasure(PictureMeasure):
    def of_figure(self, figure: Figure) -> Measure:
        if not (model := find_realism(figure.fingerprint)):
            return self
        settings = model.settings
        interval = _bounded_interval if settings.interval == "bounded" else padded_interval
        return replace(self, margin=settings.margin, collapse=settings.collapse, interval=interval)


def _bounded_interval(values: Floats, level: float, count: float) -> Estimate:
    """As for a score, over realism's range."""
    lowest, reach = REALISM_RANGE[0], REALISM_RANGE[1] - REALISM_RANGE[0]
    found = score_interval((np.asarray(values) - lowest) / reach, level, count)
    return Estimate(float(np.mean(values)), lowest + reach * found.low, lowest + reach * found.high)


def _floor(target: Target) -> float | None:
    handmade = target.medium not in _NOT_HAND_MADE
    return target.realism.settings.floor if target.realism and handmade else None


def _known(target: Target) -> tuple[Floats, Floats]:
    assert target.realism
    return target.realism.real, target.realism.photographs


REALISM = _RealismMeasure(
    name="realism",
    label="Realism",
    definition="How much a picture looks like a work that a person made by hand.",
    better="higher",
    span=REALISM_RANGE,
    spec="z.2f",
    margin=RUN_SETTINGS.margin,
    collapse=RUN_SETTINGS.collapse,
    interval=padded_interval,
    needs="pictures scored by this version, without --no-realism",
    applies=lambda target: target.realism is not None,
    floor=_floor,
    value=lambda seen, target: seen.realism.value if seen.realism else None,
    known=_known,
    fingerprint=lambda target: target.realism.fingerprint if target.realism else "",
)
