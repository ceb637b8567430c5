"""The one table of measures. Scoring, limits, baselines, comparisons, reports and saved runs all
read it, so a new measure is one file and one entry here."""

from __future__ import annotations

from artjudge.eval.measures.abstraction import ABSTRACTION
from artjudge.eval.measures.distances import COLOUR_TEXTURE_DISTANCE, COVERAGE, REFERENCE_DISTANCE
from artjudge.eval.measures.edges import EDGE_RECALL
from artjudge.eval.measures.fidelity import FIDELITY_MEASURES
from artjudge.eval.measures.lpips import LPIPS
from artjudge.eval.measures.measure import Measure
from artjudge.eval.measures.medium import BRUSHWORK_SCORE, SCORE
from artjudge.eval.measures.realism import REALISM
from artjudge.imaging.support.names import choose

MEASURES: dict[str, Measure] = {
    measure.name: measure
    for measure in (
        REALISM,
        SCORE,
        BRUSHWORK_SCORE,
        REFERENCE_DISTANCE,
        COLOUR_TEXTURE_DISTANCE,
        COVERAGE,
        EDGE_RECALL,
        *FIDELITY_MEASURES,
        LPIPS,
        ABSTRACTION,
    )
}


def find_measure(name: str, kind: str = "measure") -> Measure:
    """By its JSON name or its short one, as a user would type either."""
    known = MEASURES | {measure.short_name: measure for measure in MEASURES.values()}
    return known[choose(name.removeprefix("fidelity."), known, kind)]
