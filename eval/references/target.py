"""What pictures are measured against."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.batches import Progress
from artjudge.eval.judge.loaded import Judge
from artjudge.eval.references.folders import find_references
from artjudge.eval.references.held_out import PHOTO, HeldOutScores
from artjudge.eval.references.own_sets import own_set
from artjudge.eval.references.sets import ReferenceSet
from artjudge.imaging.support.names import choose
from artjudge.imaging.support.outputs import PathLike
from artjudge.recognizer.realism.model import RealismChoice, RealismModel, chosen_realism


@dataclass(frozen=True)
class Target:
    """A judge, a medium and references: all that a score depends on but the pictures."""

    judge: Judge
    medium: str
    held_out: HeldOutScores
    references: ReferenceSet | None
    photographs: ReferenceSet | None
    unreadable_references: tuple[Unreadable, ...]
    realism: RealismModel | None
    """None leaves it out. Beside a judge with another backbone, it costs a further pass."""

    @classmethod
    def of(
        cls,
        judge: Judge,
        medium: str,
        references: PathLike | None = None,
        progress: Progress | None = None,
        realism: RealismChoice = True,
    ) -> Self:
        medium = choose(medium, judge.media, "medium")
        model = chosen_realism(realism)
        held_out = HeldOutScores.read(judge.references_folder)
        chosen, unreadable = find_references(judge, medium, references, progress)
        return cls(judge, medium, held_out, chosen, own_set(judge, PHOTO), tuple(unreadable), model)
