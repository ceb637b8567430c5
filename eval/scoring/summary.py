"""A scored picture and the summary of a run. Each has every measure as an attribute."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from artjudge.eval.judge.verdicts import Verdict
from artjudge.eval.measures.measure import FIDELITY, Figure
from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.measures.table import MEASURES
from artjudge.eval.measures.traits import TraitGap
from artjudge.eval.stats.intervals import effective_count
from artjudge.painter.abstraction.readings import Perception

_SIZE_DOUBTS = ("too small", "too long")
_MOST_ILLEGIBLE_SHARE = 0.1


class _Measured:
    measures: Mapping[str, Any]

    def __getattr__(self, name: str) -> Any:
        """A measure by its name, or None where it was not taken."""
        if name not in MEASURES:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self.measures.get(name)

    def _fidelity(self) -> dict[str, Any]:
        return {k: v for k, v in self.measures.items() if MEASURES[k].group == FIDELITY}


@dataclass(frozen=True)
class Fidelity:
    source: str
    values: Mapping[str, float]
    stretched: bool


@dataclass(frozen=True, kw_only=True)
class ScoredPicture(Verdict, _Measured):
    measures: Mapping[str, float]
    influences: Mapping[str, float] = field(repr=False)
    """On each measure of the whole set: above zero for a picture that raises it."""
    copy_of: str | None
    """An earlier picture of the set that this one repeats, so that it adds no evidence."""
    in_references: str | None
    """The reference that this picture is a copy of."""
    source: str | None
    source_digest: str | None = field(repr=False)
    stretched: bool
    """It differs in shape from its source, and was stretched to fit: wrong if it was cropped."""
    of_own_source: bool | None
    """False if it is no nearer to its own source than to the others. None without others."""
    realism_map: RealismMap | None = field(repr=False)
    perception: Perception | None = field(repr=False)

    @property
    def original(self) -> str:
        """The same for all copies of one picture."""
        return self.copy_of or self.path

    @property
    def influence(self) -> float | None:
        return self.influences.get("reference_distance")

    @property
    def fidelity(self) -> Fidelity | None:
        return Fidelity(self.source, self._fidelity(), self.stretched) if self.source else None


@dataclass(frozen=True)
class Summary(_Measured):
    count: int
    """Distinct pictures."""
    files: int
    """Pictures with their copies. Each counts in every mean."""
    measures: Mapping[str, Figure]
    traits: Mapping[str, TraitGap]
    doubts: Mapping[str, int]
    """How many pictures the judge is uncertain of, by its reason."""

    @classmethod
    def of(
        cls,
        images: Sequence[ScoredPicture],
        figures: Mapping[str, Figure],
        traits: Mapping[str, TraitGap],
    ) -> Summary:
        """Fills in `figures` with the mean of each measure that pictures have."""
        filled = dict(figures)
        for name, measure in MEASURES.items():
            if having := [picture for picture in images if name in picture.measures]:
                originals = [picture.original for picture in having]
                values = np.sort([picture.measures[name] for picture in having])
                known = figures.get(name, Figure(0, 0, 0))
                mean = measure.of_figure(known).estimate(values, effective_count(originals))
                filled[name] = replace(known, **vars(mean), count=len(set(originals)))
        return cls(
            len({picture.original for picture in images}),
            len(images),
            {name: filled[name] for name in MEASURES if name in filled},
            traits,
            dict(Counter(picture.doubt for picture in images if picture.doubt)),
        )

    @property
    def fidelity(self) -> dict[str, Figure]:
        """Empty without sources."""
        return self._fidelity()

    @property
    def fidelity_count(self) -> int:
        return max((figure.count for figure in self.fidelity.values()), default=0)

    @property
    def abstraction_count(self) -> int:
        return self.abstraction.count if self.abstraction else 0

    @property
    def illegible(self) -> dict[str, int]:
        """How many pictures are too small or too long to judge, if that is over a tenth."""
        found = {why: count for why, count in self.doubts.items() if why.startswith(_SIZE_DOUBTS)}
        return found if sum(found.values()) > _MOST_ILLEGIBLE_SHARE * self.files else {}
