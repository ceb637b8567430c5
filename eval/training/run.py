"""One run of `artjudge train`: from labelled pictures to a judge's folder and its figures."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.eval.benchmark.figures import Benchmark, Judged, summarise
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import Judge, load_judge
from artjudge.eval.judge.model import TUNED_FILE
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.own_sets import write_judge_references
from artjudge.eval.training.advice import BesideShipped, beside_shipped, shared_classes
from artjudge.eval.training.dataset import TrainingSet, choose_training_set, single_artist_classes
from artjudge.eval.training.fitting import train_judge
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import UNFINISHED, write_text
from artjudge.imaging.support.results import Result, Table, abridged, counted
from artjudge.recognizer.designs import Design
from artjudge.recognizer.teaching import TAUGHT_FILE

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
    beside_shipped: BesideShipped | None
    """None if the two share no class, or the shipped judge could not be run."""
    recommended: bool
    advice: str
    """Whether to use it, and why."""
    label_notes: tuple[str, ...] = ()
    """What of a catalogue could not be joined to a picture, or read as a class."""

    @property
    def unreadable(self) -> tuple[Unreadable, ...]:
        return self.cross_validation.unreadable

    def tables(self) -> list[Table]:
        tables = self.cross_validation.tables()
        if beside := self.beside_shipped:
            title = f"On {counted(beside.count)} of {', '.join(beside.classes)}"
            rows = [("This one", f"{beside.trained}"), (beside.judge, f"{beside.shipped}")]
            tables.append(Table(title, ("Judge", "Macro-F1"), rows))
        return tables

    def notes(self) -> list[str]:
        copies = f"Left out {counted(len(self.copies))} as copies: {abridged(self.copies)}"
        return [
            "The figures are cross-validated: each picture was judged without its fold.",
            *self.label_notes,
            *self.cross_validation.notes(),
            *([copies] if self.copies else []),
            self.advice,
        ]


def run_training(
    rows: Sequence[Labelled],
    classes: Sequence[str] | None,
    design: Design,
    runtime: Runtime,
    folder: Path,
    epochs: int = 0,
    progress: Progress | None = None,
    compare: bool = True,
) -> Training:
    """With no `epochs`, the backbone stays frozen. `compare` runs the shipped judge too."""
    data = choose_training_set(rows, classes, progress)
    losses: list[float] = []
    unfinished = folder / UNFINISHED
    if epochs:
        from artjudge.eval.training.finetune import tune_backbone  # imports torch

        data, design, losses = tune_backbone(data, design, runtime, epochs, unfinished, progress)
    tuned = unfinished / TUNED_FILE if epochs else None
    name = folder.resolve().name
    model, held_out, unlabelled = train_judge(data, design, runtime, tuned, name, progress)
    # From the first write to the last, this marks the folder as one that may be taken up again.
    unfinished.mkdir(parents=True, exist_ok=True)
    if tuned:
        tuned.replace(folder / TUNED_FILE)
    (folder / TAUGHT_FILE).unlink(missing_ok=True)
    model.write(folder)
    loaded = Judge(folder, runtime)
    write_judge_references(loaded, held_out + unlabelled)
    judge = JudgeId.of(loaded)
    figures = summarise(judge, held_out, data.media, data.unreadable, _remarks(data))
    shareable = replace(figures, unreadable=())  # without the user's paths
    write_text(folder / FIGURES_FILE, json.dumps(shareable.to_dict()))
    beside, recommended, advice = None, False, ""
    if compare:
        shipped = load_judge(
            backbone_dir=runtime.backbone_dir, device=runtime.device, cache=runtime.cache
        )
        beside, recommended, advice = _advise(held_out, figures, shipped, progress)
    shutil.rmtree(unfinished)
    advice = f"Use this judge with --judge {folder}" if recommended else advice
    copies = tuple(data.copies)
    return Training(str(folder), judge, figures, copies, tuple(losses), beside, recommended, advice)


def _advise(
    held_out: Judged, figures: Benchmark, shipped: Judge, progress: Progress | None
) -> tuple[BesideShipped | None, bool, str]:
    """The comparison, whether to use the new judge, and the reason not to."""
    media, beside = tuple(figures.medium.names), None
    teach = "`artjudge teach` adds your labels to the shipped judge, and keeps what that knows."
    if shared_classes(media, shipped):
        try:
            beside = beside_shipped(held_out, media, shipped, progress)
        except ArtjudgeError as error:
            return None, False, f"It could not be measured beside the shipped judge. {error}"
        if not beside.favours_trained(has_further_classes=len(media) > len(beside.classes)):
            return (
                beside,
                False,
                f"Keep the shipped judge: this one is not shown to be better. {teach}",
            )
    if figures.medium.macro_f1.low <= 1 / len(media):
        return beside, False, f"This judge may be no better than chance: add pictures. {teach}"
    return beside, True, ""


def _remarks(data: TrainingSet) -> list[str]:
    return [
        f"All of '{label}' is by one artist, so it was split by picture. Its figures hold for "
        "that artist alone."
        for label in sorted(single_artist_classes(data.works))
    ]
