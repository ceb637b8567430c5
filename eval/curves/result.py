"""What `curves` returns: each method's curves, and a comparison of the areas under them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from artjudge.eval.curves.sampling import SampledRun, area_weights
from artjudge.eval.scoring.comparison import Comparison, compare_methods
from artjudge.eval.scoring.seeds import line_up_methods
from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import Estimate
from artjudge.imaging.support.results import Result, Table

STROKES, PERCENT = "strokes", "percent of the process"


@dataclass(frozen=True)
class Curves(Result):
    unit: str
    """Of `counts`: strokes, or percent of the process where some stroke count is unknown."""
    counts: tuple[float, ...]
    points: Mapping[str, Mapping[str, tuple[Estimate, ...]]] = field(repr=False)
    """For each method and measure, the mean at each of `counts`."""
    areas: Comparison
    """Of each curve's area on the log scale, over the width of that scale: its mean height."""

    @classmethod
    def of(
        cls,
        methods: Mapping[str, Mapping[str, SampledRun]],
        counts: Floats,
        unit: str,
        by: str | None,
        against: str | None,
        assumptions: Sequence[str],
    ) -> Curves:
        """`methods` has each method's seeds by name."""
        weights = area_weights(len(counts))
        areas = compare_methods(
            {
                method: {name: run.weighted(weights) for name, run in seeds.items()}
                for method, seeds in methods.items()
            },
            by,
            against,
        )
        points: dict[str, dict[str, tuple[Estimate, ...]]] = {}
        for name in areas.ranking:
            at_counts = [
                line_up_methods({name: [run.weighted(one) for run in methods[name].values()]})[name]
                for one in np.eye(len(counts))
            ]
            points[name] = {
                measure.name: tuple(method.estimate(measure) for method in at_counts)
                for measure in areas.measures
                if measure.name in areas.tests
            }
        subject = f"Area under each curve from {counts[0]:,.0f} to {counts[-1]:,.0f} {unit}"
        areas = replace(
            areas, subject=f"{subject}, on a log scale of width 1", remarks=tuple(assumptions)
        )
        return cls(unit, tuple(counts.tolist()), points, areas)

    @property
    def complete(self) -> bool:
        return self.areas.complete

    def to_dict(self) -> dict[str, Any]:
        curves = {
            name: {measure: [*map(asdict, curve)] for measure, curve in measures.items()}
            for name, measures in self.points.items()
        }
        return self.areas.to_dict() | {"unit": self.unit, "counts": self.counts, "curves": curves}

    def records(self) -> list[dict[str, Any]]:
        """One for each point of each curve."""
        return [
            {"run": name, "measure": measure, "count": count, **asdict(point)}
            for name, measures in self.points.items()
            for measure, curve in measures.items()
            for count, point in zip(self.counts, curve, strict=True)
        ]

    def tables(self) -> list[Table]:
        return self.areas.tables()

    def notes(self) -> list[str]:
        return self.areas.notes()
