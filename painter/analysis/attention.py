"""Saliency: maps of the eyes and mouths, the faces, and the subject."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from artjudge.painter.analysis.blur import blurred, domain_transform
from artjudge.painter.analysis.faces import Face
from artjudge.painter.strokes.plan import Floats, Mask

_SIDE = 96
_THRESHOLDS = np.linspace(-2.2, 2.2, 14)


@dataclass(frozen=True, eq=False)
class Attention:
    """Maps of the picture's size, from 0 to 1."""

    subject: Floats
    faces: Floats
    features: Floats
    """Eyes and mouths."""
    mouths: Floats

    @property
    def skin(self) -> Floats:
        return ramp(self.faces - 1.5 * self.features, 0, 1)


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, and 1 from `high` on."""
    return np.clip((values - np.float32(low)) / np.float32(high - low), 0, 1)


def attend(
    picture: Floats, masses: Floats, found: Sequence[Face], foreground: Mask | None
) -> Attention:
    """`masses` is the picture without its texture. A `foreground` is taken for the subject."""
    shape = picture.shape[:2]
    faces, eyes, mouths = np.zeros((3, *shape), np.float32)
    for face in found:
        size = face.size
        np.maximum(faces, _oval(shape, (face.x, face.y), 0.5 * size, 0.62 * size), out=faces)
        for eye in face.eyes:
            np.maximum(eyes, _oval(shape, eye, 0.15 * size, 0.1 * size), out=eyes)
        np.maximum(mouths, _oval(shape, face.mouth, 0.23 * size, 0.12 * size), out=mouths)
    features = np.maximum(eyes, 0.7 * mouths)
    subject = _subject(picture, masses, found) if foreground is None else foreground
    return Attention(np.maximum(subject.astype(np.float32), faces), faces, features, mouths)


def _oval(shape: tuple[int, ...], middle: Sequence[float], wide: float, high: float) -> Floats:
    """1 inside, and 0 a little outside."""
    rows, columns = (np.arange(side, dtype=np.float32) for side in shape)
    far = ((rows[:, None] - middle[1]) / high) ** 2 + ((columns - middle[0]) / wide) ** 2
    return ramp(far, 1.5, 0.7)


def _subject(picture: Floats, masses: Floats, faces: Sequence[Face]) -> Floats:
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
    people = np.zeros_like(cues)
    for face in faces:
        x, y = face.x / width * _SIDE, face.y / height * _SIDE
        wide, high = face.size / width * _SIDE, face.size / height * _SIDE
        head = _oval(cues.shape, (x, y - 0.12 * high), 0.62 * wide, 0.85 * high)
        body = _oval(cues.shape, (x, y + 2.9 * high), 1.25 * wide, 2.4 * high)
        people = np.maximum(people, np.maximum(head, 0.8 * body))
    if faces:
        cues = np.maximum(0.6 * cues + 0.55 * people, 0.8 * people)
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
