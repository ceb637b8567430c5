"""Find a saved run's pictures from another folder than the one that it was scored in."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from artjudge.eval.scoring.result import Score
from artjudge.imaging.inputs import file_picture, shown
from artjudge.imaging.labels.identity import digest_of

_PROBES = 5  # pictures that are looked for, since some may have been removed


def working_folder(run: Score, file: Path) -> str | None:
    """The way from a run's file to the working folder, where `relocated` could not guess it."""
    here, folder = Path.cwd(), file.resolve().parent
    paths = (path for picture in run.images for path in (picture.path, picture.source) if path)
    if folder.is_relative_to(here) or all(PurePath(path).is_absolute() for path in paths):
        return None
    same_drive = here.drive == folder.drive
    return (Path(os.path.relpath(here, folder)) if same_drive else here).as_posix()


def relocated(run: Score, file: Path, scored_in: str | None) -> Score:
    """The run with paths that lead to its pictures and sources from here, if they can be found.

    They are looked for from `scored_in`, and from the folder of `file` and those above it. Only a
    file with the recorded digest counts.
    """
    folder = file.resolve().parent
    bases = [Path(), *([folder / scored_in] if scored_in else []), folder, *folder.parents]
    to_picture = _path_map([(picture.path, picture.digest) for picture in run.images], bases)
    sources = [(seen.source, seen.source_digest) for seen in run.images if seen.source]
    to_source = _path_map(sources, bases)
    images = tuple(
        replace(
            picture,
            path=to_picture(picture.path),
            copy_of=picture.copy_of and to_picture(picture.copy_of),
            source=picture.source and to_source(picture.source),
        )
        for picture in run.images
    )
    return replace(run, images=images)


def _path_map(
    files: Sequence[tuple[str, str | None]], bases: Iterable[Path]
) -> Callable[[str], str]:
    """From a recorded path to where that file is now. `files` has paths with their digests."""
    for path, digest in files[:: len(files) // _PROBES + 1]:
        if _has_digest(Path(path), digest):
            break
        parts = PurePath(path).parts
        for start in range(len(parts)):  # a folder that was moved has lost the start of its path
            for base in bases:
                if _has_digest(base.joinpath(*parts[start:]), digest):
                    return lambda old: _moved(old, PurePath(*parts[:start]), base)
    return str


def _has_digest(path: Path, digest: str | None) -> bool:
    return digest_of(file_picture(path, "")) == digest


def _moved(path: str, old_start: PurePath, new_start: Path) -> str:
    if not PurePath(path).is_relative_to(old_start):
        return path
    return shown(Path(os.path.normpath(new_start / PurePath(path).relative_to(old_start))))
