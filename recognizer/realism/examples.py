"""The examples that realism learns from: each training picture, and what is generated from it.

Imitations are made from photographs and from real works alike, so that subject is no clue.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np
from numpy.random import Generator

from artjudge.recognizer.augmentation.filters import Filter, Pixels, to_pixels
from artjudge.recognizer.augmentation.reproductions import compress, rescale
from artjudge.recognizer.realism import cheap_changes
from artjudge.recognizer.realism.fields import Field, blurred, log_uniform, smooth_noise
from artjudge.recognizer.realism.imitations import IMITATIONS, JUNK, Maker
from artjudge.recognizer.realism.stroke_painters import StrokeStyle, paint_strokes

Kind = Literal["real", "photograph", "program", "generative", "imitation", "junk", "composite"]
_Choice = TypeVar("_Choice")

# The mean number made from one picture: changed copies, imitations, junk and composites.
_COUNTS = {
    "real": (0.25, 0.5, 0.12, 0.2),
    "photograph": (1, 3, 1, 0),
    "program": (4, 0, 0, 0),
    "generative": (4, 0, 0, 0),
}
_CHANGED_SHARE = 0.55  # of generated pictures
_CROPS = 2
_ABLATED_SHARE = {"photograph": 0.6, "real": 0.04}
_SIDES = (330, 640)  # short sides that sources are painted at
_WEB_QUALITY = 86
# A real work under a heavy filter is neither clearly real nor clearly not, so it gets only these.
_REPRODUCTIONS: dict[Filter, float] = dict.fromkeys(
    (
        cheap_changes.compress,
        cheap_changes.shrink,
        cheap_changes.regrade,
        cheap_changes.frame,
        cheap_changes.reshape,
    ),
    0.2,
)


@dataclass(frozen=True)
class RealismExample:
    kind: Kind
    pixels: Pixels
    maker: str = ""
    grade: float = 0.0
    """Of an imitation, from 0 to 1."""
    change: str = ""
    """The change that made this from the last example before it that has none."""
    repainted: Field | None = None
    """Of a composite: (H, W), 1 where the real work was repainted."""


def examples_from(pixels: Pixels, kind: Kind, seed: int) -> Iterator[RealismExample]:
    """The picture itself first. `kind` is one of the first four."""
    rng = np.random.default_rng(seed)
    changed, imitations, junk, composites = (int(mean + rng.random()) for mean in _COUNTS[kind])
    yield from _with_changes(RealismExample(kind, pixels), changed, rng)
    for _ in range(imitations):
        yield from _generated("imitation", IMITATIONS, pixels, rng)
    for _ in range(junk):
        yield from _generated("junk", JUNK, pixels, rng)
    for _ in range(composites):
        yield _composite(pixels, rng)
    yield from _further(pixels, kind, np.random.default_rng([seed, 1]))


def _further(pixels: Pixels, kind: Kind, rng: Generator) -> Iterator[RealismExample]:
    """What is scarce: photographs, and paintings that differ only in their strokes' direction."""
    for _ in range(_CROPS if kind == "photograph" else 0):
        size = (np.array(pixels.shape[:2]) * rng.uniform(0.45, 0.75, 2)).astype(int)
        top, left = rng.integers(pixels.shape[:2] - size)
        yield RealismExample(
            kind, pixels[top : top + size[0], left : left + size[1]][:, ::-1], "crop"
        )
    if rng.random() < _ABLATED_SHARE.get(kind, 0):
        style = replace(StrokeStyle.random(rng), finest=log_uniform(rng, 0.008, 0.03))
        for direction in ("edges", str(rng.choice(["fixed", "random"]))):
            style = replace(style, direction=direction)
            change = "" if direction == "edges" else "direction"
            painting = paint_strokes(pixels, style, rng)
            yield RealismExample("imitation", painting, "strokes", style.grade, change)


def _generated(
    kind: Kind, makers: Mapping[Maker, float], pixels: Pixels, rng: Generator
) -> Iterator[RealismExample]:
    maker = _pick(makers, rng)
    made, grade = maker(rescale(pixels, rng.uniform(*_SIDES) / min(pixels.shape[:2])), rng)
    # Every real work is a JPEG, so half of these are too.
    made = compress(made, _WEB_QUALITY) if rng.random() < 0.5 else made
    example = RealismExample(kind, made, maker.__name__, grade)
    return _with_changes(example, int(rng.random() < _CHANGED_SHARE), rng)


def _with_changes(example: RealismExample, count: int, rng: Generator) -> Iterator[RealismExample]:
    yield example
    changes = _REPRODUCTIONS if example.kind == "real" else cheap_changes.CHANGES
    for _ in range(count):
        pixels, names = example.pixels, []
        for _ in range(1 if example.kind == "real" else rng.choice([1, 2, 3], p=[0.7, 0.2, 0.1])):
            change = _pick(changes, rng)
            pixels = change(pixels, rng)
            names.append(change.__name__)
        yield replace(example, pixels=pixels, change="+".join(names))


def _composite(pixels: Pixels, rng: Generator) -> RealismExample:
    """Part real and part repainted: it teaches the map to judge each place by what is there."""
    maker = _pick(IMITATIONS, rng)
    field = smooth_noise(pixels.shape, min(pixels.shape[:2]) * rng.uniform(0.3, 1), rng)
    repainted = blurred((field > np.quantile(field, rng.uniform(0.3, 0.7))).astype(np.float32), 2)
    mixed = pixels + (maker(pixels, rng)[0] - pixels.astype(np.float32)) * repainted[..., None]
    mixed = compress(to_pixels(mixed), _WEB_QUALITY)
    return RealismExample("composite", mixed, maker.__name__, repainted=repainted)


def _pick(shares: Mapping[_Choice, float], rng: Generator) -> _Choice:
    return list(shares)[rng.choice(len(shares), p=list(shares.values()))]
