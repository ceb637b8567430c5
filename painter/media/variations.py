"""A medium's recipe, changed to suit what the user asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.media.passes import Recipe
from artjudge.painter.strokes.plan import Tool

LEAST_LAYERED = 0.3
"""With no more stylisation, oil is a close copy: no pass covers another, and nothing is traced."""

_USUAL_MARKS = np.array([3.1, 0.5], np.float32)
"""The size and length of marks, as measured in the painter's own oils at default settings."""
_SHORT = 0.9  # of the usual length: shorter marks are dabbed
_EVEN = {Tool.SOFT: Tool.FLAT, Tool.NIB: Tool.GLAZE}
_BROAD = _EVEN | {Tool.SOFT: Tool.POINT}
_BROAD_GAIN = 1.35  # an even tone looks paler than lines with the same mean
COVERING_KEPT = 0.4  # of the strokes of a pass that would cover
_MARKS_A_STROKE = 2.5  # in width


def for_likeness(recipe: Recipe, glazing: bool) -> Recipe:
    """For `--faithful`: no sketch lines, no colour variation, and strokes of any shape."""
    passes = [
        replace(
            brush_pass,
            scatter=0,
            # Wet dye runs together, as the search expects. Dry dye is darker where it overlaps.
            blend=1.0 if brush_pass.tool is Tool.DYE else brush_pass.blend,
            strength=1,
            focus=1.0,
            turn=1.5,
            bend=0.5,
            aspect=(1, 2 * brush_pass.aspect[1]),
        )
        for brush_pass in recipe.passes
        if brush_pass.role != "sketch"
    ]
    if not glazing:
        # On canvas, an unblended `BRUSH` leaves exactly the planned colour and outline.
        passes = [
            replace(
                brush_pass,
                target=recipe.goal,
                load=1,
                blend=0,
                tool=Tool.BRUSH if recipe.fills_voids else brush_pass.tool,
                clipped=brush_pass.clipped and not recipe.fills_voids,
            )
            for brush_pass in passes
            if brush_pass.lines is None
        ]
    return replace(recipe, passes=passes, hue_swing=0)


def without_hatching(recipe: Recipe, close: bool, coloured: bool) -> Recipe:
    """Each `HatchPass` as a search for broader strokes, of a tool that fills them."""
    gain = 1 if coloured else _BROAD_GAIN
    passes = [
        replace(
            brush_pass,
            hatching=None,
            tool=(_EVEN if close else _BROAD).get(brush_pass.tool, brush_pass.tool),
            target=recipe.goal if close else brush_pass.target * gain,
        )
        if brush_pass.hatching
        else brush_pass
        for brush_pass in recipe.passes
    ]
    return replace(recipe, passes=passes)


def tightened(recipe: Recipe, stylisation: float) -> Recipe:
    """For a budget over the style's own: less blending, and detail in place of layers."""
    layered = stylisation > LEAST_LAYERED
    passes = []
    for brush_pass in recipe.passes:
        careful = replace(brush_pass, blend=brush_pass.blend * max(stylisation, LEAST_LAYERED))
        if layered:
            passes.append(careful)
        elif brush_pass.lines is None:
            passes.append(
                replace(
                    careful,
                    target=recipe.goal,
                    tool=Tool.FLAT if brush_pass.tool is Tool.SOFT else brush_pass.tool,
                    share=brush_pass.share * (COVERING_KEPT if brush_pass.covers else 1),
                    blend=careful.blend * (brush_pass.role != "underpainting"),
                    covers=False,
                    clipped=False,
                )
            )
    return replace(recipe, passes=passes)


def without_washes(recipe: Recipe) -> Recipe:
    """For a brush of the user's own shape or width: its strokes take the place of each wash."""
    passes = [
        replace(
            brush_pass,
            washing=None,
            tool=Tool.BRUSH,
            width=(_MARKS_A_STROKE * brush_pass.width[0], _MARKS_A_STROKE * brush_pass.width[1]),
            covers=True,
        )
        if brush_pass.washing
        else brush_pass
        for brush_pass in recipe.passes
    ]
    return replace(recipe, passes=passes)


def in_manner(recipe: Recipe, manner: Manner) -> Recipe:
    """Marks as large and as long as the manner's. Oil is dabbed on where those are short."""
    # The measured size also reflects the subject, which damps differences. Square the ratio.
    size, length = np.clip((manner.marks / _USUAL_MARKS) ** (2, 1), 0.5, 2.2).tolist()
    on_canvas = Tool.DABS if length < _SHORT else Tool.FLAT
    passes = [
        replace(
            brush_pass,
            width=(brush_pass.width[0] * size**0.5, brush_pass.width[1] * size),
            aspect=(
                brush_pass.aspect[0],
                max(brush_pass.aspect[0], brush_pass.aspect[1] * length),
            ),
            tool=on_canvas if recipe.fills_voids else brush_pass.tool,
        )
        if brush_pass.role == "form"
        else brush_pass
        for brush_pass in recipe.passes
    ]
    return replace(recipe, passes=passes)
