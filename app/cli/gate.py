"""`artjudge gate`."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

import artjudge
from artjudge.cli.common import options
from artjudge.cli.common.console import GATE_FAILED, INCOMPLETE, JsonOption, progress_bar
from artjudge.cli.common.results import note_written, show
from artjudge.cli.common.score_options import RealismModelOption, RealismOption

_STATUS = {"pass": 0, "inconclusive": GATE_FAILED, "fail": GATE_FAILED, "incomplete": INCOMPLETE}


def mark_files_incomplete(arguments: list[str]) -> None:
    """Before the command line is parsed, so that a mistake in it leaves no earlier pass."""
    words = [
        part
        for word in arguments
        for part in (word.split("=", 1) if word.startswith("--") else [word])
    ]
    following = dict(pairwise(words))
    files = [following.get(option) for option in ("--junit", "--markdown", "--report")]
    if words[:1] == ["gate"] and any(files) and "--help" not in words:
        from artjudge.eval.gate.ci_files import CiFiles  # slow to import

        paths = (None if not name or name.startswith("-") else name for name in files)
        CiFiles(*paths).mark_incomplete()


def _limit(text: str, metavar: str = "X") -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Limits")


def _name_and_number(text: str) -> tuple[str, Any]:
    name, _, number = text.partition("=")
    try:
        return name, float(number)
    except ValueError:
        return name, number  # for the library to refuse


@options.with_judge_options
def command(
    paths: options.PathsArgument,
    medium: Annotated[str | None, typer.Option(help="What the pictures should pass as.")] = None,
    min_score: Annotated[
        float | None, _limit("Floor on the score. `artjudge references` lists the defaults.")
    ] = None,
    min_realism: Annotated[
        float | None, _limit("Floor on realism. The default keeps out junk, and 0 sets none.")
    ] = None,
    baseline: Annotated[
        Path | None, _limit("Also guard every measure against this saved run.", "RUN.json")
    ] = None,
    min_brushwork: Annotated[float | None, _limit("Floor on the brushwork score.")] = None,
    max_distance: Annotated[float | None, _limit("Ceiling on the reference distance.")] = None,
    min_psnr: Annotated[float | None, _limit("Floor on PSNR against --sources.", "DB")] = None,
    min_ssim: Annotated[float | None, _limit("Floor on SSIM against --sources.")] = None,
    limit: Annotated[
        list[str] | None,
        _limit("For any measure: max-mse=0.01, or margin-psnr=0.5 from the baseline.", "NAME=X"),
    ] = None,
    references: options.ReferencesOption = None,
    sources: options.SourcesOption = None,
    realism: RealismOption = True,
    realism_model: RealismModelOption = None,
    save: options.SaveOption = None,
    report: options.ReportOption = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Write JUnit XML.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE.md", help="Write a Markdown summary.")
    ] = None,
    as_json: JsonOption = False,
    **judging: Any,
) -> None:
    """Score pictures, then pass (exit 0) only if the whole interval clears every limit.

    Exits 1 on a fail or an inconclusive result, and 3 if anything could not be judged.
    Options that are not given are read from the tool.artjudge table of pyproject.toml.
    """
    with progress_bar("Judging") as progress:
        result = artjudge.gate(
            paths,
            medium,
            min_score=min_score,
            min_realism=min_realism,
            min_brushwork=min_brushwork,
            max_distance=max_distance,
            min_psnr=min_psnr,
            min_ssim=min_ssim,
            limits=dict(map(_name_and_number, limit or ())),
            baseline=baseline,
            references=references,
            sources=sources,
            realism=realism and (realism_model or True),
            save=save,
            report=report,
            junit=junit,
            markdown=markdown,
            progress=progress,
            **judging,
        )
    show(result, as_json, wrap=True)
    note_written(save, report, junit, markdown)
    raise typer.Exit(_STATUS[result.outcome])
