"""The media: for each, how it is planned and what renders it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from artjudge.painter import recipes
from artjudge.painter.oil import OilCanvas
from artjudge.painter.passes import Recipe
from artjudge.painter.pastel import PastelPaper
from artjudge.painter.pencil import PencilPaper
from artjudge.painter.plan import Floats
from artjudge.painter.study import Study
from artjudge.painter.surface import Surface
from artjudge.painter.watercolor import WatercolorPaper


@dataclass(frozen=True)
class Medium:
    strokes: int
    """The default budget."""
    recipe: Callable[[Study, Floats | None], Recipe]
    surface: type[Surface]
    glazing: bool = False
    """The paint is transparent: it can only darken the layers under it."""
    hiding: bool = True
    """A stroke takes the place of the earlier ones of its layer; if not, it adds to them."""


MEDIA = {
    "oil": Medium(2500, recipes.oil, OilCanvas),
    "watercolor": Medium(2600, recipes.watercolor, WatercolorPaper, glazing=True),
    "pencil": Medium(3500, recipes.pencil, PencilPaper, glazing=True, hiding=False),
    "pastel": Medium(2200, recipes.pastel, PastelPaper),
}
