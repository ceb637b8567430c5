"""The code that a participant sends back. The site's script writes it, and this module reads it.

    AJ1-<study>-<participant>-<schedule>-<answers>-<checksum>

Every field is in base 32. The participant is the browser's random name, then which of that
browser's participants this is. Each answer is one digit: twice the step of time, plus the side.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

PREFIX = "AJ1"
SHORTEST_SECONDS, TIME_RATIO = 0.2, 1.4
"""Step n stands for `SHORTEST_SECONDS * TIME_RATIO ** n`."""
CHECK_FACTOR, CHECK_MODULUS = 37, 1_048_573  # the largest prime of four digits

_BASE = 32
_NAME_DIGITS = 8
_CODE = re.compile(
    rf"{PREFIX}-(?:([0-9A-V]{{8}})-([0-9A-V]{{10}})-([0-9A-V]{{2}})-([0-9A-V]+)-([0-9A-V]{{4}}))?"
)
# What mail puts inside a long word when it wraps or quotes it, and the zero bytes of UTF-16.
_FILLER = b" \t\r\n=>\0"


@dataclass(frozen=True)
class Answer:
    """All that one participant chose, practice apart."""

    study: str
    participant: str
    schedule: int
    sides: tuple[int, ...]
    seconds: tuple[float, ...]

    @property
    def browser(self) -> str:
        return self.participant[:_NAME_DIGITS]


def new_study_name() -> str:
    return np.base_repr(secrets.randbelow(_BASE**_NAME_DIGITS), _BASE).zfill(_NAME_DIGITS)


def find_answers(content: bytes) -> Iterator[Answer | None]:
    """The codes anywhere in a file. None for one that is cut short or mistyped."""
    for match in _CODE.finditer(content.translate(None, _FILLER).upper().decode("latin-1")):
        study, participant, schedule, answers, check = match.groups()
        if not check or int(check, _BASE) != checksum(study + participant + schedule + answers):
            yield None
            continue
        steps, sides = zip(*(divmod(int(digit, _BASE), 2) for digit in answers), strict=True)
        seconds = tuple(SHORTEST_SECONDS * TIME_RATIO**step for step in steps)
        yield Answer(study, participant, int(schedule, _BASE), sides, seconds)


def checksum(digits: str) -> int:
    total = 0
    for digit in digits:
        total = (total * CHECK_FACTOR + int(digit, _BASE) + 1) % CHECK_MODULUS
    return total
