"""Check, before any work is done, that the files a command will write harm none that it reads."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError

PathLike: TypeAlias = str | os.PathLike[str]

UNFINISHED = ".training"
"""Inside the folder of a training run, for as long as it can be resumed."""


def check_outputs(
    outputs: Mapping[str, PathLike | None], inputs: Iterable[Picture | PathLike | None] = ()
) -> None:
    """`outputs` maps each option, such as `--report`, to its file or to None."""
    paths = {option: Path(path) for option, path in outputs.items() if path is not None}
    taken: dict[Path, str] = {}
    for option, path in paths.items():
        if path.suffix.lower() in PICTURE_SUFFIXES:
            raise UsageError(f"{option} {path} names a picture. Give a file with another suffix.")
        if path.exists() and not path.is_file():
            raise UsageError(f"{option} {path} is a folder or a device. Give a file's name.")
        if (other := taken.setdefault(path.resolve(), option)) != option:
            raise UsageError(f"{other} and {option} both name {path}. Give each its own file.")
        parent = next(each for each in path.resolve().parents if each.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise UsageError(f"{option} {path} cannot be written in {parent}. Give another place.")
    existing = {option: path for option, path in paths.items() if path.exists()}
    for source in inputs if existing else ():
        read = source.path if isinstance(source, Picture) else source
        for option, path in existing.items():
            if read and os.path.exists(read) and path.samefile(read):  # noqa: PTH110
                raise UsageError(f"{option} {path} is also an input. Give another file.")


def check_training_folder(file: Path, holds: str, overwrite: bool) -> None:
    """`file` is what the run ends by writing. An unfinished run's folder may be taken up again."""
    check_outputs({"-o": file})
    folder = file.parent
    if file.exists():
        if not overwrite:
            raise UsageError(f"{folder} holds {holds}. Give another folder, or --overwrite.")
    elif folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UsageError(f"{folder} holds other files. Give -o a new or empty folder.")


def write_text(path: PathLike, text: str) -> None:
    with replacing(Path(path).resolve()) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")
