"""How close a painting stays to the photograph that it was made from."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from artjudge.eval.judge.loaded import Judge
from artjudge.eval.measures.measure import FIDELITY, Meter, SourceMeasure
from artjudge.eval.measures.own_source import layout
from artjudge.eval.measures.reading import Reading
from artjudge.eval.stats.intervals import error_interval
from artjudge.handcrafted.features import traits
from artjudge.imaging.backbones.activations import Activations, Array, unit_length
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.backbones.readers import Request
from artjudge.imaging.colour import Pixels
from artjudge.imaging.sample import Sample
from artjudge.imaging.views import Views, squashed
from artjudge.recognizer.descriptors import DESCRIPTORS
from artjudge.recognizer.designs import Column

_MOST_PIXELS = 16_000_000
_SSIM_WINDOW = 7
_SSIM_C1, _SSIM_C2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
_SSIM_ROWS = 64  # at a time, which stay in the processor's cache
_GRID = 16
_WORST_SHARE = 0.1
_STRETCH_TOLERANCE = 0.02


def pixel_fidelity(painting: Pixels, source: Pixels) -> dict[str, float]:
    """MSE, local MSE, PSNR and SSIM over RGB in [0, 1], at the size of the source.

    Local MSE is the MSE of the worst tenth of a 16 by 16 grid of cells: it shows a lost face that
    a well-painted sky hides from the plain mean. PSNR stops at 100 dB, for equal pictures.
    """
    first, second = at_source_size(painting, source)
    squares = np.square(first.astype(np.float32) - second)
    errors = squares @ np.full(3, 1 / (3 * 255**2), np.float32)
    mse = float(errors.mean(dtype=np.float64))
    grid = Image.fromarray(errors).resize((_GRID, _GRID), Image.Resampling.BOX)
    cells = np.sort(np.ravel(np.asarray(grid)))
    return {
        "mse": mse,
        "local_mse": float(cells[-round(_WORST_SHARE * len(cells)) :].mean()),
        "psnr": 10 * math.log10(1 / max(mse, 1e-10)),
        "ssim": _ssim(first, second),
    }


def _ssim(first: Pixels, second: Pixels) -> float:
    """scikit-image's `structural_similarity` at its defaults, in a fifth of its time."""
    import cv2  # slow to import, and a cached run does without it

    window, edge, count = (_SSIM_WINDOW,) * 2, _SSIM_WINDOW // 2, _SSIM_WINDOW**2
    total = 0.0
    for top in range(0, len(first) - 2 * edge, _SSIM_ROWS):
        rows = slice(top, top + _SSIM_ROWS + 2 * edge)
        one, other = first[rows].astype(np.float32), second[rows].astype(np.float32)
        # The formula, in terms of the pictures' sum and difference, needs four filters for five.
        both, gap = one + other, one - other
        both_mean, gap_mean = cv2.blur(both, window) ** 2, cv2.blur(gap, window) ** 2
        both_spread = (cv2.blur(both**2, window) - both_mean) * (count / (count - 1)) + 2 * _SSIM_C2
        gap_spread = (cv2.blur(gap**2, window) - gap_mean) * (count / (count - 1))
        both_mean = both_mean + 2 * _SSIM_C1
        agreement = (both_mean - gap_mean) * (both_spread - gap_spread)
        agreement /= (both_mean + gap_mean) * (both_spread + gap_spread)
        total += agreement[edge:-edge, edge:-edge].sum(dtype=np.float64)
    return float(total / first[edge:-edge, edge:-edge].size)


@dataclass(frozen=True)
class _FeatureDistance:
    """Cosine distance between a column's features at the same place, over places and blocks.

    It is built as LPIPS is, without its learned weights, and its values are not LPIPS values.
    """

    column: Column
    backbone: Backbone

    @property
    def key(self) -> str:
        return f"feature distance {self.column} {self.backbone}"

    @property
    def depth(self) -> int | None:
        return max(self.column.blocks, default=None)

    def reduce(self, painting: Activations, source: Activations) -> Array:
        descriptor = DESCRIPTORS[self.column.descriptor]
        ours, theirs = (descriptor.cells(view, self.column.blocks) for view in (painting, source))
        gaps = (unit_length(ours[block]) - unit_length(theirs[block]) for block in ours)
        return sum((gap**2).sum(axis=-1).mean(axis=-1) for gap in gaps) / (2 * len(ours))


def at_source_size(
    painting: Pixels,
    source: Pixels,
    most_pixels: int = _MOST_PIXELS,
    least_side: int = _SSIM_WINDOW,
) -> tuple[Pixels, Pixels]:
    """Never at the painting's size: a small one would be spared the detail that it lacks."""
    height, width = source.shape[:2]
    scale = min(math.sqrt(most_pixels / (height * width)), 1)
    size = (max(int(width * scale), least_side), max(int(height * scale), least_side))

    def resized(pixels: Pixels) -> Pixels:
        if pixels.shape[1::-1] == size:
            return pixels
        image = Image.fromarray(pixels)
        averaged = image.width >= size[0] and image.height >= size[1]
        method = Image.Resampling.BOX if averaged else Image.Resampling.BICUBIC
        return np.asarray(image.resize(size, method))

    return resized(painting), resized(source)


def _key(judge: Judge) -> str:
    return f"fidelity {judge.fingerprint} {judge.arithmetic}"


def _read(judge: Judge, painting: Sample, source: Sample) -> Reading:
    ours, theirs = painting.full_pixels, source.full_pixels
    stretch = ours.shape[1] * theirs.shape[0] / (ours.shape[0] * theirs.shape[1])
    ours, theirs = at_source_size(ours, theirs)
    first, side = judge.extractors[0], painting.sizes.whole
    views = squashed(ours, side), squashed(theirs, side)
    distance = painting.passes.read(Request(_FeatureDistance(first.column, first.backbone), views))
    return Reading(
        pixel_fidelity(ours, theirs) | {"feature_distance": float(distance)},
        stretched=abs(math.log(stretch)) > _STRETCH_TOLERANCE,
        layouts=(layout(ours), layout(theirs)),
        source_traits=traits(Views(theirs, painting.framing, painting.sizes).patches.pixels),
    )


_fidelity = partial(SourceMeasure, group=FIDELITY, meter=Meter(_key, _read))
_likeness = partial(_fidelity, better="higher")
_error = partial(_fidelity, better="lower", interval=error_interval, listed=False)

FIDELITY_MEASURES = (
    _error(
        name="mse",
        label="MSE",
        definition="The mean squared difference between a painting's pixels and its source's.",
        span=(0, 1),
        spec=".4f",
        margin=0.001,
        margin_share=0.3,
    ),
    _error(
        name="local_mse",
        label="Local MSE",
        definition="The MSE of the worst tenth of the picture. It shows a lost face under a "
        "well-painted sky.",
        span=(0, 1),
        spec=".4f",
        margin=0.003,
        margin_share=0.3,
    ),
    _likeness(
        name="psnr",
        label="PSNR, dB",
        definition="How closely a painting's pixels match its source's, on a log scale. "
        "A copy gets 100.",
        span=(0, 100),
        spec=".1f",
        margin=1,
        collapse=5,
    ),
    _likeness(
        name="ssim",
        label="SSIM",
        definition="How well light and dark match the source's in small windows. A copy gets 1. "
        "It favours blur over visible strokes.",
        span=(-1, 1),
        spec="z.3f",
        margin=0.03,
        collapse=0.25,
    ),
    _error(
        name="feature_distance",
        label="Feature distance",
        definition="How far a painting is from its source, place by place, as the judge's network "
        "sees them. A copy gets 0.",
        span=(0, 2),
        spec=".3f",
        margin=0.04,
    ),
)
