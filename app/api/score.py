"""`artjudge.score`."""

from __future__ import annotations

from typing import Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.measures.fidelity import collect_sources
from artjudge.eval.report.reports import write_score
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.runs import save_run
from artjudge.eval.scoring.scorer import Scorer
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def score(
    pictures: Pictures,
    medium: str,
    *,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    abstraction: bool = False,
    save: PathLike | None = None,
    report: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Score:
    """How well `pictures` pass as `medium`, and how near they lie to real works.

    `references` is a set's name, a built set or a folder of pictures; by default the medium's own.
    `sources` adds fidelity: files are paired by name, and pictures in memory by position.
    `abstraction` adds how hard each picture is to read beside its source, from 0 to 1.
    """
    if abstraction and sources is None:
        raise UsageError("Abstraction is measured against each picture's source. Give --sources.")
    loaded = load_judge(judge, **runtime)
    scorer = Scorer.of(loaded, medium, references, progress)
    found = collect(pictures)
    originals = collect_sources(sources, found)
    check_outputs({"--save": save, "--report": report}, [*found, *originals])
    meter = None
    if abstraction:
        from artjudge.eval.measures.abstraction import AbstractionMeter  # slow to import

        meter = AbstractionMeter(loaded.runtime.backbone_dir)
    result = scorer.score(found, originals, meter=meter, progress=progress)
    if save is not None:
        save_run(result, save)
    if report is not None:
        write_score(report, result, found)
    return result
