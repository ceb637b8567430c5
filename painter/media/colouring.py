"""A `ScribblePass`: find the areas that lack colour, and fill each with a marker or a stick."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import cv2
import numpy as np

from artjudge.painter.analysis.colour import absorbance
from artjudge.painter.analysis.image_analysis import grey_of
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.paints import colour_numbers, from_box
from artjudge.painter.media.scribbles import SAMPLE, Hand, Numbers, means, scribble
from artjudge.painter.strokes.plan import (
    BLEND,
    BLUE,
    FIELDS,
    LENGTH,
    LOAD,
    RED,
    SHAPE,
    WIDTH,
    Floats,
    Mask,
    Strokes,
    X,
    Y,
)
from artjudge.painter.styles.schema import Amount, ScribblePass

if TYPE_CHECKING:
    from artjudge.painter.media.passes import PreparedPass

_FOCUS_STREAM, _FOCUS_SIZE, _FOCUS_NOISE = 400, 25, 0.2  # the size is in points
_MEAN = np.full((1, 3), 1 / 3)
_LARGEST_ERROR = 0.3  # so that a speck of strong contrast does not claim what is around it
_RESERVED = 0.27  # a first coat goes around what is this much lighter than itself, in sRGB
_SAME_MARKER = 0.6  # how far a further coat takes the hue of the one under it
_FULL_COAT = 0.3  # absorbance: under less, it keeps more of its own hue


@dataclass(frozen=True, eq=False)
class Colouring:
    """`box` is the colours to pick from, (count, 3) sRGB. It may be empty."""

    settings: ScribblePass
    masks: Masks
    box: Floats
    glazing: bool

    def strokes(
        self,
        prepared: PreparedPass,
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
        lacking = self._lacking(prepared, target, dried + laid if self.glazing else laid, growth)
        areas = self._areas(lacking, target, settings.min_size * growth)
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
            spacing=self._map(settings.spacing),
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
        shapes = np.rint(_by_area(areas, analysis.labels))
        strokes[:, SHAPE] = (shapes * (_by_area(areas, self._map(settings.neat)) > 0.5))[area]
        return strokes

    def _lacking(self, prepared: PreparedPass, target: Floats, now: Floats, growth: float) -> Mask:
        """True where the pass works, and the picture is still far from its target."""
        settings, analysis = self.settings, self.masks.analysis
        if self.glazing:
            # The root of what passes is nearer to lightness than absorbance is.
            lighter = cv2.transform(np.exp(-now / 2) - np.exp(-prepared.target / 2), _MEAN)
            error = analysis.filled(lighter, settings.simplify * growth)
        else:
            miss = target - analysis.soften(np.ascontiguousarray(now), 1.5)
            error = grey_of(np.abs(miss) if settings.adds == "all" else miss)
            error *= -1 if settings.adds == "darks" else 1
        if settings.min_size:
            error = analysis.soften(error.clip(0, _LARGEST_ERROR), settings.min_size * growth / 4)
        noise = analysis.value_noise(_FOCUS_SIZE, _FOCUS_STREAM + settings.layer).clip(-2, 2)
        lacking = (error > self.masks(settings.min_error)) & (
            prepared.focus > 0.5 + _FOCUS_NOISE * noise
        )
        return lacking if prepared.region is None else lacking & prepared.region

    def _areas(self, lacking: Mask, target: Floats, min_size: float) -> Numbers:
        """Connected parts of one shape and about one colour, numbered from 1."""
        analysis, colours = self.masks.analysis, self.settings.colours
        keys = analysis.labels.astype(np.int32)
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
        weights = np.exp(-self.settings.lightest * depth)
        goal = _by_area(areas, target * weights[..., None])
        goal /= _by_area(areas, weights)[:, None] + 1e-9
        if self.settings.lightest:
            areas = areas * (np.exp(-depth) < np.exp(-goal.mean(axis=1))[areas] + _RESERVED)
        boxed, broken = (
            _by_area(areas, self._map(amount))
            for amount in (self.settings.boxed, self.settings.broken)
        )
        under = _by_area(areas, dried)
        coats = np.maximum(
            absorbance(from_box(np.exp(-goal), self.box, boxed, broken, rng)) - under, 0
        )
        hue = (under + 0.1) / (under.mean(axis=1, keepdims=True) + 0.1)
        share = _SAME_MARKER * np.minimum(under.mean(axis=1, keepdims=True) / _FULL_COAT, 1)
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


def _by_area(areas: Numbers, image: Floats | Numbers) -> Floats:
    values = image[SAMPLE].reshape(-1, *image.shape[2:])
    return means(areas[SAMPLE].ravel(), values, areas.max() + 1)
