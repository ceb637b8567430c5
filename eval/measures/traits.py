"""The gap between a set and its references, in terms that a painter can act on."""

from __future__ import annotations

import math
from dataclasses import dataclass

from artjudge.eval.stats.distance import Floats

TRAITS = {
    "saturation": ("Saturation, %", "greyer", "more saturated"),
    "colour_temperature": ("Colour temperature, K", "warmer", "cooler"),
    "texture": ("Texture, grey levels", "smoother", "rougher"),
}
"""The label of each, and the words for less and for more of it."""

_NOTICEABLE, _LARGE = 0.5, 1.5  # standard deviations of the references


@dataclass(frozen=True)
class TraitGap:
    value: float
    references: float
    gap: float
    """`value - references`, in standard deviations of the references."""
    words: str

    @classmethod
    def of(cls, name: str, pictures: Floats, references: Floats, count: int) -> TraitGap:
        """`count` of the pictures are distinct."""
        value, typical = float(pictures.mean()), float(references.mean())
        gap = (value - typical) / (float(references.std(ddof=1)) or 1.0)
        chance = 2 * math.sqrt(1 / count + 1 / len(references))
        _, less, more = TRAITS[name]
        if abs(gap) < max(_NOTICEABLE, chance):
            return cls(value, typical, gap, "no clear gap")
        words = ("much " if abs(gap) > _LARGE else "") + (more if gap > 0 else less)
        return cls(value, typical, gap, words)
