"""`artjudge.compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.report.plot import write_plot
from artjudge.eval.report.reports import write_comparison
from artjudge.eval.report.thumbnails import Previews, preview_store
from artjudge.eval.scoring.comparison import Comparison, compare_runs
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import (
    check_run,
    control_among,
    judge_for_run,
    named_runs,
    stored_run,
)
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.sources import collect_sources
from artjudge.imaging.inputs import Skipped, collect
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.figures import check_figure
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_outputs


def compare(
    runs: Sequence[Pictures | Score] | Mapping[str, Pictures | Score],
    medium: str,
    *,
    by: str | None = None,
    against: PathLike | None = None,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    lpips: bool = False,
    realism: bool = True,
    report: PathLike | None = None,
    table: PathLike | None = None,
    plot: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Comparison:
    """Rank two or more runs, and say which of the gaps between them are real.

    Args:
        runs: Each a folder or other pictures, a saved run's file, or a result of `score`. A mapping
            names them.
        medium: What they should pass as, such as "oil".
        by: The measure to rank and test, by its name in JSON, or "brushwork" or "distance". By
            default realism, or the score where a run has none.
        against: One of the runs, as the control. Each other run is then tested against it alone.
        references: A set's name, a built set or a folder of pictures. A saved run keeps its own.
        sources: The photographs that were painted, paired by name. A saved run keeps its own.
        lpips: With `sources`, also measure LPIPS. It needs VGG-16, a download of 550 MB.
        realism: False leaves realism out, and with it the need for its backbone.
        report: An HTML file to write a self-contained page to.
        table: A `.csv`, `.md` or `.tex` file to write a table to, with one row a run.
        plot: A `.pdf`, `.svg` or `.png` file to plot realism against fidelity in.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge. By default the
            one that a saved run or `references` names, or else the default judge.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        `ranking`, best first; `runs`, each a result of `score`; and `differences`.

    Example:
        >>> result = artjudge.compare({"ours": "out/", "theirs": "run.json"}, "oil")
        >>> print(result.ranking, result.differences[0].verdict)
    """
    asked = [find_measure(name) for name in (by, "lpips" * lpips) if name]
    check_table(table)
    check_figure("--plot", plot)
    named = named_runs(runs)
    control = None if against is None else control_among(named, against)
    scored = {name: stored for name, run in named.items() if (stored := stored_run(run))}
    unscored = {name: run for name, run in named.items() if name not in scored}
    if (references is not None or sources is not None or lpips) and not unscored:
        raise UsageError(
            "--references, --sources and --lpips are for folders: a saved run keeps its own."
        )

    if unscored or judge is not None:
        loaded = judge_for_run(
            judge, next(iter(scored.values()), None), medium, references, runtime
        )
        scorer = Scorer.of(loaded, medium, references, progress, realism)
        identity, medium = JudgeId.of(loaded), scorer.medium
    else:
        first = next(iter(scored.values()))
        identity, medium = first.judge, choose(medium, first.images[0].probabilities, "medium")
    for name, run in scored.items():
        check_run(name, run, identity, medium)

    skipped: dict[str, list[Skipped]] = {name: [] for name in unscored}
    found = {name: collect(run, skipped=skipped[name]) for name, run in unscored.items()}
    originals = collect_sources(sources)
    files = [named[name] for name in scored if not isinstance(named[name], Score)]
    pictures = [picture for run in found.values() for picture in run]
    check_outputs({"--report": report, "--table": table}, [*files, *pictures, *originals])
    store = preview_store(loaded.runtime.cache if found else runtime.get("cache", True), report)
    if found:
        for measure in asked:
            measure.require(measure.label, scorer, bool(originals))
        results = scorer.score_runs(
            list(found.values()), originals, [measure.name for measure in asked], progress, store
        )
        for name, run in zip(found, results, strict=True):
            scored[name] = replace(run, skipped=tuple(skipped[name]))
    result = compare_runs({name: scored[name] for name in named}, by, control)
    if report is not None:
        write_comparison(report, result, Previews([*originals, *pictures], store))
    if table is not None:
        write_table(table, result)
    if plot is not None:
        write_plot(plot, result)
    return result
