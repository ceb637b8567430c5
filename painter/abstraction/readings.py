"""What the measure and the dial report."""

from __future__ import annotations

from dataclasses import dataclass

TOLERANCE = 0.1
"""A level is reached by a painting that measures within this of it."""


@dataclass(frozen=True)
class PerceivedRegion:
    """One step on the path of perception: a region, and what a viewer makes of it."""

    category: str
    """What it reads as in the source."""
    reads_as: str | None
    """What it reads as in the painting, or None where no category has half the belief."""
    recognised: bool
    """`category` is still the best guess, with over half the belief that it has in the source."""
    ambiguity: float
    """The entropy of the belief about it, 0 to 1, once the regions before it have been seen."""
    share: float
    """Its part of the picture."""
    place: tuple[float, float]
    """A point well inside it, in fractions of the width and the height."""
    outline: str
    """SVG path data, in hundredths of the width and the height."""


@dataclass(frozen=True)
class Perception:
    doubt: str | None
    """Why there is no measure, or None."""
    path: tuple[PerceivedRegion, ...]
    """The source's regions, in the order in which they become recognisable in the painting."""


@dataclass(frozen=True)
class RegionLevel:
    """How one region of the user's mask came out."""

    region: str
    category: str
    """The one given, or else what it reads as in the source."""
    level: float
    abstraction: float | None
    """None where the region cannot be recognised even in the source."""
    reached: bool


@dataclass(frozen=True)
class DialReport:
    """How near a painting came to what was asked."""

    level: float | None
    """The level asked for; None where every region has its own."""
    reached: bool
    rounds: int
    doubt: str | None
    """What was missed, or why nothing could be measured; None when `reached`."""
    regions: tuple[RegionLevel, ...]
    """Empty without a mask."""
