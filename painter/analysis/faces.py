"""Faces that look toward the viewer, by the cascade that scikit-image ships, and their features."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from skimage.feature import Cascade

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import Floats

_SIDE = 300  # pixels, at which the cascade's window is a twelfth of the picture
_WINDOW = 24
_SURE_SIDE = 120  # few windows are this large, so a match is seldom chance
_LEAST_SKIN = 0.4


@dataclass(frozen=True)
class Face:
    """In pixels. `size` is the side of a square from the brows to the chin."""

    x: float
    y: float
    size: float
    eyes: tuple[tuple[float, float], ...]

    @property
    def mouth(self) -> tuple[float, float]:
        (left_x, left_y), (right_x, right_y) = self.eyes
        tilt = (right_y - left_y) / (right_x - left_x)
        drop = 0.42 * self.size
        return (left_x + right_x) / 2 - tilt * drop, (left_y + right_y) / 2 + drop


def find_faces(picture: Floats) -> list[Face]:
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.float32)
    shrink = _SIDE / np.sqrt(grey.size)
    if min(grey.shape) * shrink <= 2 * _WINDOW:
        return []
    small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    largest = (min(small.shape),) * 2
    faces: list[Face] = []
    boxes = _cascade().detect_multi_scale(small, 1.15, 1.3, (_WINDOW,) * 2, largest, 3)
    for box in sorted(boxes, key=lambda box: -box["width"]):
        side = box["width"] / shrink
        x, y = box["c"] / shrink + side / 2, box["r"] / shrink + side / 2
        if any(max(abs(face.x - x), abs(face.y - y)) < face.size / 2 for face in faces):
            continue
        large = (x - side / 2, y - side / 2, side) if side * shrink > _SURE_SIDE else None
        if confirmed := _confirmed(grey, x, y, side) or large:
            left, top, size = confirmed
            if _skin_share(picture[_within(left, top, size, 0.25, 0.3, 0.5, 0.5)]) > _LEAST_SKIN:
                eyes = tuple(_eye(grey, left, top, size, side) for side in (0.12, 0.52))
                faces.append(Face(left + size / 2, top + size / 2, size, eyes))
    return faces


def _confirmed(grey: Floats, x: float, y: float, side: float) -> tuple[float, float, float] | None:
    """Left, top and size by a closer look in a mirror, which a chance likeness seldom survives."""
    scale = side / 36
    to_picture = np.array([[-scale, 0, x + 30 * scale], [0, scale, y - 30 * scale]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    close = cv2.warpAffine(
        blurred(grey, scale / 2.5), to_picture, (60, 60), None, flags, cv2.BORDER_REPLICATE
    )
    for box in _cascade().detect_multi_scale(close, 1.08, 1, (27, 27), (48, 48), 8):
        size = box["width"] * scale
        return max(x + (30 - box["c"]) * scale - size, 0), max(y + (box["r"] - 30) * scale, 0), size
    return None


@cache
def _cascade() -> Cascade:
    return Cascade(str(files("skimage") / "data/lbpcascade_frontalface_opencv.xml"))


def _within(left: float, top: float, size: float, *box: float) -> tuple[slice, slice]:
    x, y, width, height = (share * size for share in box)
    return np.s_[int(top + y) : int(top + y + height), int(left + x) : int(left + x + width)]


def _skin_share(patch: Floats) -> float:
    """Skin of any shade is redder than it is green or blue. In a grey picture, all may be skin."""
    red, green, blue = np.moveaxis(patch, 2, 0)
    return float(np.mean((red > green) & (red > blue) | (np.ptp(patch, axis=2) < 0.02)))


def _eye(grey: Floats, left: float, top: float, size: float, side: float) -> tuple[float, float]:
    """The darkest spot near where an eye should be."""
    rows, columns = window = _within(left, top, size, side, 0.22, 0.36, 0.26)
    spots = blurred(grey[window], size / 10) - blurred(grey[window], size / 45)
    row, column = divmod(
        int((spots * np.outer(*map(np.hanning, spots.shape))).argmax()), len(spots[0])
    )
    return float(columns.start + column), float(rows.start + row)
