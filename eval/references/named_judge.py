"""Find the judge that a saved run or a reference set names."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from artjudge.eval.judge.loaded import Judge, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.outputs import PathLike
from artjudge.weights.store import SHIPPED


def named_judge(named: JudgeId, folder: PathLike | None, runtime: RuntimeOptions) -> Judge | None:
    """Shipped, or in its recorded `folder`, or here in a folder of its name. None if in neither."""
    for place in filter(None, (named.name, folder and Path(folder), Path(named.name))):
        with suppress(ArtjudgeError):
            if (judge := load_judge(place, **runtime)).fingerprint == named.fingerprint:
                return judge
    return None


def folder_to_record(judge: Judge) -> str | None:
    """Relative where it lies below here, so that it holds in another checkout of the project."""
    folder, here = judge.folder.resolve(), Path.cwd()
    if folder.is_relative_to(SHIPPED.resolve()):
        return None
    return (folder.relative_to(here) if folder.is_relative_to(here) else folder).as_posix()
