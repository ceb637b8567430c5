"""The operations on colour and shape, which change the picture that the planner is shown.

Each grows with a drive from 0 to 1, given for each node of a parse tree. The random draws do not
depend on the drive, so one seed gives one composition at every strength.
"""

from __future__ import annotations

import cv2
import numpy as np
from scipy import ndimage
from scipy.special import ndtr, ndtri
from skimage.segmentation import find_boundaries

from artjudge.painter.abstraction.tree import SIDE, Labels
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import Floats, pixels_per_point

REGION_HUE_SIGMA, STROKE_HUE_SIGMA = 12.0, 9.0
"""In degrees, at the full drive. A stroke's colour has both shifts, so a deviation of 15."""

_TRUNCATION = 3
_LANDMARKS = 70
# Lengths are in points, at the full drive.
_BOUNDARY_SIGMA = 26.0
_WARP_REACH = 36.0
_SIMPLIFYING_RADIUS = 11.0


def truncated_normal(rng: np.random.Generator, shape: int | tuple[int, ...]) -> Floats:
    """Draws from the standard Gaussian, cut off at three deviations."""
    return np.asarray(ndtri(rng.uniform(ndtr(-_TRUNCATION), ndtr(_TRUNCATION), shape)), np.float32)


def distorted(picture: Floats, labels: Labels, drives: Floats, seed: int) -> Floats:
    """The picture with each region shifted in hue, simplified, and warped."""
    rng = np.random.default_rng([seed, 1])
    size = (picture.shape[1], picture.shape[0])
    zoom = pixels_per_point(*size)

    def spread(values: Floats) -> Floats:
        return np.asarray(cv2.resize(blurred(values[labels].astype(np.float32), 1.5), size))

    turns = REGION_HUE_SIGMA * drives * truncated_normal(rng, len(drives))
    picture = _simplified(hue_turned(picture, spread(turns)), spread(drives), zoom)
    shifts = boundary_warp(labels, drives, (size[0] / zoom, size[1] / zoom), rng)
    places = np.indices(picture.shape[:2], np.float32)
    places += np.stack([cv2.resize(shift * zoom, size) for shift in shifts])
    planes = [
        ndimage.map_coordinates(plane, places, order=1, mode="reflect")
        for plane in np.moveaxis(picture, 2, 0)
    ]
    return np.dstack(planes)


def hue_turned(colours: Floats, degrees: Floats) -> Floats:
    """(H, W, 3) sRGB, with each pixel's hue turned by its entry in `degrees`."""
    hsv = np.asarray(cv2.cvtColor(colours.astype(np.float32), cv2.COLOR_RGB2HSV), np.float32)
    hsv[..., 0] = (hsv[..., 0] + degrees) % 360
    return np.clip(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB), 0, 1)


def boundary_warp(
    labels: Labels, drives: Floats, canvas: tuple[float, float], rng: np.random.Generator
) -> Floats:
    """(2, SIDE, SIDE) shifts down and across, in points, on a canvas of this width and height.

    Points on the regions' boundaries are shifted at random, and the rest follows them smoothly.
    """
    boundary = np.argwhere(find_boundaries(labels))
    if not len(boundary):
        boundary = np.argwhere(labels >= 0)
    landmarks = rng.choice(boundary, _LANDMARKS)
    shifts = _BOUNDARY_SIGMA * truncated_normal(rng, landmarks.shape)
    rows, columns = (
        np.exp(-0.5 * ((np.arange(SIDE) - at[:, None]) * side / SIDE / _WARP_REACH) ** 2)
        for at, side in zip(landmarks.T, canvas[::-1], strict=True)
    )
    # Scaled so that a crowd of landmarks shifts as far as one, and the shifts fade far from all.
    crowd = np.sqrt(np.square(rows).T @ np.square(columns) + 0.05)
    field = np.stack([(rows.T * shift) @ columns / crowd for shift in shifts.T])
    strength = blurred(drives[labels].astype(np.float32) ** 3, SIDE / 30)
    return np.asarray(field * strength, np.float32)


def _simplified(picture: Floats, drive: Floats, zoom: float) -> Floats:
    """Small things melt into their surroundings, while the edges of the masses stay sharp."""
    pixels = np.rint(picture * 255).astype(np.uint8)
    radii = np.rint(drive**1.5 * _SIMPLIFYING_RADIUS)
    simple = picture.copy()
    for radius in np.unique(radii[radii > 0]):
        median = cv2.medianBlur(pixels, 2 * round(radius * zoom) + 1)
        simple[radii == radius] = median[radii == radius] / 255
    return simple
