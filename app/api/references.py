"""`artjudge.references`."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.references.folders import References, build_sets, list_built_sets, list_own_sets
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike


def references(
    folder: PathLike | None = None,
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    judge: JudgeChoice = None,
    progress: Progress | None = None,
    **runtime: Unpack[RuntimeOptions],
) -> References:
    """List the judge's reference sets, or those in `folder`; with `output`, build sets from it.

    `folder` may be flat, a WikiArt-style tree of movements, or in the DRAM layout.
    """
    if folder is None and output is not None:
        raise UsageError("Give the folder of pictures too: artjudge references FOLDER -o DIR.")
    if folder is not None and not Path(folder).is_dir():
        raise ArtjudgeError(f"{folder} is no folder. Give one, or none to list the judge's sets.")
    loaded = load_judge(judge, **runtime)
    if folder is None:
        return list_own_sets(loaded)
    if output is None:
        return list_built_sets(loaded, Path(folder))
    return build_sets(loaded, Path(folder), Path(output), overwrite, progress)
