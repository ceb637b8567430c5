"""Fit the default realism model: `python -m artjudge.eval.training.realism SHARED WORK FILE`.

WORK is a folder for the examples' features, so that a run that is cut off resumes.
"""

from __future__ import annotations

import csv
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from artjudge.eval.training.realism_examples import (
    CELL_BLOCKS,
    TO_RATE,
    Source,
    read_group,
    shipped_sources,
)
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP2
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer.realism.examples import groups_of
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.map_training import fit_map
from artjudge.recognizer.realism.training import FittedRealism, fit_realism
from artjudge.weights.store import SHIPPED

RATINGS_FILE = SHIPPED / "realism" / "ratings.csv"
READOUT = Readout(whole_means=(4, 6, 8, 10, 12), whole_deviations=(6, 8), map_blocks=CELL_BLOCKS)
_PLACES = 14 * 14


def train_realism(
    sources: Sequence[Source], ratings: Mapping[str, float], work: Path
) -> FittedRealism:
    """From pictures that have folds, and the ratings of what is generated from them, by name."""
    backbone = Backbone(PINNED[SIGLIP2], Runtime(device="cpu"))
    groups = [
        (source, group) for source in sources for group in groups_of(source.name, source.kind)
    ]
    measured = map_in_order(lambda job: read_group(*job, backbone, READOUT, ratings, work), groups)
    rows, samples = zip(*(example for group in measured for example in group), strict=True)
    if unrated := sum(r.is_generated and not r.is_variant and r.rating is None for r in rows):
        raise ArtjudgeError(
            f"{unrated} generated pictures have no rating. Rate those in {work / TO_RATE} blind, "
            f"and add them to {RATINGS_FILE} by their names."
        )
    fitted = [row for row in rows if row.kind != "composite"]
    return fit_realism(fitted, backbone.source, READOUT, fit_map(samples, _PLACES))


def shipped_ratings() -> dict[str, float]:
    with RATINGS_FILE.open(newline="") as file:
        return {row["example"]: float(row["rating"]) for row in csv.DictReader(file)}


def fit_shipped_realism(shared: Path, work: Path) -> FittedRealism:
    return train_realism(shipped_sources(shared), shipped_ratings(), work)


if __name__ == "__main__":
    shared, work, file = map(Path, sys.argv[1:])
    if file.exists() and file.resolve().is_relative_to(RATINGS_FILE.resolve().parent):
        raise UsageError(f"{file} is a released model, and frozen. Give the new one another name.")
    fit_shipped_realism(shared, work).final.write(file)
