"""Score the stages of painting processes at stroke counts that every method shares."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from artjudge.eval.curves.processes import Process
from artjudge.eval.judge.batches import Progress
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.summary import Summary
from artjudge.eval.stats.distance import Floats
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError
from artjudge.imaging.support.workers import map_in_order

_EARLIEST_SHARE = 0.02  # of the shortest process: earlier stages are next to blank


@dataclass(frozen=True)
class SampledRun:
    """One run's curves."""

    finished: Score
    """Of the finished pictures."""
    values: Mapping[str, Floats]
    """For each measure, (pictures of `finished`, counts). NaN where a picture lacks it."""

    def weighted(self, weights: Floats) -> Score:
        """The run with each picture's values replaced by their weighted mean over the counts."""
        means = {name: values @ weights for name, values in self.values.items()}
        images = tuple(
            replace(
                picture,
                measures={
                    name: float(mean[row]) for name, mean in means.items() if np.isfinite(mean[row])
                },
                influences={},
            )
            for row, picture in enumerate(self.finished.images)
        )
        figures = {
            name: figure for name, figure in self.finished.summary.measures.items() if name in means
        }
        summary = Summary.of(images, figures, {})
        return replace(self.finished, images=images, summary=summary, distributions=())


def shared_counts(processes: Sequence[Process], points: int) -> Floats:
    """Even on a log scale, from where every process has a stage to the end of the longest."""
    totals = [process.strokes or 1 for process in processes]
    firsts = [_counts(process)[process.shares > 0][0] for process in processes]
    lowest = max(*firsts, _EARLIEST_SHARE * min(totals))
    return np.geomspace(min(lowest, max(totals)), max(totals), points)


def area_weights(points: int) -> Floats:
    """The trapezoid rule over `shared_counts`, scaled so that a flat curve's area is its value."""
    return np.array([0.5, *[1] * (points - 2), 0.5]) / (points - 1)


def sample_runs(
    scorer: Scorer,
    runs: Sequence[Sequence[Process]],
    sources: Sequence[Picture],
    counts: Floats,
    measures: Collection[str],
    progress: Progress | None,
) -> list[SampledRun]:
    """Score each process at the stages just before `counts`, and interpolate between them.

    Past its last stroke, a process keeps the values of its finished picture.
    """
    with TemporaryDirectory(prefix="artjudge-") as folder:  # the stages would not fit in memory
        staged = [
            _write_stages(run, counts, Path(folder, str(number))) for number, run in enumerate(runs)
        ]
        # Scored a stage at a time, since a run pairs each source with one picture.
        batches = [
            [[frames[depth] for frames in run if depth < len(frames)] for depth in range(deepest)]
            for run in staged
            if (deepest := max(map(len, run)))
        ]
        scores = iter(scorer.score_runs(list(chain(*batches)), sources, measures, progress))
    return [
        _interpolated(run, list(islice(scores, len(batch))), counts, measures)
        for run, batch in zip(runs, batches, strict=True)
    ]


def _counts(process: Process) -> Floats:
    return process.shares * (process.strokes or 1)


def _stage_numbers(process: Process, counts: Floats) -> list[int]:
    """From the finished picture backward."""
    before = np.searchsorted(_counts(process), counts * (1 + 1e-9), side="right") - 1
    return sorted({*before.tolist(), len(process.shares) - 1}, reverse=True)


def _write_stages(run: Sequence[Process], counts: Floats, folder: Path) -> list[list[Picture]]:
    folder.mkdir()

    def write(numbered: tuple[int, Process]) -> list[Picture]:
        place, process = numbered
        numbers = _stage_numbers(process, counts)
        paths = {number: folder / f"{place}-{number}.png" for number in numbers}
        try:
            for number, pixels in process.stages(numbers):
                Image.fromarray(pixels).save(paths[number], compress_level=1)
        except UnreadablePictureError as error:
            raise ArtjudgeError(f"Cannot read {process.name}: {error}.") from error
        return [Picture(process.name, f"{process.key}.png", path) for path in paths.values()]

    return list(map_in_order(write, enumerate(run)))


def _interpolated(
    run: Sequence[Process], stages: Sequence[Score], counts: Floats, measures: Collection[str]
) -> SampledRun:
    """`stages[0]` has the finished pictures, `stages[1]` those sampled before them, and so on."""
    processes = {process.name: process for process in run}
    scored = [{picture.path: picture.measures for picture in stage.images} for stage in stages]
    values = {name: np.empty((len(stages[0].images), len(counts))) for name in measures}
    for row, picture in enumerate(stages[0].images):
        process = processes[picture.path]
        known = _counts(process)[_stage_numbers(process, counts)]
        for name, table in values.items():
            found = [stage[picture.path].get(name, np.nan) for stage in scored[: len(known)]]
            table[row] = np.interp(np.log(counts), np.log(known[::-1]), found[::-1])
    return SampledRun(stages[0], values)
