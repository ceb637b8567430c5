"""A face as a person would draw it: a few planes of skin, and flat features a little out of place.

Strokes that copy a photograph's face add up to a photograph again, whatever their texture. So the
passes are given this picture to copy instead.
"""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from artjudge.painter.analysis import faces
from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.analysis.faces import Face, Points, corners_of
from artjudge.painter.strokes.plan import Floats

_LEAST_FACE = 36  # pixels
_SIZE, _SIDE = 160, 288  # pixels: a face is redrawn at this size, in a square with this side
_BITS = 4

_NOSE_TIP, _CHIN, _CHEEK_APPLES = (4,), (152,), (205, 425)
_NOSE_SIDES = (
    (193, 122, 196, 236, 134, 220, 64, 129, 126, 188),
    (417, 351, 419, 456, 363, 440, 294, 358, 355, 412),
)
_UNDER_NOSE = (98, 240, 44, 1, 274, 460, 327, 326, 2, 97)
_NOSTRIL_HOLES = ((59, 79, 20, 60, 75), (289, 309, 250, 290, 305))
_UPPER_LIP = (61, 40, 37, 0, 267, 270, 291, 310, 13, 80)
_LOWER_LIP = (78, 88, 14, 318, 308, 321, 314, 84, 91)
_UNDER_LIP = (181, 17, 405, 313, 18, 83)

# Lengths are shares of the face's size.
_FEATURE_SLIP = 0.016
_EYE_GROWTH, _LEAST_OPENING = (1.08, 1.25), 0.33  # a factor, and a share of the eye's width
_PLANE_STEP = 9.0  # L*
_KEPT_DETAIL = 0.35


def redrawn(
    picture: Floats, found: list[Face], amount: float, rng: np.random.Generator
) -> tuple[Floats, list[Face]]:
    """The picture and its faces after redrawing them, by an `amount` from 0 to 1.

    A face that is small, or whose landmarks are unsure, stays as it is.
    """
    moved = []
    for face in found:
        if amount and face.is_exact and face.size > _LEAST_FACE:
            picture, face = _redrawn_face(picture, face, amount, rng)
        moved.append(face)
    return picture, moved


def _redrawn_face(
    picture: Floats, face: Face, amount: float, rng: np.random.Generator
) -> tuple[Floats, Face]:
    step = face.size / _SIZE
    corner = face.centre - step * _SIDE * (0.5 + 0.5j)
    to_picture = np.array([[step, 0, corner.real], [0, step, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    source = cv2.warpAffine(picture, to_picture, (_SIDE, _SIDE), None, flags, cv2.BORDER_REPLICATE)
    square, local = _misdrawn(
        source, replace(face, landmarks=(face.landmarks - corner) / step), amount, rng
    )
    square = square + amount * (_flattened(square, local, rng) - square)
    change = blurred(square - source, 0.4 / step) if step < 1 else square - source
    picture = picture + cv2.warpAffine(change, to_picture, picture.shape[1::-1])
    return picture.clip(0, 1), replace(face, landmarks=corner + step * local.landmarks)


def _misdrawn(
    square: Floats, face: Face, amount: float, rng: np.random.Generator
) -> tuple[Floats, Face]:
    """Each feature is drawn on its own, so each is a little off in place, size and tilt."""
    growth = rng.uniform(*_EYE_GROWTH)
    features = [(eye.mean(), 0.13, growth) for eye in face.eye_outlines()]
    features += [
        (face.at(_NOSE_TIP).mean(), 0.13, rng.uniform(0.92, 1.15)),
        (face.at(faces.LIPS).mean(), 0.17, rng.uniform(0.88, 1.05)),
        (face.at(_CHIN).mean(), 0.25, rng.uniform(0.88, 1.1)),
    ]
    centres, reaches, scales = (np.array(column) for column in zip(*features, strict=True))
    chance = rng.uniform(-1, 1, (4, len(features)))
    slips = amount * _FEATURE_SLIP * _SIZE * (0.7 * chance[0] + 1.4j * chance[1])
    changes = amount * (1 / (scales + 0.05 * chance[2] + 0.09j * chance[3]) - 1)

    def pull(places: Points) -> Points:
        """From each place in the new face to the one that it shows of the old."""
        offsets = places[..., None] - centres
        near = np.exp(-np.square(np.abs(offsets) / (reaches * _SIZE)))
        return np.asarray((near * (changes * offsets + slips)).sum(axis=-1))

    coarse = np.arange(_SIDE // 4) * 4 + 1.5
    pulls = pull(coarse + 1j * coarse[:, None])
    places = cv2.resize(np.dstack([pulls.real, pulls.imag]).astype(np.float32), (_SIDE, _SIDE))
    places += np.dstack(np.meshgrid(*[np.arange(_SIDE, dtype=np.float32)] * 2))
    landmarks = face.landmarks
    for _ in range(4):
        landmarks = face.landmarks - pull(landmarks)
    square = cv2.remap(square, *cv2.split(places), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return square, replace(face, landmarks=landmarks)


def _flattened(square: Floats, face: Face, rng: np.random.Generator) -> Floats:
    lab = cv2.cvtColor(square, cv2.COLOR_RGB2Lab)
    cheek = np.median(_under(lab, face.at(faces.CHEEKS)), axis=0)
    inside = _area(cv2.convexHull(corners_of(face.landmarks))[:, 0] @ np.array([1, 1j]))
    eyes = [side for side in range(2) if _shows(lab, face, side, cheek)]
    drawn = _area(face.at(faces.LIPS), 3)
    for side in eyes:
        drawn = np.maximum(drawn, _area(face.eye_outlines()[side], 4))
    # Hair, a beard and glasses are not skin, and stay.
    apart = np.sqrt(np.square((lab - cheek) / np.float32([0.5 * cheek[0] + 8, 14, 17])).sum(axis=2))
    skin = inside * ramp(blurred(apart, 1), 1.45, 1.1)
    skin *= ramp(lab[..., 0] / (blurred(lab[..., 0].copy(), 6) + 1), 0.65, 0.82)
    weight = (skin * (1 - drawn))[..., None] + 1e-3
    even = blurred(lab * weight, 6) / blurred(weight, 6)[..., None]
    planes = _planes(even, face, cheek, rng) + _KEPT_DETAIL * (lab - even) * weight
    out = lab + (planes - lab) * blurred(np.maximum(skin, drawn), 1.2)[..., None]
    _draw_nose(out, lab, face, skin)
    _draw_mouth(out, lab, face, cheek)
    # Eyes move together, so both get the mean of their two directions.
    gaze = sum(_gaze(lab, face, side) for side in eyes) / max(len(eyes), 1)
    for side in eyes:
        _draw_eye(out, lab, face, side, gaze, _mean(even, _area(face.eye_outlines()[side])))
    return cv2.cvtColor(out.astype(np.float32), cv2.COLOR_Lab2RGB)


def _planes(even: Floats, face: Face, cheek: Floats, rng: np.random.Generator) -> Floats:
    light = 1.25 * (even[..., 0] - cheek[0]) / _PLANE_STEP + rng.uniform(-0.2, 0.2)
    steps = np.floor(light) + ramp(light % 1, 0.4, 0.6)
    colourful = min(np.hypot(*cheek[1:]) / 14, 1)
    blush = sum(_spot(place, 17) for place in face.at(_CHEEK_APPLES)) + 0.7 * _spot(
        face.at(_NOSE_TIP)[0], 9
    )
    blush = ramp(blush, 0.1, 0.9) * colourful * rng.uniform(3, 7)
    shade = np.clip(-steps, -1, 2) * colourful
    return np.dstack(
        [
            cheek[0] + np.clip(steps, -4, 1) * _PLANE_STEP - 0.3 * blush,
            0.5 * (even[..., 1] + cheek[1]) + blush - 1.5 * colourful,
            0.5 * (even[..., 2] + cheek[2]) + 2 * colourful - 2.5 * shade,
        ]
    )


def _draw_nose(out: Floats, lab: Floats, face: Face, skin: Floats) -> None:
    sides = [_area(face.at(side)) for side in _NOSE_SIDES]
    shaded = min(sides, key=lambda side: _mean(lab, side)[0])
    for area, depth in (
        (shaded, 0.11),
        (_area(face.at(_UNDER_NOSE)), 0.16),
        (_area(face.at(_UNDER_LIP)), 0.1),
    ):
        out[..., 0] *= 1 - depth * area * skin
    for hole in _NOSTRIL_HOLES:
        area = _area(face.at(hole), 1)
        _fill(out, area, _mean(lab, area) * (0.72, 1.2, 1))


def _draw_mouth(out: Floats, lab: Floats, face: Face, cheek: Floats) -> None:
    upper, lower = _area(face.at(_UPPER_LIP), 1), _area(face.at(_LOWER_LIP), 1)
    gap = _area(face.at(faces.UPPER_LIP_EDGE + faces.LOWER_LIP_EDGE[::-1]))
    lip = _mean(lab, np.maximum(upper, lower) * (1 - gap))
    _fill(out, lower, lip * (1.06, 1.05, 1))
    _fill(out, upper, lip * (0.84, 1.1, 1))
    if gap.sum() > 80:
        inner = _mean(lab, gap)
        light = gap * ramp(blurred(lab[..., 0].copy(), 2), 0.7 * cheek[0], 0.8 * cheek[0])
        _fill(out, gap, np.array([0.35 * inner[0], *lip[1:] * 0.7]))
        _fill(
            out,
            light,
            np.array([min(max(cheek[0], _mean(lab, light)[0]) + 6, 90), *cheek[1:] * 0.3]),
        )
    _fill(out, _line(face.at(faces.UPPER_LIP_EDGE[::2]), 2), lip * (0.5, 0.9, 0.9))


def _gaze(lab: Floats, face: Face, side: int) -> complex:
    """From the middle of an eye to its darkest place."""
    middle = (face.at(faces.UPPER_LIDS[side]) + face.at(faces.LOWER_LIDS[side]))[2:-2] / 2
    tones = _under(blurred(lab[..., 0].copy(), 2), middle)
    return complex(np.average(middle, weights=(tones.max() - tones + 0.1) ** 3) - middle[2])


def _draw_eye(
    out: Floats, lab: Floats, face: Face, side: int, gaze: complex, cheek: Floats
) -> None:
    upper, lower = face.at(faces.UPPER_LIDS[side]), face.at(faces.LOWER_LIDS[side])
    width, opening = abs(upper[-1] - upper[0]), abs(upper[4] - lower[4])
    middle = (upper + lower) / 2
    centre = middle[4] + gaze - 1j
    if opening > 0.14 * width:
        wider = max(_LEAST_OPENING * width / opening, 1)
        upper, lower = middle + (upper - middle) * wider, middle + (lower - middle) * wider
        face.landmarks[list(faces.UPPER_LIDS[side])] = upper
        face.landmarks[list(faces.LOWER_LIDS[side])] = lower
    eye = _area(np.concatenate([upper[::2], lower[::-2]]))
    radius = 0.046 * _SIZE
    iris = ramp(_spot(centre, radius), 0.33, 0.42) * eye
    colour = _mean(lab, iris)
    _fill(out, 0.55 * _line(face.at(faces.LID_CREASES[side]), 3), cheek * (0.72, 1.1, 0.9))
    _fill(out, eye, np.array([min(0.95 * cheek[0] + 8, 84), *cheek[1:] * 0.4]))
    _fill(out, iris, np.array([min(0.85 * colour[0], 42), *colour[1:]]))
    _fill(out, ramp(_spot(centre, radius / 2), 0.33, 0.42) * eye, np.array([10, 0, 0]))
    _fill(out, 0.5 * _line(lower[:-2:2], 1), cheek * (0.6, 1.2, 1))
    _fill(out, _line(upper[::2], 3), np.array([0.22 * cheek[0], *cheek[1:] * 0.5]))
    brow = _area(face.at(faces.BROWS[side]))
    hair = _mean(lab, brow)
    _fill(out, 0.8 * brow, hair * (0.85, 1, 1))


def _shows(lab: Floats, face: Face, side: int, cheek: Floats) -> bool:
    """False for an eye that is turned away, out of the picture, or behind hair or dark glasses."""
    outline = face.eye_outlines()[side]
    around = _area(outline, 8) - _area(outline, 3)
    wide = np.abs(outline - outline[0]).max() > 0.085 * _SIZE
    return bool(
        wide
        and _mean(lab, around)[0] > 0.33 * cheek[0]
        and lab[..., 0][_area(outline, 2) > 0.5].std() > 3
    )


def _area(outline: Points, margin: int = 0) -> Floats:
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    corners = np.rint(corners_of(outline) * 2**_BITS).astype(np.int32)
    cv2.fillPoly(mask, [corners], (255,), cv2.LINE_AA, _BITS)
    if margin:
        cv2.polylines(mask, [corners], True, (255,), 2 * margin - 1, cv2.LINE_AA, _BITS)
    return mask / np.float32(255)


def _line(path: Points, width: int) -> Floats:
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    corners = np.rint(corners_of(path) * 2**_BITS).astype(np.int32)
    cv2.polylines(mask, [corners], False, (255,), max(width - 1, 1), cv2.LINE_AA, _BITS)
    return mask / np.float32(255)


def _spot(centre: complex, radius: float) -> Floats:
    steps = np.arange(_SIDE, dtype=np.float32)
    return np.outer(
        *(
            np.exp(-np.square((steps - np.float32(at)) / radius))
            for at in (centre.imag, centre.real)
        )
    )


def _under(image: Floats, places: Points) -> Floats:
    columns, rows = np.rint(corners_of(places)).astype(int).clip(0, _SIDE - 1).T
    return image[rows, columns]


def _mean(lab: Floats, mask: Floats) -> Floats:
    return mask.ravel() @ lab.reshape(-1, 3) / (mask.sum() + 1e-3)


def _fill(lab: Floats, mask: Floats, colour: Floats) -> None:
    where = np.nonzero(mask)
    lab[where] += mask[where][:, None] * (colour - lab[where])
