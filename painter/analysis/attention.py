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
)
from artjudge.painter.analysis.scene import Scene
from artjudge.painter.strokes.plan import Floats, Mask

_LEAST_SUBJECT = 0.04  # of the picture
_CENTRE_BIAS, _BUILDING_GAIN = 0.9, 1.6
_BOUNDARY_REACH, _BOUNDED = 0.11, 0.02  # of the picture's side, and of the pixels within that
_SNAP_RADIUS, _SNAP_TOLERANCE = 4, 0.3  # pixels, and sRGB: how a mask is drawn onto the edges
_MOST_SKIN_TONES = 4
_SKIN_TOLERANCE = np.array([26, 10, 13], np.float32)  # L*, a*, b*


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
    picture: Floats, masses: Floats, scene: Scene, found: Sequence[Face], foreground: Mask | None
) -> Attention:
    """`masses` is the picture without its texture. A `foreground` is taken for the subject."""
    shape = picture.shape[:2]
    faces, features, mouths, skin = np.zeros((4, *shape), np.float32)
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
        people = ramp(scene.share("figure"), 0.25, 0.75)
        skin = _skin(picture, found, faces, people) * ramp(features, 0.5, 0.1)
    subject = _subject(scene, masses) if foreground is None else foreground.astype(np.float32)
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


def _subject(scene: Scene, masses: Floats) -> Floats:
    """The figures and things. Where those are few, the buildings; failing those, the middle."""
    rows, columns = (np.linspace(-1, 1, side, dtype=np.float32) for side in masses.shape[:2])
    central = np.exp(-_CENTRE_BIAS * (columns**2 + rows[:, None] ** 2))
    # The network at times takes an even area for a thing, but finds no boundary near it.
    near = blurred(ramp(scene.boundaries, 0.15, 0.5), _BOUNDARY_REACH * central.size**0.5)
    bounded = ramp(near, 0, _BOUNDED) * np.minimum(2 * central, 1)
    open_setting = sum(scene.share(kind) for kind in ("sky", "grass", "water"))
    candidates = (
        scene.share("figure") + scene.share("thing") * bounded,
        _BUILDING_GAIN * scene.share("building") * bounded,
        (1 - open_setting) * bounded * central,
    )
    subject, wanting = np.zeros_like(central), 1.0
    for candidate in candidates:
        subject += wanting * candidate
        wanting *= 1 - min(float(np.mean(candidate > 0.5)) / _LEAST_SUBJECT, 1)
    return ramp(domain_transform(subject, masses, _SNAP_RADIUS, _SNAP_TOLERANCE), 0.3, 0.6)
