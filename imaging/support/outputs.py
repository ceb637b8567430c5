"""The one overwrite guard: before any work, check that what a command will write harms nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from artjudge.imaging.inputs import PICTURE_SUFFIXES, Picture
from artjudge.imaging.support.atomic import replacing
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.own_files import OutputKind, is_unedited_output, output_kind, sealed

PathLike: TypeAlias = str | os.PathLike[str]

UNFINISHED = ".training"
"""Inside the folder of a training run, for as long as it can be resumed."""

_STAMPED: dict[str, OutputKind] = {
    "--report": "report",
    "--table": "table",
    "--junit": "summary",
    "--markdown": "summary",
}
"""The options whose files hold a stamp, and so replace only an unedited file of the same kind."""


def check_outputs(
    outputs: Mapping[str, PathLike | Iterable[Path] | None],
    inputs: Iterable[Picture | PathLike | None] = (),
    objection: Callable[[Path], str | None] | None = None,
) -> None:
    """Refuse outputs that cannot be written, that clash, or that would destroy something.

    `outputs` maps each option, such as `--report`, to its file, its files or None. No input is
    ever replaced. `objection` is asked about every other output that exists, and gives None, or the
    reason to keep it with the cure: "holds another set. Add --overwrite". Without one, no output
    may have a picture's suffix. A report, a table or a summary replaces only an unedited one.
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
        reason = objection_to_replacing(path, _STAMPED[option]) if option in _STAMPED else None
        if reason := reason or (objection and objection(path)):
            raise UsageError(f"{option} {path} {reason}.")


def check_training_folder(file: Path, holds: str, overwrite: bool) -> None:
    """`file` is what the run ends by writing. An unfinished run's folder may be taken up again."""
    unfinished = os.path.lexists(file.parent / UNFINISHED)
    reason = f"holds {holds}. Give another folder, or --overwrite"
    check_outputs({"-o": file}, (), lambda _: None if overwrite or unfinished else reason)
    if not (unfinished or file.exists()) and any(file.parent.glob("[!.]*")):
        raise UsageError(f"{file.parent} holds other files. Give -o a new or empty folder.")


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: PathLike, content: bytes) -> None:
    """Write the whole file or nothing, and fill in the checksum of any stamp in it."""
    with replacing(Path(os.path.realpath(path))) as draft:
        draft.write_bytes(sealed(content))


def objection_to_replacing(path: Path, kind: OutputKind) -> str | None:
    """For `check_outputs`: only an empty file, or an unedited one of this kind, may go."""
    if not path.stat().st_size or is_unedited_output(path, kind):
        return None
    if output_kind(path) == kind:
        return "has been edited since it was written, or is from 0.2.0. Rename or remove it"
    return f"is not a {kind} that this version wrote. Give another file, or remove it"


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
