"""A plan: the strokes of a painting, in the order they are laid, at no particular resolution."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.strokes.brushes import Brush

Floats = NDArray[np.floating[Any]]
"""A picture or a map, in single precision."""
Strokes = NDArray[np.float64]
"""(count, len(FIELDS))."""
Mask = NDArray[np.bool_]
Shapes = tuple[NDArray[np.float64], ...]
"""Polygons, each (corners, 2), in points."""

CANVAS_SIDE = 448.0
"""Lengths are in points: every canvas has the area of a square with this side."""

FIELDS = (
    "x",  # the middle of the stroke, from the top left corner
    "y",
    "angle",  # radians, clockwise from the x axis
    "length",
    "width",
    "bend",  # how far both ends swing sideways, in half lengths
    "taper",  # the width runs from 1 - taper to 1 + taper times `width`
    "red",  # sRGB, 0 to 1
    "green",
    "blue",
    "load",  # how much paint or pressure, 0 to 1
    "blend",  # how much it mixes, bleeds or is smudged, 0 to 1
    "layer",  # what lies in an earlier layer has had time to dry
    "grain",  # a whole number that picks the bristles and the template
    "tool",  # what makes the mark: the number of a `Tool`
    "shape",  # the number of the shape that it keeps inside, from 1; 0 for none
)
X, Y, ANGLE, LENGTH, WIDTH, BEND, TAPER, RED, GREEN, BLUE, LOAD, BLEND, LAYER, GRAIN = range(14)
TOOL, SHAPE = 14, 15

FORMAT_VERSION = 3
MOST_UNEVENNESS = 3
MOST_SHAPES, MOST_CORNERS = 2000, 200_000


class Tool(IntEnum):
    """On canvas, `FLAT`, `SOFT` and `DABS` are a bristle brush, and the rest a soft one."""

    BRUSH = 0
    """A soft brush in oil, a wash on paper, or the side of a stick of pastel."""
    POINT = 1
    """Of a pencil or a stick. It hatches a stroke that is wider than itself."""
    STUMP = 2
    """Tone that is rubbed in."""
    PEN = 3
    """Always at full strength, so a pale stroke is thinner, or hatched more openly."""
    FELT = 4
    """A marker's chisel, which fills a wide stroke with bands."""
    GLAZE = 5
    """A pointed brush on dry paper, whose marks add up and do not run together."""
    LIFT = 6
    """An eraser or a blade, which brings white paper back."""
    FLAT = 7
    """One broad mark: a loaded flat brush, or the side of a lead or a stick. Since format 3."""
    DYE = 8
    """One pass of a marker, streaky where `blend` is low and flat where high. Since format 3."""
    SOFT = 9
    """One line of a soft pencil or of a stick's end; in oil, thin paint. Since format 3."""
    WASH = 10
    """Colour dropped into a wash. The strokes that name a shape fill it. Since format 3."""
    DABS = 11
    """A patch of small touches of oil: the less its `load`, the more broken. Since format 3."""
    NIB = 12
    """One line of ink, which swells with the pressure. Since format 3."""


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a medium needs to make the picture."""

    medium: str
    size: tuple[int, int]
    """Width and height in pixels at scale 1."""
    ground: tuple[float, float, float]
    """The colour of the canvas or paper."""
    brush: Brush
    strokes: Strokes
    seed: int
    shapes: Shapes = ()
    unevenness: float = 0.0
    """How cloudy and cockled the paper or canvas is, from 0 to `MOST_UNEVENNESS`."""

    @property
    def clips(self) -> Shapes:
        """The shapes that strokes keep inside. Washes' outlines, which may overlap, follow them."""
        washes = self.strokes[self.strokes[:, TOOL] == Tool.WASH, SHAPE]
        return self.shapes[: int(washes[washes >= 1].min(initial=len(self.shapes) + 1)) - 1]

    def layers(self) -> list[Strokes]:
        """The strokes, cut wherever the layer changes."""
        cuts = np.flatnonzero(np.diff(self.strokes[:, LAYER])) + 1
        return np.split(self.strokes, cuts) if len(self.strokes) else []


def pixels_per_point(width: int, height: int) -> float:
    return float(np.sqrt(width * height) / CANVAS_SIDE)
