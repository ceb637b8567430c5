"""The picture that a style aims at: the source, simplified and adjusted in tone and colour."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.blur import domain_transform
from artjudge.painter.analysis.image_analysis import mixed
from artjudge.painter.media.complexion import complexion
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats, pixels_per_point
from artjudge.painter.styles.schema import Tone

_MASS_RADIUS, _LIGHTING_RADIUS, _DRIFT_SIZE = 14, 25, 36  # points
_BLUR_RADIUS = 30  # points
_RED_STREAM, _YELLOW_STREAM, _TONE_STREAM = 2, 3, 4
_MOST_MODELLING, _DEEPEST_SHADOW = 1.3, 11  # a gain, and L*
_COLOURFUL = 6  # mean chroma: under this a picture counts as grey, and gets no new colour
_GREY_CHROMA = 12  # a colour with less is near grey
_GREYS_NEEDED = (0.05, 0.18)  # shares of the picture: for any correction of its cast, and for all
_WARM_GREY = (1.5, 2.0)  # a* and b*: the greys that are mixed from earth pigments
_YELLOW_GREEN = 15  # b*: a green with less is a blue-green, and stays as it is
_TONE_STEP = 16  # L*
_EDGE_RADIUS, _FORM_RADIUS = 4, 9  # points
_EDGE_STEPS = (0.5, 7)  # L* under its surroundings: where an edge's shadow begins, and is whole
_LEAST_KEPT = 0.4  # of a tone, so that a dark edge keeps its colour
_LIGHT_DIRECTION = (1.0, 0.4)  # to the right, and down
_CAST_TONES = (15, 70)  # L*
_DISTORTION_STREAM, _SHAPE_STREAM = 5, 6
_DISTORTIONS = ((130, 0.75), (45, 0.25))  # the size of the bumps in points, and their share


def distorted(image: Floats, distance: float, seed: int) -> Floats:
    """A picture or a mask, with its parts moved smoothly by about `distance` points."""
    if not distance:
        return image
    height, width = image.shape[:2]
    zoom, rng = pixels_per_point(width, height), np.random.default_rng([seed, _DISTORTION_STREAM])
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    for size, share in _DISTORTIONS:
        cells = [int(side / zoom / size) + 2 for side in (height, width)]
        moves = rng.uniform(-1, 1, (*cells, 2)).astype(np.float32) * (2 * share * distance * zoom)
        places += cv2.resize(moves, (width, height), interpolation=cv2.INTER_CUBIC)
    moved = cv2.remap(image, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.float32).clip(0, 1)


def toned(tone: Tone, masks: Masks) -> Floats:
    """sRGB (H, W, 3). It is the source itself where the analysis has no stylisation."""
    analysis = masks.analysis
    if not analysis.stylisation:
        return analysis.picture
    lab = np.asarray(cv2.cvtColor(_simplified(tone, masks), cv2.COLOR_RGB2Lab), np.float32)
    light, red, yellow = (np.asarray(channel, np.float32) for channel in cv2.split(lab))
    if analysis.faces and tone.modelling:
        shadow = _skin_shadow(light, tone.modelling, masks)
        # Light scatters inside skin, so its shadows are redder than its lights.
        richer = 1 + np.maximum(shadow, 0) / 20
        light -= shadow
        red *= richer
        yellow *= richer
    lab = np.dstack([_lightness(light, tone, masks), *_chroma(light, red, yellow, tone, masks)])
    if analysis.faces and tone.complexion:
        lab += tone.complexion * complexion(lab, analysis)
    if tone.shape_drift:
        lab = mixed(lab, lab + _shape_shifts(np.hypot(red, yellow), masks), masks(tone.shape_drift))
    styled = np.asarray(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), np.float32)
    return mixed(analysis.picture, styled, analysis.stylisation)


def _simplified(tone: Tone, masks: Masks) -> Floats:
    analysis, detail = masks.analysis, masks(tone.detail)
    picture = mixed(analysis.masses, analysis.smooth, np.minimum(2 * detail, 1))
    picture = mixed(picture, analysis.picture, np.maximum(2 * detail - 1, 0))
    if tone.blur:
        # Weighted by the setting, so that the subject's colours do not spread into it.
        setting = (1.001 - masks.subject)[..., None]
        soft = analysis.spread(picture * setting, _BLUR_RADIUS, 1.2)
        soft /= analysis.spread(setting, _BLUR_RADIUS, 1.2)
        picture = mixed(picture, soft.clip(0, 1), masks(tone.blur) * (1 - masks.subject))
    if analysis.faces and tone.skin_smoothing:
        # The mask is part of the guide, so that lips and brows do not bleed into the skin.
        guide = analysis.smooth + 0.3 * masks.skin[..., None]
        planes = domain_transform(picture, guide, analysis.faces[0].size / 14, 0.16)
        picture = mixed(picture, planes, tone.skin_smoothing * masks.skin)
    return picture.astype(np.float32)


def _skin_shadow(light: Floats, deviation: float, masks: Masks) -> Floats:
    """The L* to subtract, to deepen the shading that skin has. Its mean on a face is about 0."""
    analysis, skin = masks.analysis, masks.skin
    radius = analysis.faces[0].size / analysis.zoom / 3
    mean = analysis.soften(light * skin, radius) / (analysis.soften(skin, radius) + 1e-3)
    shading = (mean - light) * skin
    own = np.sqrt(np.square(shading).sum() / (skin.sum() + 1))
    gain = min(max(deviation / (float(own) + 0.1) - 1, 0), _MOST_MODELLING)
    return np.asarray(_DEEPEST_SHADOW * np.tanh(gain * shading / _DEEPEST_SHADOW))


def _lightness(source: Floats, tone: Tone, masks: Masks) -> Floats:
    analysis = masks.analysis
    masses, mean = analysis.spread(source, _MASS_RADIUS, 0.6), source.mean()
    details = (source - masses) * masks(tone.detail_contrast)
    brightest = float(np.percentile(source[::4, ::4], 97))
    gain = min(100 / max(brightest, 1), tone.white_gain)
    moved = np.clip((mean + tone.mass_contrast * (masses - mean)) * gain, 0, 100)
    moved += masks(tone.lift) * np.sin(moved * np.float32(np.pi / 100))
    if tone.tone_drift:
        moved += masks(tone.tone_drift) * analysis.value_noise(0.7 * _DRIFT_SIZE, _TONE_STREAM)
    most = masks(tone.max_shift)
    light = np.clip(masses + np.clip(moved - masses, -most, most) + details, 0, 100)
    if tone.grouping:
        turn = np.float32(2 * np.pi / _TONE_STEP)
        light -= masks(tone.grouping) * np.sin(light * turn) / turn
    if tone.edge_shadow:
        # On the darker side of an edge only, so that the lighter side stays crisp.
        step = ramp(analysis.soften(masses, _EDGE_RADIUS) - masses, *_EDGE_STEPS)
        light = np.maximum(light - masks(tone.edge_shadow) * step, _LEAST_KEPT * light)
    if tone.side_light:
        light *= 1 - masks(tone.side_light) * _turned_away(masks)
    light -= (100 - tone.lightest) * np.square(ramp(light, 50, 100))
    light += masks(tone.darkest) * np.square(ramp(light, 60, 0))
    return np.asarray(light, np.float32)


def _turned_away(masks: Masks) -> Floats:
    """1 on the side of the subject that a light from the upper left would not reach."""
    analysis, (right, down) = masks.analysis, _LIGHT_DIRECTION
    rounded = analysis.soften(masks.subject, _FORM_RADIUS)
    rise = right * cv2.Scharr(rounded, -1, 1, 0) + down * cv2.Scharr(rounded, -1, 0, 1)
    # Scharr's kernel gives 32 times the slope.
    return masks.subject * ramp(rise * (_FORM_RADIUS * analysis.zoom / 32), -0.04, -0.2)


def _colourful(chroma: Floats) -> float:
    return min(float(chroma.mean()) / _COLOURFUL, 1)


def _shape_shifts(chroma: Floats, masks: Masks) -> Floats:
    """A random change of L*, a* and b* for each shape, as when its colour is mixed by eye."""
    labels, colourful = masks.analysis.labels, _colourful(chroma)
    draws = masks.analysis.choice(_SHAPE_STREAM).standard_normal((labels.max() + 1, 3))
    return (draws.clip(-1.5, 1.5) * (1, 0.7 * colourful, colourful)).astype(np.float32)[labels]


def _cast(light: Floats, red: Floats, yellow: Floats, colourful: float) -> list[float]:
    """The a* and b* by which the picture's light greys differ from a painter's."""
    greyness = np.exp(-np.hypot(red, yellow) / _GREY_CHROMA)
    # Without greys to show it, a meadow would be taken for a green cast.
    evidence = np.interp(greyness.mean(), _GREYS_NEEDED, (0, 1))
    return [
        float(evidence * (np.average(channel, weights=greyness * light + 1e-6) - colourful * grey))
        for channel, grey in zip((red, yellow), _WARM_GREY, strict=True)
    ]


def _chroma(light: Floats, red: Floats, yellow: Floats, tone: Tone, masks: Masks) -> list[Floats]:
    """The new a* and b*."""
    analysis, chroma = masks.analysis, np.hypot(red, yellow)
    colourful = _colourful(chroma)
    if tone.neutral:
        # A cast is in the light, so it fades in the shadows.
        removed = masks(tone.neutral) * ramp(light, *_CAST_TONES)
        cast = _cast(light[::4, ::4], red[::4, ::4], yellow[::4, ::4], colourful)
        red, yellow = red - removed * cast[0], yellow - removed * cast[1]
        chroma = np.hypot(red, yellow)
    if tone.olive:
        red = red - masks(tone.olive) * np.minimum(red, 0) * ramp(yellow, 0, _YELLOW_GREEN)
    gain = masks(tone.saturation)
    if tone.grey_colour:
        gain = gain * (1 + masks(tone.grey_colour) * np.exp(-chroma / _GREY_CHROMA))
    gain = gain / np.sqrt(np.hypot(1, np.square(gain * chroma / tone.max_chroma)))
    red, yellow = red * gain, yellow * gain + colourful * masks(tone.warmth)
    if tone.warm_cool:
        lit = (light - analysis.soften(light, _LIGHTING_RADIUS)) / 25 + (light - 50) / 80
        swing = colourful * masks(tone.warm_cool) * lit.clip(-1, 1)
        red, yellow = red + np.abs(swing) / 3, yellow + swing
    if tone.hue_drift:
        # White stays white: the drift is in the paint, not in the paper.
        drift = colourful * masks(tone.hue_drift) * ramp(light, 100, 80)
        red = red + 0.7 * drift * analysis.value_noise(_DRIFT_SIZE, _RED_STREAM)
        yellow = yellow + drift * analysis.value_noise(_DRIFT_SIZE, _YELLOW_STREAM)
    return [red.astype(np.float32), yellow.astype(np.float32)]
