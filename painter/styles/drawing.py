"""What pencil and ink have in common: their tones, and which lines they draw where."""

from dataclasses import replace
from functools import partial
from typing import Literal

from artjudge.painter.styles.schema import (
    BrushPass,
    Colour,
    Coverage,
    HatchPass,
    LinePass,
    Shading,
    Tone,
)

TONE = Tone(
    distortion=3,
    redraw=0.6,
    detail={"base": 0.65, "important": 1},
    skin_smoothing=0.7,
    white_gain=1.1,
)
COVERAGE = Coverage(margin=45, max_difference=48)

shading = partial(
    Shading,
    curve={"base": 1.7, "water": 1.3, "foliage": 1.4, "grass": 1.6},
    accents={"subject": 0.9, "building": 1.1, "texture": 0.2, "intricate": 1.1, "backdrop": 0},
    least={"footing": 0.2},
)
hatch = partial(
    HatchPass,
    aspect=(1.8, 5),
    flow="hatch",
    flow_radius=5,
    flow_freedom=0.15,
    turn=0.15,
    clipped=True,
    follow={"hair": 1},
    level={"floor": 1},
    zigzag={"base": 1, "hair": 0.2},
    curl={"foliage": 0.2},
    uneven=0.45,
    care={"subject": 0.25, "intricate": 1, "hair": 0},
)
accents = partial(
    BrushPass,
    layer=4,
    share=2.5,
    aspect=(4, 14),
    flow_radius=1.2,
    focus={"base": 0.2, "important": 0.7, "intricate": 1, "skin": 0, "features": 1},
)

_BROAD_FORMS = {"base": 0.55, "subject": 1, "building": 1, "intricate": 0.3, "foliage": 0}
_INNER_FORMS = {"important": 1, "building": 0.9, "foliage": 0, "grass": 0, "backdrop": 0}
_LEAFY = {"foliage": 1.0, "calm": 0.0}


def lines(
    tool: Literal["soft", "nib"], colour: Colour, weight: float, faintest: float
) -> dict[str, LinePass]:
    """The line passes, from the first searching ones to a face's.

    Args:
        tool: What draws them.
        colour: Its colour.
        weight: Scales their widths.
        faintest: The load of the lightest line. The others lie between that and 1.
    """

    def line(width: float, firmness: float, settings: LinePass) -> LinePass:
        load = round(faintest + (1 - faintest) * firmness, 2)
        width = round(width * weight, 2)
        return replace(settings, tool=tool, width=width, load=load, tint=colour, tint_share=1)

    traced = partial(LinePass, layer=0, share=6, lines="outlines", min_salience=0.6)
    loose = partial(traced, focus=_BROAD_FORMS)
    inner = partial(traced, focus=_INNER_FORMS, min_salience=0.5, blunt=0.3)
    straight = {"base": 0.3, "building": 1, "important": 0.7, "intricate": 0.2, "figure": 0}
    shadowed = {"base": 0.15, "dark": 0.9, "intricate": 0}
    return {
        "sketch": line(0.75, 0, loose(role="sketch", looseness=9, span=200)),
        "straights": line(
            0.8, 0.2, traced(lines="straights", focus=straight, looseness=7, span=200)
        ),
        "searching": line(0.75, 0.2, loose(role="sketch", looseness=5.5, span=300, lost=0.15)),
        "outlines": line(
            1.5,
            1,
            traced(share=13, min_salience=0.5, looseness=1.8, lost=0.22, blunt=0.4, leafy=_LEAFY),
        ),
        "restated": line(0.9, 0.5, loose(share=8, looseness=3.5, span=32, lost=0.2)),
        "edges": line(1, 0.55, inner(share=10, lines="edges", looseness=1.2)),
        "creases": line(0.9, 0.3, inner(lines="creases", looseness=0.6)),
        "weighted": line(
            3.4,
            0.85,
            traced(focus=shadowed, min_salience=1, looseness=2.9, lost=0.5, span=25, leafy=_LEAFY),
        ),
        "features": line(1.5, 0.8, traced(layer=4, share=3, lines="features")),
        "brows": line(0.65, 0.1, traced(layer=4, share=1, lines="brows", blend=0.8)),
    }
