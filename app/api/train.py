"""`artjudge.train`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.designs import design_for
from artjudge.eval.judge.loaded import DEFAULT_JUDGE
from artjudge.eval.judge.model import MODEL_FILE
from artjudge.eval.training.dataset import choose_training_set
from artjudge.eval.training.run import Training, run_training
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.backbones.checkpoints import find_checkpoint
from artjudge.imaging.backbones.devices import resolve_device
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_training_folder

if TYPE_CHECKING:
    from artjudge.eval.training.agent import AgentTraining

_EPOCHS = 20
_STEPS = 20_000


def train(
    data: PathLike,
    output: PathLike,
    *,
    backbone: str | None = None,
    classes: Sequence[str] | None = None,
    label_column: str | None = None,
    artist_column: str | None = None,
    finetune: bool = False,
    epochs: int | None = None,
    planner: str | None = None,
    steps: int | None = None,
    reward: str | None = None,
    overwrite: bool = False,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    progress: Progress | None = None,
) -> Training | AgentTraining:
    """Fit both judges on class folders or a CSV, and write a folder that `judge=` loads.

    `backbone` is a timm name, or the name of a shipped judge whose design to take.

    With `planner="ddpg"`, fit the painting agent instead, for `paint(agent=)`: on any pictures, for
    `steps` updates under the `reward` l2 or wgan. `finetune` then starts from the shipped agent.
    """
    if planner is not None:
        if planner != "ddpg":
            raise UsageError(f"Only the planner ddpg learns, not {planner!r}. Give --planner ddpg.")
        if backbone or classes or backbone_dir or epochs is not None:
            raise UsageError("An agent has no backbone, classes or epochs. Set its --steps.")
        if steps is not None and steps < 1:
            raise UsageError("--steps is a number from 1.")
        from artjudge.eval.training.agent import train_agent  # imports torch
        from artjudge.painter.planners.ddpg.rewards import REWARDS
        from artjudge.painter.planners.ddpg.stored import ACTOR_FILE

        reward = choose(reward or "l2", REWARDS, "reward")
        check_training_folder(Path(output) / ACTOR_FILE, "an agent", overwrite)
        rows = read_labels(
            data, label_column=label_column, artist_column=artist_column, need_labels=False
        )
        return train_agent(
            rows, Path(output), steps or _STEPS, reward, finetune, resolve_device(device), progress
        )
    if steps is not None or reward is not None:
        raise UsageError("--steps and --reward go with --planner ddpg.")
    if epochs is not None and (not finetune or epochs < 1):
        raise UsageError("--epochs is a number from 1, and goes with --finetune.")
    folder, design = Path(output), design_for(backbone or DEFAULT_JUDGE)
    check_training_folder(folder / MODEL_FILE, "a judge", overwrite)
    rows = read_labels(data, label_column=label_column, artist_column=artist_column)
    runtime = Runtime(backbone_dir, resolve_device(device), cache)
    revision = find_checkpoint(design.column.backbone, backbone_dir).revision
    network = Backbone(design.column, runtime, revision, keep_features=True)
    chosen = choose_training_set(rows, classes, progress)
    return run_training(chosen, design, network, folder, finetune * (epochs or _EPOCHS), progress)
