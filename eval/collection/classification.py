"""Medium and brushwork of each picture in a collection."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from artjudge.eval.judge.assessment import Unreadable, unreadable_notes
from artjudge.eval.judge.batches import Progress, assess_each
from artjudge.eval.judge.verdicts import JudgeId, Verdict
from artjudge.imaging.support.results import Result, Table

if TYPE_CHECKING:
    from artjudge.eval.collection.sorting import Sorter
    from artjudge.eval.judge.loaded import Judge
    from artjudge.imaging.inputs import Picture


@dataclass(frozen=True)
class Tally:
    count: int
    media: Mapping[str, int]
    """How many pictures surely read as each medium, most first."""
    uncertain: int


@dataclass(frozen=True)
class Classification(Result):
    judge: JudgeId
    images: tuple[Verdict, ...]
    unreadable: tuple[Unreadable, ...]
    summary: Tally

    def tables(self) -> list[Table]:
        rows = [
            (
                each.path,
                each.medium,
                f"{each.probabilities[each.medium]:.2f}",
                each.brushwork_words,
                f"uncertain: {each.doubt}" if each.uncertain else "",
            )
            for each in self.images
        ]
        headers = ("Picture", "Medium", "Probability", "Brushwork", "Note")
        tables = [Table("", headers, rows)] if rows else []
        return [*tables, self.tally_table()] if self.summary.count > 1 else tables

    def tally_table(self) -> Table:
        counts = [*self.summary.media.items(), ("uncertain", self.summary.uncertain)]
        rows = [(name, f"{n:,}", f"{n / self.summary.count:.0%}") for name, n in counts if n]
        return Table("", ("Reads as", "Pictures", "Share"), rows)

    def notes(self) -> list[str]:
        return unreadable_notes(self.unreadable)


def classify_pictures(
    judge: Judge,
    pictures: Sequence[Picture],
    *,
    sorter: Sorter | None = None,
    on_picture: Callable[[Verdict | Unreadable], None] | None = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> Classification:
    images, unreadable = [], []
    counts: Counter[str | None] = Counter()
    for outcome in assess_each(judge, pictures, progress):
        result = outcome if isinstance(outcome, Unreadable) else Verdict.of(outcome)
        if on_picture:
            on_picture(result)
        if isinstance(outcome, Unreadable):
            unreadable.append(outcome)
            continue
        counts[None if outcome.uncertain else outcome.medium] += 1
        if sorter:
            sorter.place(outcome)
        if keep and isinstance(result, Verdict):
            images.append(result)
    tally = Tally(
        counts.total(), {name: n for name, n in counts.most_common() if name}, counts[None]
    )
    return Classification(JudgeId.of(judge), tuple(images), tuple(unreadable), tally)
