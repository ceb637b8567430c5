"""What makes a comparison say less than it seems to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

from artjudge.eval.scoring.result import Score
from artjudge.imaging.support.results import abridged, counted

_FEW_SEEDS = 3
_SAME_SIZE = 1.25  # the ratio of short sides up to which runs count as one size


def seed_caveats(runs: Mapping[str, Score], seeds: Mapping[str, Mapping[str, Score]]) -> list[str]:
    """`seeds` is empty where each of `runs` is a single run."""
    if not seeds:
        if len(runs) < 2:
            return []
        cure = "To compare the methods, paint several seeds and give --seeds."
        if any(map(_repeats_names, runs.values())):
            cure = "Their subfolders look like seeds: add --seeds."
        return [f"Verdicts are about these runs, and another seed may change them. {cure}"]
    notes = []
    if single := [name for name, found in seeds.items() if len(found) == 1]:
        notes.append(
            "One seed only, which a paired test takes to vary as much as the other method's "
            f"seeds do: {abridged(single)}"
        )
    if few := [name for name, found in seeds.items() if 1 < len(found) < _FEW_SEEDS]:
        notes.append(f"Two seeds give wide intervals, and three far narrower: {abridged(few)}")
    for name, found in seeds.items():
        contents = {frozenset(picture.digest for picture in run.images) for run in found.values()}
        if len(contents) < len(found):
            notes.append(f"{name}: some seeds gave the same files. Check that the seed is used.")
        if len({len(run.images) for run in found.values()}) > 1:
            sizes = [f"{seed} has {counted(len(run.images))}" for seed, run in found.items()]
            notes.append(f"{name}: its seeds differ in size: {abridged(sizes)}")
    return notes


def size_caveats(runs: Mapping[str, Score]) -> list[str]:
    sides = {name: run.short_side for name, run in runs.items() if run.short_side}
    if not sides or max(sides.values()) <= _SAME_SIZE * min(sides.values()):
        return []
    listed = abridged([f"{name} {side:,}" for name, side in sides.items()])
    return [
        "The runs differ in size, which alone can move realism and the score. Paint them at one "
        f"size. Their median short sides, in pixels: {listed}"
    ]


def arithmetic_caveats(runs: Mapping[str, Score]) -> list[str]:
    kinds = sorted({run.arithmetic for run in runs.values() if run.arithmetic})
    note = (
        f"The runs were judged in {' and '.join(kinds)}, which alone can move a score by 0.02. "
        "Score them on one device."
    )
    return [note] * (len(kinds) > 1)


def _repeats_names(run: Score) -> bool:
    """Whether most of its names occur in more than one subfolder."""
    tails = Counter(PurePosixPath(picture.relative).parts[1:] for picture in run.images)
    return () not in tails and 2 * len(tails) <= len(run.images)
