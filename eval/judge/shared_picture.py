"""One picture as its readers share it: decoded once, and only if one of them misses the cache."""

from __future__ import annotations

from collections.abc import Callable

from artjudge.imaging.backbones.backbone import Passes
from artjudge.imaging.inputs import Picture
from artjudge.imaging.patches import DECODE_SIDE
from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.views import Views
from artjudge.weights.store import Arrays


class SharedPicture:
    def __init__(
        self, picture: Picture, digest: str, passes: Passes, cache: FeatureCache | None
    ) -> None:
        self.picture, self.passes = picture, passes
        self._digest, self._cache = digest, cache
        self._views: Views | None = None

    @property
    def views(self) -> Views:
        # Not `cached_property`, which in Python 3.11 would make the threads decode in turn.
        self._views = self._views or Views(self.picture.load(DECODE_SIDE))
        return self._views

    def cached(self, reader: str, compute: Callable[[], Arrays]) -> Arrays:
        """`reader` names everything but the picture that shapes the result."""
        key = f"{reader} {self._digest}"
        outputs = self._cache.get(key) if self._cache else None
        if outputs is None:
            outputs = compute()
            # A painter may have rewritten the file meanwhile: these are not that digest's.
            if self._cache and self.picture.digest() == self._digest:
                self._cache.put(key, outputs)
        return outputs
