"""The views of one picture that backbones see, each cut once however many readers want it."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from PIL import Image

from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import PATCH_SIDE, Box, Patches, content_bounds, cut_patches


class Views:
    """Of the picture's content: what lies inside its plain margins."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self._bounds = content_bounds(pixels)

    @cached_property
    def whole(self) -> Pixels:
        """(224, 224, 3): all of the content."""
        top, bottom, left, right = self._bounds
        return squashed(self.pixels[top:bottom, left:right])

    @property
    def box(self) -> Box:
        """Where `whole` lies in the picture."""
        (top, bottom, left, right), (height, width) = self._bounds, self.pixels.shape[:2]
        return left / width, top / height, right / width, bottom / height

    @cached_property
    def patches(self) -> Patches:
        return cut_patches(self.pixels, self._bounds)


def squashed(pixels: Pixels) -> Pixels:
    """To the backbones' square, whatever the picture's shape."""
    return np.asarray(Image.fromarray(pixels).resize((PATCH_SIDE,) * 2, Image.Resampling.BICUBIC))
