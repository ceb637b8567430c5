"""Where a run looks machine-made: the most typical of the regions of lowest realism."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from artjudge.eval.measures.realism import RealismMap
from artjudge.eval.report.thumbnails import Previews, Thumbnail
from artjudge.eval.scoring.result import Score
from artjudge.eval.scoring.summary import ScoredPicture
from artjudge.eval.stats.distance import Floats, squared_distances
from artjudge.imaging.support.workers import map_in_order

_HAND_MADE = 0.8  # local realism above which a region is not shown
_WINDOW_SHARE = 0.25
_MOST_PICTURES = 48
_SHOWN = 12
_SIDE = 224


@dataclass(frozen=True)
class Giveaway:
    thumbnail: Thumbnail
    path: str
    realism: float


def giveaways(run: Score, previews: Previews, shown: int = _SHOWN) -> list[Giveaway]:
    """Of the least real regions of each picture, those whose texture is most typical of the run."""
    mapped = [picture for picture in run.images if picture.realism_map and not picture.copy_of]
    sample = sorted(mapped, key=lambda picture: picture.digest)[:_MOST_PICTURES]
    per_picture = min(-(-2 * shown // max(len(sample), 1)), 4)

    def regions_of(seen: ScoredPicture) -> list[tuple[Image.Image, str, float]]:
        image = previews.load(seen.path, seen.digest, 4 * _SIDE)
        if image is None or seen.realism_map is None:
            return []
        windows = lowest_windows(seen.realism_map, per_picture)
        return [(_square(image, centre), seen.path, value) for centre, value in windows]

    regions = [region for found in map_in_order(regions_of, sample) for region in found]
    if not regions:
        return []
    textures = np.array([_texture(crop) for crop, _, _ in regions])
    textures /= textures.std(axis=0) + 1e-6
    median_distance = np.median(squared_distances(textures, textures), axis=1)
    typical = [regions[index] for index in np.argsort(median_distance, kind="stable")[:shown]]
    found = [Giveaway(Thumbnail.of(crop), path, realism) for crop, path, realism in typical]
    return sorted(found, key=lambda giveaway: giveaway.realism)


def lowest_windows(found: RealismMap, count: int) -> list[tuple[tuple[float, float], float]]:
    """The centre, as shares, and the realism of windows that look machine-made and lie apart."""
    cells = np.array(found.cells)
    size = np.maximum(np.round(np.array(cells.shape) * _WINDOW_SHARE), 1).astype(int)
    means = sliding_window_view(cells, size).mean(axis=(2, 3))
    corner, extent = np.array(found.box[:2]), np.subtract(found.box[2:], found.box[:2])
    windows: list[tuple[tuple[float, float], float]] = []
    while len(windows) < count and means.min() < _HAND_MADE:
        place = np.array(np.unravel_index(means.argmin(), means.shape))
        x, y = corner + extent * ((place + size / 2) / cells.shape)[::-1]
        windows.append(((x, y), float(means.min())))
        (top, left), (bottom, right) = np.maximum(place - size + 1, 0), place + size
        means[top:bottom, left:right] = np.inf
    return windows


def _square(image: Image.Image, centre: tuple[float, float]) -> Image.Image:
    half = min(_WINDOW_SHARE * (image.width * image.height) ** 0.5, *image.size) / 2
    x, y = np.clip(np.multiply(centre, image.size), half, np.subtract(image.size, half))
    box = (x - half, y - half, x + half, y + half)
    return image.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS, box)


def _texture(crop: Image.Image) -> Floats:
    """The mean and relative spread of the grey gradient's magnitude, at four scales."""
    found = []
    for factor in (2, 4, 8, 16):
        gradient = np.hypot(*np.gradient(np.asarray(crop.convert("F").reduce(factor))))
        found += [np.log1p(gradient.mean()), gradient.std() / (gradient.mean() + 1)]
    return np.array(found)
