"""The settings that make up a style, each with its meaning, unit and range.

Lengths are in points: every canvas has the area of a square of 448 points.
"""

# ruff: noqa: RUF009 - `_key` gives a field

from __future__ import annotations

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Literal

from artjudge.painter.settings import MAX_STROKES
from artjudge.painter.strokes.plan import MOST_UNEVENNESS

Span = tuple[float, float]
"""The least and the most."""
Colour = tuple[float, float, float]
"""sRGB, from 0 to 1."""
Amount = float | dict[str, float]
"""One number, or one that varies over the picture, such as `{"base": 0.2, "face": 0.8}`.

It starts at `base`, or 0. Each further entry, in order, sets the value where its mask is 1.
"""

MASKS = {
    "subject": "the figures and things; failing those, the buildings or the middle",
    "figure": "people and animals",
    "building": "houses, towers and bridges",
    "sky": "the sky, with its clouds",
    "foliage": "trees and bushes",
    "grass": "lawns and fields",
    "water": "seas, lakes and rivers",
    "important": "rises from an empty setting, through the subject, to the eyes",
    "patches": "what is important, and a few patches that the seed picks",
    "backdrop": "an empty setting, such as a sky or a wall",
    "outer": "by day, the setting that is farthest from the subject and the main edges",
    "floor": "what lies flat: the ground, water or a table",
    "footing": "the ground on which the subject stands",
    "calm": "even or blurred areas",
    "texture": "busy areas away from the main edges, such as foliage, grass and hair",
    "intricate": "small forms that matter, such as features, hands and distant figures",
    "grain": "areas that run one way, such as hair, water and planks",
    "dark": "the shadows",
    "light": "the lights",
    "night": "the whole of a dark picture",
    "random": "about half of the picture, in broad areas that the seed picks",
    "face": "each face",
    "hair": "what frames a face: hair, a hat or a scarf",
    "large_face": "a face so near that a broad brush can draw its features",
    "skin": "skin, without the features",
    "features": "eyes, brows, nostrils and lips",
}


def _key(text: str, within: Span | None = None, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"help": text, "within": within})


@dataclass(frozen=True, kw_only=True)
class Section:
    """Checks the range of each of its numbers."""

    def __post_init__(self) -> None:
        for key in fields(self):
            value = getattr(self, key.name)
            if within := key.metadata.get("within"):
                lowest, highest = within
                for number in _numbers(value):
                    if not lowest <= number <= highest:
                        raise ValueError(
                            f"{key.name} must be from {lowest:g} to {highest:g}, not {number}"
                        )
            if key.type == "Amount" and isinstance(value, dict):
                for mask in value.keys() - {"base", *MASKS}:
                    raise ValueError(
                        f"{key.name} names an unknown mask {mask!r}. "
                        f"Choose from: base, {', '.join(MASKS)}"
                    )
            if key.type == "Span" and value[0] > value[1]:
                raise ValueError(f"{key.name} must give the least value first")


@dataclass(frozen=True, kw_only=True)
class Ground(Section):
    """The paper, or the priming of the canvas."""

    colour: Colour = _key("Red, green and blue", (0, 1))
    picture_share: float = _key("How far it moves toward the picture's mean colour", (0, 1), 0.0)
    variation: float = _key("How far the seed makes it warmer or cooler", (0, 0.2), 0.0)
    unevenness: float = _key("How cloudy and cockled it is", (0, MOST_UNEVENNESS), 1.0)


@dataclass(frozen=True, kw_only=True)
class Tone(Section):
    """How the source becomes the picture that the passes aim at. Units are CIELAB's."""

    distortion: float = _key(
        "Smooth errors of drawing: how far parts move, in points", (0, 20), 0.0
    )
    redraw: float = _key("How far faces are redrawn with flat, simple features", (0, 1), 0.0)
    detail: Amount = _key("0 keeps only the masses, 0.5 the small forms too, 1 all", (0, 1), 1.0)
    blur: Amount = _key("How far the setting melts into broad, soft areas", (0, 1), 0.0)
    skin_smoothing: float = _key("How far skin is evened into a few planes", (0, 1), 0.0)
    modelling: float = _key("Flatly lit skin is given up to this deviation of L*", (0, 30), 0.0)
    complexion: float = _key(
        "Ruddy cheeks and nose, a cooler jaw and sockets. 1 is usual", (0, 3), 0.0
    )
    grouping: Amount = _key("How far tones gather into steps of 16 L*", (0, 1), 0.0)
    shape_drift: Amount = _key("Deviation of a random change in each shape's colour", (0, 30), 0.0)
    edge_shadow: Amount = _key("L* taken from the darker side of each main edge", (0, 50), 0.0)
    side_light: Amount = _key("The share of L* that the subject's right side loses", (0, 1), 0.0)
    white_gain: float = _key("The most that a dim picture is scaled to reach white", (1, 3), 1.0)
    lift: Amount = _key("L* added to the middle tones", (-30, 50), 0.0)
    mass_contrast: float = _key("Gain on the differences between large areas", (0, 2), 1.0)
    detail_contrast: Amount = _key("Gain on the differences inside an area", (0, 3), 1.0)
    max_shift: Amount = _key("The most L* that all this may move an area's tone", (0, 100), 8.0)
    darkest: Amount = _key("The L* that black becomes", (0, 30), 0.0)
    lightest: float = _key("The L* that white becomes", (60, 100), 100.0)
    saturation: Amount = _key("Gain on chroma", (0, 3), 1.0)
    neutral: Amount = _key("The share of the camera's colour cast that is removed", (0, 1), 0.0)
    olive: Amount = _key("How far leaf greens turn toward olive", (0, 1), 0.0)
    grey_colour: Amount = _key("Further gain on the chroma of colours near grey", (0, 3), 0.0)
    max_chroma: float = _key("The chroma that the most vivid colours approach", (1, 500), 500.0)
    warmth: Amount = _key("b* added: more is yellower, less is bluer", (-30, 30), 0.0)
    warm_cool: Amount = _key("b* by which lights turn warm and shadows cool", (0, 30), 0.0)
    hue_drift: Amount = _key("Deviation of slow random changes in a* and b*", (0, 30), 0.0)
    tone_drift: Amount = _key("The same in L*", (0, 30), 0.0)
    reserve: float = _key("Transparent tones under this absorbance fade to paper", (0, 1), 0.0)


@dataclass(frozen=True, kw_only=True)
class Shading(Section):
    """How a drawing in one colour turns that picture into light and shade."""

    depth: Amount = _key("The absorbance of a black area. 0 keeps the picture's greys", (0, 3), 0.0)
    curve: Amount = _key("Over 1, the middle tones are left paler", (0.5, 4), 1.7)
    fade: Amount = _key("How much paler a dark area is drawn far from its edges", (0, 1), 0.0)
    relief: Amount = _key("Gain on the small darks and lights inside an area", (0, 3), 0.5)
    accents: Amount = _key("Gain on the smallest darks, such as eyes and windows", (0, 5), 0.0)
    least: Amount = _key("The least absorbance, as for a shadow underfoot", (0, 3), 0.0)
    modelling: float = _key("Gain on the shadows of skin", (0, 3), 0.9)
    night: float = _key("The least absorbance of a black setting in a dark scene", (0, 3), 1.0)
    setting: float = _key("The share of its tone that a far setting keeps", (0, 1), 0.3)


@dataclass(frozen=True, kw_only=True)
class Coverage(Section):
    """Which parts of the sheet are left bare. The seed chooses within these limits."""

    margin: float = _key("The widest bare margin, in points. 0 paints to the edge", (0, 200), 0.0)
    vignette: float = _key("The most of the setting that is left bare by day", (0, 0.7), 0.0)
    brush: float = _key("The width of the marks that end the painted area. 0: none", (0, 60), 0.0)
    thinning: float = _key("How much paler transparent paint is toward that end", (0, 1), 0.0)
    omit: float = _key("How much of an empty setting is left out", (0, 1), 0.0)
    max_difference: float = _key(
        "An area that differs from the ground by more than this is never left out", (1, 100), 12.0
    )


@dataclass(frozen=True, kw_only=True)
class Paint(Section):
    """Its colours and its strength."""

    colours: tuple[Colour, ...] = _key("The only colours, unless --palette is given", (0, 1), ())
    box: tuple[Colour, ...] = _key("The markers or sticks that a scribble picks from", (0, 1), ())
    pigments: int = _key("Pure paints chosen for each picture, for `purity`", (1, 64), 18)
    opacity: float = _key("How much of an opaque stroke the planner expects to show", (0.1, 1), 1.0)
    strongest: float = _key("The most absorbance that one transparent stroke has", (0.1, 4), 1.0)
    hue_swing: float = _key("Random change of each stroke's hue, in sRGB", (0, 0.5), 0.0)


@dataclass(frozen=True, kw_only=True)
class Pass(Section):
    """One tool, taken once over the picture."""

    role: Literal["sketch", "underpainting", "form", "drawing"] = _key(
        "sketch (only when blocking in), underpainting (not in alla prima), form or drawing",
        default="form",
    )
    layer: int = _key("Lower layers come first, and dry before the next", (0, 99))
    share: float = _key("Its weight in sharing out the strokes. 0 turns it off", (0, 1000))
    tool: Literal[
        "brush",
        "point",
        "stump",
        "pen",
        "felt",
        "glaze",
        "lift",
        "flat",
        "dye",
        "soft",
        "dabs",
        "nib",
    ] = _key(
        "brush, flat, dabs, point, soft, stump, pen, nib, felt, dye, glaze or lift", default="brush"
    )
    blend: Amount = _key("How much a stroke mixes, bleeds or is smudged", (0, 1), 0.0)
    load: Amount = _key("How much paint or pressure", (0, 1), 1.0)
    focus: Amount = _key("Where it works", (0, 1), 1.0)
    flatten: Amount = _key("How far its target is evened out inside each shape", (0, 1), 0.0)
    sharpen: Amount = _key("Gain added to its target's smallest details", (0, 5), 0.0)
    gain: Amount = _key("Multiplies its target's absorbance: more is darker", (0, 10), 1.0)
    tint: Colour = _key("A colour that its target moves toward", (0, 1), (0.0, 0.0, 0.0))
    tint_share: Amount = _key("How far. At 1, all its strokes have that colour", (0, 1), 0.0)
    threshold: Amount = _key("It skips tones whose absorbance is under this", (0, 5), 0.0)
    depth: Span = _key("Least and most absorbance of its target", (0, 5), (0.0, 5.0))


@dataclass(frozen=True, kw_only=True)
class BrushPass(Pass):
    """Strokes that the planner finds, each by the error that it removes."""

    kind: Literal["brush"] = _key("brush: the planner finds these strokes", default="brush")
    width: Span = _key("Least and most, in points, at the style's number of strokes", (0.1, 500))
    aspect: Span = _key("Least and most length, in widths", (1, 100))
    size_variety: float = _key("How far widths range beyond that, as a factor", (1, 4), 1.0)
    flow: Literal["form", "surface", "hatch", "shape"] = _key(
        "form follows edges, surface also rounds the subject and lies level on water and grass, "
        "hatch slants where there is no grain, shape has one direction a shape",
        default="form",
    )
    flow_radius: float = _key("The flow is smoothed over this many points", (0.5, 50), 3.0)
    flow_freedom: float = _key("Random turns of it away from edges, in radians", (0, 2), 0.0)
    flow_offset: float = _key("Radians added to it, as for cross-hatching", (-1.6, 1.6), 0.0)
    turn: float = _key("A stroke's most deviation from the flow, in radians", (0, 1.6), 0.4)
    bend: float = _key("Most sideways swing of a stroke's ends, in half lengths", (0, 1), 0.35)
    scatter: Amount = _key("Random change of each stroke's tone", (0, 1), 0.0)
    purity: Amount = _key("How far each stroke is pulled toward one pure pigment", (0, 1), 0.0)
    strength: float = _key("The share of the missing tone that one glaze adds", (0, 1), 1.0)
    min_step: Amount = _key("A glaze skips places that lack less absorbance than this", (0, 2), 0.0)
    tolerance: float = _key("No stroke is made to correct a smaller error of colour", (0, 1), 0.0)
    covers: bool = _key("Paint everywhere, even where the colour is right", default=False)
    alone: bool = _key("Aim at the target alone, whatever lies under this layer", default=False)
    clipped: bool = _key("Keep each stroke inside the shape that it starts in", default=False)


@dataclass(frozen=True, kw_only=True)
class HatchPass(BrushPass):
    """Runs of single lines on white paper, which add the tone that is still lacking.

    With another brush or planner, few strokes or `--faithful`, it is searched for as a `BrushPass`.
    """

    kind: Literal["hatch"] = _key("hatch: runs of single lines", default="hatch")  # type: ignore[assignment]
    line_width: Amount = _key("In points", (0.2, 50))
    spacing: Amount = _key("Points between lines. A nib's close up in the darks", (0.5, 50))
    length: Amount = _key("The usual length of a line that nothing stops, in points", (2, 200))
    lines: int = _key("The usual number of lines in one run", (1, 100), 16)
    follow: Amount = _key("How far lines curve with the flow", (0, 1), 0.0)
    level: Amount = _key("Over a half, lines lie level, as on water", (0, 1), 0.0)
    upright: Amount = _key("Over a half, lines stand up, as grass does", (0, 1), 0.0)
    zigzag: Amount = _key("Over a half, most runs stay joined at their turns", (0, 1), 0.0)
    curl: Amount = _key("How far lines arch, and zigzags loop, as for leaves", (0, 1), 0.0)
    omit: Amount = _key("The share of the runs that are left out", (0, 1), 0.0)
    uneven: float = _key("Random change of the spacing and the pressure", (0, 1), 0.3)
    overrun: float = _key("Points by which lines pass the edge of their area", (0, 20), 1.0)
    leap: float = _key("A line crosses lights up to this many points wide", (0, 20), 0.0)
    shortest: float = _key(
        "No run starts with a line under this share of half `length`", (0, 1), 0.5
    )
    smoothing: float = _key("The area to hatch is smoothed over this many points", (0.3, 30), 1.5)
    care: Amount = _key("How far it gives up the smoothing, overrun and leap", (0, 1), 0.0)
    max_step: float = _key("The most absorbance that it aims to add", (0, 5), 5.0)


@dataclass(frozen=True, kw_only=True)
class ScribblePass(BrushPass):
    """Areas that are coloured in, back and forth.

    For a close copy, or with very few strokes, it is searched for as a `BrushPass`.
    """

    kind: Literal["scribble"] = _key(  # type: ignore[assignment]
        "scribble: these strokes colour areas in", default="scribble"
    )
    simplify: float = _key("Its target is evened out over this many points", (0.5, 100), 3.0)
    colours: int = _key("Objects are split among this many colours. 0: kept whole", (0, 64), 0)
    adds: Literal["all", "darks", "lights"] = _key(
        "What an opaque medium adds: all that is missing, darks or lights", default="all"
    )
    min_error: Amount = _key("It skips places that are nearer their target than this", (0, 1), 0.0)
    min_size: float = _key("It skips areas smaller than a square of this side", (0, 100), 0.0)
    lightest: float = _key("How far a transparent coat follows its area's lights", (0, 5), 0.0)
    spacing: Amount = _key("From stroke to stroke, in widths. Over 1 leaves gaps", (0, 10), 0.75)
    overshoot: Amount = _key("Deviation of a stroke's end from its area, in points", (0, 50), 1.0)
    feather: Amount = _key("Strokes thin out over this much error, above `min_error`", (0, 1), 0.0)
    haste: Amount = _key("How far strokes bunch, swell, fan out and stop short", (0, 2), 0.0)
    wet: Amount = _key("The most that a patch adds at random to `blend`", (0, 1), 0.0)
    unevenness: float = _key("Deviation of the pressure, as a share of it", (0, 1), 0.0)
    boxed: Amount = _key("How far a colour moves to the nearest in the paint's `box`", (0, 1), 1.0)
    broken: Amount = _key("Deviation of a* and b* before that one is chosen", (0, 50), 0.0)
    graded: Amount = _key("How far an opaque stroke follows the colour under it", (0, 1), 0.0)


@dataclass(frozen=True, kw_only=True)
class WashPass(BrushPass):
    """Connected wet shapes on white paper, wherever the picture is lighter than the target.

    `width`, `aspect` and `flow` give the marks that shape their outlines. Their edges are broken
    at a `blend` of 0, hard at 0.5 and soft at 1. Where the user sets the brush's shape or width,
    or the paint is opaque, this is a `BrushPass` with broader strokes.
    """

    kind: Literal["wash"] = _key("wash: connected wet shapes", default="wash")  # type: ignore[assignment]
    tool: Literal["wash"] = _key("wash", default="wash")  # type: ignore[assignment]
    join: float = _key("Shapes closer than this in CIELAB are washed as one", (0, 200), 15.0)
    care: Amount = _key("0 takes the widest brush, and 1 the narrowest", (0, 1), 0.0)
    drop_size: Amount = _key("How broad the strokes of colour are, relatively", (0.1, 10), 1.0)
    exact: Amount = _key("How far outlines follow the picture, and not the brush", (0, 1), 0.0)
    ragged: Amount = _key("How much chance decides which marks belong to a wash", (0, 1), 0.0)
    min_area: Amount = _key("No wash is smaller, in squares of the brush's width", (0, 100), 1.0)
    stray: Amount = _key("How many points a wash may stop short of its shape", (0, 10), 1.0)
    restraint: Amount = _key("0 takes an area's mean tone, and 3 about its lightest", (0, 5), 0.0)
    edge_variety: Amount = _key("Deviation of `blend` from place to place", (0, 1), 0.0)
    spatter: float = _key("The share of its strokes that are flicked specks", (0, 0.5), 0.0)
    backruns: Amount = _key("The share of the broad strokes that dry as backruns", (0, 1), 0.0)


@dataclass(frozen=True, kw_only=True)
class LinePass(Pass):
    """Strokes that are traced from the picture. Each takes its target's colour at its middle."""

    kind: Literal["line"] = _key("line: these strokes are traced", default="line")
    role: Literal["sketch", "drawing"] = _key(
        "sketch (only when blocking in) or drawing", default="drawing"
    )
    lines: Literal[
        "outlines",
        "edges",
        "straights",
        "creases",
        "darks",
        "features",
        "brows",
        "irises",
        "catchlights",
    ] = _key(
        "outlines of shapes, edges inside them, straights, dark creases, "
        "the darks of a texture, or a face's features, brows, irises or catchlights"
    )
    width: float = _key("In points", (0.1, 50), 1.0)
    min_salience: float = _key("Leave out lines that matter less than this", (0, 20), 0.0)
    looseness: float = _key("1 keeps within a point of the edge; 4 cuts corners", (0, 10), 1.0)
    lost: float = _key("How much of the lines the seed leaves out", (0, 1), 0.0)
    span: float = _key("The usual length of one line of a nib or a soft pencil", (10, 500), 60.0)
    blunt: float = _key("At 1 its lines start and stop at full pressure", (0, 1), 0.0)
    leafy: Amount = _key("How far such a tool draws in small arches, as for foliage", (0, 1), 0.0)


@dataclass(frozen=True, kw_only=True)
class Style(Section):
    """All that sets how one medium paints."""

    strokes: int = _key("The default stroke budget", (1, MAX_STROKES))
    ground: Ground
    tone: Tone
    coverage: Coverage
    paint: Paint
    passes: dict[str, BrushPass | LinePass]
    shading: Shading = field(default_factory=Shading)


def _numbers(value: Any) -> list[float]:
    if isinstance(value, int | float):
        return [value]
    parts = value.values() if isinstance(value, dict) else value
    return [number for part in parts for number in _numbers(part)]
