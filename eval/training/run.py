"""One run of `artjudge train`: from labelled pictures to a judge's folder and its figures."""

from __future__ import annotations

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.eval.benchmark.figures import Benchmark, summarise
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.model import Design
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.training.dataset import TrainingSet, single_artist_classes
from artjudge.eval.training.fitting import train_judge
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.support.outputs import UNFINISHED, write_text
from artjudge.imaging.support.results import Result, Table, abridged, counted

FIGURES_FILE = "cross-validation.json"


@dataclass(frozen=True)
class Training(Result):
    folder: str
    judge: JudgeId
    cross_validation: Benchmark
    """Each picture as judged without its fold of artists."""
    copies: tuple[str, ...]
    """Pictures left out: repeats, copies of held-back pictures, and copies with two labels."""
    losses: tuple[float, ...]
    """Of each epoch of fine-tuning."""

    @property
    def unreadable(self) -> tuple[Unreadable, ...]:
        return self.cross_validation.unreadable

    def tables(self) -> list[Table]:
        return self.cross_validation.tables()

    def notes(self) -> list[str]:
        copies = f"Left out {counted(len(self.copies))} as copies: {abridged(self.copies)}"
        return [
            "The figures are cross-validated: each picture was judged without its fold.",
            *self.cross_validation.notes(),
            *([copies] if self.copies else []),
            f"Use this judge with --judge {self.folder}",
        ]


def run_training(
    data: TrainingSet,
    design: Design,
    backbone: Backbone,
    folder: Path,
    epochs: int,
    progress: Progress | None,
) -> Training:
    """With no `epochs`, the backbone stays frozen."""
    losses: list[float] = []
    if epochs:
        from artjudge.eval.training.finetune import tune_backbone  # imports torch

        data, backbone, losses = tune_backbone(
            data, backbone, epochs, folder / UNFINISHED, progress
        )
    held_out = train_judge(data, design, backbone, folder, progress)
    judge = JudgeId.of(Judge(folder, backbone.runtime))
    figures = summarise(judge, held_out, data.media, data.unreadable, _remarks(data))
    shareable = replace(figures, unreadable=())  # without the user's paths
    write_text(folder / FIGURES_FILE, json.dumps(shareable.to_dict()))
    if epochs:
        shutil.rmtree(folder / UNFINISHED)
    return Training(str(folder), judge, figures, tuple(data.copies), tuple(losses))


def _remarks(data: TrainingSet) -> list[str]:
    return [
        f"All of '{label}' is by one artist, so it was split by picture. Its figures hold for "
        "that artist alone."
        for label in sorted(single_artist_classes(data.works))
    ]
