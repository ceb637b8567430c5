"""`artjudge.score`."""

from __future__ import annotations

from pathlib import Path

from artjudge.eval.fidelity import collect_sources
from artjudge.eval.judge import load_judge
from artjudge.eval.judging import Pictures, Progress
from artjudge.eval.outputs import PathLike, check_outputs
from artjudge.eval.report import write_score
from artjudge.eval.runs import save_run
from artjudge.eval.scores import Score
from artjudge.eval.scoring import Scorer
from artjudge.imaging.errors import UsageError
from artjudge.imaging.inputs import collect


def score(
    pictures: Pictures,
    medium: str,
    *,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    abstraction: bool = False,
    save: PathLike | None = None,
    report: PathLike | None = None,
    judge: str | Path | None = None,
    backbone_dir: Path | None = None,
    device: str = "auto",
    cache: bool = True,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Score:
    """How well `pictures` pass as `medium`, and how near they lie to real works.

    `references` is a set's name, a built set or a folder of pictures; by default the medium's own.
    `sources` adds fidelity: files are paired by name, and pictures in memory by position.
    `abstraction` adds how hard each picture is to read beside its source, from 0 to 1.
    """
    if abstraction and sources is None:
        raise UsageError("Abstraction is measured against each picture's source. Give --sources.")
    loaded = load_judge(judge, backbone_dir=backbone_dir, device=device, cache=cache, ray=ray)
    scorer = Scorer.of(loaded, medium, references, progress)
    found = collect(pictures)
    originals = collect_sources(sources, found)
    check_outputs({"--save": save, "--report": report}, [*found, *originals])
    meter = None
    if abstraction:
        from artjudge.eval.abstraction import AbstractionMeter  # slow to import

        meter = AbstractionMeter(backbone_dir)
    result = scorer.score(found, originals, meter=meter, cache=cache, progress=progress)
    if save is not None:
        save_run(result, save)
    if report is not None:
        write_score(report, result, found)
    return result
