"""`artjudge train --planner ddpg`: from a folder of pictures to a painting agent's folder."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Progress
from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.layout import UNLABELLED
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError
from artjudge.imaging.support.figures import write_figure
from artjudge.imaging.support.outputs import UNFINISHED
from artjudge.imaging.support.results import Result, Table, abridged, counted
from artjudge.imaging.support.workers import map_in_order
from artjudge.painter.planners.ddpg.episodes import PRACTICE_SIDE
from artjudge.painter.planners.ddpg.stored import ACTOR_FILE, save_network
from artjudge.painter.planners.ddpg.training import CurvePoint, TrainConfig, Trainer

CURVE_FILE = "learning-curve.png"

_MOST_PICTURES = 4000  # they are held in memory
_MOST_HELD_OUT = 96
_LONGEST_SIDE = 4 * PRACTICE_SIDE


@dataclass(frozen=True)
class AgentTraining(Result):
    folder: str
    reward: str
    pictures: int
    held_out: int
    """The further pictures that the curve is measured on."""
    curve: tuple[CurvePoint, ...]
    unreadable: tuple[Unreadable, ...]

    def tables(self) -> list[Table]:
        shown = dict.fromkeys([*self.curve[:: max(len(self.curve) // 10, 1)], self.curve[-1]])
        rows = [(f"{p.step:,}", f"{p.seconds / 60:.1f}", f"{p.error_left:.3f}") for p in shown]
        return [Table("Learning curve", ("Step", "Minutes", "Share of the error left"), rows)]

    def notes(self) -> list[str]:
        return [
            *(f"Could not read {file.path}: {file.reason}" for file in self.unreadable),
            f"Trained on {counted(self.pictures)}, and measured on {self.held_out} more.",
            f"The curve is plotted in {Path(self.folder) / CURVE_FILE}",
            f"Paint with --planner ddpg --agent {self.folder}",
        ]


def train_agent(
    rows: Sequence[Labelled],
    folder: Path,
    steps: int,
    reward: str,
    finetune: bool,
    device: str,
    progress: Progress | None,
) -> AgentTraining:
    pictures, unreadable = _practice_pictures(rows)
    run = hashlib.sha256(f"{reward} {finetune} {' '.join(pictures)}".encode()).hexdigest()
    config = TrainConfig(
        steps, reward, finetune, folder / UNFINISHED / "checkpoint.safetensors", run
    )
    held = min(max(len(pictures) // 20, 1), _MOST_HELD_OUT)
    pixels = list(pictures.values())
    trainer = Trainer(pixels[held:], pixels[:held], config, device)
    for step in trainer.run():
        if progress:
            progress(step, steps)
    curve = tuple(trainer.curve)
    history = {"reward": reward, "finetune": finetune, "pictures": len(pixels) - held}
    write_figure(folder / CURVE_FILE, _plot(curve), dpi=130)
    save_network(folder / ACTOR_FILE, trainer.actor, history | {"curve": list(map(asdict, curve))})
    shutil.rmtree(folder / UNFINISHED)
    return AgentTraining(str(folder), reward, len(pixels) - held, held, curve, tuple(unreadable))


def _practice_pictures(rows: Sequence[Labelled]) -> tuple[dict[str, Pixels], list[Unreadable]]:
    """By their digests and in that order, which shuffles them and counts a copy once."""
    splits = ("train",) if any(row.split == "train" for row in rows) else UNLABELLED
    usable = [row.picture for row in rows if row.split in ("", *splits)]
    chosen = np.linspace(0, len(usable), min(len(usable), _MOST_PICTURES), endpoint=False)
    outcomes = list(map_in_order(_reduced, (usable[int(index)] for index in chosen)))
    unreadable = [outcome for outcome in outcomes if isinstance(outcome, Unreadable)]
    read = (outcome for outcome in outcomes if not isinstance(outcome, Unreadable))
    pictures = {hashlib.sha256(pixels.tobytes()).hexdigest(): pixels for pixels in read}
    if len(pictures) < 2:
        raise ArtjudgeError(
            f"Found {counted(len(pictures))} to train on, leaving out copies and every split but "
            f"`train`. Give two or more. {abridged([f'{u.path}: {u.reason}' for u in unreadable])}"
        )
    return dict(sorted(pictures.items())), unreadable


def _reduced(picture: Picture) -> Pixels | Unreadable:
    try:
        pixels = picture.load(PRACTICE_SIDE)
    except UnreadablePictureError as error:
        return Unreadable(picture.name, str(error))
    sides = np.array(pixels.shape[1::-1])
    factor = min(PRACTICE_SIDE / sides.min(), _LONGEST_SIDE / sides.max(), 1)
    size = np.ceil(sides * factor).astype(int).tolist()
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))


def _plot(curve: Sequence[CurvePoint]) -> Figure:
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([point.step for point in curve], [point.error_left for point in curve], ".-")
    axes.set(xlabel="Step", ylabel="Share of a tile's error left", title="On held-out pictures")
    axes.grid(alpha=0.3)
    return figure
