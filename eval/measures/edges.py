"""How many of its source's edges a painting keeps: a fidelity that blur does not improve.

SSIM and PSNR count visible strokes as errors, so blurring a painting raises them.
"""

from __future__ import annotations

import numpy as np

from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.fidelity import at_source_size
from artjudge.eval.measures.measure import FIDELITY, Meter, SourceMeasure
from artjudge.eval.measures.reading import Reading
from artjudge.eval.stats.distance import Floats
from artjudge.imaging.colour import Pixels
from artjudge.imaging.sample import Sample

_PIXELS = 192 * 144  # at which most strokes are under a pixel wide, and eyes and lips are not
_SMOOTHING = 0.7  # pixels, so that an edge may lie a little out of place
_LAYOUT_PIXELS = 32 * 32


def edge_recall(painting: Pixels, source: Pixels) -> float:
    """The share of the source's colour gradient that the painting has at the same place.

    At each pixel, the painting's gradient is projected on the source's, and counts up to the
    source's strength. Marks in other directions cancel, so texture neither gains nor loses.

    Args:
        painting: uint8 (H, W, 3), of any size.
        source: Likewise.

    Returns:
        1 for a copy, about 0 for a blank page, noise or another scene, and -1 for a negative.
    """
    small = at_source_size(painting, source, _PIXELS)
    ours, theirs = map(_gradients, small)
    # Contrast beyond the source's would make up for edges that were lost.
    our_contrast, their_contrast = (
        pixels.std(axis=(0, 1)).mean() for pixels in at_source_size(*small, _LAYOUT_PIXELS)
    )
    if our_contrast > their_contrast:
        ours *= their_contrast / our_contrast
    strength = np.linalg.norm(theirs, axis=2)
    if not strength.any():  # a blank source has no edges to lose
        return 1.0
    along = (ours * theirs).sum(axis=2) / np.maximum(strength, 1e-6)
    return float(along.clip(-strength, strength).sum() / strength.sum())


def _gradients(pixels: Pixels) -> Floats:
    """(H, W, 6): down and across, in each channel."""
    from scipy.ndimage import gaussian_filter  # slow to import, and a cached run does not need it

    smooth = gaussian_filter(pixels.astype(np.float32), (_SMOOTHING, _SMOOTHING, 0))
    return np.concatenate(np.gradient(smooth, axis=(0, 1)), axis=2)


def _key(judge: Judge) -> str:
    return "edge recall"


def _read(judge: Judge, painting: Sample, source: Sample) -> Reading:
    return Reading({"edge_recall": edge_recall(painting.full_pixels, source.full_pixels)})


EDGE_RECALL = SourceMeasure(
    name="edge_recall",
    label="Edge recall",
    definition="The share of the source's edges that a painting keeps in place. A copy gets 1, "
    "and another scene 0. Blur does not raise it, and visible strokes do not lower it.",
    better="higher",
    span=(-1, 1),
    spec="z.2f",
    margin=0.04,
    collapse=0.25,
    group=FIDELITY,
    meter=Meter(_key, _read),
)
