"""A pass is one brush taken over the picture. An order (Wang 2023, 4.7.1) arranges passes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from artjudge.painter.strokes.plan import Floats, Mask, Strokes, Tool

ORDERS = ("blocking-in", "detail-first", "background-first", "alla-prima")
SEGMENTED_ORDERS = ("detail-first", "background-first")


class Role(Enum):
    LINES = auto()
    """The main lines, drawn only when blocking in."""
    MASSES = auto()
    """The underpainting, which alla prima leaves out."""
    FORM = auto()
    DRAWING = auto()
    """Lines that are part of the finished picture."""


@dataclass(frozen=True, eq=False)
class BrushPass:
    role: Role
    layer: int
    share: float
    """Its part of the stroke budget, relative to the other passes."""
    target: Floats
    """What the picture should be after it: sRGB, or absorbance for a medium that glazes."""
    directions: Floats
    widths: tuple[float, float]
    """The least and the most, in points, at the medium's usual number of strokes."""
    aspects: tuple[float, float] = (2.0, 6.0)
    turn: float = 0.4
    bend: float = 0.35
    covers: bool = False
    """Unpainted pixels count as error, even where the colour is right already."""
    load: float | Floats = 1.0
    blend: float | Floats = 0.0
    """Like `load` and `scatter`, one value or a map."""
    scatter: float | Floats = 0.0
    """How far each stroke's colour varies at random."""
    region: Mask | None = None
    tool: Tool = Tool.BRUSH
    focus: Floats | None = None
    """Where this brush works, from 0 to 1."""
    alone: bool = False
    """The target is this layer's own glaze, which does not correct the layers under it."""
    shaped: bool = False
    """Each stroke keeps inside the shape that it starts in."""
    share_laid: float = 1.0
    """How much of what is missing one glaze supplies. Under 1, tone is built up in several."""
    purity: float | Floats = 0.0
    """How nearly each stroke is one paint from the `pigments`, so that colours mix on the sheet."""
    lines: Strokes | None = None
    """Strokes to lay as they are, the best first, in the target's colour, in place of a search."""


def drawing(
    role: Role,
    layer: int,
    share: float,
    colour: Floats,
    lines: Strokes,
    tool: Tool,
    blend: float = 0,
) -> BrushPass:
    return BrushPass(
        role, layer, share, colour, colour, (1, 1), blend=blend, tool=tool, lines=lines
    )


def glints(layer: int, white: Floats, dabs: Strokes, tool: Tool) -> BrushPass:
    """The last touches. There are two to a face at most."""
    return drawing(Role.DRAWING, layer, 0.6, white, dabs, tool)


# Their arguments: layer, share, target, directions, widths, aspects, and perhaps turn and bend.
masses_pass, form_pass = partial(BrushPass, Role.MASSES), partial(BrushPass, Role.FORM)


@dataclass(frozen=True, eq=False)
class Recipe:
    """How one picture is to be made in one medium."""

    ground: tuple[float, float, float]
    goal: Floats
    """The finished picture, in the terms of a target."""
    passes: list[BrushPass]
    opacity: float = 1.0
    strongest: float = 1.0
    paints: Floats | None = None
    """The medium's own colours, if it has only some and the user names none."""
    fills_voids: bool = False
    pigments: Floats | None = None
    """The paints that are set out for this picture, in the terms of a target."""
    hue_swing: float = 0.0
    """How far each stroke's hue strays, where strokes are not mixed from `pigments`."""


def arrange(recipe: Recipe, order: str, foreground: Mask | None) -> list[BrushPass]:
    passes = recipe.passes
    if order == "blocking-in":
        return passes
    passes = [brush_pass for brush_pass in passes if brush_pass.role is not Role.LINES]
    if order == "alla-prima":
        first, *rest = (
            replace(
                brush_pass,
                layer=0,
                target=recipe.goal,
                alone=False,
                blend=(0.5 + 2 * brush_pass.blend) / 2.5,
            )
            for brush_pass in passes
            if brush_pass.role is Role.FORM
        )
        rest += [
            replace(brush_pass, layer=0) for brush_pass in passes if brush_pass.role is Role.DRAWING
        ]
        # With no underpainting, the first pass needs wider strokes, and oil must cover.
        first = replace(first, blend=0.1) if recipe.fills_voids else first
        return [replace(first, widths=(first.widths[0], 1.8 * first.widths[1])), *rest]
    if foreground is None or foreground.all() or not foreground.any():
        return passes
    # The subject gets twice the strokes for its area that the background does.
    subject = 2 * foreground.mean() / (1 + foreground.mean())
    stages = [(foreground, subject), (~foreground, 1 - subject)]
    layers = passes[-1].layer + 1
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
