"""Reference sets from users' folders: building them, listing them and finding the one asked for."""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.eval.judge.assessment import Assessment, Unreadable, unreadable_notes
from artjudge.eval.judge.batches import Progress, assess_all
from artjudge.eval.judge.loaded import Judge, JudgeChoice, RuntimeOptions, load_judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.held_out import HELD_OUT_FILE, HeldOutScores
from artjudge.eval.references.named_judge import folder_to_record, named_judge
from artjudge.eval.references.own_sets import (
    own_set,
    read_set,
    set_file,
    set_files,
)
from artjudge.eval.references.sets import SUFFIX, ReferenceSet, SetInfo
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.imaging.copies import copy_groups
from artjudge.imaging.inputs import PICTURE_SUFFIXES, collect
from artjudge.imaging.labels.layout import MASK_FOLDER, read_layout
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.names import choose, plain_name
from artjudge.imaging.support.outputs import PathLike, check_outputs
from artjudge.imaging.support.results import Result, Table, abridged

ALL = "all"
"""The set of every picture in a folder, beside one for each of its subfolders."""

_HEADER_START = 8  # in a safetensors file, the bytes before its JSON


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
                listed.use,
                listed.kind,
                f"{listed.count:,}",
                f"{listed.artists:,}" if listed.artists else "",
                "" if listed.threshold is None else f"{listed.threshold:.2f}",
            )
            for listed in self.sets
        ]
        headers = ("--references", "Kind", "Pictures", "Artists", "Default --min-score")
        return [Table(f"Reference sets for the judge {self.judge}", headers, rows)]

    def notes(self) -> list[str]:
        small = f"Under {FEWEST_PICTURES} pictures, so only in '{ALL}': {abridged(self.too_small)}"
        return unreadable_notes(self.unreadable) + [small] * bool(self.too_small)


def list_own_sets(judge: Judge) -> References:
    folder = judge.references_folder
    held_out_scores = HeldOutScores.read(folder)
    infos = [read_set(judge, path).info() for path in set_files(folder)]
    listed = [
        Listed(
            **vars(info),
            use=info.name,
            threshold=held_out_scores.threshold(info.name) if info.kind == "medium" else None,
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
    check_outputs({"-o": set_file(output, ALL)})
    if (output / HELD_OUT_FILE).exists():
        raise UsageError(f"-o {output} holds a judge's own sets. Give another folder.")
    groups, unreadable = _assess_folder(judge, folder, progress)
    if len(groups) == 1:
        groups = {plain_name(folder.resolve().name): groups[ALL]}
    sets = {
        set_file(output, name): ReferenceSet.of(name, "folder", JudgeId.of(judge), works)
        for name, works in groups.items()
        if len(works) >= FEWEST_PICTURES
    }

    def objection(path: Path) -> str | None:
        # Reading refuses any other kind of file, which not even `overwrite` may replace.
        same = ReferenceSet.read(path).info() == sets[path].info()
        return None if same or overwrite else "holds another set. Give a new folder or --overwrite"

    check_outputs({"-o": list(sets)}, (), objection)
    for path, built in sets.items():
        replace(built, judge_folder=folder_to_record(judge)).write(path)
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
    path = _locate(judge, medium, wanted)
    if not path.is_dir():
        return read_set(judge, path), []
    groups, unreadable = _assess_folder(judge, path, progress)
    return ReferenceSet.of(str(path), "folder", JudgeId.of(judge), groups[ALL]), unreadable


def judge_for_references(
    judge: JudgeChoice, medium: str, wanted: PathLike | None, runtime: RuntimeOptions
) -> Judge:
    """The judge given, else the one that built the set that `--references` means."""
    loaded = load_judge(judge, **runtime)
    if judge is None and wanted is not None and (path := _locate(loaded, medium, wanted)).is_file():
        return judge_of_set(path, runtime) or loaded
    return loaded


def judge_of_set(path: Path, runtime: RuntimeOptions) -> Judge | None:
    stored = ReferenceSet.read(path)
    # A judge's own sets lie inside its folder.
    return named_judge(stored.judge, stored.judge_folder or path.absolute().parents[1], runtime)


def _locate(judge: Judge, medium: str, wanted: PathLike) -> Path:
    """A set's file, or a folder of pictures."""
    if wanted == "":
        raise UsageError("--references is empty. Give a set or a folder, or leave it out.")
    path = Path(wanted)
    own = {ReferenceSet.read(file).name: file for file in set_files(judge.references_folder)}
    # A bare name is the judge's set even beside a folder of that name, which often holds the very
    # pictures being scored. `./oil`, or a Path, is the folder.
    if isinstance(wanted, str) and plain_name(wanted) in map(plain_name, own):
        return own[choose(wanted, own, "reference set")]
    if path.is_dir():
        stored = set_files(path) or [path]
        preferred = [set_file(path, plain_name(medium)), set_file(path, ALL)]
        chosen = next(filter(Path.exists, preferred), stored[0] if len(stored) == 1 else None)
        if chosen is None:
            names = abridged([str(file.with_suffix("")) for file in stored])
            raise UsageError(f"{path} holds several reference sets. Give one of: {names}.")
        return chosen
    spellings = (
        path,
        path.parent / (path.name + SUFFIX),
        set_file(path.parent, plain_name(path.name)),
    )
    if file := next(filter(Path.is_file, spellings), None):
        _refuse_other_file(file)
        return file
    beside = [str(file.with_suffix("")) for file in set_files(path.parent)]
    name = choose(os.fspath(wanted), [*own, *beside], "reference set or folder")
    return _locate(judge, medium, name)


def _refuse_other_file(path: Path) -> None:
    with path.open("rb") as file:
        is_safetensors = file.read(_HEADER_START + 2)[_HEADER_START:] == b'{"'
    if path.suffix != SUFFIX and not is_safetensors:
        what = "one picture" if path.suffix.lower() in PICTURE_SUFFIXES else "not a reference set"
        raise UsageError(
            f"--references {path} is {what}. Give a folder of at least {FEWEST_PICTURES} pictures, "
            "or a set from `artjudge references FOLDER -o DIR`."
        )


def _assess_folder(
    judge: Judge, folder: Path, progress: Progress | None
) -> tuple[dict[str, list[tuple[str, Assessment]]], list[Unreadable]]:
    """The (artist, assessment) pairs of `ALL` and of each subfolder, less copies within each."""
    pictures = collect(folder)
    places = read_layout([picture.relative for picture in pictures])
    placed = {picture: place for picture, place in zip(pictures, places, strict=True) if place}
    if not placed:
        raise ArtjudgeError(f"{folder} holds only masks, under {MASK_FOLDER}/. Give the artworks.")
    seen, unreadable = assess_all(judge, list(placed), progress)
    seen.sort(key=lambda work: work.digest)
    groups: dict[str, dict[int, tuple[str, Assessment]]] = defaultdict(dict)
    for original, work in zip(copy_groups([s.signature for s in seen]), seen, strict=True):
        place = placed[work.picture]
        for name in (ALL, plain_name(place.label) or ALL):
            groups[name].setdefault(original, (plain_name(place.artist), work))
    if len(groups[ALL]) < FEWEST_PICTURES:
        raise ArtjudgeError(
            f"References need {FEWEST_PICTURES} distinct pictures, and {folder} has "
            f"{len(groups[ALL])}. Add more: twenty or more give a useful distance."
        )
    return {name: list(groups[name].values()) for name in sorted(groups)}, unreadable


def _listed(stored: ReferenceSet, path: Path) -> Listed:
    return Listed(**vars(stored.info()), use=str(path.with_suffix("")), threshold=None)
