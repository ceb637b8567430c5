"""Which pictures a judge learns from, and how they divide into folds of artists."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Progress
from artjudge.imaging.copies import copy_groups, signature
from artjudge.imaging.labels.reading import Labelled
from artjudge.imaging.patches import DECODE_SIDE
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError, UsageError
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.results import abridged
from artjudge.imaging.support.workers import map_in_order
from artjudge.recognizer.model import NOT_ARTWORK, PHOTO

FOLDS = 5
FEWEST_IN_CLASS = 3
MOST_PICTURES = 50_000
MOST_CLASSES = 200
_MOST_FOLDS = 10
_TRAINING_SPLITS = ("", "train")


@dataclass(frozen=True)
class TrainingSet:
    media: tuple[str, ...]
    works: list[Labelled]
    """Each has one of `media` and a fold."""
    unlabelled: list[Labelled]
    """For the reference sets of movements. None is by an artist of a held-back split."""
    copies: list[str]
    """Pictures left out as copies."""
    unreadable: list[Unreadable]


def choose_training_set(
    rows: Sequence[Labelled], classes: Sequence[str] | None, progress: Progress | None
) -> TrainingSet:
    """Only `train`, or pictures with no split, are learned from. Other splits are held back."""
    if len(rows) > MOST_PICTURES:
        raise ArtjudgeError(f"{len(rows):,} pictures are over the limit of {MOST_PICTURES:,}.")
    media = _media(rows, classes)
    rows, signatures, unreadable = _readable(rows, progress)
    kept, copies = _without_copies(rows, copy_groups(signatures))
    works = [row for row in kept if _trains(row) and row.label in media]
    check_sizes(works, media, "Each class", unreadable)
    held_artists = {row.artist for row in rows if _held_back(row)} - {""}
    unlabelled = [r for r in kept if not r.label and r.movement and r.artist not in held_artists]
    return TrainingSet(media, with_folds(works), unlabelled, copies, unreadable)


def with_folds(works: Sequence[Labelled]) -> list[Labelled]:
    """Folds from 1: those given, if they keep artists apart, or else whole artists dealt out.

    A class by one artist alone is split by picture: a head that never saw the class would
    teach the calibration nonsense.
    """
    single = single_artist_classes(works)
    keys = [i if work.label in single else work.artist or i for i, work in enumerate(works)]
    if _has_sound_folds(works, _groups(keys)):
        given = sorted({work.fold or 0 for work in works})
        return [replace(work, fold=1 + given.index(work.fold or 0)) for work in works]
    return deal_folds(works, keys)


def deal_folds(works: Sequence[Labelled], keys: Sequence[Hashable]) -> list[Labelled]:
    """Works with one key share a fold, and each class is spread over the folds."""
    counts: list[Counter[str]] = [Counter() for _ in range(FOLDS)]
    folds = [0] * len(works)
    for members in sorted(_groups(keys), key=len, reverse=True):
        labels = Counter(works[index].label for index in members)
        crowding = [
            (all(name in c for name in labels), sum(c[k] * n for k, n in labels.items()), c.total())
            for c in counts
        ]
        fold = crowding.index(min(crowding))
        counts[fold] += labels
        for index in members:
            folds[index] = fold + 1
    return [replace(work, fold=fold) for work, fold in zip(works, folds, strict=True)]


def _groups(keys: Sequence[Hashable]) -> list[list[int]]:
    members = defaultdict(list)
    for index, key in enumerate(keys):
        members[key].append(index)
    return [*members.values()]


def single_artist_classes(works: Sequence[Labelled]) -> set[str]:
    artists = defaultdict(set)
    for work in works:
        artists[work.label].add(work.artist)
    return {label for label, names in artists.items() if len(names) == 1 and "" not in names}


def _has_sound_folds(works: Sequence[Labelled], groups: Iterable[list[int]]) -> bool:
    """Every class is in two folds or more, and no artist is. A photograph's source is no artist."""
    folds = {work.fold for work in works}
    spread = Counter(label for label, _ in {(work.label, work.fold) for work in works})
    apart = all(
        len({works[i].fold for i in group if works[i].label != PHOTO}) < 2 for group in groups
    )
    return None not in folds and len(folds) <= _MOST_FOLDS and min(spread.values()) > 1 and apart


def _trains(row: Labelled) -> bool:
    return bool(row.label) and row.split in _TRAINING_SPLITS


def _held_back(row: Labelled) -> bool:
    return row.split not in (*_TRAINING_SPLITS, "unlabelled")


def _media(rows: Sequence[Labelled], classes: Sequence[str] | None) -> tuple[str, ...]:
    found = sorted({row.label for row in rows if _trains(row)} - {NOT_ARTWORK})
    media = tuple(dict.fromkeys(choose(name, found, "class") for name in classes or found))
    if not 2 <= len(media) <= MOST_CLASSES:
        raise UsageError(
            f"Training needs from 2 to {MOST_CLASSES} classes, and found {len(media)} "
            f"({abridged(media)}). Give one folder a class, or a CSV with `path` and "
            "`medium` columns."
        )
    return media


def _readable(
    rows: Sequence[Labelled], progress: Progress | None
) -> tuple[list[Labelled], list[NDArray[np.float32]], list[Unreadable]]:
    def sign(row: Labelled) -> NDArray[np.float32] | Unreadable:
        try:
            return signature(row.picture.load(DECODE_SIDE))
        except UnreadablePictureError as error:
            return Unreadable(row.picture.name, str(error))

    readable, signatures, unreadable = [], [], []
    for done, (row, outcome) in enumerate(zip(rows, map_in_order(sign, rows), strict=True), 1):
        if isinstance(outcome, Unreadable):
            unreadable.append(outcome)
        else:
            readable.append(row)
            signatures.append(outcome)
        if progress:
            progress(done, len(rows))
    return readable, signatures, unreadable


def _without_copies(
    rows: Sequence[Labelled], groups: NDArray[np.intp]
) -> tuple[list[Labelled], list[str]]:
    """Keep one of each picture, and none that is also held back or has two labels."""
    members = defaultdict(list)
    for row, group in zip(rows, groups, strict=True):
        members[group].append(row)
    kept, copies = [], []
    for alike in members.values():
        usable = sorted((row for row in alike if not _held_back(row)), key=lambda r: not r.label)
        sound = len(usable) == len(alike) and len({row.label for row in usable} - {""}) <= 1
        kept += usable[:1] if sound else []
        copies += [row.picture.name for row in usable[1 if sound else 0 :]]
    return kept, copies


def check_sizes(
    works: Sequence[Labelled], media: Sequence[str], who: str, unreadable: Sequence[Unreadable] = ()
) -> None:
    sizes = Counter(work.label for work in works)
    if small := [f"{name} has {sizes[name]}" for name in media if sizes[name] < FEWEST_IN_CLASS]:
        lost = abridged([f"{file.path}: {file.reason}" for file in unreadable])
        raise ArtjudgeError(
            f"{who} needs {FEWEST_IN_CLASS} different, readable pictures, but {abridged(small)}. "
            f"Add pictures, or name the classes to keep with --classes. {lost}".strip()
        )
