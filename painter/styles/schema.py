"""The settings that make up a style, each with its meaning, unit and range.

Lengths are in points: every canvas has the area of a square of 448 points.
"""

# ruff: noqa: RUF009 - `_key` gives a field

from __future__ import annotations

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, ClassVar, Literal

from artjudge.painter.settings import MAX_STROKES

Span = tuple[float, float]
"""The least and the most."""
Amount = float | dict[str, float]
"""One number, or one that varies over the picture, such as `{"base": 0.2, "face": 0.8}`.

It starts at `base`, or 0. Each further entry, in order, sets the value where its mask is 1.
"""


def _key(text: str, within: Span | None = None, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"help": text, "within": within})


@dataclass(frozen=True, kw_only=True)
class Section:
    """Checks the range of each of its numbers."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    def __post_init__(self) -> None:
        for key in fields(self):
            value, within = getattr(self, key.name), key.metadata.get("within")
            if within is None or value is None:
                continue
            numbers = value.values() if isinstance(value, dict) else value
            for number in [value] if isinstance(value, int | float) else numbers:
                if not within[0] <= number <= within[1]:
                    raise ValueError(
                        f"{key.name} must be from {within[0]:g} to {within[1]:g}, not {number}"
                    )
            if key.type == "Span" and value[0] > value[1]:
                raise ValueError(f"{key.name} must give the least value first")


@dataclass(frozen=True, kw_only=True)
class Pass(Section):
    """One tool, taken once over the picture."""

    role: Literal["sketch", "underpainting", "form", "drawing"] = _key(
        "sketch (only when blocking in), underpainting (not in alla prima), form or drawing",
        default="form",
    )
    layer: int = _key("Lower layers come first, and dry before the next", (0, 99))
    share: float = _key(
        "Its part of the stroke budget, against the other passes. 0 is off", (0, 1e3)
    )
    tool: Literal["brush", "point", "stump", "pen", "felt", "glaze", "lift"] = _key(
        "What makes the mark", default="brush"
    )
    target: str = _key("What it aims at", default="goal")
    blend: Amount = _key("How much a stroke mixes, bleeds or is smudged", (0, 1), 0.0)


@dataclass(frozen=True, kw_only=True)
class BrushPass(Pass):
    """Strokes that the planner finds, each by the error that it removes."""

    kind: Literal["brush"] = _key("The planner finds these strokes", default="brush")
    flow: str = _key("The directions that strokes follow")
    width: Span = _key("Least and most, in points, at the style's number of strokes", (0.1, 500))
    aspect: Span = _key("Least and most length, in widths", (1, 100))
    turn: float = _key("Most deviation from the flow, in radians", (0, 1.6), 0.4)
    bend: float = _key("Most sideways swing of the ends, in half lengths", (0, 1), 0.35)
    load: Amount = _key("How much paint or pressure", (0, 1), 1.0)
    scatter: Amount = _key("Random change of each stroke's tone", (0, 1), 0.0)
    purity: Amount = _key("How far each stroke is pulled toward one pure pigment", (0, 1), 0.0)
    focus: Amount = _key("Where strokes may start", (0, 2), 1.0)
    strength: float = _key("The share of the missing tone that one glaze adds", (0, 1), 1.0)
    covers: bool = _key("Paint everywhere, even where the colour is right", default=False)
    alone: bool = _key("Aim at the target alone, whatever lies under this layer", default=False)
    clipped: bool = _key("Keep each stroke inside the shape that it starts in", default=False)


@dataclass(frozen=True, kw_only=True)
class LinePass(Pass):
    """Strokes that are traced from the picture."""

    kind: Literal["line"] = _key("These strokes are traced", default="line")
    lines: str = _key("What is traced")
    min_salience: float = _key("Leave out lines that matter less than this", (0, 20), 0.0)
    width: float = _key("In points", (0.1, 50), 1.0)
    load: float = _key("How much paint or pressure", (0, 1), 1.0)
    looseness: float = _key("1 keeps within a point of the edge; 4 cuts corners", (0, 10), 1.0)


@dataclass(frozen=True, kw_only=True)
class Style(Section):
    """All that sets how one medium paints."""

    strokes: int = _key("The default stroke budget", (1, MAX_STROKES))
    opacity: float = _key("How much of an opaque stroke the planner expects to show", (0.1, 1), 1.0)
    strongest: float = _key("The most absorbance that one transparent stroke has", (0.1, 4), 1.0)
    passes: dict[str, BrushPass | LinePass]
