"""`artjudge.compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.fidelity import collect_sources
from artjudge.eval.report.reports import write_comparison
from artjudge.eval.scoring.comparison import BY, Comparison, compare_runs
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import check_run, named_runs, stored_run
from artjudge.eval.scoring.scorer import Scorer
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
    """Rank two or more runs `by` score, brushwork or distance, and say which gaps are real.

    A run is a folder or other pictures, a saved run's file, or a `Score`. A mapping names them.
    """
    by = choose(by, BY, "measure")
    named = named_runs(runs)
    scored = {name: stored for name, run in named.items() if (stored := stored_run(run))}
    unscored = {name: run for name, run in named.items() if name not in scored}
    if scored and (references is not None or sources is not None) and not unscored:
        raise UsageError("--references and --sources are for folders: a saved run keeps its own.")

    if unscored or judge is not None:
        loaded = load_judge(judge, **runtime)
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
    for name, each in found.items():
        scored[name] = scorer.score(each, originals, progress=progress)
    result = compare_runs({name: scored[name] for name in named}, by)
    if report is not None:
        write_comparison(report, result, found)
    return result
