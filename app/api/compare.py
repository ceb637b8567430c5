"""`artjudge.compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.table import find_measure
from artjudge.eval.report.reports import write_comparison
from artjudge.eval.scoring.comparison import Comparison, compare_runs
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import check_run, judge_for_run, named_runs, stored_run
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.sources import collect_sources
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike, check_outputs


def compare(
    runs: Sequence[Pictures | Score] | Mapping[str, Pictures | Score],
    medium: str,
    *,
    by: str = "score",
    references: PathLike | None = None,
    sources: Pictures | None = None,
    report: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Comparison:
    """Rank two or more runs, and say which of the gaps between them are real.

    Args:
        runs: Each a folder or other pictures, a saved run's file, or a result of `score`. A mapping
            names them.
        medium: What they should pass as, such as "oil".
        by: The measure to rank and test, by its name in JSON, or "brushwork" or "distance".
        references: A set's name, a built set or a folder of pictures. A saved run keeps its own.
        sources: The photographs that were painted, paired by name. A saved run keeps its own.
        report: An HTML file to write a self-contained page to.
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
    measure = find_measure(by)
    named = named_runs(runs)
    scored = {name: stored for name, run in named.items() if (stored := stored_run(run))}
    unscored = {name: run for name, run in named.items() if name not in scored}
    if scored and (references is not None or sources is not None) and not unscored:
        raise UsageError("--references and --sources are for folders: a saved run keeps its own.")

    if unscored or judge is not None:
        loaded = judge_for_run(
            judge, next(iter(scored.values()), None), medium, references, runtime
        )
        scorer = Scorer.of(loaded, medium, references, progress)
        identity, medium = JudgeId.of(loaded), scorer.medium
    else:
        first = next(iter(scored.values()))
        identity, medium = first.judge, choose(medium, first.images[0].probabilities, "medium")
    for name, run in scored.items():
        check_run(name, run, identity, medium)

    found = {name: collect(run) for name, run in unscored.items()}
    originals = collect_sources(sources)
    files = [named[name] for name in scored if not isinstance(named[name], Score)]
    pictures = [picture for each in found.values() for picture in each]
    check_outputs({"--report": report}, [*files, *pictures, *originals])
    if found:
        measure.require(f"--by {by}", scorer, bool(originals))
        results = scorer.score_runs(list(found.values()), originals, [measure.name], progress)
        scored |= zip(found, results, strict=True)
    result = compare_runs({name: scored[name] for name in named}, by)
    if report is not None:
        write_comparison(report, result, found)
    return result
