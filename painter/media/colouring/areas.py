"""A `ScribblePass`: find the areas that lack colour, and fill each with a marker or a stick."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.image_analysis import grey_of
from artjudge.painter.media.colouring.scribbles import SAMPLE, Hand, Numbers, means, scribble
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.paints import colour_numbers, from_box, with_hue
from artjudge.painter.strokes.plan import (
    BLEND,
    BLUE,
    FIELDS,
    LENGTH,
    LOAD,
    RED,
    WIDTH,
    Floats,
    Mask,
    Strokes,
    X,
    Y,
)
from artjudge.painter.styles.schema import Amount, ScribblePass


class PassMaps(Protocol):
    """What colouring-in reads of the `PreparedPass` that holds it."""

    @property
    def aspect(self) -> tuple[float, float]: ...

    @property
    def bend(self) -> float: ...

    @property
    def directions(self) -> Floats: ...

    @property
    def focus(self) -> float | Floats: ...

    @property
    def region(self) -> Mask | None: ...

    @property
    def target(self) -> Floats: ...

    @property
    def turn(self) -> float: ...


_FOCUS_STREAM, _FOCUS_SIZE, _FOCUS_NOISE = 400, 25, 0.2  # the size is in points
_MEAN = np.full((1, 3), 1 / 3)
_CLOSEST = 0.1  # widths from stroke to stroke
_MOST_SHARE, _WIDEST = 1000, 500  # the ends of those keys' ranges
_FEW_SHARES = (2, 4)  # gains on the shares of a later pass, and of the pass that covers
_FEW_BROADER, _FEW_ASPECT, _FEW_WETNESS = 1.5, (2.5, 7.0), 0.7
_GREY = 0.05  # the chroma that a grey counts for
_MIXING = 3  # points over which opaque strokes that lie side by side are seen as one colour
_LARGEST_ERROR = 0.3  # so that a speck of strong contrast does not spread when smoothed
_RESERVED = 0.27  # a first coat goes around what is this much lighter than itself, in sRGB
_SAME_MARKER = 0.75  # how far a shadow takes the hue of the coat under it, and not its own
_SHADOW = (0.4, 1.1)  # absorbance of the clearest channel: no shadow, and a full one
_PALE = 0.1  # absorbance: the hue of a paler coat counts as partly grey
_FULL_COAT = 0.3  # absorbance: under less, it keeps more of its own hue


@dataclass(frozen=True, eq=False)
class Colouring:
    """One such pass, for one picture.

    `objects` is (H, W), the number of each pixel's object. `box` is the colours to pick from,
    (count, 3) sRGB, and may be empty.
    """

    settings: ScribblePass
    masks: Masks
    objects: Numbers
    box: Floats
    glazing: bool

    def strokes(
        self,
        prepared: PassMaps,
        wanted: Floats,
        laid: Floats,
        widths: tuple[float, float],
        most: int,
        rng: np.random.Generator,
    ) -> Strokes:
        """At most `most` strokes, with colours in the terms of the pass's target.

        Args:
            prepared: The pass.
            wanted: What its layer should hold, (H, W, 3).
            laid: What that layer holds so far.
            widths: The least and the most, in points. Areas are larger for a wider stroke.
            most: The budget.
            rng: The planner's generator.
        """
        settings, analysis = self.settings, self.masks.analysis
        growth = widths[1] / settings.width[1]
        target = analysis.filled(prepared.target, settings.simplify * growth)
        dried = prepared.target - wanted
        lack = self._lack(prepared, target, dried + laid if self.glazing else laid, growth)
        areas = self._areas(lack > 0, target, settings.min_size * growth)
        if self.glazing:
            coats, areas = self._coats(areas, target, dried, rng)
        if not most or not areas[SAMPLE].any():
            return np.zeros((0, len(FIELDS)))
        zoom = analysis.zoom
        hand = Hand(
            widths=(widths[0] * zoom, widths[1] * zoom),
            reach=widths[1] * zoom * prepared.aspect[1],
            turn=prepared.turn,
            bend=prepared.bend,
            directions=prepared.directions,
            spacing=self._map(settings.spacing).clip(_CLOSEST),
            density=lack / (self._map(settings.feather) + 1e-4),
            haste=self._map(settings.haste),
            overshoot=self._map(settings.overshoot) * zoom,
        )
        strokes, area, patch = scribble(areas, hand, most, rng)
        middles = strokes[:, [Y, X]].astype(int).clip(0, np.array(areas.shape) - 1)
        worth = strokes[:, LENGTH] * strokes[:, WIDTH] * analysis.weights[*middles.T]
        kept = np.sort(np.argsort(-worth, kind="stable")[:most])
        strokes, area, at = strokes[kept], area[kept], tuple(middles[kept].T)
        patches, patch = np.unique(patch[kept], return_inverse=True)
        strokes[:, [X, Y, LENGTH, WIDTH]] /= zoom
        strokes[:, RED : BLUE + 1] = (
            coats[area] if self.glazing else self._sticks(areas, target, area, patch, at, rng)
        )
        pressure = rng.standard_normal(len(patches))[patch] + rng.standard_normal(len(patch))
        strokes[:, LOAD] = np.exp(settings.unevenness * pressure / np.sqrt(2))
        strokes[:, BLEND] = self._map(settings.wet)[at] * rng.random(len(patches))[patch] ** 2
        return strokes

    def _lack(self, prepared: PassMaps, target: Floats, now: Floats, growth: float) -> Floats:
        """The picture's distance from its target, less `min_error`. It is 0 out of focus."""
        settings, analysis = self.settings, self.masks.analysis
        if self.glazing:
            # The root of what passes is nearer to lightness than absorbance is.
            lighter = cv2.transform(np.exp(-now / 2) - np.exp(-prepared.target / 2), _MEAN)
            error = analysis.filled(np.asarray(lighter, np.float32), settings.simplify * growth)
        else:
            miss = target - analysis.filled(now, (settings.simplify + _MIXING) * growth)
            error = grey_of(np.abs(miss) if settings.adds == "all" else miss)
            error *= -1 if settings.adds == "darks" else 1
        if settings.min_size:
            error = analysis.soften(error.clip(0, _LARGEST_ERROR), settings.min_size * growth / 4)
        noise = analysis.value_noise(_FOCUS_SIZE, _FOCUS_STREAM + settings.layer).clip(-2, 2)
        works = prepared.focus > 0.5 + _FOCUS_NOISE * noise
        if prepared.region is not None:
            works &= prepared.region
        return np.asarray((error - self.masks(settings.min_error)) * works)

    def _areas(self, lacking: Mask, target: Floats, min_size: float) -> Numbers:
        """Connected parts of one object and about one colour, numbered from 1."""
        analysis, colours = self.masks.analysis, self.settings.colours
        keys = self.objects
        if colours:
            picture = np.exp(-target) if self.glazing else target
            keys = keys * colours + colour_numbers(picture, analysis.weights, colours)
        apart = lacking.copy()
        apart[1:] &= keys[1:] == keys[:-1]
        apart[:, 1:] &= keys[:, 1:] == keys[:, :-1]
        areas = cv2.connectedComponents(apart.view(np.uint8), connectivity=4)[1].astype(np.int32)
        sizes = np.bincount(areas.ravel(), analysis.weights.ravel())
        return np.asarray(areas * (sizes > (min_size * analysis.zoom) ** 2)[areas])

    def _coats(
        self, areas: Numbers, target: Floats, dried: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Numbers]:
        """The absorbance that each area gets, and the areas less the lights that they keep."""
        depth = grey_of(target)
        # An object's own colour is that of its lit and colourful parts.
        red, green, blue = cv2.split(np.exp(-target))
        chroma = np.abs(red - green) + np.abs(green - blue)
        weights = (np.exp(-depth) * (chroma + _GREY)) ** self.settings.lightest
        goal = _by_area(areas, target * weights[..., None])
        goal /= _by_area(areas, weights)[:, None] + 1e-30
        if self.settings.lightest:
            areas = areas * (np.exp(-depth) < np.exp(-goal.mean(axis=1))[areas] + _RESERVED)
        boxed, broken, gain = (
            _by_area(areas, self._map(amount))
            for amount in (self.settings.boxed, self.settings.broken, self.settings.gain)
        )
        # A paler marker has the object's own hue, where thinner orange dye would turn yellow.
        wanted = with_hue(np.exp(-goal), np.exp(-goal / gain[:, None].clip(_PALE)))
        under = _by_area(areas, dried)
        coats = np.maximum(absorbance(from_box(wanted, self.box, boxed, broken, rng)) - under, 0)
        hue = (under + _PALE) / (under.mean(axis=1, keepdims=True) + _PALE)
        share = _SAME_MARKER * np.minimum(under.mean(axis=1, keepdims=True) / _FULL_COAT, 1)
        share *= ramp(goal.min(axis=1, keepdims=True), *_SHADOW)
        return coats + share * (hue * coats.mean(axis=1, keepdims=True) - coats), areas

    def _sticks(
        self,
        areas: Numbers,
        target: Floats,
        area: Numbers,
        patch: Numbers,
        at: tuple[Numbers, ...],
        rng: np.random.Generator,
    ) -> Floats:
        """The colour of each stroke, whose middle is `at`. Each patch has a stick of its own."""
        settings = self.settings
        goal = means(patch, (target[at] + _by_area(areas, target)[area]) / 2)
        boxed, broken = (
            means(patch, self._map(amount)[at]) for amount in (settings.boxed, settings.broken)
        )
        graded = self._map(settings.graded)[at][:, None] * (target[at] - goal[patch])
        return np.asarray((from_box(goal, self.box, boxed, broken, rng)[patch] + graded).clip(0, 1))

    def _map(self, amount: Amount) -> Floats:
        return np.broadcast_to(self.masks(amount), self.masks.subject.shape)


def for_few_strokes(settings: ScribblePass, glazing: bool) -> ScribblePass:
    """The pass for a search: full strokes that keep to their shapes, and more of the budget."""
    least, most = settings.width
    broader = _FEW_BROADER if settings.covers else 1
    return replace(
        settings,
        share=min(settings.share * _FEW_SHARES[settings.covers], _MOST_SHARE),
        width=(min(least * broader, _WIDEST), min(most * broader, _WIDEST)),
        flatten=float(settings.covers),
        aspect=_FEW_ASPECT,
        clipped=True,
        load=1.0,
        # Opaque strokes would chase a lightened or darkened target over paper that stays bare.
        gain=settings.gain if glazing else 1.0,
        blend=_FEW_WETNESS if glazing else settings.blend,
    )


def _by_area(areas: Numbers, image: Floats) -> Floats:
    values = image[SAMPLE].reshape(-1, *image.shape[2:])
    return means(areas[SAMPLE].ravel(), values, areas.max() + 1)
