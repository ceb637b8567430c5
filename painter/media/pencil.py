"""Pencil: searching lines, rubbed tone, hatching that follows the form, and the darkest accents."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.study import Study
from artjudge.painter.media import targets
from artjudge.painter.media.lines import drawn
from artjudge.painter.media.passes import Recipe, Role, drawing, form_pass, masses_pass
from artjudge.painter.strokes.plan import Floats, Tool

_GRAPHITE = np.array([[0.17, 0.17, 0.18]], np.float32)


def recipe(study: Study, palette: Floats | None) -> Recipe:
    carried = targets.worked(study, 0.25)
    stress = 1 - study.liberty * 0.55 * ramp(study.importance, 0.55, 0.1)
    shade = 1.45 * targets.shading(study, 0.62) ** 1.25 * stress * carried**1.5
    tint = np.ones(3, np.float32)
    if palette is not None:
        hue = absorbance(saturated(targets.exposed(study, 0.66), 1.3)) + 0.02
        tint = hue / hue.mean(axis=2, keepdims=True)
        shade = np.maximum(shade, 0.7 * np.minimum(hue.mean(axis=2), 1.2) * carried)
    hinted = targets.hints(study) * carried
    tone = shade[..., None] * tint
    goal = tone + (0.6 * targets.accents(study) * hinted)[..., None] * tint
    found = targets.outlines(study, carried, 0.17)
    sought = drawn([each for each in found if each.worth > 0.8], 0.8, 0.2, 5, study.seed)
    stated = drawn(found, 1.1, 0.75, 1.2, study.seed)
    lead, fine = targets.flat(study, 1.7) * tint, study.directions(1.2)
    smooth = 0.15 + 0.7 * ramp(study.importance, 0.4, 0.8)
    hatch = partial(form_pass, turn=0.15, bend=0.15, tool=Tool.POINT, blend=smooth)
    passes = [
        drawing(Role.LINES, 0, 5, lead, sought, Tool.POINT),
        drawing(Role.DRAWING, 0, 20, lead, stated, Tool.POINT),
        masses_pass(
            1,
            12,
            tone * (0.25 + 0.45 * smooth[..., None]),
            study.directions(4),
            (5, 22),
            (1.5, 4),
            blend=0.6,
            tool=Tool.STUMP,
        ),
        hatch(2, 10, tone * 0.8, targets.slants(study), (9, 22), (1.6, 4.5)),
        hatch(3, 22, tone, targets.slants(study, 0.4), (3.2, 9), (1.8, 6)),
        form_pass(4, 31, goal, fine, (0.8, 2.5), (2.5, 22), tool=Tool.POINT, focus=0.1 + hinted),
    ]
    return Recipe((0.91, 0.9, 0.875), goal, passes, strongest=1.3, paints=_GRAPHITE)
