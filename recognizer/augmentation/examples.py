"""The extra pictures that training makes, so that a filter or a poor copy cannot sway a verdict."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from artjudge.imaging.colour import Pixels
from artjudge.imaging.patches import WORKING_SIDE
from artjudge.recognizer.augmentation.filters import FAMILIES
from artjudge.recognizer.augmentation.non_artworks import non_artwork
from artjudge.recognizer.augmentation.reproductions import compress, reproduce, rescale
from artjudge.recognizer.imitations.fields import weighted_choice
from artjudge.recognizer.imitations.filters import IMITATIONS

_REPRODUCTION, _FILTER, _NON_ARTWORK, _FRESH = range(4)


def seed_of(digest: str) -> int:
    """From a picture's content, so that its extra pictures are the same in any run, and cached."""
    return int(digest[:8], 16)


def reproduced(pixels: Pixels, seed: int) -> Pixels:
    return reproduce(pixels, np.random.default_rng([_REPRODUCTION, seed]))


def filtered(pixels: Pixels, seed: int) -> Iterator[tuple[list[str], Pixels]]:
    """The picture under every second family of filters, at times with another, and their names."""
    names, pixels = list(FAMILIES), _at_web_size(pixels)
    for number, name in list(enumerate(names))[seed % 2 :: 2]:
        rng = np.random.default_rng([_FILTER, seed, number])
        used, changed = [name], FAMILIES[name](pixels, rng)
        if rng.random() < 0.3:
            used.append(names[rng.integers(len(names))])
            changed = FAMILIES[used[-1]](changed, rng)
        if rng.random() < 0.3:
            changed = reproduce(changed, rng)
        yield used, changed


def negative(seed: int) -> Pixels:
    rng = np.random.default_rng([_NON_ARTWORK, seed])
    pixels = non_artwork(rng)
    return reproduce(pixels, rng) if rng.random() < 0.4 else pixels


def fresh_and_compressed(pixels: Pixels, seed: int) -> tuple[Pixels, Pixels]:
    """A program's repainting, which has never been a JPEG as every real work has; and as one."""
    rng = np.random.default_rng([_FRESH, seed])
    repaint = weighted_choice(IMITATIONS, rng)
    fresh = repaint(rescale(pixels, rng.uniform(320, 560) / min(pixels.shape[:2])), rng)
    return fresh, compress(fresh, int(rng.integers(40, 80)))


def _at_web_size(pixels: Pixels) -> Pixels:
    """The filters' strengths are in pixels, and would not show on a large picture."""
    factor = 1.5 * WORKING_SIDE / min(pixels.shape[:2])
    return rescale(pixels, factor) if factor < 1 else pixels
