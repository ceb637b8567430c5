"""A set's colour and texture in terms that a painter can act on."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from artjudge.eval.stats.distance import Floats
from artjudge.eval.stats.intervals import paired_difference

TRAITS = {
    "saturation": ("Saturation, %", "greyer", "more saturated"),
    "colour_temperature": ("Colour temperature, K", "warmer", "cooler"),
    "texture": ("Texture, grey levels", "smoother", "rougher"),
}
"""The label of each, and the words for less and for more of it."""

_NOTICEABLE, _LARGE = 0.5, 1.5  # standard deviations of the references
_NOTICEABLE_CHANGE = 0.2  # less than a gap, since no difference of subject hides it


@dataclass(frozen=True)
class TraitGap:
    value: float
    references: float
    gap: float
    """`value - references`, in standard deviations of the references."""
    words: str
    """Of `change` where there is one, since much of the gap comes from the sources."""
    sources: float | None = None
    change: float | None = None
    """What the painter did: the mean of each picture less its source, in the trait's units."""

    @classmethod
    def of(cls, name: str, pictures: Floats, references: Floats, count: int) -> TraitGap:
        """`count` of the pictures are distinct."""
        value, typical = float(pictures.mean()), float(references.mean())
        gap = (value - typical) / _deviation(references)
        chance = 2 * math.sqrt(1 / count + 1 / len(references))
        clear = abs(gap) >= max(_NOTICEABLE, chance)
        return cls(value, typical, gap, _words(name, gap) if clear else "no clear gap")

    def beside(self, name: str, pictures: Floats, sources: Floats, references: Floats) -> TraitGap:
        """With what the painter changed, from the pictures that have sources."""
        change = paired_difference(pictures - sources)
        size = change.value / _deviation(references)
        clear = change.excludes_zero and abs(size) >= _NOTICEABLE_CHANGE
        words = f"painted {_words(name, size)}" if clear else "no clear change"
        return replace(self, words=words, sources=float(sources.mean()), change=change.value)


def _deviation(references: Floats) -> float:
    return float(references.std(ddof=1)) or 1.0


def _words(name: str, deviations: float) -> str:
    _, less, more = TRAITS[name]
    return "much " * (abs(deviations) > _LARGE) + (more if deviations > 0 else less)
