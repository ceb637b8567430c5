"""What the user asks of a planner."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.painter.brushes import Brush
from artjudge.painter.passes import Mask
from artjudge.painter.plan import Floats


@dataclass(frozen=True, eq=False)
class Brief:
    """Checked settings for one picture; `artjudge.paint` documents each."""

    medium: str
    strokes: int
    seed: int
    brush: Brush
    order: str
    density: str
    p_max: float
    min_brush: float | None
    max_brush: float | None
    max_error: float | None
    warmth: float
    palette: Floats | None
    """(count, 3) sRGB."""
    foreground: Mask | None
    """True on the subject, at any resolution."""
