"""`artjudge.gate`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Unpack

from artjudge.eval.gate.ci_files import CiFiles
from artjudge.eval.gate.config import read_config
from artjudge.eval.gate.decision import Gate, decide
from artjudge.eval.gate.limits import Limit, gather_limits
from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.report.reports import write_gate
from artjudge.eval.report.thumbnails import Previews, preview_store
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.run_input import RunInput
from artjudge.eval.scoring.runs import (
    check_run,
    check_run_file,
    judge_for_run,
    open_run,
    realism_for_run,
    save_run,
)
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.sources import collect_sources
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def gate(
    pictures: Pictures,
    medium: str | None = None,
    *,
    min_score: float | None = None,
    min_realism: float | None = None,
    min_brushwork: float | None = None,
    max_distance: float | None = None,
    min_psnr: float | None = None,
    min_ssim: float | None = None,
    limits: Mapping[str, float] | None = None,
    baseline: PathLike | Score | None = None,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    realism: bool | str = True,
    save: PathLike | None = None,
    report: PathLike | None = None,
    junit: PathLike | None = None,
    markdown: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Gate:
    """Score `pictures`, and pass them only if the evidence clears every limit.

    What is not given is read from `[tool.artjudge]` in the nearest `pyproject.toml`.

    Args:
        pictures: Files, folders, PIL images, arrays or tensors: one, or several.
        medium: What they should pass as, such as "oil".
        min_score: Floor on the score. The medium's default holds without it, with a baseline too.
        min_realism: Floor on realism. By default one that junk cannot reach, and 0 sets none.
        min_brushwork: Floor on the brushwork score.
        max_distance: Ceiling on the reference distance.
        min_psnr: Floor on PSNR against `sources`, in dB.
        min_ssim: Floor on SSIM against `sources`.
        limits: For any measure, `min-NAME`, `max-NAME`, or `margin-NAME` for how much worse than
            the baseline it may be: `{"max-mse": 0.01, "margin-psnr": 0.5}`.
        baseline: A saved run or a result of `score`. Every measure that both runs have is guarded.
        references: A set's name, a built set or a folder of pictures. By default the medium's own.
        sources: The photographs that were painted, paired by name. Each picture must then be
            nearer to its own than to the others.
        realism: False leaves realism and its floor out, and with it the need for its backbone.
            A name, such as `realism` for that of 0.2.0, chooses the model.
        save: A JSON file to keep the run in.
        report: An HTML file to write a self-contained page to.
        junit: An XML file to write one test case for each check to.
        markdown: A file to write a summary to.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge. By default the
            one that `baseline` or `references` names, or else the default judge.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        `passed`, `outcome`, `checks`, `changes` and the `score`. It is true only on a pass.

    Example:
        >>> result = artjudge.gate("out/", "oil", sources="photos/", baseline="run.json")
        >>> assert result.passed, str(result)
    """
    ci_files = CiFiles(junit, markdown, report)
    outputs = {"--junit": junit, "--markdown": markdown, "--save": save, "--report": report}
    with ci_files.until_judged():
        config = read_config(Path.cwd())
        medium, baseline = config.get("medium", medium), config.get("baseline", baseline)
        references = config.get("references", references)
        if medium is None:
            raise UsageError(
                "Give --medium, or set `medium` under [tool.artjudge] in pyproject.toml."
            )
        named = {
            "min-score": min_score,
            "min-realism": min_realism,
            "min-brushwork": min_brushwork,
            "max-distance": max_distance,
            "min-psnr": min_psnr,
            "min-ssim": min_ssim,
        }
        entries = [
            *(limits or {}).items(),
            *(entry for entry in named.items() if entry[1] is not None),
        ]
        typed = [Limit.parse(key, value) for key, value in entries]
        if baseline is None and (margins := [limit for limit in typed if limit.kind == "margin"]):
            raise UsageError(f"The limit {margins[0]} is on a change. Give --baseline RUN.json.")
        given = [*config.limits, *typed]

        earlier = None if baseline is None else open_run(baseline)
        loaded = judge_for_run(config.get("judge", judge), earlier, medium, references, runtime)
        realism = realism_for_run(realism, [earlier])
        scorer = Scorer.of(loaded, medium, references, progress, realism)
        run = RunInput.of(pictures)
        found = run.pictures
        originals = collect_sources(config.get("sources", sources), found)
        stored = None if earlier is baseline else baseline
        check_outputs(outputs, [*found, *originals, stored, config.path])
        check_run_file(save)
        checked = gather_limits(scorer, given, bool(originals), bool(earlier))
        asked = [limit.measure.name for limit in checked]
        if earlier:
            check_run(str(stored or "The baseline"), earlier, JudgeId.of(loaded), scorer.medium)
            asked += earlier.summary.measures

        store = preview_store(loaded.runtime.cache, report, save)
        scored = run.added_to(scorer.score(found, originals, asked, progress, store))
        result = decide(scored, checked, earlier, str(config.path) if config.path else None)
        if save is not None:
            save_run(scored, save)
        if report is not None:
            write_gate(report, result, Previews([*found, *originals], store), stored)
        ci_files.write(result.checks, result.tables()[::-1], result.notes())
    return result
