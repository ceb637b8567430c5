"""The zones of colour that a portrait painter gives a face: ruddy cheeks and nose, a cooler jaw."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.faces import corners_of
from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.strokes.plan import Floats

# Landmarks, the radius of a zone around each in face sizes, and its change of L*, a* and b*.
_ZONES = {
    "forehead": ((151, 108, 337), 0.13, (1.5, -1.0, 2.5)),
    "cheeks": ((50, 280), 0.11, (-2.0, 7.5, 0.5)),
    "nose": ((4,), 0.06, (0.0, 6.5, 1.5)),
    "jaw": ((169, 394, 164), 0.1, (-2.0, -4.5, -3.0)),
    "chin": ((199,), 0.06, (1.0, 4.0, 1.0)),
    "sockets": ((189, 413, 229, 449), 0.05, (-4.5, -0.5, -5.0)),
    "temples": ((139, 368), 0.08, (-2.5, -4.0, -1.5)),
}
_SOFTNESS = 0.03  # face sizes
_GREY_SKIN, _FULL_SKIN = 3, 22  # chroma: the first gets no zones, and the second all


def complexion(lab: Floats, analysis: ImageAnalysis) -> Floats:
    """What to add to the picture's L*, a* and b*, (H, W, 3). It has at least one face."""
    change = np.zeros_like(analysis.picture)
    for face in analysis.faces:
        for numbers, radius, shift in _ZONES.values():
            for x, y in corners_of(face.at(numbers)).astype(int).tolist():
                cv2.circle(change, (x, y), round(radius * face.size), shift, cv2.FILLED)
    radius = _SOFTNESS * analysis.faces[0].size / analysis.zoom
    colourful = ramp(np.hypot(lab[..., 1], lab[..., 2]), _GREY_SKIN, _FULL_SKIN)
    return analysis.soften(change, radius) * (colourful * analysis.attention.skin)[..., None]
