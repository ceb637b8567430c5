"""Which parts of the sheet are painted, and which are left bare."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.media.brush_marks import BLUNT, Brushwork, Marks
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import Coverage

_WAVES_STREAM, _STREAKS_STREAM, _MARGINS_STREAM, _MARKS_STREAM = 5, 6, 10, 31
_VIGNETTE_STREAM, _LEAST_VIGNETTE, _LEAN = 33, 0.4, 0.25
_MAYBE_SKY = (0.1, 0.35)  # of the mask
_MOST_SKY_SHIFT = 6  # L*
_TO_THE_EDGE = 0.2  # the chance that a side has no margin
_FADE, _THINNING_RADIUS, _VIGNETTE_RADIUS = 12, 22, 45  # points
_DARK_SCENE = (72, 58)  # mean differences from the ground, with no vignette and with all of it


def painted_area(settings: Coverage, masks: Masks, ground: Floats, monochrome: bool) -> Floats:
    """(H, W), from 0 for bare ground to 1.

    Bare ground lightens a picture, so a dark area is never left out, and has a narrower margin.
    """
    analysis = masks.analysis
    if not analysis.stylisation or not (settings.margin or settings.omit or settings.vignette):
        return np.ones(analysis.picture.shape[:2], np.float32)
    lab, bare = (
        cv2.cvtColor(image, cv2.COLOR_RGB2Lab) for image in (analysis.masses, ground[None, None])
    )
    channels = np.array([[1, 0, 0] if monochrome else [1, 0.5, 0.5]], np.float32)
    difference = np.asarray(np.sqrt(cv2.transform(np.square(lab - bare), channels)), np.float32)
    uneven = 0.55 * analysis.value_noise(90, _WAVES_STREAM) + 0.6 * analysis.streaks(
        16, _STREAKS_STREAM
    )
    rng = analysis.choice(_MARGINS_STREAM)
    margins = settings.margin * rng.uniform(0.25, 1, 4) * (rng.random(4) > _TO_THE_EDGE)
    roughness, reach = rng.uniform(0.15, 0.55), rng.uniform(0.6, 1.4)

    # A sky keeps its tone, and a dark scene its darkness. A foreground may stop short.
    cost = np.maximum(difference * (0.6 + 0.9 * masks.backdrop), 2.5 * difference.mean() - 90)
    spare = np.minimum(2 * settings.max_difference / (analysis.soften(cost, 20) + 1), 1)
    spare *= (1 - 0.6 * masks.subject) * np.maximum(1 + roughness * uneven, 0)
    rows, columns = (
        np.arange(side, dtype=np.float32)[:, None] / analysis.zoom for side in difference.shape
    )
    painted = np.ones_like(difference)
    for margin, distance in zip(
        margins.tolist(), (rows, rows[::-1], columns.T, columns[::-1].T), strict=True
    ):
        if margin:
            painted *= ramp(distance - margin * spare, -_FADE / 2, _FADE / 2)

    near = analysis.soften(np.maximum(masks.subject, analysis.structure * (1 - masks.backdrop)), 26)
    empty = ramp(3 * near * reach + 0.16 * uneven, 1.2 * settings.omit, 1.2 * settings.omit - 0.45)
    pale = ramp(difference, 1.3 * settings.max_difference, 0.8 * settings.max_difference)
    painted *= 1 - min(3 * settings.omit, 1) * empty * pale * (1 - masks.subject)
    if settings.vignette:
        painted *= _around_subject(settings.vignette, masks, difference, uneven)
    if not monochrome:
        painted = with_sky(painted, _possible_sky(masks), np.abs(lab[..., 0] - bare[..., 0]))
    if settings.brush and painted.min() < 0.5:
        painted = _in_marks(painted, settings.brush, masks)
    return 1 - analysis.stylisation * (1 - np.maximum(painted, masks.face))


def paint_strength(settings: Coverage, masks: Masks, painted: Floats, monochrome: bool) -> Floats:
    """What multiplies the absorbance of transparent paint, (H, W), given the `painted_area`."""
    strength = painted if monochrome else ramp(painted, 0.4, 0.6)
    if not settings.thinning:
        return strength
    kept = np.maximum(np.maximum(masks.subject, _possible_sky(masks)), masks.night)
    outer = ramp(masks.analysis.soften(painted, _THINNING_RADIUS), 0.95, 0.4)
    return strength * (1 - settings.thinning * outer * (1 - kept))


def _around_subject(most: float, masks: Masks, difference: Floats, uneven: Floats) -> Floats:
    """0 on a share of the setting, up to `most`, that is far from the subject and the main edges.

    The seed chooses the share, and one side toward which the paint runs on.
    """
    analysis = masks.analysis
    rng = analysis.choice(_VIGNETTE_STREAM)
    share = most * rng.uniform(_LEAST_VIGNETTE, 1) * float(ramp(difference.mean(), *_DARK_SCENE))
    share *= 1 - float(masks.subject.mean())
    if not share:
        return np.ones_like(difference)
    near = analysis.soften(np.maximum(masks.subject, 0.6 * analysis.structure), _VIGNETTE_RADIUS)
    near = near / (near.max() + 1e-6) + 0.7 * ramp(analysis.inset, 0, 110) + masks.subject
    down, across = (np.linspace(-0.5, 0.5, side, dtype=np.float32) for side in near.shape)
    slope = _LEAN * np.exp(2j * np.pi * rng.random())
    near += 0.04 * uneven + float(slope.real) * across + float(slope.imag) * down[:, None]
    cut = float(np.quantile(near[::4, ::4], share))
    return ramp(near, cut - 0.04, cut + 0.04)


def _possible_sky(masks: Masks) -> Floats:
    """The mask misses parts of a deep blue sky, so any empty setting at its height counts too."""
    sky = ramp(masks.sky, *_MAYBE_SKY)
    rows = np.maximum.accumulate(sky.mean(axis=1)[::-1])[::-1] > _MAYBE_SKY[0]
    return np.maximum(sky, masks.backdrop * rows[:, None])


def with_sky(painted: Floats, sky: Floats, difference: Floats) -> Floats:
    """The whole sky is painted, if its bare parts would move its mean L* too far."""
    shift = ((1 - painted) * difference * sky).sum() / (sky.sum() + 1)
    return np.maximum(painted, sky) if shift > _MOST_SKY_SHIFT else painted


def _in_marks(painted: Floats, width: float, masks: Masks) -> Floats:
    """The same area, made of whole marks of a broad brush, which stop at the subject."""
    analysis = masks.analysis
    widths = np.full_like(painted, width * analysis.zoom)
    work = Brushwork(widths, analysis.directions(25, 0.1), (2, 6), 0.1, 3, profile=BLUNT)
    marks = Marks(work, painted > 0.5, analysis.choice(_MARKS_STREAM))
    subject = masks.subject > 0.5
    marked = marks.covering(painted, subject.view(np.uint8), 0.8)
    inner = np.where(subject, painted > 0.5, analysis.soften(painted, width / 2) > 0.8)
    return (marked | inner).astype(np.float32)
