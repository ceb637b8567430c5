"""Watercolor: one wash for each shape, out of a few paints, then glazes from light to dark."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, saturated
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import targets
from artjudge.painter.media.lines import catchlights
from artjudge.painter.media.paints import limited, transparent_pigments
from artjudge.painter.media.passes import Recipe, prepared
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import BrushPass, LinePass, Style

STYLE = Style(
    strokes=1600,
    strongest=2.0,
    passes={
        "sketch": LinePass(
            role="sketch",
            layer=0,
            share=14,
            target="graphite",
            lines="outlines",
            tool="point",
            width=0.7,
            load=0.3,
            looseness=1.6,
        ),
        "wash": BrushPass(
            layer=1,
            share=12,
            target="first",
            flow="sweep",
            width=(14, 54),
            aspect=(1.3, 4),
            role="underpainting",
            clipped=True,
            covers=True,
            blend=0.6,
            scatter=0.15,
            purity=0.3,
        ),
        "broad_glazes": BrushPass(
            layer=2,
            share=7,
            target="tones",
            flow="sweep",
            width=(22, 56),
            aspect=(1.2, 3),
            tool="glaze",
            scatter=0.1,
            clipped=True,
            blend={"wet": 1},
            purity={"pure": 0.4},
            strength=0.5,
        ),
        "glazes": BrushPass(
            layer=3,
            share=11,
            target="tones",
            flow="sweep",
            width=(11, 24),
            aspect=(1.5, 4),
            tool="glaze",
            scatter=0.1,
            clipped=True,
            blend={"wet": 1},
            purity={"pure": 0.4},
            focus={"base": 1, "even": 0.1},
            strength=0.6,
        ),
        "small_glazes": BrushPass(
            layer=4,
            share=15,
            target="tones",
            flow="sweep",
            width=(4.5, 10),
            aspect=(1.6, 6),
            tool="glaze",
            scatter=0.1,
            clipped=True,
            blend={"wet": 1},
            purity={"pure": 0.4},
            focus={"base": 1, "even": 0.1},
            strength=0.75,
        ),
        "details": BrushPass(
            layer=5,
            share=13,
            target="accented",
            flow="fine",
            width=(2.4, 4),
            aspect=(2, 10),
            tool="glaze",
            scatter=0.1,
            purity=0.2,
            focus={"hinted": 1},
            blend={"skin": 1},
        ),
        "accents": BrushPass(
            layer=6,
            share=11,
            target="accented",
            flow="fine",
            width=(1.2, 2.2),
            aspect=(2.5, 12),
            tool="glaze",
            scatter=0.1,
            purity=0.2,
            focus={"hinted": 1},
            blend={"skin": 1},
        ),
        "outlines": LinePass(
            role="drawing",
            layer=7,
            share=8,
            target="outline",
            lines="outlines",
            tool="glaze",
            width=1.3,
            load=0.9,
            looseness=0.7,
        ),
        "creases": LinePass(
            role="drawing",
            layer=7,
            share=4,
            target="crease",
            lines="creases",
            tool="glaze",
            width=1.5,
            load=1,
            looseness=1,
        ),
        "catchlights": LinePass(
            role="drawing",
            layer=7,
            share=0.6,
            target="goal",
            lines="catchlights",
            tool="lift",
        ),
    },
)


def recipe(style: Style, analysis: ImageAnalysis, palette: Floats | None) -> Recipe:
    coverage, attention, stylisation = (
        targets.coverage(analysis, 0.7),
        analysis.attention,
        analysis.stylisation,
    )
    light = mixed(
        saturated(targets.exposed(analysis, 0.65), 1.25), analysis.simple, 0.45 * attention.faces
    )
    goal = absorbance(np.minimum(targets.repainted(analysis, light, 0.9, 1.3, 5) * 1.04, 1))
    # The lightest things are left as paper, and the darkest stay transparent.
    reserved = 3 * np.tanh(goal / 3) * ramp(grey_of(goal), 0.0, 0.14)[..., None]
    goal = mixed(goal, reserved, stylisation)
    thinning = (0.3 + 0.4 * targets.portrait(analysis)) * targets.backdrop(analysis)
    goal *= ((1 - thinning) * ramp(coverage, 0.45, 0.65))[..., None]
    pigments = transparent_pigments(goal, analysis.importance, 5)
    goal = mixed(goal, limited(goal, pigments), 0.7 * stylisation)
    tones = mixed(analysis.filled(goal, 5), goal, np.maximum(0.7 * attention.faces, 0.45))
    # A sky or a wall is one wash. What has more form is built up in glazes over a paler one.
    even = analysis.by_shape(analysis.calm) * (1 - 0.6 * attention.subject)
    share = np.minimum(0.6 + 0.25 * even, (0.36 + 0.3 * even) / (grey_of(tones) + 1e-6))
    first = tones * (share * (1 - 0.5 * attention.mouths))[..., None]
    grey = grey_of(analysis.picture)
    accented = goal + (0.4 * coverage * (analysis.soften(grey, 3) - grey))[..., None]
    hinted = (0.2 + targets.hints(analysis)) * coverage
    found = targets.outlines(analysis, coverage, 0.2)
    maps = {
        "graphite": targets.flat(analysis, 1.6),
        "outlines": found,
        "creases": targets.creases(analysis, coverage),
        "first": first,
        "tones": tones,
        "accented": accented,
        "outline": 0.35 * goal + 0.03,
        "crease": 0.3 * goal + 0.05,
        "sweep": analysis.directions(3, 0.25),
        "fine": analysis.directions(1.5),
        "wet": np.maximum(0.15 + 0.4 * even, 0.75 * attention.faces * (1 - attention.mouths)),
        "pure": ramp(grey_of(goal), 1.6, 0.3),
        "even": even,
        "hinted": hinted,
        "skin": attention.skin,
        "goal": goal,
        "catchlights": catchlights(analysis),
    }
    passes = prepared(style, maps, analysis.seed)
    return Recipe((0.955, 0.948, 0.93), goal, passes, strongest=style.strongest, pigments=pigments)
