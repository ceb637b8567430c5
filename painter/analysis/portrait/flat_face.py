"""A face in flat shapes of its own colours. Colours are CIELAB, and lengths are in pixels."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from artjudge.painter.analysis import faces
from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.analysis.faces import Face, corners_of
from artjudge.painter.analysis.portrait.square import (
    area,
    distances,
    fill,
    line,
    mean_colour,
    under,
)
from artjudge.painter.strokes.plan import Floats

# Landmarks by their number in the mesh.
_CHEEK_APPLES = (205, 425)
_NOSE_SIDES = (
    (193, 122, 196, 236, 134, 220, 64, 129, 126, 188),
    (417, 351, 419, 456, 363, 440, 294, 358, 355, 412),
)
_UNDER_NOSE = (98, 240, 44, 1, 274, 460, 327, 326, 2, 97)
_NOSTRIL_HOLES = ((59, 79, 20, 60, 75), (289, 309, 250, 290, 305))
_UPPER_LIP = (61, 40, 37, 0, 267, 270, 291, 310, 13, 80)
_LOWER_LIP = (78, 88, 14, 318, 308, 321, 314, 84, 91)
_UNDER_LIP = (181, 17, 405, 313, 18, 83)
_MIDDLE = 4  # of a lid's landmarks

# Each part's colour: gains on the L*, a* and b* of the skin, the lips or the part itself.
_NOSE_SHADOW, _UNDER_NOSE_SHADOW, _UNDER_LIP_SHADOW = (0.89, 1, 1), (0.84, 1, 1), (0.9, 1, 1)
_NOSTRIL, _BROW, _IRIS = (0.72, 1.2, 1), (0.88, 1, 1), (0.85, 1, 1)
_UPPER_LIP_GAIN, _LOWER_LIP_GAIN = (0.84, 1.1, 1), (1.06, 1.05, 1)
_LIP_LINE, _OPEN_MOUTH = (0.5, 0.9, 0.9), (0.45, 0.7, 0.7)
_UPPER_LID, _LOWER_LID, _CREASE = (0.22, 0.5, 0.5), (0.8, 1.1, 1), (0.84, 1.05, 0.95)
_WHITE_GAIN, _PUPIL = (0.95, 0.35, 0.35), (10, 0, 0)
_EYE_WHITE_LIFT, _TEETH_LIFT, _LIGHTEST_WHITE, _LIGHTEST_IRIS = 8, 12, 86, 42  # L*

_SKIN_RADIUS, _KEPT_DETAIL = 6, 0.35
_SKIN_SPREAD, _SKIN_SHADING = (8, 14, 17), 0.5  # L*, a*, b*; and a further share of its own L*
_NOT_SKIN = (1.45, 1.1)  # in those spreads
_THIN_DARK = (0.65, 0.82)  # of the L* around: a darker line is a hair, or the rim of glasses
_PLANE_STEP, _PLANE_CONTRAST, _PLANES = 9.0, 1.25, (-4, 1)  # L*; a gain; steps from the cheek's
_BLUSH, _BLUSH_RADIUS, _NOSE_BLUSH_RADIUS = (3, 7), 24, 10  # a*
_SHADOW_COOLING, _FULL_COLOUR = 2.5, 14  # b* a step; the chroma under which skin counts as grey
_GLINT_REACH, _LEAST_GLINT = 7, 18  # pixels, and L*
_IRIS_RADIUS, _LEAST_EYE_WIDTH = 7.4, 14
_SHUT, _LEAST_OPENING = 0.14, 0.27  # of an eye's width: a squint is opened, a shut eye is not
_HIDDEN_EYE, _LEAST_EYE_CONTRAST = 0.33, 3  # of the cheek's L*, and a deviation of L*
_LEAST_OPEN_MOUTH, _TEETH = 80, (0.62, 0.72)  # square pixels, and shares of the cheek's L*


def flattened(square: Floats, face: Face, rng: np.random.Generator) -> tuple[Floats, Face]:
    """The sRGB square with its face in flat shapes, and the landmarks of those shapes."""
    lab = np.asarray(cv2.cvtColor(square, cv2.COLOR_RGB2Lab), np.float32)
    cheek = np.median(under(lab, face.at(faces.CHEEKS)), axis=0)
    eyes = [side for side in range(2) if _eye_shows(lab, face, side, cheek)]
    features = np.max(
        [area(face.at(faces.LIPS), 3), *(area(face.eye_outlines()[side], 4) for side in eyes)], 0
    )
    skin = _bare_skin(lab, face, cheek)
    weight = (skin * (1 - features))[..., None] + 1e-3
    even = blurred(lab * weight, _SKIN_RADIUS) / blurred(weight, _SKIN_RADIUS)[..., None]
    planes = _planes(even, face, cheek, rng) + _KEPT_DETAIL * (lab - even) * weight
    flat = lab + (planes - lab) * blurred(np.maximum(skin, features), 1.2)[..., None]
    _draw_nose(flat, lab, face, skin)
    _draw_mouth(flat, lab, face, cheek)
    # Eyes move together, so both get the mean of their two directions.
    gaze = sum(_gaze(lab, face, side) for side in eyes) / max(len(eyes), 1)
    for side in eyes:
        face = _opened(face, side)
        _draw_eye(flat, lab, face, side, gaze, mean_colour(even, area(face.eye_outlines()[side])))
    return np.asarray(cv2.cvtColor(flat.astype(np.float32), cv2.COLOR_Lab2RGB), np.float32), face


def _bare_skin(lab: Floats, face: Face, cheek: Floats) -> Floats:
    """Hair, a beard and glasses are not skin, and are left as they are."""
    spread = np.array(_SKIN_SPREAD, np.float32) + np.array([_SKIN_SHADING * cheek[0], 0, 0])
    apart = np.sqrt(np.square(lab - cheek) @ spread**-2).astype(np.float32)
    light = lab[..., 0].copy()
    hull = cv2.convexHull(corners_of(face.landmarks))[:, 0] @ np.array([1, 1j])
    coloured_alike = ramp(blurred(apart, 1), *_NOT_SKIN)
    return (
        area(hull) * coloured_alike * ramp(light / (blurred(light, _SKIN_RADIUS) + 1), *_THIN_DARK)
    )


def _planes(even: Floats, face: Face, cheek: Floats, rng: np.random.Generator) -> Floats:
    """Skin in steps of tone, redder on the cheeks and the nose, and cooler in the shadows."""
    light = _PLANE_CONTRAST * (even[..., 0] - cheek[0]) / _PLANE_STEP
    steps = np.clip(np.floor(light) + ramp(light % 1, 0.4, 0.6), *_PLANES)
    colourful = min(np.hypot(*cheek[1:]) / _FULL_COLOUR, 1)
    spots = [(apple, _BLUSH_RADIUS) for apple in face.at(_CHEEK_APPLES)]
    spots.append((face.at(faces.NOSE_TIP)[0], _NOSE_BLUSH_RADIUS))
    blush = np.max([ramp(distances(place), radius, radius / 4) for place, radius in spots], 0)
    red, yellow = np.moveaxis(even[..., 1:] + cheek[1:], 2, 0) / 2
    return np.dstack(
        [
            cheek[0] + steps * _PLANE_STEP,
            red + colourful * rng.uniform(*_BLUSH) * (blush - blush[blush > 0].mean() / 2),
            yellow + colourful * _SHADOW_COOLING * (1 + np.maximum(steps, -2)),
        ]
    )


def _draw_nose(flat: Floats, lab: Floats, face: Face, skin: Floats) -> None:
    sides = (area(face.at(side)) for side in _NOSE_SIDES)
    for shadow, gain in (
        (min(sides, key=lambda side: mean_colour(lab, side)[0]), _NOSE_SHADOW),
        (area(face.at(_UNDER_NOSE)), _UNDER_NOSE_SHADOW),
        (area(face.at(_UNDER_LIP)), _UNDER_LIP_SHADOW),
    ):
        fill(flat, shadow * skin, mean_colour(flat, shadow * skin) * gain)
    for hole in _NOSTRIL_HOLES:
        nostril = area(face.at(hole), 1)
        fill(flat, nostril, mean_colour(lab, nostril) * _NOSTRIL)


def _draw_mouth(flat: Floats, lab: Floats, face: Face, cheek: Floats) -> None:
    upper, lower = area(face.at(_UPPER_LIP), 1), area(face.at(_LOWER_LIP), 1)
    gap = area(face.at(faces.UPPER_LIP_EDGE + faces.LOWER_LIP_EDGE[::-1]))
    lip = mean_colour(lab, np.maximum(upper, lower) * (1 - gap))
    fill(flat, lower, lip * _LOWER_LIP_GAIN)
    fill(flat, upper, lip * _UPPER_LIP_GAIN)
    if gap.sum() > _LEAST_OPEN_MOUTH:
        # Teeth are one light shape.
        teeth = gap * ramp(blurred(lab[..., 0] / (cheek[0] + 1), 2.5), *_TEETH)
        fill(flat, gap, lip * _OPEN_MOUTH)
        fill(flat, teeth, _white(cheek, _TEETH_LIFT))
    fill(flat, line(face.at(faces.UPPER_LIP_EDGE[::2])), lip * _LIP_LINE)


def _draw_eye(
    flat: Floats, lab: Floats, face: Face, side: int, gaze: complex, skin: Floats
) -> None:
    upper, lower = face.at(faces.UPPER_LIDS[side]), face.at(faces.LOWER_LIDS[side])
    eye = area(np.concatenate([upper[::2], lower[::-2]]))
    from_pupil = distances((upper + lower)[_MIDDLE] / 2 + gaze - 1j)
    iris, pupil = (
        eye * ramp(from_pupil, r + 0.5, r - 0.5) for r in (_IRIS_RADIUS, _IRIS_RADIUS / 2)
    )
    brow = area(face.at(faces.BROWS[side]))
    fill(flat, line(face.at(faces.LID_CREASES[side]), 2), skin * _CREASE)
    fill(flat, eye, _white(skin, _EYE_WHITE_LIFT))
    fill(flat, iris, np.minimum(mean_colour(lab, iris) * _IRIS, (_LIGHTEST_IRIS, np.inf, np.inf)))
    fill(flat, pupil, np.array(_PUPIL))
    fill(flat, line(lower[:-2:2]), skin * _LOWER_LID)
    fill(flat, line(upper[::2], 2), skin * _UPPER_LID)
    fill(flat, brow, mean_colour(lab, brow) * _BROW)
    # A catchlight is a spot that is far lighter than the iris around it.
    light = lab[..., 0].astype(np.uint8)
    around = cv2.medianBlur(light, _GLINT_REACH)
    glints = (light > around + _LEAST_GLINT) & (around < _LIGHTEST_IRIS) & (iris > 0.5)
    flat[glints] = lab[glints]


def _white(skin: Floats, lift: float) -> Floats:
    """Teeth or the white of an eye, in the light that falls on this skin."""
    white = skin * _WHITE_GAIN
    white[0] = min(white[0] + lift, _LIGHTEST_WHITE)
    return np.asarray(white)


def _gaze(lab: Floats, face: Face, side: int) -> complex:
    """From the middle of an eye to its darkest place."""
    between = (face.at(faces.UPPER_LIDS[side]) + face.at(faces.LOWER_LIDS[side])) / 2
    tones = under(blurred(lab[..., 0].copy(), 2), between[2:-2])
    darkest = np.average(between[2:-2], weights=(tones.max() - tones + 0.1) ** 3)
    return complex(darkest - between[_MIDDLE])


def _opened(face: Face, side: int) -> Face:
    lids = np.array([faces.UPPER_LIDS[side], faces.LOWER_LIDS[side]])
    landmarks = face.landmarks.copy()
    upper, lower = both = landmarks[lids]
    opening = abs(upper[_MIDDLE] - lower[_MIDDLE]) / abs(upper[-1] - upper[0])
    if _SHUT < opening < _LEAST_OPENING:
        landmarks[lids] += (both - both.mean(axis=0)) * (_LEAST_OPENING / opening - 1)
    return replace(face, landmarks=landmarks)


def _eye_shows(lab: Floats, face: Face, side: int, cheek: Floats) -> bool:
    """False for an eye that is turned away, out of the picture, or behind hair or dark glasses."""
    outline = face.eye_outlines()[side]
    eye = area(outline, 3)
    return bool(
        np.abs(outline - outline[0]).max() > _LEAST_EYE_WIDTH
        and mean_colour(lab, area(outline, 8) - eye)[0] > _HIDDEN_EYE * cheek[0]
        and lab[..., 0][eye > 0.5].std() > _LEAST_EYE_CONTRAST
    )
