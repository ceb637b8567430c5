"""`artjudge.teach`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.training.teaching import Teaching, teach_judge
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.label_file import REVIEW_FILE, decided_pictures, decision_table
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import PathLike


def teach(
    labels: PathLike,
    output: PathLike,
    *,
    pictures: PathLike | None = None,
    overwrite: bool = False,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Teaching:
    """Adapt a judge to your corrections, from one upward. A label that it lacks becomes a class.

    Args:
        labels: The label file of `review`, any CSV of paths and media, a catalogue, or a folder
            of class folders. Of a set with splits, only `train` is used.
        output: The folder to write, which every `judge=` then takes.
        pictures: The collection's folder. A catalogue is joined to it, and its other pictures help
            to find a new class. By default, the folder that the labelled pictures lie in.
        overwrite: Replace the judge that is in `output`.
        judge: The judge to build on: a shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> taught = artjudge.teach("estate/review.csv", "estate-judge")
        >>> result = artjudge.classify("estate/", judge=taught.folder)
    """
    notes: list[str] = []
    source, folder = Path(labels), None if pictures is None else Path(pictures)
    if folder and not folder.is_dir():
        raise ArtjudgeError(f"--in {folder} is no folder. Give the folder that holds the pictures.")
    decided = decided_pictures(source, folder, notes)
    rows = [row for row in decided if row.split in ("", "train")]
    if not rows:
        raise ArtjudgeError(
            f"{labels} has no labelled picture to learn from. Correct a verdict with "
            "`artjudge review`, or fill in the column `medium`."
        )
    base, collection = load_judge(judge, **runtime), folder or _collection(source, rows)
    result = teach_judge(
        base,
        rows,
        Path(output),
        overwrite,
        progress,
        lambda: collect(collection) if collection else (),
    )
    return replace(result, remarks=(*notes, *result.remarks))


def _collection(labels: Path, rows: Sequence[Labelled]) -> Path | None:
    """The folder of a table's pictures, if that is the table's own or lies in it."""
    table = decision_table(labels)
    paths = [
        row.picture.path.resolve() for row in rows if row.picture.path and not row.picture.fault
    ]
    if not (table and paths and all(path.is_relative_to(table.parent.resolve()) for path in paths)):
        return None
    # The topmost folder below the table that holds them all, since classes may have subfolders.
    tops = {path.relative_to(table.parent.resolve()).parts[0] for path in paths}
    only = table.parent / min(tops)
    return only if len(tops) == 1 and only.is_dir() and table.name != REVIEW_FILE else table.parent
