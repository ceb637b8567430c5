"""The tones of a drawing in one colour, which show light and shade more than local colour."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.faces import LOWER_LIP_EDGE, UPPER_LIP_EDGE, corners_of
from artjudge.painter.analysis.image_analysis import mixed
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import Shading

_MASS_RADIUS, _SURROUND_RADIUS, _NEAR_RADIUS, _SPECK_RADIUS = 18, 70, 26, 4  # points
_FLARE = 0.1  # of white: added to both sides of a ratio, so that noise in the blacks is no detail
_DARKEST = 1.7  # times the depth
_DIMMEST_WHITE = 0.6  # the least grey that is taken for white
_DEEPENING = ((0.5, 0.85), (1.0, 2.2))  # mean greys, and the powers that they are raised to
_SUBJECT_GREYS, _MOST_STRETCH = (0.15, 0.92), 2.2
_ALIKE = ((0.08, 0.25), (0.3, 0.0))  # differences of grey, and how much paler the setting is drawn
_FAINT, _USUAL = 0.06, 0.25  # deviations of the details, as logarithms
_GRAIN = 0.12  # the contrast, as a logarithm, under which a speck is no accent
_SKIN_COLOUR = ((0.22, 0.75), (0.68, 0.02))  # greys of lit skin, and their absorbances
_DEEPEST_SHADOW = 0.5  # absorbance, on skin
_CLEARED, _LEAST_WHITE = 0.85, 20  # a share of the tone, and pixels
_DARK_SETTING, _DARK_SKY = (0.16, 0.27), (0.28, 0.4)  # mean greys by night, and by day
_LEAST_SKY = 0.05  # of the picture
_SKY_GLOW = 0.2  # how much paler a night sky is drawn, so that things stand against it
_LEAST_TONE, _LEAST_PATCH = 0.035, 0.025  # absorbance, and a share of the largest patch's tone
_CENTRE_WEIGHT = 10  # how much more a subject counts, away from the edge of the sheet
_MEETING_RADIUS, _PATCH_RADIUS = 20, 6  # points
_FADE_STREAM, _MEETING_STREAM = 24, 27


def drawn_values(grey: Floats, settings: Shading, masks: Masks) -> Floats:
    """The absorbance to draw at each pixel, (H, W), for a picture's sRGB grey."""
    white = max(float(np.percentile(grey[::3, ::3], 97)), _DIMMEST_WHITE)
    exposed = _deepened(_set_off(np.minimum(grey / white, 1), masks), masks)
    values = _light_and_shade(exposed, settings, masks)
    values += masks(settings.accents) * _specks(exposed, masks)
    # The darkest passages approach a limit, and keep the differences inside them.
    limit = _DARKEST * masks(settings.depth) + 1e-3
    values = limit * np.tanh(values / limit)
    if masks.skin.max() > 0.5:
        skin = _skin(grey, white, settings, masks)
        values = mixed(values, skin, 0.85 * np.maximum(masks.face, masks.skin))
        values *= 1 - _CLEARED * _whites(grey, masks)
    values = np.maximum(values, 0) * _attended(settings, masks)
    values = np.maximum(values, settings.night * _darkness_of_night(grey, masks))
    values *= _connected(values, masks)
    return np.asarray(np.maximum(values, masks(settings.least)), np.float32)


def _set_off(grey: Floats, masks: Masks) -> Floats:
    """The subject with a wider range of greys, against a setting that is paler if it was alike."""
    subject, setting = grey[masks.subject > 0.5][::5], grey[masks.subject < 0.5][::5]
    if not subject.size or not setting.size:
        return grey
    dark, middle, lit = np.percentile(subject, (5, 50, 92)).tolist()
    gain = min((_SUBJECT_GREYS[1] - _SUBJECT_GREYS[0]) / (lit - dark + 1e-3), _MOST_STRETCH)
    stretched = max(lit, min(_SUBJECT_GREYS[1], (lit - dark) * gain + dark)) + (grey - lit) * gain
    alike = float(np.interp(abs(middle - float(np.median(setting))), *_ALIKE))
    paler = grey + (1 - grey) * alike * (1 - masks.night) * (1 - masks.sky)
    return mixed(paler, mixed(grey, stretched.clip(0, 1), 0.75), masks.subject)


def _deepened(grey: Floats, masks: Masks) -> Floats:
    """A bright subject or setting is deepened, or little of it would be drawn."""
    subject, setting = (
        float(np.interp(np.average(grey, weights=part + 1e-4), *_DEEPENING))
        for part in (masks.subject, (1 - masks.subject) * (1 - masks.sky))
    )
    return np.asarray(grey ** (setting + (subject - setting) * masks.subject))


def _light_and_shade(grey: Floats, settings: Shading, masks: Masks) -> Floats:
    analysis = masks.analysis
    masses = mixed(
        analysis.spread(grey, _MASS_RADIUS, 0.7), analysis.filled(grey, 2 * _MASS_RADIUS), 0.6
    )
    details = np.log((masses + _FLARE) / (grey + _FLARE))
    # An area is dark partly in itself, and partly against what is around it.
    surround = 0.6 * analysis.soften(grey, _SURROUND_RADIUS) + 0.24
    curve = masks(settings.curve)
    darkness = mixed(
        ramp(masses, 0.9, 0.05) ** curve,
        ramp(masses / surround, 1.5, 0.15) ** (curve + 0.6),
        0.55,
    )
    # An even fill looks mechanical. A dark area is drawn darkest where it meets a light one.
    lighter = analysis.soften(grey, _MEETING_RADIUS) - masses
    meeting = ramp(
        lighter + 0.025 * analysis.value_noise(2 * _MEETING_RADIUS, _MEETING_STREAM), -0.02, 0.16
    )
    darkness *= 1 + masks(settings.fade) * (1.3 * meeting - 1)
    # Faint folds and turns of form are drawn nearly as firmly as strong ones.
    spread = np.sqrt(analysis.soften(details * details, _MASS_RADIUS) + _FAINT**2)
    relief = (details + 0.35 * spread * masks.subject) * (_USUAL / spread) ** 0.8
    depth = masks(settings.depth) * darkness * (1 + 0.6 * details.clip(-2, 1))
    return np.asarray(depth + masks(settings.relief) * relief)


def _specks(grey: Floats, masks: Masks) -> Floats:
    """Small darks with light on both sides. The dark side of an edge is not one."""
    analysis = masks.analysis
    logs = np.log(analysis.soften(grey, 0.7) + _FLARE)
    disc = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE, (2 * round(_SPECK_RADIUS * analysis.zoom) + 1,) * 2
    )
    return (
        np.maximum(
            np.asarray(cv2.morphologyEx(logs, cv2.MORPH_BLACKHAT, disc), np.float32) - _GRAIN, 0
        )
        / 2
    )


def _skin(grey: Floats, white: float, settings: Shading, masks: Masks) -> Floats:
    """Skin is shaded from its own lights, over one even tone for its colour."""
    analysis = masks.analysis
    lit = float(np.percentile(grey[masks.skin > 0.5], 85))
    shadow = settings.modelling * np.log((lit + _FLARE / 2) / (grey + _FLARE / 2))
    shadow = _DEEPEST_SHADOW * np.tanh(shadow / _DEEPEST_SHADOW)
    # Features stay darker than the shadow that they lie in.
    around = analysis.soften(grey, analysis.faces[0].size / analysis.zoom / 14)
    marks = np.log((around + _FLARE) / (grey + _FLARE)).clip(-0.1, 2)
    colour = float(np.interp(lit / white**0.5, *_SKIN_COLOUR))
    return np.asarray(colour + shadow + marks * (0.6 + 1.4 * masks.features))


def _whites(grey: Floats, masks: Masks) -> Floats:
    """The whites of the eyes, and teeth. They are left clear, even in a shadow."""
    whites = np.zeros_like(grey)
    for face in masks.analysis.faces:
        mouth = face.at(UPPER_LIP_EDGE[1:-1] + LOWER_LIP_EDGE[::-1])
        for outline in (*face.eye_outlines(), mouth) if face.is_exact else ():
            area = cv2.fillPoly(
                np.zeros(grey.shape, np.uint8), [corners_of(outline).round().astype(np.int32)], (1,)
            )
            if (inside := grey[area > 0]).size > _LEAST_WHITE:
                dark, bright = np.percentile(inside, (10, 90))
                whites[area > 0] = ramp((inside - dark) / (bright - dark + _FLARE / 2), 0.35, 0.65)
    return whites


def _connected(values: Floats, masks: Masks) -> Floats:
    """0 on small patches of tone that lie apart from the rest, and would describe nothing."""
    near = masks.analysis.soften(values, _PATCH_RADIUS) > _LEAST_TONE
    patches = cv2.connectedComponents(near.view(np.uint8))[1].astype(np.int64)
    weights = values * (1 + _CENTRE_WEIGHT * ramp(masks.analysis.inset, 30, 90) * masks.subject)
    tone = np.bincount(patches.ravel(), weights.ravel())
    kept = tone >= _LEAST_PATCH * tone.max()
    kept[0] = True
    return np.maximum(kept.astype(np.float32)[patches], masks.face)


def _attended(settings: Shading, masks: Masks) -> Floats:
    """The share of its tone that each place gets: less, away from the subject."""
    analysis = masks.analysis
    things = np.maximum(masks.subject, 0.6 * analysis.structure * (1 - masks.backdrop))
    near = analysis.soften(things, _NEAR_RADIUS) + 0.05 * analysis.streaks(14, _FADE_STREAM)
    near = ramp(near, 0.03, 0.35)
    near = np.maximum(mixed(near, analysis.by_shape(near), 0.5), masks.subject)
    return near + (1 - near) * settings.setting


def _darkness_of_night(grey: Floats, masks: Masks) -> Floats:
    """How dark a dark scene's setting is, from 0 to 1. By day it is 0 everywhere."""
    setting = 1 - masks.subject
    night = np.interp(np.average(grey, weights=setting + 1e-4), _DARK_SETTING, (1, 0))
    if masks.sky.mean() > _LEAST_SKY:
        night = max(night, np.interp(np.average(grey, weights=masks.sky), _DARK_SKY, (1, 0)))
    return np.asarray(float(night) * (1 - grey) ** 2 * setting * (1 - _SKY_GLOW * masks.sky))
