"""The examples that realism learns from: each training picture, and what is generated from it.

Imitations are made from photographs and from real works alike, so that subject is no clue. They
come in groups: an original, and then variants that differ from it by one fault or a cheap change.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from artjudge.imaging.colour import Pixels
from artjudge.recognizer.augmentation.filters import Filter
from artjudge.recognizer.augmentation.reproductions import compress, rescale
from artjudge.recognizer.imitations import faults, filters
from artjudge.recognizer.imitations.fields import Field, log_uniform, weighted_choice
from artjudge.recognizer.imitations.junk import JUNK
from artjudge.recognizer.imitations.layered import StrokeStyle, paint_strokes
from artjudge.recognizer.imitations.stamped import StampStyle, plan_painting
from artjudge.recognizer.realism import cheap_changes

Kind = Literal["real", "photograph", "program", "generative", "imitation", "junk"]

_SIDES = (330, 600)  # short sides that sources are painted at
_WEB_QUALITY = 86
# For each kind, the mean number of variants with a cheap change, and with a fault of the picture.
_VARIANTS: dict[Kind, tuple[float, float]] = {
    "real": (0.15, 0.08),
    "photograph": (0.6, 0),
    "program": (3.5, 1.2),
    "generative": (4, 0.6),
    "imitation": (0.45, 0.45),
    "junk": (0.45, 0),
}
_PLAN_FAULT_SHARE = 0.55
_RATED_FAULT_SHARE = 0.3
# A real work under a heavy filter is neither clearly real nor clearly not, so it gets only these.
_REPRODUCTIONS: dict[Filter, float] = dict.fromkeys(
    (
        cheap_changes.compress,
        cheap_changes.shrink,
        cheap_changes.regrade,
        cheap_changes.frame,
        cheap_changes.reshape,
    ),
    1,
)


@dataclass(frozen=True)
class Example:
    kind: Kind
    pixels: Pixels
    maker: str = ""
    change: str = ""
    """The cheap changes, joined by `+`, that made this from its group's original."""
    fault: str = ""
    """The fault that made this from its group's original."""
    region: Field | None = None
    """(H, W), 1 where the fault lies, if it lies in one place."""
    to_rate: bool = False


Recipe = Callable[[Pixels, Kind, Generator], Iterator[Example]]
"""From a source and its kind, one group of examples."""


@dataclass(frozen=True)
class Group:
    source: str
    """A name for the source picture, from which the seed is taken."""
    recipe: Recipe
    number: int

    def __str__(self) -> str:
        return f"{self.source} {self.recipe.__name__} {self.number}"

    def examples(self, pixels: Pixels, kind: Kind) -> Iterator[Example]:
        return self.recipe(pixels, kind, _generator(str(self)))


def groups_of(source: str, kind: Kind) -> list[Group]:
    """More of a recipe can be asked for without changing the groups that there were."""
    return [
        Group(source, recipe, number)
        for recipe, mean in _RECIPES[kind].items()
        for number in range(_count(mean, _generator(f"{source} {recipe.__name__}")))
    ]


def itself(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    return _with_variants(Example(kind, pixels), None, rng)


def crop(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    size = (np.array(pixels.shape[:2]) * rng.uniform(0.45, 0.75, 2)).astype(int)
    top, left = rng.integers(pixels.shape[:2] - size)
    yield Example(kind, pixels[top : top + size[0], left : left + size[1]][:, ::-1], "crop")


def stamped(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    source, style, saved = _resized(pixels, rng), StampStyle.random(rng), _saving(rng)
    plan = plan_painting(source, style, rng)
    original = Example("imitation", saved(plan.render()), style.planner, to_rate=True)
    yield from _with_variants(original, source, rng)
    if rng.random() < _PLAN_FAULT_SHARE:
        fault = weighted_choice(faults.PLAN_FAULTS, rng)
        yield _spoilt(original, fault.__name__, saved(fault(plan, rng).render()), None, rng)


def layered(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    """With a twin whose planner, not only its drawing, had the wrong angles."""
    source, saved, seed = _resized(pixels, rng), _saving(rng), rng.integers(2**31)
    style = replace(StrokeStyle.random(rng), finest=log_uniform(rng, 0.007, 0.03))

    def painted(direction: str) -> Pixels:
        turned = replace(style, direction=direction)
        return saved(paint_strokes(source, turned, np.random.default_rng(seed)))

    original = Example("imitation", painted("edges"), "layered", to_rate=True)
    yield from _with_variants(original, source, rng)
    wrong = weighted_choice({"mirrored": 3, "across": 1, "fixed": 1}, rng)
    fault = faults.mirrored_angles if wrong == "mirrored" else faults.across_the_form
    yield _spoilt(original, fault.__name__, painted(wrong), None, rng)


def filtered(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    makers = filters.IMITATIONS | {filters.strokes: 0.1, filters.hatching: 0.14}
    source, maker = _resized(pixels, rng), weighted_choice(makers, rng)
    made = _saving(rng)(maker(source, rng))
    return _with_variants(Example("imitation", made, maker.__name__, to_rate=True), source, rng)


def junk(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[Example]:
    maker = weighted_choice(JUNK, rng)
    made = _saving(rng)(maker(_resized(pixels, rng), rng))
    return _with_variants(Example("junk", made, maker.__name__), None, rng)


_RECIPES: dict[Kind, dict[Recipe, float]] = {
    "real": {itself: 1, stamped: 0.1, layered: 0.02, filtered: 0.05, junk: 0.05},
    "photograph": {itself: 1, crop: 0.7, stamped: 2.9, layered: 0.55, filtered: 1.05, junk: 0.7},
    "program": {itself: 1},
    "generative": {itself: 1},
}
"""For each kind of source, the mean number of groups by each recipe."""


def _with_variants(original: Example, source: Pixels | None, rng: Generator) -> Iterator[Example]:
    yield original
    changed, spoilt = (_count(mean, rng) for mean in _VARIANTS[original.kind])
    possible = faults.PICTURE_FAULTS | ({faults.source_showing: 0} if source is None else {})
    for _ in range(spoilt):
        fault = weighted_choice(possible, rng)
        pixels, region = fault(original.pixels, original.pixels if source is None else source, rng)
        yield _spoilt(original, fault.__name__, pixels, region, rng)
    # A stream of their own, so that a new cheap change leaves the rated pictures as they are.
    [rng] = rng.spawn(1)
    real = original.kind == "real"
    for _ in range(changed):
        pixels, names = original.pixels, []
        for _ in range(1 if real else rng.choice([1, 2, 3], p=[0.7, 0.2, 0.1])):
            change = weighted_choice(_REPRODUCTIONS if real else cheap_changes.CHANGES, rng)
            pixels = change(pixels, rng)
            names.append(change.__name__)
        yield replace(original, pixels=pixels, change="+".join(names), to_rate=False)


def _spoilt(
    original: Example, fault: str, pixels: Pixels, region: Field | None, rng: Generator
) -> Example:
    to_rate = original.to_rate and rng.random() < _RATED_FAULT_SHARE
    return replace(original, pixels=pixels, fault=fault, region=region, to_rate=to_rate)


def _resized(pixels: Pixels, rng: Generator) -> Pixels:
    return rescale(pixels, rng.uniform(*_SIDES) / min(pixels.shape[:2]))


def _saving(rng: Generator) -> Callable[[Pixels], Pixels]:
    """Every real work is a JPEG, so half of the generated pictures are too."""
    return (lambda pixels: compress(pixels, _WEB_QUALITY)) if rng.random() < 0.5 else np.asarray


def _generator(name: str) -> Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def _count(mean: float, rng: Generator) -> int:
    return int(mean + rng.random())
