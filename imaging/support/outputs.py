"""The one overwrite guard: before any work, check that what a command will write harms nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError

PathLike: TypeAlias = str | os.PathLike[str]

UNFINISHED = ".training"
"""Inside the folder of a training run, for as long as it can be resumed."""


def check_outputs(
    outputs: Mapping[str, PathLike | Iterable[Path] | None],
    inputs: Iterable[Picture | PathLike | None] = (),
    objection: Callable[[Path], str | None] | None = None,
) -> None:
    """Refuse outputs that cannot be written, that clash, or that would destroy something.

    `outputs` maps each option, such as `--report`, to its file, its files or None. No input is
    ever replaced. `objection` is asked about every other output that exists, and gives None, or the
    reason to keep it with the cure: "holds another set. Add --overwrite". Without one, a file is
    replaced unless its name is a picture's.
    """
    taken: dict[str, str] = {}
    existing: dict[tuple[int, int], tuple[str, Path]] = {}
    for option, given in outputs.items():
        for path in [Path(given)] if isinstance(given, (str, os.PathLike)) else given or ():
            real = os.path.realpath(path)
            if not objection and path.suffix.lower() in PICTURE_SUFFIXES:
                raise UsageError(f"{option} {path} names a picture. Give another suffix.")
            if obstacle := _obstacle(Path(real)):
                raise UsageError(f"{option} {path} {obstacle}.")
            if (other := taken.setdefault(real, option)) != option:
                raise UsageError(f"{other} and {option} both name {path}. Give each its own file.")
            if identity := _identity(path):
                existing[identity] = option, path
    for source in inputs if existing else ():
        read = source.path if isinstance(source, Picture) else source
        if read and (identity := _identity(read)) and identity in existing:
            option, path = existing[identity]
            raise UsageError(f"{option} {path} is also an input. Give another file.")
    for option, path in existing.values():
        if objection and (reason := objection(path)):
            raise UsageError(f"{option} {path} {reason}.")


def check_own_file(option: str, path: PathLike | None, kind: str, mark: bytes) -> None:
    """For a file that is named as users' own are: only an empty or an earlier one is replaced.

    `mark` is a pattern that every file of this `kind` holds.
    """

    def objection(existing: Path) -> str | None:
        content = existing.read_bytes()
        own = not content or re.search(mark, content)
        return None if own else f"is not an earlier {kind}. Give another file, or remove it"

    check_outputs({option: path}, (), objection)


def check_training_folder(file: Path, holds: str, overwrite: bool) -> None:
    """`file` is what the run ends by writing. An unfinished run's folder may be taken up again."""
    unfinished = os.path.lexists(file.parent / UNFINISHED)
    reason = f"holds {holds}. Give another folder, or --overwrite"
    check_outputs({"-o": file}, (), lambda _: None if overwrite or unfinished else reason)
    if not (unfinished or file.exists()) and any(file.parent.glob("[!.]*")):
        raise UsageError(f"{file.parent} holds other files. Give -o a new or empty folder.")


def write_text(path: PathLike, text: str) -> None:
    with replacing(Path(os.path.realpath(path))) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def _obstacle(real: Path) -> str | None:
    nearest = next(filter(os.path.lexists, (real, *real.parents)))
    if nearest.is_symlink():  # which `realpath` would have followed, if it could
        return "is a loop of links. Remove it, or give another place"
    if nearest == real and not real.is_file():
        return "is a folder or a device. Give a file's name"
    folder = real.parent if nearest == real else nearest
    if not folder.is_dir():
        return f"cannot be written: {folder} is a file, not a folder. Give another place"
    if not os.access(folder, os.W_OK):
        return f"cannot be written in {folder}. Give another place"
    return None


def _identity(path: PathLike) -> tuple[int, int] | None:
    """The file itself, since links and letter case can give one file two names."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
