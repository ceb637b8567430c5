"""Run a judge over pictures, with progress."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from artjudge.eval.judge.assessment import Assessment, Unreadable
from artjudge.eval.judge.loaded import Judge
from artjudge.imaging.inputs import Picture, PictureSource
from artjudge.imaging.support.errors import ArtjudgeError
from artjudge.imaging.support.results import abridged

Pictures: TypeAlias = PictureSource | Iterable[PictureSource]
"""Files, folders, PIL images, arrays or tensors: one, or several."""
Progress: TypeAlias = Callable[[int, int], None]
"""Called with the pictures done and the pictures in all."""


def assess_each(
    judge: Judge, pictures: Sequence[Picture], progress: Progress | None, picture_ids: bool = False
) -> Iterator[Assessment | Unreadable]:
    for done, outcome in enumerate(judge.assess(pictures, picture_ids=picture_ids), 1):
        if progress:
            progress(done, len(pictures))
        yield outcome


def assess_all(
    judge: Judge, pictures: Sequence[Picture], progress: Progress | None
) -> tuple[list[Assessment], list[Unreadable]]:
    """For a job that has no answer without at least one picture."""
    outcomes = list(assess_each(judge, pictures, progress))
    seen = [outcome for outcome in outcomes if isinstance(outcome, Assessment)]
    unreadable = [outcome for outcome in outcomes if isinstance(outcome, Unreadable)]
    if not seen:
        raise no_picture_read(unreadable)
    return seen, unreadable


def no_picture_read(unreadable: Sequence[Unreadable]) -> ArtjudgeError:
    reasons = [f"{fault.path}: {fault.reason}" for fault in unreadable]
    return ArtjudgeError(f"No picture could be read. {abridged(reasons)}")
