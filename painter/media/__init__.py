"""The media: for each, how it is planned and what renders it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from artjudge.painter.analysis.study import Study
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
    recipe: Callable[[Study, Floats | None], Recipe]
    surface: type[Surface]
    learned_liberty: float = 1.0
    """What the learned planner, which was trained for likeness, takes of the usual liberty."""
    tightens: bool = False
    """Strokes beyond the default budget go to likeness: it takes less liberty, in proportion."""

    @property
    def glazing(self) -> bool:
        """The paint is transparent: it can only darken the layers under it."""
        return issubclass(self.surface, Paper)

    def hides(self, tool: Tool) -> bool:
        """Whether a stroke takes the place of the earlier ones of its layer, or adds to them."""
        return not self.glazing or tool in (Tool.BRUSH, Tool.FELT)


MEDIA = {
    "oil": Medium(oil.STROKES, oil.recipe, Canvas, learned_liberty=0.1, tightens=True),
    "watercolor": Medium(1600, watercolor.recipe, Paper),
    "pencil": Medium(3500, pencil.recipe, SmoothPaper),
    "pastel": Medium(2200, pastel.recipe, TonedPaper),
    "ink": Medium(2400, ink.recipe, SmoothPaper),
    "marker": Medium(1300, marker.recipe, SmoothPaper),
}


def renderers(version: int) -> Mapping[str, type[Surface]]:
    """What renders each medium in a plan of this format."""
    if version == 1:
        from artjudge.painter.media.format1 import SURFACES

        return SURFACES
    return {name: medium.surface for name, medium in MEDIA.items()}
