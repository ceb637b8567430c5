"""Stroke directions that describe a surface where the picture has no edge to follow."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.image_analysis import grey_of
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats

_SHADING_RADIUS, _EDGE_RADIUS = 6, 2  # points
_LEAST_SHADING = 0.001  # of grey, a point: a gentler slope gives no direction
# The pull toward level, where the flow's is 1.
_LEVEL = {"water": 2.5, "grass": 0.7, "sky": 0.5, "subject": 0.0}
_ROUNDING = 3.0  # likewise, toward the lines of equal tone


def along_surfaces(flow: Floats, masks: Masks) -> Floats:
    """The angles of `flow`, turned to run round the subject's shading and level over water."""
    analysis = masks.analysis
    shading = analysis.soften(grey_of(analysis.smooth), _SHADING_RADIUS)
    # Sobel's kernel gives 8 times the slope.
    across, down = (cv2.Sobel(shading, -1, *axis) * analysis.zoom / 8 for axis in ((1, 0), (0, 1)))
    free = ramp(analysis.detail(_EDGE_RADIUS), 0.9, 0.2)
    rounding = _ROUNDING * masks.subject / (across**2 + down**2 + _LEAST_SHADING**2)
    # Directions add up as the vectors of their doubled angles.
    cos = np.cos(2 * flow) + free * (rounding * (down**2 - across**2) + masks(_LEVEL))
    sin = np.sin(2 * flow) - free * rounding * 2 * across * down
    return np.asarray(np.arctan2(sin, cos) / 2, np.float32)
