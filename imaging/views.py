"""The views of one picture that backbones see, each cut once however many readers want it."""

from __future__ import annotations

import io
from copy import copy
from dataclasses import replace

import numpy as np
from PIL import Image

from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import (
    PATCH_SIDE,
    WORKING_SIDE,
    Box,
    Patches,
    content_bounds,
    cut_patches,
)

# How the training works are stored. Judges name this step, so these never change.
_JPEG_QUALITY, _JPEG_PIXELS = 86, 410_000
_UNCHANGED = 0.5  # mean grey levels; a picture that moves less is such a JPEG already
_LONGEST_JPEG = 65_500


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

    def with_jpeg_patches(self) -> Views:
        """The same views, but with the patches cut from a JPEG like those of the training works.

        A head takes fine grain that has never been compressed for a sign against the medium, so a
        PNG would score far below its own JPEG. The whole view is too small to show the difference.
        """
        top, bottom, left, right = self._bounds
        image, side = Image.fromarray(self.pixels), min(bottom - top, right - left)
        factor = max((_JPEG_PIXELS / (image.width * image.height)) ** 0.5, WORKING_SIDE / side)
        if factor < 1:
            image = image.resize([round(n * factor) for n in image.size], Image.Resampling.LANCZOS)
        if max(image.size) > _LONGEST_JPEG:
            return self
        image.save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
        stored = np.asarray(Image.open(file))
        if factor >= 1 and np.abs(stored.astype(np.int16) - self.pixels).mean() < _UNCHANGED:
            return self
        bounds = tuple(round(edge * min(factor, 1)) for edge in self._bounds)
        views = copy(self)
        views._patches = replace(cut_patches(stored, bounds), content_side=side)
        return views


def squashed(pixels: Pixels) -> Pixels:
    """To the backbones' square, whatever the picture's shape."""
    return np.asarray(Image.fromarray(pixels).resize((PATCH_SIDE,) * 2, Image.Resampling.BICUBIC))
