"""A medium's recipe, changed to suit what the user asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.media.passes import Recipe, Role
from artjudge.painter.strokes.plan import Tool

_USUAL_MARKS = np.array([3.1, 0.5], np.float32)
"""Those of the painter's own oils at default settings."""
_SHORT = 0.9


def for_likeness(recipe: Recipe, glazing: bool) -> Recipe:
    """No stroke is spent on the process, and each may take any shape and leaves its own colour."""
    passes = [
        replace(
            each,
            scatter=0,
            share_laid=1,
            focus=None,
            turn=1.5,
            bend=0.5,
            aspects=(1, 2 * each.aspects[1]),
        )
        for each in recipe.passes
        if each.role is not Role.LINES
    ]
    if not glazing:
        passes = [
            replace(each, target=recipe.goal, load=1, blend=0)
            for each in passes
            if each.lines is None
        ]
    return replace(recipe, passes=passes, hue_swing=0)


def in_manner(recipe: Recipe, manner: Manner) -> Recipe:
    """Marks as large and as long as the manner's. Oil is dabbed on where those are short."""
    # The subject of a work blunts the measure of size, so its ratio is squared.
    size, length = np.clip((manner.marks / _USUAL_MARKS) ** (2, 1), 0.5, 2.2).tolist()
    dabbed = recipe.fills_voids and length < _SHORT
    passes = [
        replace(
            each,
            widths=(each.widths[0] * size**0.5, each.widths[1] * size),
            aspects=(each.aspects[0], max(each.aspects[0], each.aspects[1] * length)),
            tool=Tool.POINT if dabbed else each.tool,
        )
        if each.role is Role.FORM
        else each
        for each in recipe.passes
    ]
    return replace(recipe, passes=passes)
