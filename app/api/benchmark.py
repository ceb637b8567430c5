"""`artjudge.benchmark`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from artjudge.eval.benchmark.figures import Benchmark
from artjudge.eval.benchmark.selection import run_benchmark
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.imaging.labels.label_file import current_labels
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike


def benchmark(
    data: PathLike,
    output: PathLike | None = None,
    *,
    split: str | None = None,
    classes: Sequence[str] | None = None,
    label_column: str | None = None,
    artist_column: str | None = None,
    pictures: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Benchmark:
    """Measure a judge on class folders or a CSV: on its `test` split, if it has one.

    Args:
        data: A folder of class folders, a CSV of labels, or a catalogue.
        output: A folder for `confusion.png` and `calibration.png`.
        split: Which split to measure on, or `all`.
        classes: Measure only these, and choose each verdict among them.
        label_column: The CSV's column of classes, if it has no usual name.
        artist_column: The CSV's column of artists, if it has no usual name.
        pictures: The folder of a catalogue's pictures, if it is not the catalogue's own.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> result = artjudge.benchmark("works/labels.csv", judge="fast")
        >>> print(result.medium.macro_f1, result.sure.accuracy)
    """
    notes: list[str] = []
    rows = current_labels(data, label_column, artist_column, pictures, notes=notes)
    if output is not None:
        folder = Path(output).resolve()
        if folder.is_file() or any(
            r.picture.path.resolve().parent == folder for r in rows if r.picture.path
        ):
            raise UsageError(f"-o {output} is a file, or holds the pictures. Give another folder.")
        from artjudge.eval.benchmark.plots import check_plots  # slow to import

        check_plots(Path(output))
    loaded = load_judge(judge, **runtime)
    result = run_benchmark(loaded, rows, split, classes, progress)
    if output is not None:
        from artjudge.eval.benchmark.plots import write_plots

        write_plots(result.medium, Path(output))
    return replace(result, remarks=(*notes, *result.remarks))
