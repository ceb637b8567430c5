"""What the recipes share, to turn a picture into what a medium aims at."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.colour import saturated
from artjudge.painter.analysis.contours import Contour, trace_outlines, trace_ridges
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, mixed
from artjudge.painter.strokes.plan import Floats

UMBER = np.array([0.25, 0.16, 0.1], np.float32)
_WARM, _GREEN = np.array([[1.0, 0.1, -1.1], [-0.5, 0.6, -0.3]], np.float32)
HATCHING_ANGLE = -0.95


def portrait(analysis: ImageAnalysis) -> float:
    """How far the picture is a portrait, from 0 to 1."""
    return min(float(analysis.attention.faces.mean()) * 25, 1)


def coverage(analysis: ImageAnalysis, reach: float) -> Floats:
    """How far each part of the sheet is carried, from 0 for bare paper to 1.

    The subject is finished. Its setting is taken up near it and along the main edges, and with
    more `reach`, 0 to 1, in empty places too. It gives out unevenly before the edge of the sheet.
    """
    attention = analysis.attention
    sitter = portrait(analysis)
    near = analysis.soften(
        np.maximum(attention.subject, (1 - 0.8 * sitter) * analysis.structure), 28
    )
    uneven = 0.55 * analysis.value_noise(90, 5) + 0.6 * analysis.streaks(16, 6)
    setting = ramp(2 * near + reach * (1 - 0.2 * sitter) + 0.14 * uneven, 0.25, 0.8)
    setting *= ramp(analysis.inset + 12 * uneven + 26 * reach + 14 * analysis.structure, 18, 58)
    subject = attention.subject * ramp(analysis.inset + 7 * uneven, 0, 26)
    coverage = np.maximum(analysis.spread(np.maximum(setting, subject), 9, 0.3), attention.faces)
    return 1 - analysis.stylisation * (1 - coverage)


def accents(analysis: ImageAnalysis, size: float = 1.0) -> Floats:
    """The small darks that a point or a fine brush picks out, from 0 to 1."""
    grey = grey_of(analysis.picture)
    near, far = analysis.soften(grey, 0.6 * size), analysis.soften(grey, 2.6 * size)
    return ramp((far - near) / (far + 0.2), 0.025, 0.2)


def hints(analysis: ImageAnalysis) -> Floats:
    """Where texture is shown: on what matters, and elsewhere in a few patches."""
    patches = ramp(analysis.value_noise(26, 7) + 2.5 * analysis.importance, 0.9, 1.7)
    return np.maximum(patches, ramp(analysis.importance, 0.4, 0.7))


def outlines(analysis: ImageAnalysis, coverage: Floats | float, least: float) -> list[Contour]:
    """The contours that are worth at least this. The inside of a face is modelled, not outlined."""
    inside = ramp(analysis.soften(analysis.attention.faces, 6), 0.8, 1)
    # A line may run on over bare paper, though not far from a portrait.
    wanted = coverage + (1 - coverage) * 0.4 * (1 - portrait(analysis))
    wanted *= (1 - 0.75 * inside) * (1 - analysis.attention.mouths)
    found = trace_outlines(analysis, wanted * ramp(analysis.inset, 4, 16))
    return [contour for contour in found if contour.salience > least]


def creases(analysis: ImageAnalysis, coverage: Floats, light: bool = False) -> list[Contour]:
    """The lines inside the shapes that are worth drawing. Few in a face are: they age it."""
    attention = analysis.attention
    # Those of a texture with no grain would be cracks, and those beside an edge are its outline.
    wanted = ramp(analysis.coherence(7) + 0.5 * analysis.importance, 0.45, 0.7) * (
        1 - 0.7 * attention.faces
    )
    wanted *= ramp(analysis.soften(analysis.borders, 2), 0.55, 0.25)
    # Teeth are one band of light: a line between two of them reads as a gap.
    wanted = np.maximum(wanted, attention.features) * (1 - 0.8 * attention.mouths)
    found = trace_ridges(analysis, wanted * coverage * ramp(analysis.inset, 4, 16), light)
    return [contour for contour in found if contour.salience > 0.35]


def shading(analysis: ImageAnalysis, key: float) -> Floats:
    """How dark each place is drawn, 0 to 1: by the light on it, more than by its own tone."""
    grey = grey_of(exposed(analysis, key))
    attention = analysis.attention
    # The lightest part of each mass is left as paper.
    around = analysis.soften(grey, 40)
    relative = 1 - np.minimum(grey / (0.42 + 0.66 * around), 1)
    own = (1 - grey) ** 1.8
    modelled = ramp(analysis.soften(grey, 12) - grey, 0, 0.6)
    return np.clip(
        0.6 * relative
        + own * (0.25 + 0.35 * attention.subject)
        + 0.5 * modelled
        + 0.25 * attention.faces * (1 - grey),
        0,
        1,
    )


def slants(analysis: ImageAnalysis, turn: float = 0.0) -> Floats:
    """Hatching runs with the form where that has a grain, and at the hand's own slant elsewhere."""
    slant = HATCHING_ANGLE + turn + 0.3 * analysis.value_noise(55, 8, cv2.INTER_NEAREST)
    return np.where(analysis.coherence(5) > 0.55, analysis.directions(4) + turn / 2, slant)


def flat(analysis: ImageAnalysis, colour: Floats | float) -> Floats:
    return np.broadcast_to(np.float32(colour), analysis.picture.shape)


def drift(analysis: ImageAnalysis, size: float) -> Floats:
    """Slow swings of hue, between warm and cool and between green and violet."""
    hues = (
        analysis.value_noise(size, 2)[..., None] * _WARM
        + analysis.value_noise(size, 3)[..., None] * _GREEN
    )
    return hues * _colourful(analysis)


def broken(analysis: ImageAnalysis, picture: Floats, amount: float) -> Floats:
    """No painter mixes one colour twice alike, so an even area swings in hue and tone."""
    swing = 0.7 * drift(analysis, 30) + analysis.value_noise(22, 4)[..., None]
    return np.clip(picture + amount * swing * (0.2 + 3.2 * picture * (1 - picture)), 0, 1)


def exposed(analysis: ImageAnalysis, key: float) -> Floats:
    """The simple picture, lifted most of the way to a mean tone of `key`, as light comes from the
    paper. The eye discounts the colour of the light, so the brightest things come out near white.
    """
    picture = analysis.simple
    brightest = np.percentile(picture[::4, ::4], 99, axis=(0, 1)).astype(np.float32)
    brightest = np.maximum(
        brightest, max((0.93 + 0.07 * portrait(analysis)) * brightest.max(), 0.7)
    )
    picture = np.minimum(picture / brightest, 1)
    gamma = np.log(key) / np.log(np.clip(picture.mean(), 0.2, key))
    lifted = saturated(np.asarray(picture ** float(gamma**0.7)), float(gamma**-0.4))
    return mixed(analysis.simple, lifted, analysis.stylisation)


def repainted(
    analysis: ImageAnalysis, picture: Floats, span: float, detail: float, warmth: float
) -> Floats:
    """Colour as a painter sees it, where a camera does not.

    The masses keep `span` of their range of tone, and what is inside them `detail` of its own.
    Lights turn warm and shadows cool, by `warmth` in CIELAB's units.
    """
    lab = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab), np.float32)
    light = lab[..., 0].copy()
    masses, mean = analysis.spread(light, 14, 0.6), light.mean()
    lab[..., 0] = mean + span * (masses - mean) + detail * (light - masses)
    lit = np.clip((light - analysis.soften(light, 25)) / 25, -1.3, 1)
    warmth *= _colourful(analysis)
    lab[..., 1] += warmth / 3 * (1 + np.abs(lit))
    lab[..., 2] += warmth * (lit - 0.3)
    attention = np.asarray(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), np.float32)
    return mixed(picture, attention, analysis.stylisation * (1 - 0.6 * analysis.attention.faces))


def muted(picture: Floats, most: float) -> Floats:
    """No pigment is as vivid as a screen. `most` is the spread of the channels that is neared."""
    red, green, blue = cv2.split(picture)
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    return saturated(picture, ((1 + (chroma / most) ** 2) ** -0.5)[..., None])


def backdrop(analysis: ImageAnalysis) -> Floats:
    """How far each shape is only an empty setting, from 0 to 1."""
    empty = ramp(analysis.by_shape(analysis.importance), 0.4, 0.15)
    empty *= ramp(analysis.by_shape(analysis.calm), 0.25, 0.75)
    return analysis.stylisation * empty * ramp(analysis.attention.subject, 0.7, 0.2)


def _colourful(analysis: ImageAnalysis) -> float:
    """0 for a grey picture, which stays grey."""
    return min(1.0, 15 * float(np.ptp(analysis.picture[::4, ::4], axis=2).mean()))


def nearest(colour: Floats, palette: Floats | None) -> Floats:
    return colour if palette is None else palette[np.square(palette - colour).sum(axis=1).argmin()]
