"""One run of `artjudge train`: from labelled pictures to a judge's folder and its figures."""

from __future__ import annotations

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.eval.benchmark import Benchmark, summarise
from artjudge.eval.display import Result, Table, counted
from artjudge.eval.judge import Judge
from artjudge.eval.judge_model import MODEL_FILE, Design
from artjudge.eval.judging import Progress, some
from artjudge.eval.outputs import check_outputs, write_text
from artjudge.eval.training import train_judge
from artjudge.eval.training_set import TrainingSet, single_artist_classes
from artjudge.eval.verdicts import JudgeId
from artjudge.imaging.backbone import Backbone
from artjudge.imaging.errors import UsageError

FIGURES_FILE = "cross-validation.json"
_UNFINISHED = ".training"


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

    def tables(self) -> list[Table]:
        return self.cross_validation.tables()

    def notes(self) -> list[str]:
        copies = f"Left out {counted(len(self.copies))} as copies: {some(self.copies)}"
        return [
            "The figures are cross-validated: each picture was judged without its fold.",
            *self.cross_validation.notes(),
            *([copies] if self.copies else []),
            f"Use this judge with --judge {self.folder}",
        ]


def check_judge_folder(folder: Path, overwrite: bool) -> None:
    """Before any work is done. An unfinished run's folder may be taken up again."""
    check_outputs({"-o": folder / MODEL_FILE})
    if (folder / MODEL_FILE).exists():
        if not overwrite:
            raise UsageError(f"{folder} holds a judge. Give another folder, or --overwrite.")
    elif folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UsageError(f"{folder} holds other files. Give -o a new or empty folder.")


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
        from artjudge.eval.training_finetune import tune_backbone  # imports torch

        data, backbone, losses = tune_backbone(
            data, backbone, epochs, folder / _UNFINISHED, progress
        )
    held_out = train_judge(data, design, backbone, folder, progress)
    judge = JudgeId.of(Judge(folder, backbone.runtime))
    figures = summarise(judge, held_out, data.media, data.unreadable, _remarks(data))
    shareable = replace(figures, unreadable=())  # without the user's paths
    write_text(folder / FIGURES_FILE, json.dumps(shareable.to_dict()))
    if epochs:
        shutil.rmtree(folder / _UNFINISHED)
    return Training(str(folder), judge, figures, tuple(data.copies), tuple(losses))


def _remarks(data: TrainingSet) -> list[str]:
    return [
        f"All of '{label}' is by one artist, so it was split by picture. Its figures hold for "
        "that artist alone."
        for label in sorted(single_artist_classes(data.works))
    ]
