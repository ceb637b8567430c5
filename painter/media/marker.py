"""Marker: flat bands from a small set of colours, a second coat for shadow, and a black liner."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

# A set of 16 hues, each in four shades, and five greys.
_SHADES = ((0.2, 0.98), (0.42, 0.92), (0.75, 0.9), (0.6, 0.66))
_HUES = (0, 14, 28, 42, 54, 75, 100, 135, 170, 195, 210, 228, 262, 300, 330, 346)
_HSV = [(hue, *shade) for hue in _HUES for shade in _SHADES]
_HSV += [(220, 0.04, value) for value in (0.9, 0.78, 0.64, 0.48, 0.3)]
_SET = np.asarray(cv2.cvtColor(np.array([_HSV], np.float32), cv2.COLOR_HSV2RGB)[0])
_IN_HAND = 14


STYLE = Style(
    strokes=1300,
    strongest=2.6,
    passes={
        "fill": BrushPass(
            layer=1,
            share=14,
            target="first",
            flow="slant",
            width=(9, 30),
            aspect=(2, 6),
            bend=0.12,
            tool="felt",
            alone=True,
            clipped=True,
            turn=0.12,
            covers=True,
        ),
        "small_fill": BrushPass(
            layer=1,
            share=6,
            target="first",
            flow="middle",
            width=(4, 7.4),
            aspect=(2.5, 10),
            bend=0.12,
            tool="felt",
            alone=True,
            clipped=True,
            focus={"important": 1},
        ),
        "shadows": BrushPass(
            layer=2,
            share=9,
            target="second",
            flow="cross",
            width=(5, 14),
            aspect=(2, 7),
            bend=0.12,
            tool="felt",
            alone=True,
            clipped=True,
            turn=0.2,
            covers=True,
        ),
        "small_shadows": BrushPass(
            layer=2,
            share=9,
            target="second",
            flow="fine",
            width=(2.2, 6),
            aspect=(2, 10),
            bend=0.12,
            tool="felt",
            alone=True,
            clipped=True,
            focus={"important": 1},
        ),
        "outlines": LinePass(
            role="drawing",
            layer=3,
            share=22,
            target="ink",
            lines="outlines",
            tool="pen",
            width=1.5,
            load=1,
            looseness=0.9,
        ),
        "accents": BrushPass(
            layer=3,
            share=9,
            target="marks",
            flow="fine",
            width=(0.9, 2.4),
            aspect=(1.5, 12),
            tool="pen",
            alone=True,
        ),
        "catchlights": LinePass(
            role="drawing",
            layer=3,
            share=0.6,
            target="goal",
            lines="catchlights",
            tool="lift",
        ),
    },
)


def recipe(style: Style, analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    coverage = targets.coverage(analysis, 0.55)
    gain = 1 + 0.9 * analysis.stylisation * (1 - 0.7 * analysis.attention.faces)
    colour = saturated(targets.exposed(analysis, 0.66), gain[..., None])
    goal = absorbance(np.minimum(colour * 1.05, 1)) * (coverage > 0.4)[..., None]
    goal = 1.5 * np.tanh(goal / 1.5)
    depth = goal.mean(axis=2, keepdims=True) + 1e-6
    local = analysis.filled(goal * np.minimum(1, 0.42 / depth), 10)
    first = _flattened(local, analysis.importance) * (depth > 0.16)
    left = np.maximum(goal - first, 0)
    second = _flattened(left, analysis.importance) * (left.mean(axis=2, keepdims=True) > 0.2)
    hinted = targets.hints(analysis) * coverage
    marks = (
        targets.flat(analysis, 1.5) * ramp(targets.accents(analysis) * hinted, 0.45, 0.8)[..., None]
    )
    maps = {
        "first": first,
        "second": second,
        "marks": marks,
        "ink": targets.flat(analysis, 2.4),
        "outlines": targets.outlines(analysis, coverage, 0.3),
        "slant": targets.slants(analysis),
        "cross": targets.slants(analysis) + 0.25,
        "middle": analysis.directions(3),
        "fine": analysis.directions(1.2),
        "important": analysis.importance**2,
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    return Recipe((0.94, 0.935, 0.925), goal, passes, strongest=style.strongest)


def _flattened(dye: Floats, weight: Floats) -> Floats:
    """Each pixel in the nearest of the few markers of the set that suit the picture."""
    colour = np.exp(-dye)
    used = np.bincount(
        _nearest(colour[::4, ::4], _SET).ravel(), weight[::4, ::4].ravel(), len(_SET)
    )
    apart = np.square(_SET[:, None] - _SET).sum(axis=2)
    misses, hand = np.full(len(_SET), 3.0), []
    for _ in range(_IN_HAND):  # the one that is most missed, so a small bright thing gets its own
        hand.append(int((np.minimum(apart, misses) @ np.sqrt(used)).argmin()))
        misses = np.minimum(misses, apart[hand[-1]])
    colours = _SET[hand]
    return absorbance(colours)[_nearest(colour, colours)]


def _nearest(colour: Floats, colours: Floats) -> NDArray[np.intp]:
    return np.asarray(((colours**2).sum(axis=1) - 2 * colour @ colours.T).argmin(axis=2))
