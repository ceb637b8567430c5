"""The views of one picture that backbones see, each cut once however many readers want it."""

from __future__ import annotations

import io
from copy import copy
from dataclasses import replace
from typing import Literal

import numpy as np
import simplejpeg
from PIL import Image

from artjudge.imaging.blank import is_paper_colour
from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import (
    DEFAULT_SIZES,
    Bounds,
    Box,
    Patches,
    ViewSizes,
    content_bounds,
    cut_patches,
)

Framing = Literal["work", "whole", "paper"]
"""What of a picture is judged. `work`: a real work, without its mount and margins. `whole`: all of
a generated picture, less a thin frame. `paper`: the same, less any bare paper round it too."""

_THIN_FRAME = 0.2  # the largest share of a generated picture's area that a frame may take
_BARE_SHARE = 0.9  # of the margins, if they are bare paper

# How the training works are stored. Judges name this step, so these never change.
_JPEG_QUALITY, _JPEG_PIXELS = 86, 410_000
_UNCHANGED = 0.5  # mean grey levels; a picture that moves less is such a JPEG already
_LONGEST_JPEG = 65_500


class Views:
    """The whole view and the patches of uint8 (H, W, 3) pixels, inside the bounds of `framing`."""

    def __init__(
        self, pixels: Pixels, framing: Framing = "work", sizes: ViewSizes = DEFAULT_SIZES
    ) -> None:
        self.pixels, self.sizes = pixels, sizes
        self._bounds = _framed(pixels, framing)
        # Not `cached_property`, which in Python 3.11 would make the threads take turns.
        self._whole: Pixels | None = None
        self._patches: Patches | None = None

    @property
    def whole(self) -> Pixels:
        """(side, side, 3): all of the content."""
        if self._whole is None:
            top, bottom, left, right = self._bounds
            self._whole = squashed(self.pixels[top:bottom, left:right], self.sizes.whole)
        return self._whole

    @property
    def box(self) -> Box:
        """Where `whole` lies in the picture."""
        (top, bottom, left, right), (height, width) = self._bounds, self.pixels.shape[:2]
        return left / width, top / height, right / width, bottom / height

    @property
    def patches(self) -> Patches:
        self._patches = self._patches or cut_patches(self.pixels, self._bounds, self.sizes)
        return self._patches

    def with_jpeg_patches(self) -> Views:
        """The same views, but with the patches cut from a JPEG like those of the training works.

        A head takes fine grain that has never been compressed for a sign against the medium, so a
        PNG would score far below its own JPEG. The whole view is too small to show the difference.
        """
        top, bottom, left, right = self._bounds
        (height, width), side = self.pixels.shape[:2], min(bottom - top, right - left)
        factor = max((_JPEG_PIXELS / (width * height)) ** 0.5, self.sizes.working / side)
        given = self.pixels
        if factor < 1:
            size = round(width * factor), round(height * factor)
            given = np.asarray(Image.fromarray(given).resize(size, Image.Resampling.LANCZOS))
        if max(given.shape) > _LONGEST_JPEG:
            return self
        Image.fromarray(given).save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
        stored = simplejpeg.decode_jpeg(file.getvalue())  # Pillow's pixels, without its copies
        if factor >= 1 and _mean_change(stored[::3], given[::3]) < _UNCHANGED:
            return self
        bounds = tuple(round(edge * min(factor, 1)) for edge in self._bounds)
        views = copy(self)
        views._patches = replace(cut_patches(stored, bounds, self.sizes), content_side=side)
        return views


def squashed(pixels: Pixels, side: int = ViewSizes.whole) -> Pixels:
    """To a square, whatever the picture's shape."""
    return np.asarray(Image.fromarray(pixels).resize((side, side), Image.Resampling.BICUBIC))


def _mean_change(one: Pixels, other: Pixels) -> float:
    import cv2  # slow to import, and a run that finds its pictures in the cache does without

    return cv2.norm(one, other, cv2.NORM_L1) / one.size


def _framed(pixels: Pixels, framing: Framing) -> Bounds:
    height, width = pixels.shape[:2]
    top, bottom, left, right = bounds = content_bounds(pixels)
    if framing == "work" or (bottom - top) * (right - left) >= (1 - _THIN_FRAME) * height * width:
        return bounds
    if framing == "paper":
        outside = np.ones((height, width), bool)
        outside[top:bottom, left:right] = False
        step = max(min(height, width) // 64, 1)
        margins = pixels[::step, ::step][outside[::step, ::step]]
        if len(margins) and is_paper_colour(margins).mean() >= _BARE_SHARE:
            return bounds
    return 0, height, 0, width
