"""A person draws each feature on its own, so each is a little off in place, size and tilt."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from artjudge.painter.analysis import faces
from artjudge.painter.analysis.faces import Face, Points
from artjudge.painter.analysis.portrait.square import FACE_SIZE, SIDE
from artjudge.painter.strokes.plan import Floats

# For each feature: how far its error reaches, in face sizes, and its least and most scale.
_EYE, _NOSE = (0.13, 1.08, 1.22), (0.13, 0.92, 1.15)
_MOUTH, _CHIN = (0.17, 0.88, 1.05), (0.25, 0.88, 1.1)
_MOST_SLIP = (0.011, 0.022)  # across and down, in face sizes
_MOST_MISMATCH, _MOST_TILT = 0.05, 0.09  # of a feature's scale, and radians
_CELL = 4  # pixels: the warp is smooth, so it is computed on a grid
_INVERSION_STEPS = 4


def misdrawn(
    square: Floats, face: Face, amount: float, rng: np.random.Generator
) -> tuple[Floats, Face]:
    """The square, warped by an `amount` from 0 to 1, and the face's landmarks in it."""
    outlines = (*face.eye_outlines(), *map(face.at, (faces.NOSE_TIP, faces.LIPS, faces.CHIN)))
    centres = np.array([outline.mean() for outline in outlines])
    reaches, least, most = np.transpose([_EYE, _EYE, _NOSE, _MOUTH, _CHIN])
    scales = rng.uniform(least, most, len(centres))
    scales[1] = scales[0]
    across, down, mismatch, tilt = rng.uniform(-1, 1, (4, len(centres)))
    slips = FACE_SIZE * (_MOST_SLIP[0] * across + 1j * _MOST_SLIP[1] * down)
    changes = 1 / (scales + _MOST_MISMATCH * mismatch + 1j * _MOST_TILT * tilt) - 1

    def pull(places: Points) -> Points:
        """From each place in the new face to the place in the old one that it shows."""
        offsets = places[..., None] - centres
        near = np.exp(-np.square(np.abs(offsets) / (reaches * FACE_SIZE)))
        return np.asarray(amount * (near * (changes * offsets + slips)).sum(axis=-1))

    grid = np.arange(SIDE // _CELL) * _CELL + (_CELL - 1) / 2
    pulls, steps = pull(grid + 1j * grid[:, None]), np.arange(SIDE, dtype=np.float32)
    columns, rows = (
        start + cv2.resize(part.astype(np.float32), (SIDE, SIDE))
        for start, part in ((steps, pulls.real), (steps[:, None], pulls.imag))
    )
    landmarks = face.landmarks
    for _ in range(_INVERSION_STEPS):
        landmarks = face.landmarks - pull(landmarks)
    warped = cv2.remap(square, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.float32), replace(face, landmarks=landmarks)
