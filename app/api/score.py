"""`artjudge.score`."""

from __future__ import annotations

from typing import Unpack

from artjudge.eval.judge.batches import Pictures, Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions
from artjudge.eval.references.folders import judge_for_references
from artjudge.eval.report.paper_tables import check_table, write_table
from artjudge.eval.report.reports import write_score
from artjudge.eval.report.thumbnails import Previews, preview_store
from artjudge.eval.scoring.comparison import compare_runs
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.run_input import RunInput
from artjudge.eval.scoring.runs import check_run_file, run_name, save_run
from artjudge.eval.scoring.scorer import Scorer
from artjudge.eval.scoring.sources import collect_sources
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs


def score(
    pictures: Pictures,
    medium: str,
    *,
    references: PathLike | None = None,
    sources: Pictures | None = None,
    abstraction: bool = False,
    lpips: bool = False,
    realism: bool | str = True,
    save: PathLike | None = None,
    report: PathLike | None = None,
    table: PathLike | None = None,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> Score:
    """Whether `pictures` read as `medium`, look made by hand, and keep their sources.

    Args:
        pictures: Files, folders, PIL images, arrays or tensors: one, or several.
        medium: What they should pass as, such as "oil".
        references: A set's name, a built set or a folder of pictures. By default the medium's own.
        sources: The photographs that were painted, which adds fidelity. Files are paired by name,
            and pictures in memory by position.
        abstraction: With `sources`, also measure how hard each picture is to read, from 0 to 1.
        lpips: With `sources`, also measure LPIPS. It needs VGG-16, a download of 550 MB.
        realism: False leaves realism out, and with it the need for its backbone.
            A name, such as `realism` for that of 0.2.0, chooses the model.
        save: A JSON file to keep the run in, for `compare` or as a baseline.
        report: An HTML file to write a self-contained page to.
        table: A `.csv`, `.md` or `.tex` file to write a table to, with one row a run.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge. By default the
            one that built `references`, or else the default judge.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        `images` and `summary`, each with every measure as an attribute. In the summary a measure
        has `value`, `low` and `high`, and what `real` works and `photographs` get.

    Example:
        >>> summary = artjudge.score("out/", "oil", sources="photos/").summary
        >>> print(f"{summary.realism:.2f} {summary.score:.2f}", summary.fidelity["psnr"].value)
    """
    asked = ["abstraction"] * abstraction + ["lpips"] * lpips
    if asked and sources is None:
        raise UsageError(f"--{asked[0]} is measured against each picture's source. Give --sources.")
    check_table(table)
    loaded = judge_for_references(judge, medium, references, runtime)
    scorer = Scorer.of(loaded, medium, references, progress, realism)
    run = RunInput.of(pictures)
    found = run.pictures
    originals = collect_sources(sources, found)
    check_outputs({"--save": save, "--report": report, "--table": table}, [*found, *originals])
    check_run_file(save)
    store = preview_store(loaded.runtime.cache, report, save)
    result = run.added_to(scorer.score(found, originals, asked, progress, store))
    if save is not None:
        save_run(result, save)
    if report is not None:
        write_score(report, result, Previews([*found, *originals], store))
    if table is not None:
        write_table(table, compare_runs({run_name(pictures): result}))
    return result
