"""The media: for each, how it is planned and what renders it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from artjudge.painter.analysis.study import Study
from artjudge.painter.media import oil, pastel, pencil, watercolor
from artjudge.painter.media.passes import Recipe
from artjudge.painter.media.surface import Surface
from artjudge.painter.strokes.plan import Floats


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
    "oil": Medium(2500, oil.recipe, oil.OilCanvas),
    "watercolor": Medium(2600, watercolor.recipe, watercolor.WatercolorPaper, glazing=True),
    "pencil": Medium(3500, pencil.recipe, pencil.PencilPaper, glazing=True, hiding=False),
    "pastel": Medium(2200, pastel.recipe, pastel.PastelPaper),
}
