"""The pairs that one participant sees, balanced over methods, sources and sides."""

from __future__ import annotations

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

LEFT, RIGHT = 0, 1
PRACTICE_PAIRS = 2
ATTENTION_PAIRS = 4


class Trial(NamedTuple):
    """One pair on the screen. `source`, `left` and `right` are indices into the study's key."""

    source: int
    left: int
    right: int
    instructed: int | None = None
    """In an attention pair, the side that the page tells the participant to choose."""


def draw_schedule(
    methods: int, sources: int, pairs: int, random: np.random.Generator
) -> list[Trial]:
    """The practice pairs, then `pairs` different ones with attention pairs spread among them."""
    trials = _balanced_trials(methods, sources, pairs, random)
    extra = [
        Trial(int(random.integers(sources)), *random.choice(methods, 2, replace=False).tolist())
        for _ in range(PRACTICE_PAIRS + ATTENTION_PAIRS)
    ]
    # Half on each side, so that always choosing one side fails.
    sides = random.permutation([LEFT, RIGHT] * (ATTENTION_PAIRS // 2)).tolist()
    for part in reversed(range(ATTENTION_PAIRS)):
        place = math.ceil((part + random.random()) * pairs / ATTENTION_PAIRS)
        trials.insert(place, extra.pop()._replace(instructed=sides[part]))
    return [*extra, *trials]


def _balanced_trials(
    methods: int, sources: int, pairs: int, random: np.random.Generator
) -> list[Trial]:
    """Each pair of methods, each source, and each side of a pair comes equally often, within 1."""
    matches = random.permutation(list(combinations(random.permutation(methods), 2)))
    matches = random.permuted(matches, axis=1).tolist()
    order = random.permutation(sources).tolist()
    # The two cycles are back in step after `period`: shifting one then gives new combinations.
    period = math.lcm(len(matches), sources)
    trials = []
    for step in random.permutation(pairs).tolist():
        turn, match = divmod(step, len(matches))
        sides = matches[match][:: -1 if turn % 2 else 1]
        trials.append(Trial(order[(step + step // period) % sources], *sides))
    return trials
