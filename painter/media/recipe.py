"""Apply a style to one picture: its ground, its goal, and each pass's target and directions."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, cached_property

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import absorbance, as_ground
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.media import Medium
from artjudge.painter.media.colouring.areas import Colouring, for_few_strokes
from artjudge.painter.media.colouring.objects import object_labels
from artjudge.painter.media.colouring.scribbles import Numbers
from artjudge.painter.media.coverage import paint_strength, painted_area
from artjudge.painter.media.drawing.features import without_catchlights
from artjudge.painter.media.drawing.hatching import Hatching
from artjudge.painter.media.drawing.values import drawn_values
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.paints import opaque_pigments, transparent_pigments
from artjudge.painter.media.passes import PreparedPass, Recipe, Washing
from artjudge.painter.media.stroke_flow import along_surfaces
from artjudge.painter.media.tones import toned
from artjudge.painter.media.tracing import Tracer
from artjudge.painter.strokes.plan import Floats, Tool
from artjudge.painter.styles.schema import (
    BrushPass,
    Coverage,
    HatchPass,
    LinePass,
    Pass,
    ScribblePass,
    Style,
    Tone,
    WashPass,
)

_GROUND_STREAM, _SLANT_STREAM, _SLANTS_STREAM = 14, 15, 8
_WARMER = np.array([0.1, -0.25, -1.0], np.float32)
_SLANTS = (-1.2, -0.7)  # radians: a right hand's hatching
_FLATTEN_RADIUS, _SHARPEN_RADIUS = 9, 2.6  # points
_THRESHOLD_RAMP = 0.04  # absorbance
_MOST_ABSORBANCE = 2.9
_COLOURED_STRONGEST = 2.2
_CLOSE_COPY = 0.5  # stylisation
_FEW_STROKES = 0.2  # of the style's: too few to colour areas in, so each is searched for
_PLAIN_KEYS = ("width", "aspect", "turn", "bend", "strength", "covers", "alone", "clipped")


def prepare(
    style: Style, medium: Medium, analysis: ImageAnalysis, palette: Floats | None
) -> Recipe:
    """`palette` is the user's colours, (count, 3) sRGB, in place of the style's."""
    paints = np.array(style.paint.colours, np.float32).reshape(-1, 3)
    strongest = style.paint.strongest if medium.glazing else 1.0
    monochrome = len(paints) == 1 and medium.glazing
    if monochrome and palette is not None:
        # Coloured pencils and inks keep the picture's tones, as the other colour media do.
        coverage = replace(style.coverage, max_difference=Coverage.max_difference)
        style = replace(
            style, tone=replace(style.tone, max_shift=Tone.max_shift), coverage=coverage
        )
        monochrome, strongest = False, max(strongest, _COLOURED_STRONGEST)
    targets = _Targets(style, medium, analysis, palette, monochrome)
    passes = sorted(style.passes.values(), key=lambda settings: settings.layer)
    if not medium.glazing and not analysis.stylisation:
        passes = [_unstyled(settings) for settings in passes if isinstance(settings, BrushPass)]
    pigments = None
    if any(isinstance(settings, BrushPass) and settings.purity for settings in passes):
        choose = transparent_pigments if medium.glazing else opaque_pigments
        pigments = choose(targets.goal, analysis.weights, style.paint.pigments)
    return Recipe(
        ground=as_ground(targets.ground),
        goal=targets.goal,
        passes=[targets.prepared(settings) for settings in passes if settings.share],
        opacity=style.paint.opacity,
        strongest=strongest,
        paints=paints if len(paints) else None,
        fills_voids=medium.fills_voids,
        pigments=pigments,
        hue_swing=style.paint.hue_swing * analysis.stylisation,
    )


def _unstyled(settings: BrushPass) -> BrushPass:
    """The same everywhere, and aimed at the picture itself, so that no mask need be computed."""
    blend = settings.blend.get("base", 0) if isinstance(settings.blend, dict) else settings.blend
    plain = replace(settings, blend=blend, load=1, focus=1, scatter=0, purity=0, min_step=0)
    plain = replace(plain, flow="form" if settings.flow == "surface" else settings.flow)
    return replace(plain, flatten=0, sharpen=0, gain=1, threshold=0, tint_share=0)


class _Targets:
    """Targets are sRGB for an opaque medium, and absorbances over the ground for a transparent."""

    def __init__(
        self,
        style: Style,
        medium: Medium,
        analysis: ImageAnalysis,
        palette: Floats | None,
        monochrome: bool,
    ) -> None:
        self.analysis, self.glazing = analysis, medium.glazing
        self.box = np.array(style.paint.box, np.float32).reshape(-1, 3)
        self.budget = analysis.strokes / style.strokes
        self.few_strokes = self.budget < _FEW_STROKES
        self.masks = masks = Masks(analysis)
        picture = toned(style.tone, masks)
        self.ground = self._ground(style, picture, None if self.glazing else palette)
        self.painted = painted = painted_area(style.coverage, masks, self.ground, monochrome)
        self.tracer, self.directions = Tracer(masks, painted), cache(self._directions)
        if not self.glazing:
            self.goal = mixed(
                np.broadcast_to(self.ground, picture.shape), picture, ramp(painted, 0.3, 0.6)
            )
            return
        if monochrome:
            grey = absorbance(grey_of(picture))
            if style.shading.depth:
                drawn = drawn_values(grey_of(picture), style.shading, masks)
                grey = mixed(grey, drawn, analysis.stylisation)
            goal = np.dstack([grey] * 3)
        else:
            goal = absorbance(np.minimum(picture / np.maximum(self.ground, 0.01), 1))
        goal = np.minimum(goal, _MOST_ABSORBANCE)
        if reserve := style.tone.reserve * analysis.stylisation:
            kept = np.maximum(ramp(goal.mean(axis=2), reserve / 3, reserve), masks.skin)
            goal *= kept[..., None]
        self.goal = goal * paint_strength(style.coverage, masks, painted, monochrome)[..., None]

    def prepared(self, settings: BrushPass | LinePass) -> PreparedPass:
        if isinstance(settings, ScribblePass) and self.few_strokes:
            settings = for_few_strokes(settings, self.glazing)
        masks, target = self.masks, self._target(settings)
        common = PreparedPass(
            role=settings.role,
            layer=settings.layer,
            share=settings.share,
            tool=Tool[settings.tool.upper()],
            target=target,
            directions=self.painted,
            blend=masks(settings.blend),
            load=masks(settings.load),
        )
        if isinstance(settings, LinePass):
            if settings.lines == "irises":
                common = replace(
                    common, target=without_catchlights(target, self.analysis, self.glazing)
                )
            # Traced paint covers what the search got right, so a close copy has less of it.
            covering = settings.role == "drawing" and not self.glazing
            share = settings.share * (self.analysis.stylisation**2 if covering else 1)
            return replace(common, share=share, lines=self.tracer.strokes(settings))
        directions = self.directions(settings.flow, settings.flow_radius, settings.flow_freedom)
        if isinstance(settings, HatchPass):
            flow = self.directions("form", settings.flow_radius, 0.0)
            common = replace(common, hatching=Hatching(settings, masks, flow))
        stylisation = self.analysis.stylisation
        focus = 1 - stylisation * (1 - masks(settings.focus))
        return replace(
            common,
            washing=Washing(settings, masks, self.painted, self.budget)
            if isinstance(settings, WashPass)
            else None,
            directions=directions + np.float32(settings.flow_offset),
            load=common.load if self.glazing else 1 - stylisation * (1 - common.load),
            scatter=masks(settings.scatter) * stylisation,
            colouring=self._colouring(settings),
            purity=masks(settings.purity),
            size_variety=settings.size_variety**stylisation,
            min_step=masks(settings.min_step) * stylisation,
            tolerance=settings.tolerance * stylisation,
            focus=focus * ramp(self.painted, 0.2, 0.5),
            **{key: getattr(settings, key) for key in _PLAIN_KEYS},
        )

    @cached_property
    def _objects(self) -> Numbers:
        return object_labels(self.masks)

    def _colouring(self, settings: BrushPass) -> Colouring | None:
        close_copy = self.analysis.stylisation <= _CLOSE_COPY
        if isinstance(settings, ScribblePass) and not (close_copy or self.few_strokes):
            return Colouring(settings, self.masks, self._objects, self.box, self.glazing)
        return None

    def _ground(self, style: Style, picture: Floats, palette: Floats | None) -> Floats:
        settings, analysis = style.ground, self.analysis
        colour = np.array(settings.colour, np.float32)
        colour += settings.variation * analysis.choice(_GROUND_STREAM).uniform(-1, 1) * _WARMER
        # With few strokes or little stylisation, the ground that shows must not stand out.
        own = analysis.stylisation * min(analysis.strokes / style.strokes, 1)
        share = 1 - (1 - settings.picture_share) * own if settings.picture_share else 0
        colour = mixed(colour, picture[::4, ::4].mean(axis=(0, 1)), share).clip(0, 1)
        if palette is None:
            return colour.astype(np.float32)
        return np.asarray(palette[np.square(palette - colour).sum(axis=1).argmin()])

    @cached_property
    def _flat(self) -> Floats:
        return self.analysis.filled(self.goal, _FLATTEN_RADIUS)

    @cached_property
    def _details(self) -> Floats:
        return self.goal - self.analysis.soften(self.goal, _SHARPEN_RADIUS)

    def _target(self, settings: Pass) -> Floats:
        """The goal itself, not a copy, for a pass that changes nothing: descent groups by that."""
        masks, target = self.masks, self.goal
        amount = 1.0 if self.glazing else self.analysis.stylisation
        if settings.flatten:
            target = mixed(target, self._flat, masks(settings.flatten) * amount)
        if settings.sharpen:
            target = mixed(target, target + self._details, masks(settings.sharpen) * amount)
            target = target.clip(0, _MOST_ABSORBANCE if self.glazing else 1)
        if settings.gain != 1 or settings.threshold or settings.depth != Pass.depth:
            deepened = self._deepened(target if self.glazing else absorbance(target), settings)
            target = deepened if self.glazing else mixed(target, np.exp(-deepened), amount)
        if settings.tint_share and (amount or isinstance(settings, LinePass)):
            tint = np.array(settings.tint, np.float32)
            tint = np.broadcast_to(absorbance(tint) if self.glazing else tint, target.shape)
            target = mixed(target, tint, masks(settings.tint_share))
        return np.asarray(target, np.float32)

    def _deepened(self, absorbed: Floats, settings: Pass) -> Floats:
        absorbed = absorbed + np.float32(1e-3)
        depth = np.asarray(cv2.transform(absorbed, np.full((1, 3), 1 / 3)), np.float32)
        wanted = np.clip(depth * self.masks(settings.gain), *settings.depth)
        if settings.threshold:
            over = self.analysis.soften(depth, 0.8) - self.masks(settings.threshold)
            wanted *= ramp(over, -_THRESHOLD_RAMP, _THRESHOLD_RAMP)
        return absorbed * (wanted / depth)[..., None]

    def _directions(self, flow: str, radius: float, freedom: float) -> Floats:
        analysis = self.analysis
        if flow == "form":
            return analysis.directions(radius, freedom)
        if flow == "surface":
            return along_surfaces(analysis.directions(radius, freedom), self.masks)
        if flow == "shape":
            return analysis.main_angles()
        slant = analysis.choice(_SLANT_STREAM).uniform(*_SLANTS)
        slants = slant + freedom * analysis.value_noise(55, _SLANTS_STREAM, cv2.INTER_NEAREST)
        grain = analysis.coherence(5) + 0.25 * self.masks.subject
        has_grain = (grain > 0.55) & (self.masks.skin < 0.5)
        return np.where(has_grain, analysis.directions(radius), slants).astype(np.float32)
