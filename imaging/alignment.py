"""Whether two files hold the same picture: one is laid exactly over the other, and compared.

A copy may be resized, recompressed, mirrored, thinly cropped, or lighter or darker. Another colour,
an added or missing mark, or a turn of the sheet makes it another work.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Resampling, fromarray

from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture
from artjudge.imaging.quality import shared_detail

Image = NDArray[Any]

SIDE = 512
"""The short side at which they are compared, unless one of them has less detail."""

_LEAST_SIDE = 48
_MOST_ASPECT = 4
# Short sides at which the alignment is refined. Thin lines need a coarser start, which leads
# regular patterns astray, so it is tried second.
_PYRAMIDS = ((48, 128, 320), (24, 48, 128, 320))
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)
_NO_MASK: Any = None  # which OpenCV takes, and its annotations do not
_LEAST_FIT = 0.8
_MARGIN = 4  # pixels at the edge, which resampling spoils
_COLOUR_BLUR = 5.0  # pixels; JPEG keeps colour at half the resolution, and coarsely
_MARK_BLUR = 1.2
_MARK_NOISE = 10  # levels that compression may change where a picture is flat
_FAINT_DETAIL = 0.05  # below it, fine detail is rounding error


class Differences(NamedTuple):
    """All are 0 for identical pictures. Levels are of 255."""

    turn: float
    """The rotation or shear between them, in radians."""
    texture: float
    """One less the correlation of their fine detail."""
    tint: float
    """The mean difference of colour, in levels."""
    colour: float
    """The greatest local difference of colour, in levels."""
    mark: float
    """The greatest local difference of lightness, as a share of what compression may cause."""


_TOLERANCES = Differences(turn=0.003, texture=0.33, tint=2, colour=10, mark=1.25)


def same_picture(first: Picture, second: Picture) -> bool:
    found = differences(first.load(2 * SIDE), second.load(2 * SIDE))
    return found is not None and all(np.less_equal(found, _TOLERANCES))


def differences(first: Pixels, second: Pixels) -> Differences | None:
    """Both are uint8 (H, W, 3), of any sizes. None if they cannot be aligned."""
    sides = np.array(first.shape[1::-1])
    short = min(SIDE, *first.shape[:2], *second.shape[:2])
    if short < _LEAST_SIDE:
        return None
    short = max(int(short * shared_detail(first, second, short)), _LEAST_SIDE)
    size = np.minimum(sides * short // sides.min(), _MOST_ASPECT * SIDE).tolist()
    ours, theirs = (_resized(pixels, size) for pixels in (first, second))
    views = [theirs, cv2.flip(theirs, 1)]
    views.sort(key=lambda view: cv2.norm(ours, view))
    for view, pyramid in product(views, _PYRAMIDS):
        if (warp := _align(ours, view, pyramid)) is not None:
            return _compare(ours, view, warp)
    return None


def _resized(pixels: Pixels, size: list[int]) -> Image:
    return np.asarray(fromarray(pixels).resize((size[0], size[1]), Resampling.LANCZOS), np.float32)


def _grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def _blurred(image: Image, sigma: float) -> Image:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def _align(ours: Image, theirs: Image, pyramid: tuple[int, ...]) -> Image | None:
    """The affine map from our pixels to theirs, as a (2, 3) matrix."""
    greys, short = (_grey(ours), _grey(theirs)), min(ours.shape[:2])
    warp = np.eye(3)
    for side in dict.fromkeys(min(side, short) for side in pyramid):
        scale = side / short
        fixed, moving = (
            cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            for grey in greys
        )
        to_level = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        start: Any = (to_level @ warp @ np.linalg.inv(to_level))[:2].astype(np.float32)
        with suppress(cv2.error):  # it has nothing to go by at this size, as for a blank page
            fit, found = cv2.findTransformECC(
                fixed, moving, start, cv2.MOTION_AFFINE, _STOP, _NO_MASK, 3
            )
            if fit < _LEAST_FIT and side > _LEAST_SIDE:
                return None
            warp = np.linalg.inv(to_level) @ np.vstack([found, [0, 0, 1]]) @ to_level
    return warp[:2]


def _compare(ours: Image, theirs: Image, warp: Image) -> Differences | None:
    height, width = ours.shape[:2]
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(theirs, warp, (width, height), flags=flags)
    corners = cv2.invertAffineTransform(warp) @ [[0, width], [0, height], [1, 1]]
    left, top = np.maximum(corners[:, 0], 0).astype(int) + _MARGIN
    right, bottom = np.minimum(corners[:, 1], (width, height)).astype(int) - _MARGIN
    if min(right - left, bottom - top) < _LEAST_SIDE / 2:
        return None
    ours, moved = ours[top:bottom, left:right], moved[top:bottom, left:right].clip(0, 255)
    # Lightening clips the whites, so the darker picture is the one to adjust.
    darker, lighter = sorted((ours, moved), key=lambda image: image.mean())
    darker = _with_tones_of(darker, lighter)
    greys = _grey(darker), _grey(lighter)
    one, other = (_fine_detail(grey).ravel() for grey in greys)
    floor = _FAINT_DETAIL**2 * len(one)
    correlation = (one @ other + floor) / (np.linalg.norm(one) * np.linalg.norm(other) + floor)
    gap = darker - lighter
    chroma = cv2.cvtColor(gap, cv2.COLOR_RGB2YCrCb)[..., 1:] - 0.5
    colour = np.linalg.norm(_blurred(chroma, _COLOUR_BLUR), axis=2)
    # Compression and resampling err most where both pictures have contrast.
    contrast = np.minimum(*(_local_contrast(grey) for grey in greys))
    mark = np.abs(_blurred(_grey(gap), _MARK_BLUR)) / (_MARK_NOISE + contrast / 2)
    turn = max(abs(warp[0, 1]), abs(warp[1, 0]))
    return Differences(
        *map(float, (turn, 1 - correlation, colour.mean(), colour.max(), mark.max()))
    )


def _with_tones_of(image: Image, target: Image) -> Image:
    """`image` through the one smooth curve, for all channels, that brings it nearest `target`."""
    levels, wanted = (_blurred(both, 2)[::4, ::4].ravel() / 255 for both in (image, target))
    unclipped = wanted < 0.97
    powers = np.vander(levels[unclipped], 3).astype(float)
    change = (wanted - levels)[unclipped]
    curve = np.linalg.solve(powers.T @ powers + 0.1 * np.eye(3), powers.T @ change)
    return (image + 255 * np.polyval(curve.astype(np.float32), image / 255)).clip(0, 255)


def _fine_detail(grey: Image) -> Image:
    """Compressed, so that the marks count, and not only the outlines that any version shares."""
    return np.tanh((_blurred(grey, 0.7) - _blurred(grey, 1.5)) / 2)


def _local_contrast(grey: Image) -> Image:
    """The standard deviation round each pixel."""
    return np.sqrt(np.maximum(_blurred(grey * grey, 2) - _blurred(grey, 2) ** 2, 0))
