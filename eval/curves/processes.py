"""The stages of one painting, from a saved plan, an animation, a video or numbered frames."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from artjudge.eval.curves.videos import VIDEO_SUFFIXES, video_frames, video_order
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.scoring.strokes import stroke_counts
from artjudge.eval.stats.distance import Floats
from artjudge.imaging import decode
from artjudge.imaging.colour import Pixels
from artjudge.imaging.formats.animation import is_unpainted, thumbnail
from artjudge.imaging.inputs import (
    ANIMATION_SUFFIXES,
    PICTURE_SUFFIXES,
    Picture,
    file_picture,
    pairing_key,
    shown,
)
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError
from artjudge.imaging.support.own_files import is_painted, output_kind
from artjudge.painter.export.plan_file import read_plan
from artjudge.painter.render import render

PROCESS_SUFFIXES = frozenset({".json", *VIDEO_SUFFIXES, *PICTURE_SUFFIXES})

_MAY_BE_ANIMATED = (".png", *ANIMATION_SUFFIXES)
_FEWEST_FRAMES = 3
_NUMBERED = re.compile(r"(?P<before>.*?)(?P<number>\d+)(?P<after>\D*)")
_SEPARATORS = "-_. "
_EVEN_FRAMES = "every frame is taken to add as many strokes"

Stages = Callable[[Sequence[int]], Iterator[tuple[int, Pixels]]]


@dataclass(frozen=True)
class Process:
    """How one painting grew. Its stages are numbered in the order of painting."""

    name: str
    """The path, as shown to the user."""
    key: str
    """What it is paired with its source by."""
    shares: Floats
    """For each stage, the share of the strokes that it has: increasing, and 1 for the last."""
    strokes: float | None
    """In the finished picture, if known."""
    stages: Stages
    """Gives the stages asked for, each with its number, in any order."""
    assumption: str = ""
    """What had to be assumed about its stroke counts, as a clause."""


def find_processes(run: Path, unreadable: list[Unreadable]) -> list[Process]:
    """The processes in a file or a folder. Those that cannot be read are added to `unreadable`.

    Where a painting has several, a plan comes first, then numbered frames, an animation, a video.
    """
    if not run.exists():
        raise ArtjudgeError(f"No such file or folder: {shown(run)}. Check the path.")
    files = _files(run)
    stills = []
    readers: dict[str, tuple[int, Picture, Callable[[], Process]]] = {}

    def offer(key: str, rank: int, file: Picture, read: Callable[[], Process]) -> None:
        if key not in readers or rank < readers[key][0]:
            readers[key] = rank, file, read

    for path, file in files.items():
        key = pairing_key(PurePosixPath(file.relative).with_suffix(".png").as_posix())
        if path.suffix.lower() == ".json":
            if b'"artjudge plan"' in path.read_bytes():
                offer(key, 0, file, partial(_from_plan, path, key))
        elif path.suffix.lower() in VIDEO_SUFFIXES:
            offer(key, 3, file, partial(_from_video, path, key))
        elif path.suffix.lower() == ".gif" or decode.is_animated(path):
            offer(key, 2, file, partial(_from_animation, path, key))
        else:
            stills.append(file)
    stills, in_groups = [file for file in stills if file.key not in readers], set[str]()
    for key, frames in _frame_groups(stills).items():
        key = key or run.resolve().name
        offer(key, 1, frames[max(frames)], partial(_from_frames, frames, key))
        in_groups.update(frame.name for frame in frames.values())
    for file in stills:  # an animation that is cut off may not open, and so passes for a still
        if file.name not in in_groups and Path(file.relative).suffix.lower() in _MAY_BE_ANIMATED:
            try:
                file.size()
            except UnreadablePictureError as error:
                unreadable.append(Unreadable(file.name, str(error)))

    folder = run if run.is_dir() else run.parent
    listed = stroke_counts([Picture(key, f"{key}.png", folder / f"{key}.png") for key in readers])
    processes = []
    for (_, file, read), strokes in zip(readers.values(), listed, strict=True):
        try:
            process = read()
        except ArtjudgeError as error:
            unreadable.append(Unreadable(file.name, str(error)))
            continue
        is_exact = process.strokes and not process.assumption
        if strokes and not is_exact:
            assumption = "" if process.strokes else process.assumption
            process = replace(process, strokes=strokes, assumption=assumption)
        processes.append(process)
    return processes


def _files(run: Path) -> dict[Path, Picture]:
    if not run.is_dir():
        return {run: file_picture(run, run.name)}
    return {
        path: file_picture(path, path.relative_to(run).as_posix())
        for path in sorted(run.rglob("*"))
        if path.suffix.lower() in PROCESS_SUFFIXES
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(run).parts)
        and path.is_file()
        and not output_kind(path)
    }


def _frame_groups(stills: Sequence[Picture]) -> dict[str, dict[int, Picture]]:
    """Frames by their number, for each set of names that differ only in their last number.

    A set that has a folder to itself is named as the folder, and any other by its names' start.
    """
    groups: dict[tuple[str, str, str], dict[int, Picture]] = defaultdict(dict)
    for still in stills:
        folder, _, stem = still.key.rpartition("/")
        if found := _NUMBERED.fullmatch(stem):
            groups[folder, found["before"], found["after"]][int(found["number"])] = still
    long = {names: frames for names, frames in groups.items() if len(frames) >= _FEWEST_FRAMES}
    folders = [folder for folder, _, _ in long]
    named = {}
    for (folder, before, after), frames in long.items():
        words = (before + after).strip(_SEPARATORS)
        is_alone = folder and folders.count(folder) == 1
        named[folder if is_alone else f"{folder}/{words}".strip("/")] = frames
    return named


def _from_plan(path: Path, key: str) -> Process:
    plan = read_plan(path)
    if not (count := len(plan.strokes)):
        raise UnreadablePictureError("it has no strokes")

    def stages(numbers: Sequence[int]) -> Iterator[tuple[int, Pixels]]:
        for number in numbers:
            yield number, render(replace(plan, strokes=plan.strokes[:number]))

    return Process(shown(path), key, np.linspace(0, 1, count + 1), count, stages)


def _from_animation(path: Path, key: str) -> Process:
    return _from_film(path, key, decode.process_order(path), partial(decode.decode_frames, path))


def _from_video(path: Path, key: str) -> Process:
    return _from_film(path, key, video_order(path), partial(video_frames, path))


def _from_film(
    path: Path, key: str, order: Sequence[int], read: Callable[[list[int]], Iterator[Pixels]]
) -> Process:
    """`order` has the frame number of each stage, and `read` decodes frames in the file's order."""
    if len(order) < _FEWEST_FRAMES:
        raise UnreadablePictureError(f"it has under {_FEWEST_FRAMES} frames, so shows no process")

    def stages(numbers: Sequence[int]) -> Iterator[tuple[int, Pixels]]:
        in_file_order = sorted(numbers, key=order.__getitem__)
        return zip(in_file_order, read([order[number] for number in in_file_order]), strict=True)

    steps = np.arange(len(order)) + (not is_unpainted(thumbnail(next(stages([0]))[1])))
    shares, assumption = steps / steps[-1], _EVEN_FRAMES
    if is_painted(path):  # `paint` gives the first strokes more frames
        shares, assumption = shares**2, "stroke counts are approximate: a plan gives exact ones"
    return Process(shown(path), key, shares, None, stages, assumption)


def _from_frames(frames: dict[int, Picture], key: str) -> Process:
    """Numbers that skip, such as 10, 50 and 200, are stroke counts."""
    numbers = np.array(sorted(frames))
    ordered = [frames[number] for number in numbers.tolist()]
    name = f"{ordered[0].name} to {PurePosixPath(ordered[-1].relative).name}"
    if ordered[0].size() != ordered[-1].size():
        raise UnreadablePictureError(f"{name} differ in size, so are no frames of one painting")

    def stages(wanted: Sequence[int]) -> Iterator[tuple[int, Pixels]]:
        return ((stage, ordered[stage].load()) for stage in wanted)

    if np.median(np.diff(numbers)) > 1:
        assumption = "the frames' numbers are taken for stroke counts"
        return Process(name, key, numbers / numbers[-1], float(numbers[-1]), stages, assumption)
    steps = numbers - numbers[0] + (not is_unpainted(thumbnail(ordered[0].load())))
    return Process(name, key, steps / steps[-1], None, stages, _EVEN_FRAMES)
