"""What realism reads: the whole picture for its manner, and one patch for its marks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from artjudge.imaging.backbones.activations import Activations, Floats
from artjudge.imaging.backbones.backbone import Backbone, Passes
from artjudge.imaging.patches import most_textured
from artjudge.imaging.views import Views
from artjudge.recognizer.descriptors import standardised


@dataclass(frozen=True)
class Readout:
    """Which of the backbone's blocks are read. Each view also gives its pooled embedding."""

    whole_means: tuple[int, ...] = (6, 8, 10)
    patch_means: tuple[int, ...] = (4, 6, 8, 10)
    patch_deviations: tuple[int, ...] = (6,)
    map_blocks: tuple[int, ...] = (6, 8, 10, 12)

    def describe(self, views: Views, backbone: Backbone, passes: Passes) -> tuple[Floats, Floats]:
        """The picture's features, and (cells, features) of its whole view, in reading order."""
        marks = views.patches.pixels[most_textured(views.patches, 1)[0]]
        whole, patch = passes.of(backbone, np.stack([views.whole, marks]))
        parts = [
            np.asarray(whole.embedding),
            _cells(whole, self.whole_means).mean(axis=0),
            np.asarray(patch.embedding),
            _cells(patch, self.patch_means).mean(axis=0),
            _cells(patch, self.patch_deviations).std(axis=0),
        ]
        return np.concatenate(parts), _cells(whole, self.map_blocks)


def _cells(activations: Activations, blocks: tuple[int, ...]) -> Floats:
    return np.hstack([standardised(activations.tokens[block]) for block in blocks])
