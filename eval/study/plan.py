"""What `artjudge study` returns: where the study is, and how many participants it needs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from artjudge.eval.stats.bradley_terry import participants_needed
from artjudge.eval.study.schedule import ATTENTION_PAIRS, PRACTICE_PAIRS
from artjudge.imaging.support.results import Result, Table, counted

_SHARES = (0.6, 0.65, 0.7, 0.8, 0.9)
_SECONDS_A_PAIR = 6
_PRACTICAL = 60  # participants


@dataclass(frozen=True)
class Need:
    share: float
    """Of the votes between two methods, won by the better one."""
    participants: int | None
    """Who would find that gap four times in five. None where the sources are too few."""


@dataclass(frozen=True)
class Study(Result):
    site: Path
    """The folder to publish or to send."""
    votes: Path
    """The folder that holds the key, and that the answers are saved in."""
    question: str
    methods: tuple[str, ...]
    sources: int
    pairs: int
    """That each participant votes on, apart from practice and attention pairs."""
    remarks: tuple[str, ...]

    @property
    def needs(self) -> list[Need]:
        design = len(self.methods), self.sources, self.pairs
        return [Need(share, participants_needed(share, *design)) for share in _SHARES]

    @property
    def participants(self) -> int | None:
        """For the smallest gap that a practical number can find. None with too few sources."""
        counts = [need.participants for need in self.needs if need.participants]
        return next((count for count in counts if count <= _PRACTICAL), min(counts, default=None))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "site": str(self.site),
            "votes": str(self.votes),
            "participants": self.participants,
            "needs": self.records(),
        }

    def records(self) -> list[dict[str, Any]]:
        return [vars(need) for need in self.needs]

    def tables(self) -> list[Table]:
        advice = (
            f"It needs about {self.participants} participants, and a few to spare."
            if self.participants
            else "Paint more sources: no number of participants makes up for so few."
        )
        title = (
            f"{counted(len(self.methods), 'method')} on {counted(self.sources, 'source')}. Each "
            f"participant votes on {counted(self.pairs, 'pair')}, in about "
            f"{counted(minutes_for(self.pairs), 'minute')}. {advice}"
        )
        rows = [
            (
                f"{need.share:.0%} of its votes with another",
                str(need.participants or "more sources"),
            )
            for need in self.needs
        ]
        return [Table(title, ("To find that one method wins", "Participants needed"), rows)]

    def notes(self) -> list[str]:
        return list(self.remarks)


def minutes_for(pairs: int) -> int:
    return math.ceil((pairs + PRACTICE_PAIRS + ATTENTION_PAIRS) * _SECONDS_A_PAIR / 60)
