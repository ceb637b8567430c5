"""`artjudge.train`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from artjudge.eval.designs import design_for
from artjudge.eval.judge import DEFAULT_JUDGE
from artjudge.eval.judging import Progress
from artjudge.eval.outputs import PathLike
from artjudge.eval.training_run import Training, check_judge_folder, run_training
from artjudge.eval.training_set import choose_training_set
from artjudge.imaging.backbone import Backbone, Runtime
from artjudge.imaging.checkpoints import find_checkpoint
from artjudge.imaging.devices import resolve_device
from artjudge.imaging.errors import UsageError
from artjudge.imaging.labels import read_labels

_EPOCHS = 20


def train(
    data: PathLike,
    output: PathLike,
    *,
    backbone: str = DEFAULT_JUDGE,
    classes: Sequence[str] | None = None,
    label_column: str | None = None,
    artist_column: str | None = None,
    finetune: bool = False,
    epochs: int | None = None,
    overwrite: bool = False,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    progress: Progress | None = None,
) -> Training:
    """Fit both judges on class folders or a CSV, and write a folder that `judge=` loads.

    `backbone` is a timm name, or the name of a shipped judge whose design to take.
    """
    if epochs is not None and (not finetune or epochs < 1):
        raise UsageError("--epochs is a number from 1, and goes with --finetune.")
    folder, design = Path(output), design_for(backbone)
    check_judge_folder(folder, overwrite)
    rows = read_labels(data, label_column=label_column, artist_column=artist_column)
    runtime = Runtime(backbone_dir, resolve_device(device), cache)
    revision = find_checkpoint(design.column.backbone, backbone_dir).revision
    network = Backbone(design.column, runtime, revision, keep_features=True)
    chosen = choose_training_set(rows, classes, progress)
    return run_training(chosen, design, network, folder, finetune * (epochs or _EPOCHS), progress)
