"""A medium's recipe, changed to suit what the user asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from artjudge.painter.analysis.manner import Manner
from artjudge.painter.media.passes import Recipe, Role

_USUAL_MARKS = np.array([3.4, 0.67, 0.45, 0.44], np.float32)
"""Those of the painter's own oils at default settings."""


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
    return replace(recipe, passes=passes)


def in_manner(recipe: Recipe, manner: Manner) -> Recipe:
    """Marks as large and as long as the manner's, and laid as dry."""
    # The subject of a work blunts each measure, so their ratios are squared.
    size, contrast, colour, length = np.clip((manner.marks / _USUAL_MARKS) ** 2, 0.5, 2.2).tolist()
    # Colour is broken by dragging dry paint over what is there, so that both show.
    dryness = (contrast * colour) ** 0.2 if recipe.fills_voids else 1
    passes = [
        replace(
            each,
            widths=(each.widths[0] * size**0.5, each.widths[1] * size),
            aspects=(each.aspects[0] * length, each.aspects[1] * length),
            load=1 - (1 - each.load) * dryness,
        )
        if each.role is Role.FORM
        else each
        for each in recipe.passes
    ]
    return replace(recipe, passes=passes)
