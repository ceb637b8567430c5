"""A medium's recipe, changed to suit what the user asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.media.passes import Recipe, Role

_USUAL_MARKS = np.array([3.0, 0.85, 0.37, 0.35], np.float32)
"""Those of realist paintings, which the recipes stand for."""


def for_likeness(recipe: Recipe, glazing: bool) -> Recipe:
    """No stroke is spent on the process, and each may take any shape and leaves its own colour."""
    passes = [
        replace(each, scatter=0, focus=None, turn=1.5, bend=0.5, aspects=(1, 2 * each.aspects[1]))
        for each in recipe.passes
        if each.role is not Role.LINES
    ]
    if not glazing:
        passes = [
            replace(each, target=recipe.goal, load=1, blend=0)
            for each in passes
            if each.lines is None
        ]
    return replace(recipe, passes=passes)


def in_manner(recipe: Recipe, manner: Manner) -> Recipe:
    """Marks as large, as long and as distinct from one another as the manner's."""
    # The subject of a work blunts each measure, so their ratios are squared.
    size, contrast, colour, length = np.clip((manner.marks / _USUAL_MARKS) ** 2, 0.5, 2.2).tolist()
    passes = [
        replace(
            each,
            widths=(each.widths[0] * size**0.5, each.widths[1] * size),
            aspects=(each.aspects[0] * length, each.aspects[1] * length),
            scatter=each.scatter * (contrast * colour) ** 0.5,
            blend=each.blend / max(contrast, colour, 1),
        )
        if each.role is Role.FORM
        else each
        for each in recipe.passes
    ]
    if recipe.fills_voids and colour > 1:
        # Broken colour: touches side by side, even where the picture is calm.
        touches = passes[-3]
        passes.insert(-3, replace(touches, covers=True, share=touches.share * (colour - 1)))
    return replace(recipe, passes=passes)
