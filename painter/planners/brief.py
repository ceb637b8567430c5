"""What the user asks of a planner."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import Brush
from artjudge.painter.strokes.plan import Floats, Mask


@dataclass(frozen=True, eq=False)
class Brief:
    """The settings, and what they come to for one picture."""

    settings: Settings
    medium: str
    strokes: int
    brush: Brush
    widths: tuple[float, float]
    """The least and the most that the user allows, in points."""
    palette: Floats | None
    """(count, 3) sRGB."""
    foreground: Mask | None
    """True on the subject, at any resolution."""
    manner: Manner | None = None
    liberty: float = 1.0
    """How far the painter may depart from the picture, from 0 to 1."""
