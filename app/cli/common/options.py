"""Options that several commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

Command = Callable[..., None]

_JUDGE = "Judge"

PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Pictures, or folders to walk.")
]
JudgeOption = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="NAME|DIR",
        help="A shipped judge, such as siglip-small, or a folder from `artjudge train`.",
        rich_help_panel=_JUDGE,
    ),
]
BackboneDirOption = Annotated[
    Path | None,
    typer.Option(
        "--backbone-dir",
        metavar="DIR",
        help="Read the backbone's weights from this folder, not from the hub.",
        rich_help_panel=_JUDGE,
    ),
]
DeviceOption = Annotated[
    str | None,
    typer.Option("--device", help="auto (default), cpu, cuda or mps.", rich_help_panel=_JUDGE),
]
CacheOption = Annotated[
    bool | None,
    typer.Option(
        "--cache/--no-cache",
        help="Keep features between runs (default). ARTJUDGE_CACHE moves them.",
        rich_help_panel=_JUDGE,
    ),
]
RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="local|ADDRESS",
        help="Share the work out with Ray (extra `ray`).",
        rich_help_panel=_JUDGE,
    ),
]

MediumOption = Annotated[
    str, typer.Option("--medium", help="What the pictures should pass as, such as oil.")
]
ReferencesOption = Annotated[
    str | None,
    typer.Option(
        "--references",
        metavar="NAME|DIR",
        help="Real works to measure against: a set that `artjudge references` lists or built, "
        "or a folder of pictures. By default, the medium's own set.",
    ),
]
SourcesOption = Annotated[
    Path | None,
    typer.Option(
        "--sources", metavar="DIR", help="The photographs that were painted. Adds fidelity."
    ),
]
AbstractionOption = Annotated[
    bool,
    typer.Option("--abstraction", help="With --sources: measure how hard each picture is to read."),
]
SaveOption = Annotated[
    Path | None,
    typer.Option("--save", metavar="RUN.json", help="Keep the run, for `compare` or a baseline."),
]
ReportOption = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", help="Write a self-contained page."),
]


_JUDGE_OPTIONS = {
    "judge": JudgeOption,
    "backbone_dir": BackboneDirOption,
    "device": DeviceOption,
    "cache": CacheOption,
    "ray": RayOption,
}


def with_options(*names: str) -> Callable[[Command], Command]:
    """Show typer these of the judge's options in place of the command's last parameter, a `**`.

    Only those that the user gave are passed on, so their defaults stand in the library alone.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            command(**{k: v for k, v in given.items() if v is not None or k not in names})

        *own, _ = inspect.signature(command, eval_str=True).parameters.values()
        keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY, default=None)
        shared = [keyword(name, annotation=_JUDGE_OPTIONS[name]) for name in names]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {option.name: option.annotation for option in (*own, *shared)}
        return run

    return decorate


with_judge_options = with_options(*_JUDGE_OPTIONS)
