"""`artjudge.references`."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.references.folders import (
    References,
    build_sets,
    judge_of_set,
    list_built_sets,
    list_own_sets,
)
from artjudge.eval.references.own_sets import set_files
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

    Args:
        folder: Real works: a flat folder, a WikiArt-style tree of movements, or the DRAM layout.
            Without `output`, a folder of built sets to list.
        output: The folder to write the sets to.
        overwrite: Replace different sets of the same names.
        judge: A shipped judge's name, a trained judge's folder, or a loaded judge. Built sets
            are listed with the judge that they name.
        progress: Called with the pictures done and the pictures in all.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Returns:
        `sets`, each with its `name`, `count`, and the `use` to give as `references=`.

    Example:
        >>> built = artjudge.references("wikiart/", "sets/")
        >>> artjudge.score("out/", "oil", references=built.sets[0].use)
    """
    if folder is None and output is not None:
        raise UsageError("Give the folder of pictures too: artjudge references FOLDER -o DIR.")
    if folder is not None and not Path(folder).is_dir():
        raise ArtjudgeError(f"{folder} is no folder. Give one, or none to list the judge's sets.")
    listed = set_files(Path(folder)) if folder is not None and output is None else []
    named = judge_of_set(listed[0], runtime) if listed and judge is None else None
    loaded = named or load_judge(judge, **runtime)
    if folder is None:
        return list_own_sets(loaded)
    if output is None:
        return list_built_sets(loaded, Path(folder))
    return build_sets(loaded, Path(folder), Path(output), overwrite, progress)
