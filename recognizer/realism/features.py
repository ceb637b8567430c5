"""What realism reads: the whole picture for its manner, and one patch for its marks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from artjudge.imaging.backbones.activations import (
    Activations,
    Array,
    Floats,
    concatenated,
    deviation,
    standardised,
)
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import most_textured
from artjudge.imaging.views import Views


@dataclass(frozen=True)
class Readout:
    """Which of the backbone's blocks are read. Each view also gives its pooled embedding."""

    whole_means: tuple[int, ...] = (6, 8, 10)
    patch_means: tuple[int, ...] = (4, 6, 8, 10)
    patch_deviations: tuple[int, ...] = (6,)
    map_blocks: tuple[int, ...] = (6, 8, 10, 12)

    def views(self, views: Views) -> tuple[Pixels, ...]:
        """The whole view, and the most textured patch."""
        return views.whole, views.patches.pixels[most_textured(views.patches, 1)[0]]

    def read(self, whole: Activations, patch: Activations) -> tuple[Array, Array]:
        """(..., features), and (..., cells, features) of the whole view, in reading order."""
        parts = [
            whole.embedding,
            _cells(whole, self.whole_means).mean(axis=-2),
            patch.embedding,
            _cells(patch, self.patch_means).mean(axis=-2),
            deviation(_cells(patch, self.patch_deviations)),
        ]
        return concatenated(parts), _cells(whole, self.map_blocks)

    def describe(self, views: Views, backbone: Backbone) -> tuple[Floats, Floats]:
        """`read` for one picture, in NumPy."""
        return self.read(*backbone.run(np.stack(self.views(views))))


def _cells(activations: Activations, blocks: tuple[int, ...]) -> Array:
    return concatenated([standardised(activations.tokens[block]) for block in blocks])
