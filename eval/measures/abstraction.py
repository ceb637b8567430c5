"""How hard a painting is to read beside its source: the painter's measure, for any painter."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.measure import Meter, SourceMeasure
from artjudge.eval.measures.reading import Reading
from artjudge.eval.stats.intervals import score_interval
from artjudge.imaging.backbones.checkpoints import DINOV2_SMALL, PINNED
from artjudge.imaging.sample import Sample
from artjudge.painter.abstraction.readings import Perception

if TYPE_CHECKING:
    from artjudge.painter.abstraction.measure import AmbiguityModel


@cache
def _model(backbone_dir: Path | None, device: str) -> AmbiguityModel:
    from artjudge.painter.abstraction.measure import AmbiguityModel  # slow to import

    return AmbiguityModel(backbone_dir, device)


def _key(judge: Judge) -> str:
    model = _model(judge.runtime.backbone_dir, judge.runtime.device)
    return f"abstraction {model.fingerprint}"


def _read(judge: Judge, painting: Sample, source: Sample) -> Reading:
    from artjudge.painter.abstraction.perception import path_of_perception  # likewise

    model = _model(judge.runtime.backbone_dir, judge.runtime.device)
    scene = model.scene(source.full_pixels)
    if scene.doubt:
        return Reading(perception=Perception(scene.doubt, ()))
    observed = scene.observe(model.cell_features(painting.full_pixels))
    return Reading(
        {"abstraction": scene.abstraction(scene.read(observed))},
        perception=Perception(None, path_of_perception(scene, observed)),
    )


ABSTRACTION = SourceMeasure(
    name="abstraction",
    label="Abstraction",
    definition="How hard the subject is to recognise, from 0 (as easy as in the source) to 1.",
    better="",
    span=(0, 1),
    spec=".2f",
    margin=0.1,
    interval=score_interval,
    meter=Meter(_key, _read, PINNED[DINOV2_SMALL]),
    on_request=True,
    needs="sources whose regions can be recognised: give --sources DIR",
)
