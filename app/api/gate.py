"""`artjudge.gate`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from artjudge.eval.gate.checks import Gate, Limits, decide
from artjudge.eval.gate.ci_files import CiFiles
from artjudge.eval.gate.config import read_config
from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.measures.fidelity import collect_sources
from artjudge.eval.report.reports import write_gate
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import check_run, load_run, save_run
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def gate(
    pictures: Pictures,
    medium: str | None = None,
    *,
    min_score: float | None = None,
    min_brushwork: float | None = None,
    max_distance: float | None = None,
    min_psnr: float | None = None,
    min_ssim: float | None = None,
    baseline: PathLike | Score | None = None,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    save: PathLike | None = None,
    report: PathLike | None = None,
    junit: PathLike | None = None,
    markdown: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Gate:
    """Score `pictures`, and pass them only if the evidence clears every limit.

    What is not given is read from `[tool.artjudge]` in the nearest `pyproject.toml`. Without a
    `min_score`, the medium's default holds, with a `baseline` too. The result is true on a pass.
    """
    config = read_config(Path.cwd())
    medium, baseline = config.get("medium", medium), config.get("baseline", baseline)
    if medium is None:
        raise UsageError("Give --medium, or set `medium` under [tool.artjudge] in pyproject.toml.")
    limits = config.limits(Limits(min_score, min_brushwork, max_distance, min_psnr, min_ssim))
    outputs = {"--save": save, "--report": report, "--junit": junit, "--markdown": markdown}
    check_outputs(outputs, [None if isinstance(baseline, Score) else baseline, config.path])

    ci_files = CiFiles(junit, markdown)
    with ci_files.reporting_errors():
        judge = config.get("judge", judge)
        loaded = load_judge(judge, **runtime)
        scorer = Scorer.of(loaded, medium, config.get("references", references), progress)
        found = collect(pictures)
        originals = collect_sources(config.get("sources", sources), found)
        check_outputs(outputs, [*found, *originals])
        limits.check(scorer, bool(originals))
        earlier = (
            baseline if baseline is None or isinstance(baseline, Score) else load_run(baseline)
        )
        if earlier:
            name = "The baseline" if earlier is baseline else str(baseline)
            check_run(name, earlier, JudgeId.of(loaded), scorer.medium)
        scored = scorer.score(found, originals, progress=progress)

    result = decide(scored, limits, scorer.anchors.threshold(scorer.medium), earlier)
    result = replace(result, config=str(config.path) if config.path else None)
    ci_files.write(result.checks, result.tables()[::-1], result.notes())
    if save is not None:
        save_run(scored, save)
    if report is not None:
        write_gate(report, result, found)
    return result
