"""A style's passes, prepared for one picture, and their orders (Wang 2023, 4.7.1)."""

from __future__ import annotations

from dataclasses import dataclass, replace

from artjudge.painter.media.colouring.areas import Colouring
from artjudge.painter.media.drawing.hatching import Hatching
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats, Mask, Strokes, Tool
from artjudge.painter.styles.schema import WashPass

ORDERS = ("blocking-in", "detail-first", "background-first", "alla-prima")
SEGMENTED_ORDERS = ("detail-first", "background-first")


@dataclass(frozen=True, eq=False)
class Washing:
    """What a `WashPass` needs, beyond what any brush has."""

    settings: WashPass
    masks: Masks
    painted: Floats
    """From 0 for paper that stays bare to 1."""
    budget: float
    """The strokes to spend, as a multiple of the style's own."""

    @property
    def growth(self) -> float:
        """Multiplies the brush's width: fewer strokes are broader."""
        return min(max(float(self.budget**-0.3), 0.5), 2)

    @property
    def selectivity(self) -> float:
        """Multiplies the least step of tone that is worth a wash."""
        return max(min(self.growth, 1) * self.masks.analysis.stylisation, 0.15)


@dataclass(frozen=True, eq=False)
class PreparedPass:
    """A `BrushPass` or `LinePass`, with maps of the picture in place of its names and amounts."""

    role: str
    layer: int
    share: float
    tool: Tool
    target: Floats
    """What the picture should be after it: sRGB, or absorbance for a medium that glazes."""
    directions: Floats
    """The angle that strokes follow at each pixel."""
    blend: float | Floats = 0.0
    width: tuple[float, float] = (1.0, 1.0)
    aspect: tuple[float, float] = (2.0, 6.0)
    size_variety: float = 1.0
    turn: float = 0.4
    bend: float = 0.35
    load: float | Floats = 1.0
    scatter: float | Floats = 0.0
    purity: float | Floats = 0.0
    focus: float | Floats = 1.0
    strength: float = 1.0
    min_step: float | Floats = 0.0
    tolerance: float = 0.0
    covers: bool = False
    alone: bool = False
    clipped: bool = False
    colouring: Colouring | None = None
    """Makes the strokes of a `ScribblePass`, in place of a search."""
    region: Mask | None = None
    """The part of the picture that an order confines it to."""
    washing: Washing | None = None
    """Set for a pass of washes, which takes the place of a search."""
    lines: Strokes | None = None
    """Strokes to lay as they are, the best first, in the target's colour, in place of a search."""
    hatching: Hatching | None = None
    """Makes the strokes in place of a search."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """A style, prepared for one picture."""

    ground: tuple[float, float, float]
    goal: Floats
    """The finished picture, in the terms of a target."""
    passes: list[PreparedPass]
    opacity: float = 1.0
    strongest: float = 1.0
    paints: Floats | None = None
    """The medium's own colours, if it has only some and the user names none."""
    fills_voids: bool = False
    pigments: Floats | None = None
    """The pure paints chosen for this picture, in the terms of a target."""
    hue_swing: float = 0.0
    """How far each stroke's hue varies at random."""


def arrange(recipe: Recipe, order: str, foreground: Mask | None) -> list[PreparedPass]:
    passes = recipe.passes
    if order == "blocking-in":
        return passes
    passes = [brush_pass for brush_pass in passes if brush_pass.role != "sketch"]
    if order == "alla-prima":
        return _in_one_layer(passes, recipe)
    if foreground is None or foreground.all() or not foreground.any():
        return passes
    # The subject gets twice the strokes for its area that the background does.
    subject = 2 * foreground.mean() / (1 + foreground.mean())
    stages = [(foreground, subject), (~foreground, 1 - subject)]
    layers = 1 + max((brush_pass.layer for brush_pass in passes), default=0)
    return [
        replace(
            brush_pass,
            region=region,
            clipped=brush_pass.clipped or (brush_pass.covers and recipe.fills_voids),
            share=brush_pass.share * part,
            layer=brush_pass.layer + stage * layers,
        )
        for stage, (region, part) in enumerate(stages if order == "detail-first" else stages[::-1])
        for brush_pass in passes
    ]


def _in_one_layer(passes: list[PreparedPass], recipe: Recipe) -> list[PreparedPass]:
    forms = [
        replace(form, layer=0, target=recipe.goal, alone=False, blend=0.2 + 0.8 * form.blend)
        for form in passes
        if form.role == "form"
    ]
    if forms:
        # With no underpainting, the first pass needs wider strokes, and oil must cover.
        least, most = forms[0].width
        blend = 0.06 if recipe.fills_voids else forms[0].blend
        load = 1.0 if recipe.fills_voids else forms[0].load
        forms[0] = replace(forms[0], width=(least, 1.8 * most), blend=blend, load=load)
    return forms + [replace(drawing, layer=0) for drawing in passes if drawing.role == "drawing"]
