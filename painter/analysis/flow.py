"""Which way strokes run: edge tangent flow, spread into flat areas by diffusion.

A stroke has no front or back, so an orientation is kept as the vector of its doubled angle.
"""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.strokes.kernels import compiled
from artjudge.painter.strokes.plan import Floats

_RADIUS = 4
_SMOOTHING_ROUNDS = 2
_DIFFUSION_STEPS = 12


def edge_tangent_flow(picture: Floats) -> Floats:
    """(H, W, 2): the orientation of the edges, as long as they are strong (Wang 2023, 4.5.1)."""
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.8)
    across, down = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
    mean = np.full(3, 1 / 3, np.float32)
    tangent = np.dstack([(down**2 - across**2) @ mean, (-2 * across * down) @ mean])
    energy = np.hypot(tangent[..., 0], tangent[..., 1]) + 1e-12
    strength = np.sqrt(energy)
    flow = tangent / energy[..., None]
    relative = strength / strength.max()
    for _ in range(_SMOOTHING_ROUNDS):
        flow = _aligned(_aligned(flow, relative, 1, 0), relative, 0, 1)
    return np.asarray(flow * strength[..., None])


@compiled
def _aligned(flow: Floats, strength: Floats, right: int, down: int) -> Floats:
    """Turn each vector toward its neighbours on one axis, most toward strong and similar ones."""
    height, width = strength.shape
    turned = flow.copy()
    for row in range(height):
        for column in range(width):
            cos = sin = 0.0
            for step in range(-_RADIUS, _RADIUS + 1):
                x, y = column + step * right, row + step * down
                if 0 <= x < width and 0 <= y < height:
                    alike = flow[y, x, 0] * flow[row, column, 0]
                    alike += flow[y, x, 1] * flow[row, column, 1]
                    weight = (strength[y, x] + 0.02) * (1.2 + alike)
                    cos += weight * flow[y, x, 0]
                    sin += weight * flow[y, x, 1]
            length = np.sqrt(cos * cos + sin * sin) + 1e-12
            turned[row, column, 0] = cos / length
            turned[row, column, 1] = sin / length
    return turned


def diffuse(flow: Floats, hold: Floats, rest: float) -> Floats:
    """Lower the energy |grad u|^2 of the orientations, while `hold` (0 to 1) pins them to `flow`.

    Solved from coarse to fine. Where nothing is held, the field stays at the angle `rest`.
    """
    unit = flow / (np.hypot(flow[..., 0], flow[..., 1])[..., None] + 1e-12)
    levels = [np.dstack([unit * hold[..., None], hold]).astype(np.float32)]
    while min(levels[-1].shape[:2]) > 8:
        levels.append(np.asarray(cv2.pyrDown(levels[-1])))
    field = np.array([[[np.cos(2 * rest), np.sin(2 * rest)]]], np.float32)
    for depth, level in reversed(list(enumerate(levels))):
        # A line that pins the field is half as thick at each coarser level, but no less firm.
        level = level * np.minimum(2.0**depth, 1 / (level[..., 2:] + 1e-6))
        pinned, free = level[..., :2].copy(), np.repeat(1 - level[..., 2:], 2, axis=2)
        field = np.asarray(cv2.resize(field, level.shape[1::-1]))
        for _ in range(_DIFFUSION_STEPS):
            field = pinned + free * cv2.blur(field, (3, 3))
    return field


def angles(flow: Floats) -> Floats:
    return np.arctan2(flow[..., 1], flow[..., 0]) / 2
