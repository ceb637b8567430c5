"""Any Pillow image to 8-bit sRGB on white, a strip at a time so that a huge scan fits in memory."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms

from artjudge.imaging.formats.cicp import cicp_profile
from artjudge.imaging.support.errors import UnreadablePictureError

Pixels = NDArray[np.uint8]

OVERSHOOT = 0.02
"""Share of a float range that is clipped: rounding, or a resampling filter's ringing."""

_STRIP_PIXELS = 4_000_000
_DEEP_GREY_MODES = frozenset({"I;16", "I;16B", "I;16L", "I;16N", "I", "F"})
_PROFILE_SPACES = {"L": "GRAY", "RGB": "RGB ", "CMYK": "CMYK"}


def srgb_pixels(image: Image.Image, min_side: int | None = None) -> Pixels:
    """(H, W, 3), shrunk by the largest whole factor that keeps the short side at `min_side`."""
    width, height = image.size
    if not width or not height:
        raise UnreadablePictureError("it has no pixels")
    factor = max(1, min(width, height) // min_side) if min_side else 1
    levels = _black_and_white(image) if image.mode in _DEEP_GREY_MODES else None
    pixels = np.empty((-(-height // factor), -(-width // factor), 3), np.uint8)
    rows = factor * max(1, _STRIP_PIXELS // (width * factor))
    for top in range(0, height, rows):
        strip = image if rows >= height else image.crop((0, top, width, min(top + rows, height)))
        strip = _on_white(_to_eight_bits(strip, *levels) if levels else strip)
        strip = _to_srgb(strip.reduce(factor), _profile(image))
        pixels[top // factor : top // factor + strip.height] = np.asarray(strip)
    return pixels


def white_level(low: float, high: float, whites: Sequence[float]) -> float:
    """The first of `whites` that holds these values, in a file that does not say which it uses."""
    for white in whites:
        slack = OVERSHOOT if white == 1 else 0
        if -slack <= low and high <= white + slack:
            return white
    raise UnreadablePictureError(
        f"its values run from {low:g} to {high:g}, so black and white are unknown; "
        "save it with 8 or 16 bits a channel"
    )


def _profile(image: Image.Image) -> bytes | None:
    if tag := image.info.get("nclx_profile"):  # from pillow-heif, where there is no ICC profile
        return cicp_profile(tag["color_primaries"], tag["transfer_characteristics"])
    return image.info.get("icc_profile")


def _black_and_white(image: Image.Image) -> tuple[float, float]:
    """The values that stand for black and for white in a grey picture of more than 8 bits."""
    tags = getattr(image, "tag_v2", {})
    white: float = 4095 if tags.get(ExifTags.Base.BitsPerSample) == (12,) else 65535
    if image.mode in ("I", "F"):
        low, high = np.ravel(image.getextrema())
        white = white_level(low, high, [1] if image.mode == "F" else [255, 65535])
    white_is_zero = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
    return (white, 0) if white_is_zero else (0, white)


def _to_eight_bits(strip: Image.Image, black: float, white: float) -> Image.Image:
    values = np.asarray(strip).astype(np.float32)
    grey = np.rint((values - black) * (255 / (white - black)))
    if "transparency" in strip.info:
        grey[values == strip.info["transparency"]] = 255
    return Image.fromarray(np.nan_to_num(grey, nan=255).clip(0, 255).astype(np.uint8))


def _on_white(strip: Image.Image) -> Image.Image:
    """An opaque image in mode L, RGB, CMYK or LAB."""
    if strip.mode in ("CMYK", "LAB"):
        return strip
    mode = "L" if strip.mode in ("1", "L", "LA", "La") else "RGB"
    if not strip.has_transparency_data:
        return strip if strip.mode == mode else strip.convert(mode)
    strip = strip.convert(f"{mode}A")
    page = Image.new(mode, strip.size, "white")
    page.paste(strip, mask=strip)
    return page


def _to_srgb(strip: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _transform(profile, strip.mode) if profile else None
    if transform:
        return transform.apply(strip)
    return strip if strip.mode == "RGB" else strip.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is damaged or made for another mode: browsers ignore those too."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if source.profile.xcolor_space != _PROFILE_SPACES.get(mode):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
