"""The ways to use a bristle brush: loaded, in dabs, or with thin paint."""

from typing import NamedTuple

from artjudge.painter.strokes.plan import Tool


class Handling(NamedTuple):
    """How the brush is used. The stroke's `load` and `blend` scale much of this."""

    body: float = 0.7
    """The thickness of light paint. Darks are laid thinner."""
    grooves: float = 0.3
    """The depth of the bristles' tracks, as a share of that."""
    ridge: float = 0.25
    """The paint that is pushed up at its edge, likewise."""
    wobble: float = 0.22
    """How far its path and its breadth vary, in half widths."""
    tail: float = 0.3
    """The share of its length, up to three widths, over which it lifts off."""
    soft: float = 0.25
    """The breadth of its softer flank, in half widths."""
    fray: float = 0.45
    """How much the bristles differ in contact."""
    drying: float = 1.3
    """The contact that it loses from start to end, as its paint runs out."""
    bite: float = 0.36
    """The contact that a crest of the weave adds."""
    catch: float = 3.0
    """How many such crests one unit of the earlier paint's thickness counts as."""
    sharp: float = 3.2
    """The gain from contact to coverage."""
    pickup: float = 3.6
    """How fast it takes up the wet paint under it."""
    streak: float = 0.047
    """The deviation of tone from lane to lane, in sRGB."""
    tinge: float = 0.026
    """The same for hue, as in paint that is not fully mixed."""
    opacity: float = 1.0
    """The most that it hides."""
    scratch: float = 0.12
    """How much less it hides in the bristles' tracks."""
    overrun: float = 1.0
    """How far it strays over the edge of its shape, in points."""
    grain: float = 0.005
    """How much darker its paint is in the hollows of the weave."""


HANDLINGS = {
    Tool.FLAT: Handling(),
    Tool.DABS: Handling(
        body=0.5,
        grooves=0.2,
        wobble=0.24,
        tail=0.35,
        soft=0.5,
        fray=0.25,
        drying=1.0,
        bite=0.5,
        catch=5.0,
        sharp=2.5,
        pickup=2.8,
        streak=0.022,
        tinge=0.02,
        scratch=0.15,
        overrun=1.4,
        grain=0.008,
    ),
    Tool.SOFT: Handling(
        body=0.06,
        ridge=0.5,
        wobble=0.2,
        tail=0.4,
        soft=0.5,
        fray=0.3,
        drying=0.7,
        bite=0.3,
        catch=6.0,
        sharp=2.5,
        pickup=2.2,
        streak=0.015,
        tinge=0.02,
        opacity=0.75,
        scratch=0.38,
        overrun=1.5,
        grain=0.01,
    ),
}
