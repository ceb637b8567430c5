"""`artjudge.teach`."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.training.teaching import Teaching, teach_judge
from artjudge.imaging.labels.label_file import decided_pictures
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import PathLike


def teach(
    labels: PathLike,
    output: PathLike,
    *,
    overwrite: bool = False,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Teaching:
    """Adapt a judge to your corrections, from one upward. A label that it lacks becomes a class.

    Args:
        labels: The label file of `review`, any CSV of paths and media, or a folder of class
            folders. Of a set with splits, only `train` is used.
        output: The folder to write, which every `judge=` then takes.
        overwrite: Replace the judge that is in `output`.
        judge: The judge to build on: a shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the number of pictures done, and their total.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> taught = artjudge.teach("estate/review.csv", "estate-judge")
        >>> result = artjudge.classify("estate/", judge=taught.folder)
    """
    rows = [row for row in decided_pictures(Path(labels)) if row.split in ("", "train")]
    if not rows:
        raise ArtjudgeError(
            f"{labels} has no labelled picture to learn from. Correct a verdict with "
            "`artjudge review`, or fill in the column `medium`."
        )
    return teach_judge(load_judge(judge, **runtime), rows, Path(output), overwrite, progress)
