"""The media: for each, how it is planned and what renders it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media import ink, marker, oil, pastel, pencil, watercolor
from artjudge.painter.media.passes import Recipe
from artjudge.painter.media.surfaces.canvas import Canvas
from artjudge.painter.media.surfaces.chalk import TonedPaper
from artjudge.painter.media.surfaces.paper import Paper, SmoothPaper
from artjudge.painter.media.surfaces.surface import Surface
from artjudge.painter.strokes.plan import Floats, Tool


@dataclass(frozen=True)
class Medium:
    strokes: int
    """The default budget."""
    recipe: Callable[[ImageAnalysis, Floats | None], Recipe]
    surface: type[Surface]
    learned_stylisation: float = 1.0
    """The share of the stylisation that the learned planner applies. It was trained to copy."""
    tightens: bool = False
    """Stylisation falls in proportion as the budget exceeds the default."""

    @property
    def glazing(self) -> bool:
        """The paint is transparent: it can only darken the layers under it."""
        return issubclass(self.surface, Paper)

    def hides(self, tool: Tool) -> bool:
        """Whether a stroke takes the place of the earlier ones of its layer, or adds to them."""
        return not self.glazing or tool in (Tool.BRUSH, Tool.FELT)


MEDIA = {
    "oil": Medium(oil.STROKES, oil.recipe, Canvas, learned_stylisation=0.1, tightens=True),
    "watercolor": Medium(1600, watercolor.recipe, Paper),
    "pencil": Medium(3500, pencil.recipe, SmoothPaper),
    "pastel": Medium(2200, pastel.recipe, TonedPaper),
    "ink": Medium(2400, ink.recipe, SmoothPaper),
    "marker": Medium(1300, marker.recipe, SmoothPaper),
}
