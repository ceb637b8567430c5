"""The media: for each, its default style and the surface that renders it."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.painter.media.surfaces.chalk import TonedPaper
from artjudge.painter.media.surfaces.oil.canvas import Canvas
from artjudge.painter.media.surfaces.paper import Paper, SmoothPaper
from artjudge.painter.media.surfaces.surface import Surface
from artjudge.painter.strokes.plan import Tool
from artjudge.painter.styles import ink, marker, oil, pastel, pencil, watercolor
from artjudge.painter.styles.schema import Style


@dataclass(frozen=True)
class Medium:
    style: Style
    surface: type[Surface]
    learned_stylisation: float = 1.0
    """The share of the stylisation that the learned planner applies. It was trained to copy."""
    tightens: bool = False
    """Stylisation is whole at the default budget, and falls with more strokes or with fewer."""

    @property
    def glazing(self) -> bool:
        """The paint is transparent: it can only darken the layers under it."""
        return issubclass(self.surface, Paper)

    @property
    def fills_voids(self) -> bool:
        """No bare ground may be left."""
        return self.surface is Canvas

    def hides(self, tool: Tool) -> bool:
        """Whether a stroke takes the place of the earlier ones of its layer, or adds to them."""
        return not self.glazing or tool in (Tool.BRUSH, Tool.WASH, Tool.FELT, Tool.DYE)


MEDIA = {
    "oil": Medium(oil.STYLE, Canvas, learned_stylisation=0.1, tightens=True),
    "watercolor": Medium(watercolor.STYLE, Paper),
    "pencil": Medium(pencil.STYLE, SmoothPaper),
    "pastel": Medium(pastel.STYLE, TonedPaper),
    "ink": Medium(ink.STYLE, SmoothPaper),
    "marker": Medium(marker.STYLE, SmoothPaper),
}
DEFAULT_STYLES = {name: medium.style for name, medium in MEDIA.items()}
