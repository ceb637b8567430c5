"""Faces and their landmarks, by two small networks from Google's MediaPipe, which OpenCV runs.

BlazeFace proposes faces, and Face Mesh confirms each one and places 468 landmarks on it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import Floats
from artjudge.weights.store import SHIPPED

Points = NDArray[np.complex128]
"""Places as x + iy, in pixels."""

# Landmarks by their number in the mesh. Pairs run from the picture's left to its right.
UPPER_LIDS = (
    (33, 246, 161, 160, 159, 158, 157, 173, 133),
    (263, 466, 388, 387, 386, 385, 384, 398, 362),
)
LOWER_LIDS = (
    (33, 7, 163, 144, 145, 153, 154, 155, 133),
    (263, 249, 390, 373, 374, 380, 381, 382, 362),
)
BROWS = (
    (70, 63, 105, 66, 107, 55, 65, 52, 53, 46),
    (300, 293, 334, 296, 336, 285, 295, 282, 283, 276),
)
LID_CREASES = ((247, 30, 29, 27, 28, 56), (467, 260, 259, 257, 258, 286))
NOSTRILS = ((48, 64, 98, 240, 75, 60, 99), (278, 294, 327, 460, 305, 290, 328))
NOSE_BASE = (98, 97, 2, 326, 327)
NOSE_SIDES = ((245, 188, 174, 236, 198), (465, 412, 399, 456, 420))
UPPER_LIP = (40, 39, 37, 0, 267, 269, 270)
LOWER_LIP = (181, 84, 17, 314, 405)
LIPS = (61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91)
UPPER_LIP_EDGE = (61, 78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 291)
LOWER_LIP_EDGE = (78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308)
JAW = (58, 172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397, 288)
CHEEKS = (50, 101, 205, 36, 280, 330, 425, 266, 5, 195, 197, 9, 199)
NOSE_TIP, CHIN = (4,), (152,)
_FOREHEAD, _CHIN = 10, CHIN[0]

_DETECTOR_SIDE, _MESH_SIDE = 128, 192
_DETECTOR_GRIDS = ((16, 2), (8, 6))  # cells a side, and boxes a cell
_WINDOWS = (1.0, 0.5, 0.25)  # of the picture's long side
_WINDOW_STEP = 0.8  # of a window
_LEAST_SIDE = 32  # pixels
_MOST_PROPOSALS = 24
_MESH_MARGIN, _PROFILE_MARGIN = 1.5, 2.0
_LEAST_MEAN, _DARKEST_MEAN = 0.4, 0.08
# Logits. The mesh doubts a profile, so a face is kept on the two networks' joint evidence.
_LEAST_PROPOSAL, _LEAST_EVIDENCE, _PRESENCE_WEIGHT = 0.7, 1.15, 1 / 8
_EXACT_PRESENCE = 9.0


@dataclass(frozen=True, eq=False)
class Face:
    landmarks: Points
    """The mesh's 468 points."""
    presence: float
    """The mesh's logit that this is a face. Its landmarks are less exact when that is low."""

    @cached_property
    def centre(self) -> complex:
        return complex(self.landmarks[[_FOREHEAD, _CHIN]].mean())

    @cached_property
    def size(self) -> float:
        """From the top of the forehead to the chin, in pixels."""
        return float(abs(self.landmarks[_FOREHEAD] - self.landmarks[_CHIN]))

    @property
    def is_exact(self) -> bool:
        """Whether the landmarks can be trusted to the width of a line."""
        return self.presence > _EXACT_PRESENCE

    @property
    def eyes(self) -> tuple[tuple[float, float], ...]:
        """The x and y of the middle of each."""
        return tuple((eye.mean().real, eye.mean().imag) for eye in self.eye_outlines())

    def eye_outlines(self) -> list[Points]:
        return [
            self.at(upper + lower[::-1])
            for upper, lower in zip(UPPER_LIDS, LOWER_LIDS, strict=True)
        ]

    def at(self, numbers: tuple[int, ...]) -> Points:
        return self.landmarks[list(numbers)]


def corners_of(points: Points) -> NDArray[np.float32]:
    """(count, 2): x and y."""
    return np.stack([points.real, points.imag], axis=1).astype(np.float32)


def find_faces(picture: Floats) -> list[Face]:
    """The faces in a float32 (H, W, 3) sRGB picture, the largest first."""
    if min(picture.shape[:2]) < _LEAST_SIDE:
        return []
    proposals = sorted(_proposals(picture), key=lambda proposal: -proposal[0])
    mesh = _network("face_landmark")
    faces: list[Face] = []
    for score, centre, side in proposals[:_MOST_PROPOSALS]:
        if any(abs(face.centre - centre) < 0.6 * face.size for face in faces):
            continue
        first = _fit_mesh(mesh, picture, centre, side * _MESH_MARGIN)
        if not first.is_exact:
            # In a profile, the line through the eyes says little about the tilt of the head.
            wider = _fit_mesh(mesh, picture, centre, abs(side) * _PROFILE_MARGIN)
            first = max(first, wider, key=lambda face: face.presence)
        # A second look, centred on the first, places the landmarks better.
        upright = 1j * (first.landmarks[_FOREHEAD] - first.landmarks[_CHIN])
        face = _fit_mesh(mesh, picture, first.landmarks.mean(), upright * _MESH_MARGIN)
        if score + _PRESENCE_WEIGHT * max(first.presence, face.presence) > _LEAST_EVIDENCE:
            faces.append(face)
    return sorted(faces, key=lambda face: -face.size)


def _proposals(picture: Floats) -> Iterator[tuple[float, complex, complex]]:
    """Each window's best boxes: a logit, the centre, and the side as a vector along the eyes."""
    detector, (height, width) = _network("face_detection_short_range"), picture.shape[:2]
    cells = np.concatenate(
        [
            np.repeat(((steps := np.arange(count) + 0.5) + 1j * steps[:, None]) / count, boxes)
            for count, boxes in _DETECTOR_GRIDS
        ]
    )
    for share in _WINDOWS:
        side = share * max(height, width)
        scale = _DETECTOR_SIDE / side
        size = [max(round(length * scale), 1) for length in (width, height)]
        small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        for left, top in itertools.product(*map(_window_starts, size)):
            window = np.zeros((_DETECTOR_SIDE, _DETECTOR_SIDE, 3), np.float32)
            part = small[top : top + _DETECTOR_SIDE, left : left + _DETECTOR_SIDE]
            window[: part.shape[0], : part.shape[1]] = _brightened(np.asarray(part)) * 2 - 1
            logits, boxes = sorted(_run(detector, window), key=np.size)
            # Each box is a centre, a size, and six key points of which the first two are eyes.
            centres, sizes, first_eyes, second_eyes = boxes.view(np.complex64).reshape(-1, 8).T[:4]
            centres = (centres + cells * _DETECTOR_SIDE + complex(left, top)) / scale
            while logits[best := logits.argmax()] > _LEAST_PROPOSAL:
                tilt = np.exp(1j * np.angle(second_eyes[best] - first_eyes[best]))
                box_side = max(sizes[best].real, 1) / scale
                yield float(logits[best]), centres[best], box_side * tilt
                logits[np.abs(centres - centres[best]) < box_side / 2] = -np.inf


def _window_starts(length: int) -> list[int]:
    spare = max(length - _DETECTOR_SIDE, 0)
    count = 1 + int(np.ceil(spare / (_WINDOW_STEP * _DETECTOR_SIDE)))
    return [round(start) for start in np.linspace(0, spare, count)]


def _fit_mesh(mesh: cv2.dnn.Net, picture: Floats, centre: complex, side: complex) -> Face:
    """The landmarks in a square, whose `side` is a vector along the eyes."""
    step = side / _MESH_SIDE
    corner = centre - side * (0.5 + 0.5j)
    to_picture = np.array(
        [[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]]
    )
    source = blurred(picture, abs(step) / 2.5) if abs(step) > 2 else picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(
        source, to_picture, (_MESH_SIDE,) * 2, None, flags, cv2.BORDER_REPLICATE
    )
    presence, points = sorted(_run(mesh, _brightened(np.asarray(square))), key=np.size)
    return Face(corner + step * (points.reshape(-1, 3) @ np.array([1, 1j, 0])), float(presence[0]))


def _brightened(square: Floats) -> Floats:
    """A dark crop gets a gamma that lifts its middle: the networks do worse on dark faces."""
    height, width = square.shape[:2]
    middle = float(
        square[height // 4 : height - height // 4, width // 4 : width - width // 4].mean()
    )
    gamma = np.log(_LEAST_MEAN) / np.log(np.clip(middle, _DARKEST_MEAN, _LEAST_MEAN))
    return np.asarray(cv2.pow(square, float(gamma)), np.float32)


def _network(name: str) -> cv2.dnn.Net:
    """Read anew for each picture, in a few milliseconds: threads cannot share a network."""
    stored = np.fromfile(SHIPPED / f"painter/faces/{name}.tflite", np.uint8)
    return cv2.dnn.readNetFromTFLite(stored)


def _run(network: cv2.dnn.Net, square: Floats) -> list[Floats]:
    network.setInput(cv2.dnn.blobFromImage(square))
    outputs = network.forward(network.getUnconnectedOutLayersNames())
    return [np.array(output, np.float32).ravel() for output in outputs]
