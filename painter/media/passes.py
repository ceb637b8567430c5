"""A style's passes, prepared for one picture, and their orders (Wang 2023, 4.7.1)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from artjudge.painter.media.lines import line_strokes
from artjudge.painter.strokes.plan import Floats, Mask, Strokes, Tool
from artjudge.painter.styles.schema import Amount, BrushPass, LinePass, Style

ORDERS = ("blocking-in", "detail-first", "background-first", "alla-prima")
SEGMENTED_ORDERS = ("detail-first", "background-first")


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
    blend: float | Floats = 0.0
    width: tuple[float, float] = (1.0, 1.0)
    aspect: tuple[float, float] = (2.0, 6.0)
    turn: float = 0.4
    bend: float = 0.35
    load: float | Floats = 1.0
    scatter: float | Floats = 0.0
    purity: float | Floats = 0.0
    focus: float | Floats = 1.0
    strength: float = 1.0
    covers: bool = False
    alone: bool = False
    clipped: bool = False
    region: Mask | None = None
    """The part of the picture that an order confines it to."""
    lines: Strokes | None = None
    """Strokes to lay as they are, the best first, in the target's colour, in place of a search."""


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


def prepared(style: Style, maps: Mapping[str, Any], seed: int) -> list[PreparedPass]:
    return [_prepared(settings, maps, seed) for settings in style.passes.values()]


def _prepared(settings: BrushPass | LinePass, maps: Mapping[str, Any], seed: int) -> PreparedPass:
    target, tool = maps[settings.target], Tool[settings.tool.upper()]
    common = PreparedPass(
        settings.role,
        settings.layer,
        settings.share,
        tool,
        target,
        target,
        _map(settings.blend, maps),
    )
    if isinstance(settings, LinePass):
        lines = maps[settings.lines]
        if isinstance(lines, list):
            lines = [line for line in lines if line.salience > settings.min_salience]
            lines = line_strokes(lines, settings.width, settings.load, settings.looseness, seed)
        return replace(common, lines=lines)
    plain = ("width", "aspect", "turn", "bend", "strength", "covers", "alone", "clipped")
    return replace(
        common,
        directions=maps[settings.flow],
        **{name: getattr(settings, name) for name in plain},
        **{n: _map(getattr(settings, n), maps) for n in ("load", "scatter", "purity", "focus")},
    )


def _map(amount: Amount, masks: Mapping[str, Any]) -> Any:
    if not isinstance(amount, dict):
        return amount
    values = amount.get("base", 0.0)
    for name, value in amount.items():
        if name != "base":
            values = values + (value - values) * masks[name]
    return values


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
        blend = 0.1 if recipe.fills_voids else forms[0].blend
        forms[0] = replace(forms[0], width=(least, 1.8 * most), blend=blend)
    return forms + [replace(drawing, layer=0) for drawing in passes if drawing.role == "drawing"]
