"""`artjudge.train`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import DEFAULT_JUDGE
from artjudge.eval.judge.model import MODEL_FILE
from artjudge.eval.training.run import Training, run_training
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.backbones.devices import AUTO, resolve_device
from artjudge.imaging.labels.label_file import current_labels
from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_training_folder
from artjudge.recognizer.designs import design_for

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
    pictures: PathLike | None = None,
    finetune: bool = False,
    epochs: int | None = None,
    planner: str | None = None,
    steps: int | None = None,
    reward: str | None = None,
    overwrite: bool = False,
    backbone_dir: PathLike | None = None,
    device: str = AUTO,
    cache: bool = True,
    progress: Progress | None = None,
) -> Training | AgentTraining:
    """Fit a judge on labelled pictures, or the painting agent on any, and write its folder.

    A run that is cut off at any moment finishes when it is run again.

    Args:
        data: A folder of class folders, a CSV of labels, or a catalogue.
        output: A new or empty folder, which `judge=` or `paint(agent=)` then takes.
        backbone: A shipped judge whose design to take, or a timm name.
        classes: Learn only these.
        label_column: The CSV's column of classes, if it has no usual name.
        artist_column: The CSV's column of artists, if it has no usual name.
        pictures: The folder of a catalogue's pictures, if it is not the catalogue's own.
        finetune: Train the backbone too. For an agent, start from the shipped one.
        epochs: Of fine-tuning; 20 by default.
        planner: `ddpg` fits the painting agent in place of a judge.
        steps: Updates of the agent; 20,000 by default.
        reward: The agent's: `l2`, the default, or `wgan`.
        overwrite: Replace the judge or agent that is in `output`.
        backbone_dir: A folder with the backbone's weights, to read in place of the hub.
        device: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`.
        cache: Keep features on disk, and use those that are there.
        progress: Called with the number done and the total, for each stage.

    Example:
        >>> result = artjudge.train("works/", "my-judge")
        >>> print(result.cross_validation.medium.macro_f1)
        >>> artjudge.classify("new/", judge="my-judge")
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
            data,
            label_column=label_column,
            artist_column=artist_column,
            need_labels=False,
            pictures=pictures,
        )
        return train_agent(
            rows, Path(output), steps or _STEPS, reward, finetune, resolve_device(device), progress
        )
    if steps is not None or reward is not None:
        raise UsageError("--steps and --reward go with --planner ddpg.")
    if epochs is not None and (not finetune or epochs < 1):
        raise UsageError("--epochs is a number from 1, and goes with --finetune.")
    folder, weights = Path(output), Path(backbone_dir) if backbone_dir else None
    check_training_folder(folder / MODEL_FILE, "a judge", overwrite)
    notes: list[str] = []
    rows = current_labels(data, label_column, artist_column, pictures, notes=notes)
    runtime = Runtime(weights, resolve_device(device), cache)
    design = design_for(backbone or DEFAULT_JUDGE, weights)
    epochs = finetune * (epochs or _EPOCHS)
    training = run_training(rows, classes, design, runtime, folder, epochs, progress)
    return replace(training, label_notes=tuple(notes))
