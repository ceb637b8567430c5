"""Fine-tune a backbone on most artists, keeping the rest to calibrate and measure the judge on."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from pathlib import Path

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.model import TUNED_FILE
from artjudge.eval.training.dataset import TrainingSet, check_sizes, with_folds
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import file_revision
from artjudge.imaging.backbones.timm_network import TimmNetwork
from artjudge.recognizer.designs import Design
from artjudge.recognizer.finetuning import Schedule, finetune, save_backbone
from artjudge.recognizer.training import ALWAYS_FITTED

_UNSEEN_FOLDS = 2
_CHECKPOINT_FILE = "checkpoint.safetensors"


def tune_backbone(
    data: TrainingSet,
    design: Design,
    runtime: Runtime,
    epochs: int,
    folder: Path,
    progress: Progress | None,
) -> tuple[TrainingSet, Design, list[float]]:
    """The set with new folds, the design on the tuned backbone (in `folder`), and each loss.

    The backbone has seen the labels of the pictures that tuned it, so no head could be measured on
    them. They get the fold `ALWAYS_FITTED`; the others are dealt into new folds.
    """
    folds = sorted({work.fold or 0 for work in data.works})
    held = folds[: min(_UNSEEN_FOLDS, len(folds) - 1)]
    seen = [replace(work, fold=ALWAYS_FITTED) for work in data.works if work.fold not in held]
    unseen = [replace(work, fold=None) for work in data.works if work.fold in held]
    check_sizes(unseen, data.media, "Among the artists that --finetune holds out, each class")
    works = seen + with_folds(unseen)

    column = design.columns[0]
    backbone = Backbone(column.backbone, runtime)
    network = TimmNetwork(column.backbone, backbone.checkpoint()).to(backbone.runtime.device)
    blocks = column.blocks or network.stages
    network.cut(max(max(other.blocks or blocks) for other in design.columns))
    run = [column, data.media, [(work.picture.digest(), work.label) for work in seen]]
    schedule = Schedule(
        epochs, folder / _CHECKPOINT_FILE, hashlib.sha256(repr(run).encode()).hexdigest()
    )
    losses = finetune(network, blocks, seen, data.media, schedule, progress)
    path = folder / TUNED_FILE
    save_backbone(network, path)
    tuned = design.with_backbone(replace(column.backbone, revision=file_revision(path)))
    return replace(data, works=works), tuned, losses
