"""`artjudge.curves`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

from artjudge.eval.curves.processes import PROCESS_SUFFIXES
from artjudge.eval.curves.result import Curves
from artjudge.eval.curves.runs import ProcessRun, named_for_sources, on_one_scale
from artjudge.eval.curves.sampling import SampledRun, sample_runs, shared_counts
from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.measures.measure import SetMeasure
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.curve_plot import write_curves
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.scoring.runs import control_among, named_runs
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.seeds import runs_by_method
from artjudge.eval.scoring.sources import collect_sources
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.figures import check_figure
from artjudge.imaging.support.outputs import PathLike

POINTS = 8

_MOST_POINTS = 100
_FIDELITY = ("edge_recall", "mse", "psnr", "ssim")


def curves(
    runs: PathLike | Sequence[Any] | Mapping[str, Any],
    medium: str = "oil",
    *,
    sources: Pictures | None = None,
    seeds: bool = False,
    by: str | None = None,
    against: PathLike | None = None,
    strokes: int | None = None,
    points: int = POINTS,
    plot: PathLike | None = None,
    table: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Curves:
    """Realism and fidelity against the number of strokes, and the area under each curve.

    Args:
        runs: Each a saved plan, an animation, a video or a folder of numbered frames; or a folder
            of those, one for each source. A mapping names them.
        medium: What they should pass as. It says whether bare paper is part of a picture.
        sources: The photographs that were painted, paired by name, which adds fidelity.
        seeds: Take each folder's subfolders, or the items of a list, as seeds of one method.
        by: The measure to rank and test the areas by. By default realism.
        against: One of the runs, as the control. Each other run is then tested against it alone.
        strokes: The strokes in a finished picture, for each process that does not say.
        points: How many stroke counts to score each process at, from 2 to 100.
        plot: A `.pdf`, `.svg` or `.png` file to draw the curves in.
        table: A `.csv`, `.md` or `.tex` file to write the areas to.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        `counts` of strokes, each method's `points` at them, and `areas`, a result of `compare`.

    Example:
        >>> result = artjudge.curves(["plans/", "videos/"], sources="photos/", strokes=2000)
        >>> print(result.areas.ranking, result.points["plans"]["realism"])
    """
    if not 2 <= points <= _MOST_POINTS:
        raise UsageError(f"--points must be from 2 to {_MOST_POINTS}, not {points}.")
    if strokes is not None and strokes < 1:
        raise UsageError(f"--strokes must be 1 or more, not {strokes}.")
    ranked_by = find_measure(by or "realism")
    if isinstance(ranked_by, SetMeasure):
        raise UsageError(f"{by} is a measure of a whole set. Give one that each picture has.")
    check_table(table)
    check_figure("--plot", plot)
    named = named_runs([runs] if isinstance(runs, (str, os.PathLike)) else runs, fewest=1)
    control = None if against is None else control_among(named, against)
    paths = runs_by_method(named, seeds, PROCESS_SUFFIXES)
    found = {key: ProcessRun.of(key[1], path, strokes) for key, path in paths.items()}
    originals = collect_sources(sources)
    processes, unit, assumptions = on_one_scale(list(found.values()))
    processes = named_for_sources([run.name for run in found.values()], processes, originals)

    scorer = Scorer.of(load_judge(judge, **runtime), medium)
    ranked_by.require(ranked_by.label, scorer, bool(originals))
    measures = {"realism", ranked_by.name, *(_FIDELITY if originals else ())}
    counts = shared_counts(list(chain(*processes)), points)
    sampled = sample_runs(scorer, processes, originals, counts, measures, progress)
    methods: dict[str, dict[str, SampledRun]] = {name: {} for name in named}
    for ((method, seed), run), scored in zip(found.items(), sampled, strict=True):
        unreadable = (*run.unreadable, *scored.finished.unreadable)
        finished = replace(scored.finished, unreadable=unreadable, strokes=run.strokes)
        methods[method][seed] = replace(scored, finished=finished)
    result = Curves.of(methods, counts, unit, by, control, assumptions)
    if plot is not None:
        write_curves(plot, result)
    if table is not None:
        write_table(table, result.areas)
    return result
