"""How close a painting stays to the photograph that it was made from."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from artjudge.eval.judge.assessment import Assessment
from artjudge.eval.judge.batches import Pictures
from artjudge.eval.stats.intervals import Estimate, student_interval
from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture, collect, pair
from artjudge.imaging.support.cache import FeatureCache

if TYPE_CHECKING:
    from artjudge.eval.judge.loaded import Judge


@dataclass(frozen=True)
class FidelityMeasure:
    label: str
    lowest: float
    highest: float
    spec: str
    better: str


MEASURES = {
    "mse": FidelityMeasure("MSE", 0, 1, ".4f", "lower"),
    "local_mse": FidelityMeasure("Local MSE", 0, 1, ".4f", "lower"),
    "psnr": FidelityMeasure("PSNR, dB", 0, 100, ".1f", "higher"),
    "ssim": FidelityMeasure("SSIM", -1, 1, "z.3f", "higher"),
    "feature_distance": FidelityMeasure("Feature distance", 0, 2, ".3f", "lower"),
}

_VERSION = 2  # in the cache's key: raise it when a measure changes
_MOST_PIXELS = 16_000_000
_SSIM_WINDOW = 7
_GRID = 16
_WORST_SHARE = 0.1
_STRETCH_TOLERANCE = 0.02


@dataclass(frozen=True)
class Fidelity:
    source: str
    values: Mapping[str, float]
    """For each of `mse`, `local_mse`, `psnr`, `ssim` and `feature_distance`."""
    stretched: bool
    """The two differ in shape, so one was stretched to fit: wrong if it was cropped instead."""


def collect_sources(sources: Pictures | None, pictures: Sequence[Picture] = ()) -> list[Picture]:
    """A file given as the source of a single picture is its partner, whatever their names."""
    found = [] if sources is None else collect(sources)
    if len(pictures) == 1 and isinstance(sources, (str, os.PathLike)) and Path(sources).is_file():
        return [replace(found[0], relative=pictures[0].relative)]
    return found


def partners(pictures: Sequence[Picture], sources: Sequence[Picture]) -> dict[str, Picture]:
    """The source of each picture that has one, by the picture's `name`."""
    pairs = pair([each.relative for each in pictures], [each.relative for each in sources])
    return {pictures[ours].name: sources[theirs] for ours, theirs in pairs}


def measure_fidelity(
    judge: Judge, seen: Assessment, source: Picture, cache: FeatureCache | None
) -> Fidelity:
    """Raises UnreadablePictureError for a source that cannot be read."""
    network = f"{judge.fingerprint} {judge.arithmetic}"
    key = f"fidelity {_VERSION} {network} {seen.digest} {source.digest()}"
    stored = cache.get(key) if cache else None
    if stored is None:
        original = source.load()
        painting = seen.picture.load()
        shapes = [each.shape[1] / each.shape[0] for each in (painting, original)]
        painting, original = _at_source_size(painting, original)
        values = pixel_fidelity(painting, original)
        values["feature_distance"] = feature_distance(judge, painting, original)
        stored = {
            "values": np.array([values[name] for name in MEASURES]),
            "stretch": np.array([abs(math.log(shapes[0] / shapes[1]))]),
        }
        if cache:
            cache.put(key, stored)
    values = dict(zip(MEASURES, stored["values"].tolist(), strict=True))
    return Fidelity(source.name, values, bool(stored["stretch"][0] > _STRETCH_TOLERANCE))


def pixel_fidelity(painting: Pixels, source: Pixels) -> dict[str, float]:
    """MSE, local MSE, PSNR and SSIM over RGB in [0, 1], at the size of the source.

    Local MSE is the MSE of the worst tenth of a 16 by 16 grid of cells: it shows a lost face that
    a well-painted sky hides from the plain mean. PSNR stops at 100 dB, for equal pictures.
    """
    from skimage.metrics import structural_similarity  # slow to import, and only this needs it

    first, second = (each.astype(np.float32) / 255 for each in _at_source_size(painting, source))
    errors = np.square(first - second).mean(axis=2)
    mse = float(errors.mean(dtype=np.float64))
    grid = Image.fromarray(errors).resize((_GRID, _GRID), Image.Resampling.BOX)
    cells = np.sort(np.ravel(np.asarray(grid)))
    ssim = structural_similarity(first, second, win_size=_SSIM_WINDOW, data_range=1, channel_axis=2)
    return {
        "mse": mse,
        "local_mse": float(cells[-round(_WORST_SHARE * len(cells)) :].mean()),
        "psnr": 10 * math.log10(1 / max(mse, 1e-10)),
        "ssim": float(ssim),
    }


def feature_distance(judge: Judge, painting: Pixels, source: Pixels) -> float:
    """Cosine distance between the backbone's features at the same place, over places and stages.

    It is built as LPIPS is, without its learned weights, and its values are not LPIPS values.
    """
    stages = zip(judge.token_maps(painting), judge.token_maps(source), strict=True)
    return float(np.mean([np.square(one - other).sum(axis=1).mean() / 2 for one, other in stages]))


def fidelity_interval(name: str, values: ArrayLike) -> Estimate:
    """Student's interval, within the measure's range. One picture gives the whole range."""
    measure, sample = MEASURES[name], np.asarray(values, np.float64)
    if len(sample) < 2:
        return Estimate(float(sample[0]), measure.lowest, measure.highest)
    estimate = student_interval(sample)
    mean, high = estimate.value, estimate.high
    if measure.better == "lower" and mean > 0:
        # Errors have a long upper tail, so that end is taken on the log scale.
        high = mean * math.exp((high - mean) / mean)
    return Estimate(mean, max(estimate.low, measure.lowest), min(high, measure.highest))


def _at_source_size(painting: Pixels, source: Pixels) -> tuple[Pixels, Pixels]:
    """Never at the painting's size: a small one would be spared the detail that it lacks."""
    height, width = source.shape[:2]
    scale = min(math.sqrt(_MOST_PIXELS / (height * width)), 1)
    size = (max(int(width * scale), _SSIM_WINDOW), max(int(height * scale), _SSIM_WINDOW))

    def resized(pixels: Pixels) -> Pixels:
        image = Image.fromarray(pixels)
        averaged = image.width >= size[0] and image.height >= size[1]
        method = Image.Resampling.BOX if averaged else Image.Resampling.BICUBIC
        return np.asarray(image.resize(size, method))

    return resized(painting), resized(source)
