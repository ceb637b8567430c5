"""Saliency: maps of the eyes and mouths, the faces, and the subject."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from artjudge.painter.analysis.blur import blurred, domain_transform
from artjudge.painter.analysis.faces import (
    BROWS,
    CHEEKS,
    LIPS,
    NOSTRILS,
    Face,
    Points,
    corners_of,
    person_mask,
)
from artjudge.painter.strokes.plan import Floats, Mask

_SIDE = 96
_LEAST_PEOPLE = 0.12  # of the picture
_MOST_SKIN_TONES = 4
_SKIN_TOLERANCE = np.array([26, 10, 13], np.float32)  # L*, a*, b*
_THRESHOLDS = np.linspace(-2.2, 2.2, 14)


@dataclass(frozen=True, eq=False)
class Attention:
    """Maps of the picture's size, from 0 to 1."""

    subject: Floats
    faces: Floats
    features: Floats
    """Eyes, brows, nostrils and mouths."""
    mouths: Floats
    skin: Floats
    """Of the faces without their features, and of the same people's necks and hands."""


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, and 1 from `high` on."""
    return np.clip((values - np.float32(low)) / np.float32(high - low), 0, 1)


def attend(
    picture: Floats, masses: Floats, found: Sequence[Face], foreground: Mask | None
) -> Attention:
    """`masses` is the picture without its texture. A `foreground` is taken for the subject."""
    shape = picture.shape[:2]
    faces, features, mouths, skin, people = np.zeros((5, *shape), np.float32)
    if found:
        for face in found:
            _fill(faces, face.landmarks, 0.02 * face.size)
            _fill(mouths, face.at(LIPS), 0.015 * face.size)
            for eye in face.eye_outlines():
                _fill(features, eye, 0.04 * face.size)
            for part in (*BROWS, *NOSTRILS):
                _fill(features, face.at(part), 0.02 * face.size, 0.6)
        # Unsure landmarks may miss the features, which must not be smoothed away as skin.
        for face in found:
            if not face.is_exact:
                _fill(features, face.at(LIPS + BROWS[0] + BROWS[1]), 0, 0.6)
        softness = max(0.012 * found[0].size, 0.6)
        faces, mouths, features = (blurred(mask, softness) for mask in (faces, mouths, features))
        features = np.maximum(features, 0.8 * mouths)
        people = ramp(domain_transform(person_mask(picture), masses, 5, 0.3), 0.25, 0.75)
        skin = _skin(picture, found, faces, people) * ramp(features, 0.5, 0.1)
    if foreground is not None:
        subject = foreground.astype(np.float32)
    else:
        # The more of the picture its people fill, the less anything else is its subject.
        others = 1 - min(float(people.mean()) / _LEAST_PEOPLE, 1)
        subject = np.maximum(others * _subject(picture, masses), people) if others else people
    return Attention(np.maximum(subject, faces), faces, features, mouths, skin)


def _fill(mask: Floats, points: Points, margin: float, value: float = 1.0) -> None:
    """Set the mask inside the points' convex hull, and `margin` pixels around it."""
    hull = np.rint(cv2.convexHull(corners_of(points))).astype(np.int32)
    cv2.fillConvexPoly(mask, hull, (value,))
    cv2.polylines(mask, [hull], True, (value,), max(round(2 * margin), 1))


def _skin(picture: Floats, found: Sequence[Face], faces: Floats, people: Floats) -> Floats:
    """Where the colour is near that of someone's cheeks. No range of skin tones is assumed."""
    lab = np.asarray(cv2.cvtColor(blurred(picture, 1.5), cv2.COLOR_RGB2Lab), np.float32)
    texture = blurred(np.abs(lab[..., 0] - blurred(lab[..., 0].copy(), 3)), 4)
    distance = np.full(faces.shape, np.inf, np.float32)
    for face in found[:_MOST_SKIN_TONES]:
        columns, rows = (
            corners_of(face.at(CHEEKS)).astype(int).clip(0, np.array(faces.shape[::-1]) - 1).T
        )
        cheek = np.median(lab[rows, columns], axis=0)
        apart = cv2.transform(np.square(lab - cheek), _SKIN_TOLERANCE[None] ** -2)
        distance = np.minimum(distance, np.sqrt(apart))
    # Hair can have the colour of skin, but not its smoothness.
    body = people * ramp(distance, 1.3, 0.8) * ramp(texture, 1.8, 0.9)
    return np.maximum(faces * ramp(distance, 2.1, 1.5), body)


def _subject(picture: Floats, masses: Floats) -> Floats:
    """Cues that each fail on some pictures, summed, and then spread up to the nearest edges."""
    height, width = picture.shape[:2]
    small = np.asarray(cv2.resize(masses, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA))
    lab = np.multiply(cv2.cvtColor(small, cv2.COLOR_RGB2Lab), (0.6, 1, 1), dtype=np.float32)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    sharp = cv2.resize(
        np.abs(cv2.Laplacian(grey, -1)), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA
    )
    cues = 0.45 * _unit(_enclosure(lab)) + 0.45 * _unit(_border_contrast(lab))
    cues += 0.15 * _unit(blurred(np.sqrt(sharp), 2))
    across = np.linspace(-1, 1, _SIDE, dtype=np.float32)
    cues *= np.exp(-0.8 * across**2 - 0.6 * (across[:, None] - 0.1) ** 2)
    cues = _unit(cues)
    spread = domain_transform(
        np.asarray(cv2.resize(cues, (width, height))), masses, grey.size**0.5 / 9, 0.25
    )
    return ramp(_unit(spread), 0.27, 0.62)


def _enclosure(lab: Floats) -> Floats:
    """How often a threshold cuts each pixel off from the border (Zhang and Sclaroff 2013)."""
    enclosed = np.zeros(lab.shape[:2], np.float32)
    for channel in np.moveaxis((lab - lab.mean((0, 1))) / (lab.std((0, 1)) + 3), 2, 0):
        for threshold in _THRESHOLDS:
            for side in (channel > threshold, channel <= threshold):
                framed = cv2.copyMakeBorder(side.astype(np.uint8), 1, 1, 1, 1, 0, value=(1,))
                framed[-2:, _SIDE // 5 : -_SIDE // 5] = 0  # a subject may stand on the lower edge
                cv2.floodFill(framed, None, (0, 0), (0,))
                enclosed += framed[1:-1, 1:-1]
    return enclosed


def _border_contrast(lab: Floats) -> Floats:
    """How far each colour is from those along the top and the sides."""
    border = np.concatenate([lab[2, ::3], lab[::3, 2], lab[::3, -3]])
    colours = lab.reshape(-1, 3)
    squares = (colours**2).sum(1)[:, None] - 2 * colours @ border.T + (border**2).sum(1)
    near = np.partition(squares, 8, axis=1)[:, 8]
    return np.asarray(np.maximum(near, 0) ** 0.4).reshape(lab.shape[:2])


def _unit(values: Floats) -> Floats:
    low, high = np.percentile(values[::3, ::3], (5, 98))
    return ramp(values, low, high + 1e-3)
