"""The processes of each method and seed, on one scale of strokes and paired with their sources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from artjudge.eval.curves.processes import Process, find_processes
from artjudge.eval.curves.result import PERCENT, STROKES
from artjudge.eval.judge.assessment import Unreadable, unreadable_notes
from artjudge.eval.scoring.strokes import STROKES_TABLE
from artjudge.imaging.inputs import Picture, pair
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike
from artjudge.imaging.support.results import abridged


@dataclass(frozen=True)
class ProcessRun:
    """One seed of one method."""

    name: str
    processes: list[Process]
    unreadable: tuple[Unreadable, ...]
    strokes: float | None
    """The mean over its finished pictures, if every count is known."""

    @classmethod
    def of(cls, name: str, path: PathLike, strokes: float | None) -> ProcessRun:
        """`strokes` is the count of each process that does not give its own."""
        unreadable: list[Unreadable] = []
        processes = [
            replace(process, strokes=process.strokes or strokes)
            for process in find_processes(Path(path), unreadable)
        ]
        if not processes:
            cure = "Give plans, animations, videos, or frames such as boat/0010.png"
            raise ArtjudgeError(
                f"No painting process in {name}. {' '.join(unreadable_notes(unreadable)) or cure}."
            )
        counts = [process.strokes for process in processes]
        mean = None if None in counts else fmean(filter(None, counts))
        return cls(name, processes, tuple(unreadable), mean)


def on_one_scale(runs: Sequence[ProcessRun]) -> tuple[list[list[Process]], str, list[str]]:
    """Each run's processes, the unit of their `strokes`, and notes on what was assumed."""
    assumed: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        for process in run.processes:
            assumed[process.assumption][run.name] = None
    notes = [f"In {abridged([*names])}, {what}." for what, names in assumed.items() if what]
    if not (unknown := [run.name for run in runs if run.strokes is None]):
        return [run.processes for run in runs], STROKES, notes
    notes.append(
        f"The stroke counts of {abridged(unknown)} are unknown, so the curves do not show which "
        f"method needs fewer strokes. Give --strokes N, or a {STROKES_TABLE} in each folder."
    )
    in_percent = [[replace(process, strokes=100) for process in run.processes] for run in runs]
    return in_percent, PERCENT, notes


def named_for_sources(
    names: Sequence[str], runs: Sequence[Sequence[Process]], sources: Sequence[Picture]
) -> list[list[Process]]:
    """Each process under its source's name. Single processes are of a single source, if any."""
    if len(sources) <= 1 and all(len(run) == 1 for run in runs):
        key = sources[0].key if sources else "painting"
        return [[replace(run[0], key=key)] for run in runs]
    named = []
    for name, run in zip(names, runs, strict=True):
        files = [f"{process.key}.png" for process in run], [source.relative for source in sources]
        keys = {ours: sources[theirs].key for ours, theirs in pair(*files)}
        if sources and not keys:
            raise UsageError(
                f"{name} holds the process of {run[0].key!r}, and no source has that name. Name "
                f"each plan, animation or folder of frames as its source is: {sources[0].key!r}."
            )
        named.append([replace(one, key=keys.get(row, one.key)) for row, one in enumerate(run)])
    return named
