"""Reference sets from users' folders: building them, listing them and finding the one asked for."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.batches import Progress, assess_all
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.anchors import ANCHORS_FILE, Anchors
from artjudge.eval.references.own_sets import (
    own_set,
    read_set,
    references_folder,
    set_file,
    set_files,
)
from artjudge.eval.references.sets import SUFFIX, ReferenceSet, SetInfo
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.imaging.copies import copy_groups
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.reading import SPLITS
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import choose, plain_name
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.results import Result, Table, abridged

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge

ALL = "all"
"""The set of every picture in a folder, beside one for each of its subfolders."""

_MASKS = "labels"


@dataclass(frozen=True)
class Listed(SetInfo):
    use: str
    """What to give to `--references`."""
    threshold: float | None
    """The gate's default `--min-score`, for a medium's own set."""


@dataclass(frozen=True)
class References(Result):
    judge: JudgeId
    sets: tuple[Listed, ...]
    unreadable: tuple[Unreadable, ...] = ()
    too_small: tuple[str, ...] = ()
    """Subfolders with too few pictures for a set of their own."""

    def tables(self) -> list[Table]:
        rows = [
            (
                each.use,
                each.kind,
                f"{each.count:,}",
                f"{each.artists:,}" if each.artists else "",
                "" if each.threshold is None else f"{each.threshold:.2f}",
            )
            for each in self.sets
        ]
        headers = ("--references", "Kind", "Pictures", "Artists", "Default --min-score")
        return [Table(f"Reference sets for the judge {self.judge}", headers, rows)]

    def notes(self) -> list[str]:
        small = f"Under {FEWEST_PICTURES} pictures, so only in '{ALL}': {abridged(self.too_small)}"
        return unreadable_notes(self.unreadable) + [small] * bool(self.too_small)


def list_own_sets(judge: Judge) -> References:
    folder = references_folder(judge)
    anchors = Anchors.read(folder)
    infos = [read_set(judge, path).info() for path in set_files(folder)]
    listed = [
        Listed(
            **vars(info),
            use=info.name,
            threshold=anchors.threshold(info.name) if info.kind == "medium" else None,
        )
        for info in sorted(infos, key=lambda info: info.kind)
    ]
    return References(JudgeId.of(judge), tuple(listed))


def list_built_sets(judge: Judge, folder: Path) -> References:
    if not (paths := set_files(folder)):
        raise UsageError(f"{folder} holds no reference sets. To build some from it, add -o DIR.")
    listed = [_listed(read_set(judge, path), path) for path in paths]
    return References(JudgeId.of(judge), tuple(listed))


def build_sets(
    judge: Judge, folder: Path, output: Path, overwrite: bool, progress: Progress | None
) -> References:
    """Write one set named as a flat folder; for a tree, `ALL` and one for each subfolder."""
    if output.exists() and not output.is_dir():
        raise UsageError(f"-o {output} is a file. Give a folder.")
    if (output / ANCHORS_FILE).exists():
        raise UsageError(f"-o {output} holds a judge's own sets. Give another folder.")
    groups, unreadable = _assess_folder(judge, folder, progress)
    if len(groups) == 1:
        groups = {plain_name(folder.resolve().name): groups[ALL]}
    sets = {
        set_file(output, name): ReferenceSet.of(name, "folder", JudgeId.of(judge), works)
        for name, works in groups.items()
        if len(works) >= FEWEST_PICTURES
    }
    for path in filter(Path.exists, sets):
        # Reading refuses any other kind of file, which not even `overwrite` may replace.
        if ReferenceSet.read(path).info() != sets[path].info() and not overwrite:
            raise UsageError(f"{path} holds another set. Give -o a new folder, or add --overwrite.")
    for path, built in sets.items():
        built.write(path)
    return References(
        JudgeId.of(judge),
        tuple(_listed(built, path) for path, built in sets.items()),
        tuple(unreadable),
        tuple(name for name in groups if set_file(output, name) not in sets),
    )


def find_references(
    judge: Judge, medium: str, wanted: PathLike | None, progress: Progress | None
) -> tuple[ReferenceSet | None, list[Unreadable]]:
    """The set that `--references` means, and the files of a picture folder that were unreadable."""
    if wanted is None:
        return own_set(judge, medium), []
    if wanted == "":
        raise UsageError("--references is empty. Give a set or a folder, or leave it out.")
    path = Path(wanted)
    own = {each.name: each for each in map(ReferenceSet.read, set_files(references_folder(judge)))}
    # A bare name is the judge's set even beside a folder of that name, which often holds the very
    # pictures being scored. `./oil`, or a Path, is the folder.
    if isinstance(wanted, str) and plain_name(wanted) in map(plain_name, own):
        return own_set(judge, choose(wanted, own, "reference set")), []
    if path.is_dir() and (stored := set_files(path)):
        preferred = [set_file(path, plain_name(medium)), set_file(path, ALL)]
        chosen = next(filter(Path.exists, preferred), stored[0] if len(stored) == 1 else None)
        if chosen is None:
            names = abridged([str(each.with_suffix("")) for each in stored])
            raise UsageError(f"{path} holds several reference sets. Give one of: {names}.")
        return read_set(judge, chosen), []
    if path.is_dir():
        groups, unreadable = _assess_folder(judge, path, progress)
        return ReferenceSet.of(str(path), "folder", JudgeId.of(judge), groups[ALL]), unreadable
    spellings = (
        path,
        path.parent / (path.name + SUFFIX),
        set_file(path.parent, plain_name(path.name)),
    )
    if file := next(filter(Path.is_file, spellings), None):
        return read_set(judge, file), []
    beside = [str(each.with_suffix("")) for each in set_files(path.parent)]
    name = choose(os.fspath(wanted), [*own, *beside], "reference set or folder")
    return find_references(judge, medium, name, progress)


def place_works(relatives: Sequence[str]) -> list[tuple[str, str] | None]:
    """The (group, artist) of each picture, "" where unknown, or None for a mask.

    Reads `<movement>/<artist>/<name>`, WikiArt's `<movement>/<artist-name>_<title>`, and DRAM's
    `{train,test}/<movement>/<artist>/<name>` with its masks under `labels/`.
    """
    places: list[tuple[str, str] | None] = []
    for path in map(PurePosixPath, relatives):
        folders = path.parts[:-1]
        if _MASKS in map(str.lower, folders):
            places.append(None)
            continue
        folders = tuple(name for name in folders if name.lower() not in SPLITS)
        prefix, underscore, _ = path.name.partition("_")
        wikiart = underscore and "-" in prefix and prefix.replace("-", "").isalpha()
        artist = folders[-1] if len(folders) > 1 else prefix if wikiart else ""
        places.append((plain_name(folders[0]) if folders else "", plain_name(artist)))
    return places


def _assess_folder(
    judge: Judge, folder: Path, progress: Progress | None
) -> tuple[dict[str, list[tuple[str, Assessment]]], list[Unreadable]]:
    """The (artist, assessment) pairs of `ALL` and of each subfolder, less copies within each."""
    pictures = collect(folder)
    places = place_works([each.relative for each in pictures])
    placed = {picture: place for picture, place in zip(pictures, places, strict=True) if place}
    if not placed:
        raise ArtjudgeError(f"{folder} holds only masks, under {_MASKS}/. Give the artworks.")
    seen, unreadable = assess_all(judge, list(placed), progress)
    seen.sort(key=lambda each: each.digest)
    groups: dict[str, dict[int, tuple[str, Assessment]]] = defaultdict(dict)
    for original, each in zip(copy_groups([s.signature for s in seen]), seen, strict=True):
        group, artist = placed[each.picture]
        for name in (ALL, group or ALL):
            groups[name].setdefault(original, (artist, each))
    if len(groups[ALL]) < FEWEST_PICTURES:
        raise ArtjudgeError(
            f"References need {FEWEST_PICTURES} distinct pictures, and {folder} has "
            f"{len(groups[ALL])}. Add more: twenty or more give a useful distance."
        )
    return {name: list(groups[name].values()) for name in sorted(groups)}, unreadable


def _listed(stored: ReferenceSet, path: Path) -> Listed:
    return Listed(**vars(stored.info()), use=str(path.with_suffix("")), threshold=None)
