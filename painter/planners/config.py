"""The input of a planner."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.brushes import Brush
from artjudge.painter.strokes.plan import Floats, Mask
from artjudge.painter.styles.schema import Style


@dataclass(frozen=True, eq=False)
class PlanConfig:
    """The user's settings, resolved for one picture."""

    settings: Settings
    medium: str
    style: Style
    strokes: int
    brush: Brush
    widths: tuple[float, float]
    """The least and the most that the user allows, in points."""
    palette: Floats | None
    """(count, 3) sRGB."""
    foreground: Mask | None
    """True on the subject, at any resolution."""
    picture_seed: int
    """The user's seed mixed with the source, so that two pictures do not get the same margins."""
    manner: Manner | None = None
    stylisation: float = 1.0
    """0 copies the picture as closely as the medium can, and 1 applies the whole style."""
    hatches: bool = True
    """Whether a `HatchPass` draws its single lines. Otherwise it is searched for."""
