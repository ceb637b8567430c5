"""What a realism model reads from its backbone."""

from __future__ import annotations

from dataclasses import dataclass

from artjudge.imaging.backbones.activations import (
    Activations,
    Array,
    concatenated,
    deviation,
    standardised,
)
from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import most_textured
from artjudge.imaging.views import Views


@dataclass(frozen=True)
class Readout:
    """Which blocks are read, counted from 1. Each view that is read also gives its embedding."""

    whole_means: tuple[int, ...]
    map_blocks: tuple[int, ...]
    whole_deviations: tuple[int, ...] = ()
    patch_means: tuple[int, ...] = ()
    """Of the most textured patch. Without any, no patch is read."""
    patch_deviations: tuple[int, ...] = ()

    def views(self, views: Views) -> tuple[Pixels, ...]:
        if not self.patch_means:
            return (views.whole,)
        return views.whole, views.patches.pixels[most_textured(views.patches, 1)[0]]

    def features(self, whole: Activations, patch: Activations | None = None) -> Array:
        """(..., features), from the activations of `views`."""
        parts = _moments(whole, self.whole_means, self.whole_deviations)
        if patch:
            parts += _moments(patch, self.patch_means, self.patch_deviations)
        return concatenated(parts)

    def cells(self, whole: Activations) -> Array:
        """(..., cells, features), in reading order."""
        return concatenated([standardised(whole.tokens[block]) for block in self.map_blocks])


def _moments(view: Activations, means: tuple[int, ...], deviations: tuple[int, ...]) -> list[Array]:
    tokens = {block: standardised(view.tokens[block]) for block in {*means, *deviations}}
    return [
        view.embedding,
        *(tokens[block].mean(axis=-2) for block in means),
        *(deviation(tokens[block]) for block in deviations),
    ]
