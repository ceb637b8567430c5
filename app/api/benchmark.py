"""`artjudge.benchmark`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from artjudge.eval.benchmark import Benchmark
from artjudge.eval.benchmark_set import run_benchmark
from artjudge.eval.judge import load_judge
from artjudge.eval.judging import Progress
from artjudge.eval.outputs import PathLike
from artjudge.imaging.errors import UsageError
from artjudge.imaging.labels import read_labels


def benchmark(
    data: PathLike,
    output: PathLike | None = None,
    *,
    split: str | None = None,
    classes: Sequence[str] | None = None,
    label_column: str | None = None,
    artist_column: str | None = None,
    judge: str | Path | None = None,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Measure a judge on class folders or a CSV: on its `test` split, if it has one.

    `classes` narrows both the pictures and the verdicts. `output` is a folder for the two plots.
    """
    rows = read_labels(data, label_column=label_column, artist_column=artist_column)
    if output is not None:
        folder = Path(output).resolve()
        if folder.is_file() or any(
            r.picture.path.resolve().parent == folder for r in rows if r.picture.path
        ):
            raise UsageError(f"-o {output} is a file, or holds the pictures. Give another folder.")
    loaded = load_judge(judge, backbone_dir=backbone_dir, device=device, cache=cache, ray=ray)
    result = run_benchmark(loaded, rows, split, classes, progress)
    if output is not None:
        from artjudge.eval.benchmark_plots import write_plots

        write_plots(result.medium, Path(output))
    return result
