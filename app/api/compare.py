"""`artjudge.compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.report.plot import write_plot
from artjudge.eval.report.qualitative import check_qualitative, write_qualitative
from artjudge.eval.report.reports import write_comparison
from artjudge.eval.report.thumbnails import Previews, preview_store
from artjudge.eval.scoring.comparison import Comparison, compare_methods
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.run_input import RunInput
from artjudge.eval.scoring.runs import (
    check_run,
    control_among,
    judge_for_run,
    named_runs,
    realism_for_run,
    stored_run,
)
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.seeds import loose_picture_notes, runs_by_method
from artjudge.eval.scoring.sources import collect_sources
from artjudge.eval.scoring.votes import analyse_votes, check_votes
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.figures import check_figure
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_outputs

Run: TypeAlias = "Pictures | Score | Sequence[Pictures | Score]"


def compare(
    runs: Sequence[Run] | Mapping[str, Run],
    medium: str,
    *,
    seeds: bool = False,
    by: str | None = None,
    against: PathLike | None = None,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    lpips: bool = False,
    realism: bool | str = True,
    report: PathLike | None = None,
    table: PathLike | None = None,
    plot: PathLike | None = None,
    figure: PathLike | None = None,
    show: Sequence[str] = (),
    votes: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Comparison:
    """Rank two or more runs, and say which of the gaps between them are real.

    Args:
        runs: Each a folder or other pictures, a saved run's file, or a result of `score`. A mapping
            names them.
        medium: What they should pass as, such as "oil".
        seeds: Compare methods. Each of `runs` is then a folder whose subfolders, or saved runs,
            are its seeds, or a list of them. Intervals and tests allow for seeds and sources.
        by: The measure to rank and test, by its name in JSON, or "brushwork" or "distance". By
            default realism, or the score where a run has none.
        against: One of the runs, as the control. Each other run is then tested against it alone.
        references: A set's name, a built set or a folder of pictures. A saved run keeps its own.
        sources: The photographs that were painted, paired by name. A saved run keeps its own.
        lpips: With `sources`, also measure LPIPS. It needs VGG-16, a download of 550 MB.
        realism: False leaves realism out, and with it the need for its backbone.
            A name, such as `realism` for that of 0.2.0, chooses the model.
        report: An HTML file to write a self-contained page to.
        table: A `.csv`, `.md` or `.tex` file to write a table to, with one row a run.
        plot: A `.pdf`, `.svg` or `.png` file to plot realism against fidelity in.
        figure: A `.pdf`, `.svg` or `.png` file to draw sources by methods in, with details.
        show: The names of the sources in `figure`. By default four, from the largest
            disagreement down.
        votes: The votes folder of a `study`, which adds people's preferences.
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
    check_qualitative(figure, show)
    check_votes(votes)
    named = named_runs(runs)
    control = None if against is None else control_among(named, against)
    given = runs_by_method(named, seeds)
    scored = {key: stored for key, run in given.items() if (stored := stored_run(run))}
    found = {key: RunInput.of(run) for key, run in given.items() if key not in scored}
    if (references is not None or sources is not None or lpips) and not found:
        raise UsageError(
            "--references, --sources and --lpips are for folders: a saved run keeps its own."
        )

    if found or judge is not None:
        loaded = judge_for_run(
            judge, next(iter(scored.values()), None), medium, references, runtime
        )
        realism = realism_for_run(realism, scored.values())
        scorer = Scorer.of(loaded, medium, references, progress, realism)
        identity, medium = JudgeId.of(loaded), scorer.medium
    else:
        first = next(iter(scored.values()))
        identity, medium = first.judge, choose(medium, first.images[0].probabilities, "medium")
    for (_, name), run in scored.items():
        check_run(name, run, identity, medium)

    originals = collect_sources(sources)
    files = [given[key] for key in scored if not isinstance(given[key], Score)]
    pictures = [picture for run in found.values() for picture in run.pictures]
    check_outputs({"--report": report, "--table": table}, [*files, *pictures, *originals])
    check_outputs({"--plot": plot, "--figure": figure}, (), lambda _: None)  # not one file for both
    store = preview_store(loaded.runtime.cache if found else runtime.get("cache", True), report)
    if found:
        for measure in asked:
            measure.require(measure.label, scorer, bool(originals))
        names = [measure.name for measure in asked]
        results = scorer.score_runs(
            [run.pictures for run in found.values()], originals, names, progress, store
        )
        for key, score in zip(found, results, strict=True):
            scored[key] = found[key].added_to(score)

    methods: dict[str, dict[str, Score]] = {name: {} for name in named}
    for method, seed in given:
        methods[method][seed] = scored[method, seed]
    result = compare_methods(methods, by, control)
    if seeds:
        result = replace(result, remarks=tuple(loose_picture_notes(named, given.values())))
    if votes is not None:
        voted_on = {name: method.seeds for name, method in result.methods.items()}
        result = replace(result, votes=analyse_votes(votes, voted_on))
    if report is not None:
        write_comparison(report, result, Previews([*originals, *pictures], store))
    if table is not None:
        write_table(table, result)
    if plot is not None:
        write_plot(plot, result)
    if figure is not None:
        write_qualitative(figure, result, [*pictures, *originals], show)
    return result
