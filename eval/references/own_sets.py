"""The reference sets that come with a judge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.judge.verdicts import JudgeId
from artjudge.eval.references.held_out import HELD_OUT_FILE, HeldOutScores
from artjudge.eval.references.sets import SUFFIX, ReferenceSet
from artjudge.eval.stats.distance import FEWEST_PICTURES
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import file_name, plain_name

_FEWEST_IN_MOVEMENT = 10


def write_judge_references(judge: Judge, held_out: Sequence[tuple[Labelled, Assessment]]) -> None:
    """Write a set for each class and movement, and the held-out scores that give a scale.

    `held_out` has every training picture with its out-of-fold assessment. Pictures without a
    label may come too: they count toward their movement.
    """
    folder = judge.references_folder
    labelled = [(row.label, seen) for row, seen in held_out if row.label in judge.media]
    HeldOutScores.of(judge, labelled).write(folder)

    classes = {plain_name(medium) for medium in judge.media}
    groups: dict[tuple[str, str], list[tuple[str, Assessment]]] = defaultdict(list)
    for row, seen in held_out:
        if row.label in judge.media:
            groups[row.label, "medium"].append((row.artist, seen))
        if (movement := plain_name(row.movement)) and movement not in classes:
            groups[movement, "movement"].append((row.artist, seen))

    stale = set(set_files(folder))
    for (name, kind), works in groups.items():
        if len(works) >= (FEWEST_PICTURES if kind == "medium" else _FEWEST_IN_MOVEMENT):
            path = set_file(folder, name)
            ReferenceSet.of(name, kind, JudgeId.of(judge), works).write(path)
            stale.discard(path)
    for path in stale:
        if ReferenceSet.read(path).kind != "folder":  # one that the user built here is theirs
            path.unlink()


def own_set(judge: Judge, name: str) -> ReferenceSet | None:
    path = set_file(judge.references_folder, name)
    return read_set(judge, path) if path.exists() else None


def read_set(judge: Judge, path: Path) -> ReferenceSet:
    """Another judge's features lie in another space, so its sets are refused."""
    stored = ReferenceSet.read(path)
    if stored.judge.fingerprint != judge.fingerprint:
        raise UsageError(
            f"{path} was built with the judge {stored.judge}, not {JudgeId.of(judge)}. Choose that "
            "one with --judge, or build the set again with `artjudge references FOLDER -o DIR`."
        )
    return stored


def set_file(folder: Path, name: str) -> Path:
    return folder / (file_name(name) + SUFFIX)


def set_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"[!.]*{SUFFIX}") if path.name != HELD_OUT_FILE)
