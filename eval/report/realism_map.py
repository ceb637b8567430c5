"""A realism map as a picture. One scale serves every map, so that any two can be compared."""

from __future__ import annotations

import numpy as np
from PIL import Image

from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.report.thumbnails import data_url

TINT = (200, 0, 140)  # a colour that paintings seldom have


def map_url(found: RealismMap) -> str:
    """One pixel a cell, which the browser stretches: opaque at a realism of 0, and clear at 1."""
    opacity = 1 - np.clip(found.cells, 0, 1)
    image = Image.new("RGBA", opacity.shape[::-1], TINT)
    image.putalpha(Image.fromarray(np.round(255 * opacity).astype(np.uint8)))
    return data_url(image, "PNG")
