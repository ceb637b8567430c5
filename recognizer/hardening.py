"""The extra patches that training makes, so that a filter or a poor copy cannot sway a verdict."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from artjudge.imaging.patches import WORKING_SIDE, cut_patches
from artjudge.recognizer.filters import FAMILIES, Pixels
from artjudge.recognizer.non_artworks import non_artwork
from artjudge.recognizer.reproductions import reproduce, rescale

PHOTO = "photo"
"""The class, if a training set has it, that a filtered picture still belongs to."""

_REPRODUCTION, _FILTER, _NON_ARTWORK = range(3)


def seed_of(digest: str) -> int:
    """From a picture's content, so that its extra patches are the same in any run, and cached."""
    return int(digest[:8], 16)


def reproduced_patch(pixels: Pixels, number: int, seed: int) -> Pixels:
    """One of the four patches, cut from a poorer reproduction."""
    rng = np.random.default_rng([_REPRODUCTION, seed])
    return np.asarray(cut_patches(reproduce(pixels, rng)).pixels[number])


def filtered_patches(pixels: Pixels, seed: int) -> Iterator[tuple[list[str], Pixels]]:
    """One patch under each family of filters, at times with a second on top, and their names."""
    names, pixels = list(FAMILIES), _at_web_size(pixels)
    for number, name in enumerate(names):
        rng = np.random.default_rng([_FILTER, seed, number])
        used, changed = [name], FAMILIES[name](pixels, rng)
        if rng.random() < 0.3:
            used.append(names[rng.integers(len(names))])
            changed = FAMILIES[used[-1]](changed, rng)
        if rng.random() < 0.3:
            changed = reproduce(changed, rng)
        yield used, cut_patches(changed).pixels[rng.integers(4)]


def non_artwork_patch(seed: int) -> Pixels:
    rng = np.random.default_rng([_NON_ARTWORK, seed])
    pixels = non_artwork(rng)
    patches = cut_patches(reproduce(pixels, rng) if rng.random() < 0.4 else pixels).pixels
    return np.asarray(patches[rng.integers(4)])


def _at_web_size(pixels: Pixels) -> Pixels:
    """The filters' strengths are in pixels, and would not show on a large picture."""
    factor = 1.5 * WORKING_SIDE / min(pixels.shape[:2])
    return rescale(pixels, factor) if factor < 1 else pixels
