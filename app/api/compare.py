"""`artjudge.compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from artjudge.eval.comparison import BY, Comparison, compare_runs
from artjudge.eval.fidelity import collect_sources
from artjudge.eval.judge import load_judge
from artjudge.eval.judging import Pictures, Progress
from artjudge.eval.names import choose
from artjudge.eval.outputs import PathLike, check_outputs
from artjudge.eval.report import write_comparison
from artjudge.eval.runs import check_run, named_runs, stored_run
from artjudge.eval.scores import Score
from artjudge.eval.scoring import Scorer
from artjudge.eval.verdicts import JudgeId
from artjudge.imaging.errors import UsageError
from artjudge.imaging.inputs import collect


def compare(
    runs: Sequence[Pictures | Score] | Mapping[str, Pictures | Score],
    medium: str,
    *,
    by: str = "score",
    references: PathLike | None = None,
    sources: Pictures | None = None,
    report: PathLike | None = None,
    judge: str | Path | None = None,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    ray: str | None = None,
    progress: Progress | None = None,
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
        loaded = load_judge(judge, backbone_dir=backbone_dir, device=device, cache=cache, ray=ray)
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
        scored[name] = scorer.score(each, originals, cache=cache, progress=progress)
    result = compare_runs({name: scored[name] for name in named}, by)
    if report is not None:
        write_comparison(report, result, found)
    return result
