"""An example as realism's fits read it: its features, and what is known of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_REAL_RATING = 92  # the mean rating of real works, out of 100


@dataclass(frozen=True)
class RealismRow:
    kind: str
    features: NDArray[np.float16]
    fold: int
    rating: float | None = None
    """By eye, from 0 to 100. Every generated original has one."""
    change: str = ""
    fault: str = ""
    maker: str = ""
    """The artist, the program or the kind of imitation."""
    family: str = ""
    """Of a program: `strokes`, `filter` and so on."""

    @property
    def is_variant(self) -> bool:
        return bool(self.change or self.fault)

    @property
    def is_generated(self) -> bool:
        return self.kind in ("program", "generative", "imitation")

    @property
    def level(self) -> float:
        """What an original should get: about 1 for a real work, and 0 for a photograph or junk."""
        if self.rating is None:
            return float(self.kind == "real")
        return self.rating / _REAL_RATING


@dataclass(frozen=True)
class CellSample:
    """Some cells of one example's whole view, for the map."""

    features: NDArray[np.float16]
    """(cells, features)."""
    places: NDArray[np.intp]
    """Each cell's index in the view."""
    levels: NDArray[np.float32]
    """What each should get. They are all alike unless a fault lies in one region."""
