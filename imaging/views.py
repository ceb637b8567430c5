"""The views of one picture that backbones see, each cut once however many readers want it."""

from __future__ import annotations

import numpy as np
from PIL import Image

from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import PATCH_SIDE, Box, Patches, content_bounds, cut_patches


class Views:
    """Of the picture's content: what lies inside its plain margins."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self._bounds = content_bounds(pixels)
        # Not `cached_property`, which in Python 3.11 would make the threads take turns.
        self._whole: Pixels | None = None
        self._patches: Patches | None = None

    @property
    def whole(self) -> Pixels:
        """(224, 224, 3): all of the content."""
        if self._whole is None:
            top, bottom, left, right = self._bounds
            self._whole = squashed(self.pixels[top:bottom, left:right])
        return self._whole

    @property
    def box(self) -> Box:
        """Where `whole` lies in the picture."""
        (top, bottom, left, right), (height, width) = self._bounds, self.pixels.shape[:2]
        return left / width, top / height, right / width, bottom / height

    @property
    def patches(self) -> Patches:
        self._patches = self._patches or cut_patches(self.pixels, self._bounds)
        return self._patches


def squashed(pixels: Pixels) -> Pixels:
    """To the backbones' square, whatever the picture's shape."""
    return np.asarray(Image.fromarray(pixels).resize((PATCH_SIDE,) * 2, Image.Resampling.BICUBIC))
