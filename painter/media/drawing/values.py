"""The tones of a drawing in one colour, which show light and shade more than local colour."""

from __future__ import annotations

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.image_analysis import mixed
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import Shading

_MASS_RADIUS, _SURROUND_RADIUS, _NEAR_RADIUS = 18, 70, 26  # points
_FLARE = 0.1  # of white: added to both sides of a ratio, so that noise in the blacks is no detail
_NIGHT = (0.2, 0.08)  # the mean grey from which a setting starts to be, and is, drawn in full
_FADE_STREAM = 24


def drawn_values(grey: Floats, settings: Shading, masks: Masks) -> Floats:
    """The absorbance to draw at each pixel, (H, W), for a picture's sRGB grey."""
    analysis = masks.analysis
    source, grey = grey, np.minimum(grey / max(float(np.percentile(grey[::3, ::3], 97)), 0.6), 1)
    masses = analysis.spread(grey, _MASS_RADIUS, 0.7)
    details = np.log((masses + _FLARE) / (grey + _FLARE))
    surround = mixed(analysis.soften(grey, _SURROUND_RADIUS), np.float32(0.6), 0.4)
    darkness = mixed(
        ramp(masses, 0.9, 0.05) ** settings.curve,
        ramp(masses / surround, 1.5, 0.15) ** (settings.curve + 0.6),
        0.55,
    )
    values = masks(settings.depth) * darkness * (1 + 0.6 * details.clip(-2, 1))
    values += masks(settings.relief) * details
    if masks.skin.max() > 0.5:
        # A face is shaded from its own lights, over one even tone for the colour of its skin.
        lit = float(np.percentile(source[masks.skin > 0.5], 85))
        shadow = settings.modelling * np.log((lit + _FLARE / 2) / (source + _FLARE / 2))
        colour = 0.03 + 0.6 * ramp(np.float32(lit), 0.7, 0.15)
        values = mixed(values, shadow + colour, 0.7 * np.maximum(masks.face, masks.skin))
    return np.asarray(np.maximum(values, 0) * _attended(source, settings, masks), np.float32)


def _attended(grey: Floats, settings: Shading, masks: Masks) -> Floats:
    """The share of its tone that each place gets: less, away from the subject."""
    analysis = masks.analysis
    things = np.maximum(masks.subject, 0.6 * analysis.structure * (1 - masks.backdrop))
    near = analysis.soften(things, _NEAR_RADIUS) + 0.05 * analysis.streaks(14, _FADE_STREAM)
    near = ramp(near, 0.03, 0.35)
    near = np.maximum(mixed(near, analysis.by_shape(near), 0.5), masks.subject)
    setting = 1.001 - masks.subject
    night = ramp((grey * setting).sum() / setting.sum(), *_NIGHT)
    return mixed(np.maximum(np.float32(settings.setting), night), np.float32(1), near)
