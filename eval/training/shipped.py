"""Fit the shipped judges: `python -m artjudge.eval.training.shipped CORPUS FOLDER [JUDGE...]`.

Each is one run of `artjudge train` on CORPUS and the `museums` beside it, into FOLDER/JUDGE.
Features are cached, so a run that is cut off resumes. With no JUDGE named: the tables of prompts,
and every judge that is not released.
"""

from __future__ import annotations

import csv
import sys
from dataclasses import replace
from pathlib import Path

from artjudge.eval.training.dataset import deal_folds
from artjudge.eval.training.run import Training, run_training
from artjudge.imaging.backbones.backbone import Runtime
from artjudge.imaging.backbones.checkpoints import PINNED, SIGLIP, SIGLIP2
from artjudge.imaging.labels.reading import Labelled, read_labels
from artjudge.imaging.labels.wording import WordingTable
from artjudge.imaging.support.errors import UsageError
from artjudge.recognizer.designs import DESIGNS, Design, design_for
from artjudge.recognizer.prompts import write_prompts
from artjudge.recognizer.taxonomy import KINDS
from artjudge.weights.store import SHIPPED

RELEASED = ("dinov2", "fast", "densenet", "siglip", "siglip-small", "densenet121")
"""Frozen: a refit would differ, and so change the fingerprint that users cite."""

_NINE = ("oil", "watercolor", "pastel", "pencil", "ink", "photo", "marker", "print", "charcoal")
TWELVE = (*_NINE, "acrylic", "gouache", "digital")
MEDIA = tuple(dict.fromkeys([*TWELVE, *(medium for media in KINDS.values() for medium in media)]))
MUSEUM = "museum"
"""The era of the works in `museums`."""


def fit_shipped_judge(corpus: Path, folder: Path, name: str) -> Training:
    if name in RELEASED:
        raise UsageError(f"{name} is a released judge, and frozen. Give the new one another name.")
    if (folder / name).exists() and folder.resolve().is_relative_to(SHIPPED.resolve()):
        raise UsageError(f"{folder / name} is shipped, and frozen. Fit it in another folder.")
    rows, runtime = shipped_rows(corpus), Runtime(device="cpu")
    return run_training(rows, MEDIA, shipped_design(name), runtime, folder / name, compare=False)


def shipped_design(name: str) -> Design:
    """Only shipped judges merge classes in a score: users train theirs to tell those apart."""
    return replace(
        design_for(name),
        lookalikes=("oil", "acrylic", "tempera"),
        set_aside=("digital", "tempera", "chalk"),
    )


def shipped_rows(corpus: Path) -> list[Labelled]:
    """The corpus, in its own folds of artists, and the museums' works, in folds of collections."""
    wordings, works = WordingTable(), []
    for row, cells in _with_cells(corpus):
        wording = wordings.read(cells["medium_text"])
        works.append(replace(row, process=(wording and wording.process) or ""))
    # A collection stands in for the artist, since one museum's photography is a style of its own.
    museum_works = [
        replace(row, artist=cells["collection"].split("/")[0], era=MUSEUM, process=cells["process"])
        for row, cells in _with_cells(corpus.parent / "museums")
    ]
    return works + deal_folds(museum_works, [row.artist for row in museum_works])


def _with_cells(folder: Path) -> list[tuple[Labelled, dict[str, str]]]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        cells = {row["path"]: row for row in csv.DictReader(file)}
    return [
        (row, cells[row.picture.relative]) for row in read_labels(folder, label_column="medium")
    ]


if __name__ == "__main__":
    corpus, folder, *names = sys.argv[1:]
    for backbone in () if names else (SIGLIP, SIGLIP2):
        write_prompts(PINNED[backbone], Path(folder))
    for name in names or [name for name in DESIGNS if name not in RELEASED]:
        print(fit_shipped_judge(Path(corpus), Path(folder), name).judge)
