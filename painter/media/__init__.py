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
from artjudge.painter.styles.schema import Style


@dataclass(frozen=True)
class Medium:
    style: Style
    recipe: Callable[[Style, ImageAnalysis, Floats | None], Recipe]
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
    "oil": Medium(oil.STYLE, oil.recipe, Canvas, learned_stylisation=0.1, tightens=True),
    "watercolor": Medium(watercolor.STYLE, watercolor.recipe, Paper),
    "pencil": Medium(pencil.STYLE, pencil.recipe, SmoothPaper),
    "pastel": Medium(pastel.STYLE, pastel.recipe, TonedPaper),
    "ink": Medium(ink.STYLE, ink.recipe, SmoothPaper),
    "marker": Medium(marker.STYLE, marker.recipe, SmoothPaper),
}
