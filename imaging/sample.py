"""One picture as its readers share it: read, hashed and decoded once."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from PIL import Image

from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.blank import blank_shares
from artjudge.imaging.colour import Pixels, srgb_pixels
from artjudge.imaging.inputs import Picture, file_stamp
from artjudge.imaging.labels.identity import picture_id
from artjudge.imaging.patches import DEFAULT_SIZES, ViewSizes
from artjudge.imaging.support.cache import (
    ARRAYS,
    BYTES,
    Codec,
    FeatureCache,
    code_digest,
    get_or_compute,
)
from artjudge.imaging.views import Framing, Views

Value = TypeVar("Value")

_LARGEST_HELD = 32 * 2**20  # bytes; a larger file is hashed and decoded from the disk
# Blank shares at which a generated picture's score starts to fall, and is gone. Of 926 real works,
# seven are over the first and none is over the second.
_BLANK_RAMP = (0.25, 0.5)
_PREVIEW_SIDE, _PREVIEW_QUALITY = 896, 92


class Sample:
    """A picture's digest, pixels and views. It is decoded only if a reader misses the cache.

    Args:
        picture: It is read and hashed at once, which may raise `UnreadablePictureError`.
        framing: What of it is judged.
        sizes: Those of the judge's views.
        cache: Where `cached` keeps values, or None.
        passes: Its forward passes, which its readers share.

    Attributes:
        picture: As it was given.
        held: The same picture with the bytes that were hashed, for a reader that must decode again.
        digest: SHA-256 of the file's bytes, or of the pixels given.
    """

    def __init__(
        self,
        picture: Picture,
        framing: Framing = "work",
        sizes: ViewSizes = DEFAULT_SIZES,
        cache: FeatureCache | None = None,
        passes: ForwardPasses | None = None,
    ) -> None:
        self.picture, self.framing, self.sizes = picture, framing, sizes
        self.cache, self.passes = cache, passes or ForwardPasses()
        self._stamp = file_stamp(picture)
        small = self._stamp[0] <= _LARGEST_HELD
        self.held = Picture.in_memory(picture) if small else picture  # without a pair's source
        self.digest = self.held.digest()
        # Not `cached_property`, which in Python 3.11 would make the threads decode in turn.
        self._full: Pixels | None = None
        self._pixels: Pixels | None = None
        self._painted: float | None = None
        self._views: dict[ViewSizes, Views] = {}

    @property
    def full_pixels(self) -> Pixels:
        """uint8 (H, W, 3), at the picture's own size."""
        if self._full is None:
            self._full = self.held.load()
        return self._full

    @property
    def pixels(self) -> Pixels:
        """uint8 (H, W, 3), reduced to a short side of no less than `sizes.decode`."""
        if self._pixels is None:
            side = self.sizes.decode
            if self.framing == "work":
                self._pixels = self.held.load(side)
            elif min(self.full_pixels.shape[:2]) < 2 * side:
                self._pixels = self.full_pixels
            else:  # fidelity needs the full size, and a verdict must not depend on having sources
                self._pixels = srgb_pixels(Image.fromarray(self.full_pixels), side)
        return self._pixels

    def views(self, sizes: ViewSizes | None = None) -> Views:
        """At the judge's sizes, or at another model's."""
        sizes = sizes or self.sizes
        if sizes not in self._views:
            self._views[sizes] = Views(self.pixels, self.framing, sizes)
        return self._views[sizes]

    @property
    def painted(self) -> float:
        """1, falling to 0 for a generated picture of which half is one colour or noise."""
        if self.framing == "work":
            return 1.0
        if self._painted is None:
            shares = blank_shares(self.pixels)
            blank = shares.other if self.framing == "paper" else sum(shares)
            self._painted = float(np.interp(blank, _BLANK_RAMP, (1, 0)))
        return self._painted

    @property
    def picture_id(self) -> str:
        """The hash of its image data, by which label files know it."""
        return self.cached("picture id", lambda: picture_id(self.held).encode(), BYTES).decode()

    def cached(
        self,
        description: str,
        compute: Callable[[], Value],
        codec: Codec[Value] = ARRAYS,
        beside: Sample | None = None,
    ) -> Value:
        """What `compute` makes of this sample, and of `beside`. `description` names all else."""
        samples = [self, beside] if beside else [self]
        digests = " ".join(sample.digest for sample in samples)
        key = sample_key(description, self.framing, self.sizes, digests)
        return get_or_compute(
            self.cache, key, compute, codec, lambda: all(s._is_unchanged() for s in samples)
        )

    def keep_preview(self, store: FeatureCache) -> None:
        """Store a small JPEG of it, for `stored_preview`."""

        def encode() -> bytes:
            image = Image.fromarray(self.pixels)
            image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE), Image.Resampling.LANCZOS)
            image.save(file := io.BytesIO(), "JPEG", quality=_PREVIEW_QUALITY, subsampling=0)
            return file.getvalue()

        get_or_compute(store, f"preview {self.digest}", encode, BYTES, self._is_unchanged)

    def _is_unchanged(self) -> bool:
        """Whether the pixels are still the digest's: a painter may have rewritten a large file."""
        return self.held.content is not None or file_stamp(self.picture) == self._stamp


def sample_key(description: str, framing: Framing, sizes: ViewSizes, digest: str) -> str:
    return f"{description} {code_digest(__name__)} {framing} {sizes} {digest}"


def stored_preview(store: FeatureCache, digest: str) -> Image.Image | None:
    """The picture with this digest, at most 896 pixels a side, if `keep_preview` stored it."""
    content = store.get_bytes(f"preview {digest}")
    return Image.open(io.BytesIO(content)) if content else None
