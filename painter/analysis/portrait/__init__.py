"""A face as a person would draw it: a few planes of skin, and flat features a little out of place.

Strokes that copy a photograph's face add up to a photograph again, whatever their texture. So the
passes are given this picture to copy instead.
"""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.analysis.faces import Face
from artjudge.painter.analysis.portrait.flat_face import flattened
from artjudge.painter.analysis.portrait.proportions import misdrawn
from artjudge.painter.analysis.portrait.square import FACE_SIZE, SIDE
from artjudge.painter.strokes.plan import Floats

_LEAST_FACE = 36  # pixels
_LEAST_CHANGE = 0.01  # sRGB
_ANTIALIAS = 0.4  # pixels of the picture


def redrawn(
    picture: Floats, found: list[Face], amount: float, rng: np.random.Generator
) -> tuple[Floats, list[Face]]:
    """The picture and its faces after redrawing them, by an `amount` from 0 to 1.

    A face that is small, or whose landmarks are unsure, stays as it is.
    """
    moved = []
    for face in found:
        if face.is_exact and face.size > _LEAST_FACE:
            picture, face = _redrawn_face(picture, face, amount, rng)
        moved.append(face)
    return picture, moved


def _redrawn_face(
    picture: Floats, face: Face, amount: float, rng: np.random.Generator
) -> tuple[Floats, Face]:
    step = face.size / FACE_SIZE
    corner = face.centre - step * SIDE * (0.5 + 0.5j)
    to_picture = np.array([[step, 0, corner.real], [0, step, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    source = np.asarray(
        cv2.warpAffine(picture, to_picture, (SIDE, SIDE), None, flags, cv2.BORDER_REPLICATE),
        np.float32,
    )
    local = replace(face, landmarks=(face.landmarks - corner) / step)
    square, local = misdrawn(source, local, amount, rng)
    flat, local = flattened(square, local, rng)
    new = np.asarray(square + amount * (flat - square), np.float32)
    changed = np.abs(new - source).max(axis=2) > _LEAST_CHANGE
    if step < 1:
        new = np.asarray(blurred(new, _ANTIALIAS / step), np.float32)
    size = picture.shape[1::-1]
    placed = cv2.warpAffine(new, to_picture, size, borderMode=cv2.BORDER_REPLICATE)
    share = cv2.warpAffine(blurred(changed.astype(np.float32), 1), to_picture, size)
    picture = np.asarray(picture + share[..., None] * (placed - picture), np.float32)
    return picture.clip(0, 1), replace(face, landmarks=corner + step * local.landmarks)
