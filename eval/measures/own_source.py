"""Whether a painting is of its own source, or could as well be of another.

It compares layouts, in four views that between them survive loose strokes, the loss of colour, and
the loss of tone in a line drawing. No backbone is involved, so every judge gives the same answer.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence

import numpy as np
from PIL import Image

from artjudge.eval.stats.distance import Floats
from artjudge.imaging.colour import Pixels

_SIDE = 96
_VIEWS = np.cumsum([24 * 24] * 3)
_WEIGHTS = (1 / 6, 1 / 3, 1 / 6, 1 / 3)
_EDGE_WEIGHT = 0.15
_MOST_OTHERS = 64  # so that the cost is linear
_ALIKE = 0.7  # two sources this alike are one scene, such as two frames of a film
_CHANCE_SHARE = 0.1  # of the others: among many, a few are near a loose painting by chance
_CLEAR_GAP = 0.35


def layout(pixels: Pixels) -> str:
    """Tone, local contrast, the strength of edges and their direction: 2 kB, in base 64."""
    from scipy.ndimage import gaussian_filter  # slow to import, and a cached run does not need it

    def cells(plane: Floats, count: int) -> Floats:
        return np.asarray(plane.reshape(count, _SIDE // count, count, -1).mean(axis=(1, 3)))

    small = Image.fromarray(pixels).convert("L").resize((_SIDE, _SIDE), Image.Resampling.BOX)
    grey = np.asarray(small, np.float64)
    down, across = np.gradient(gaussian_filter(grey, 1))
    strength, doubled = np.hypot(down, across), 2 * np.arctan2(down, across)
    tone = cells(grey, 24)
    contrast = tone - gaussian_filter(tone, 2.5)
    # Normalised locally, or the rim of a wash on bare paper would outweigh a dim subject.
    strength /= gaussian_filter(strength, 8) + 2
    contrast /= np.sqrt(gaussian_filter(contrast**2, 3)) + 5
    direction = [_centred(cells(strength * wave(doubled), 12)) for wave in (np.cos, np.sin)]
    views = (*map(_centred, (tone, contrast, cells(strength, 24))), np.array(direction))
    scaled = np.concatenate([view.ravel() / (np.abs(view).max() + 1e-3) for view in views])
    return base64.b64encode(np.round(127 * scaled).astype(np.int8).tobytes()).decode()


def are_of_own_sources(paintings: Sequence[str], sources: Sequence[str]) -> list[bool | None]:
    """From the `layout` of each painting and of its source. None with no other source."""
    ours, own = _views(paintings), _views(sources)
    distinct = sorted(set(sources))
    others = _views(distinct[:: -(-len(distinct) // _MOST_OTHERS)])
    to_own = _likeness([(one * other).sum(axis=1) for one, other in zip(ours, own, strict=True)])
    to_others, among = (
        _likeness([one @ other.T for one, other in zip(views, others, strict=True)])
        for views in (ours, own)
    )
    counts = among < _ALIKE
    gaps = np.where(counts, to_others - to_own[:, None], -1)
    beaten = (gaps >= 0).sum(axis=1) > _CHANCE_SHARE * counts.sum(axis=1)
    mismatched = beaten | (gaps.max(axis=1) > _CLEAR_GAP)
    # A blank source has no layout to be near.
    known = counts.any(axis=1) & own[0].any(axis=1)
    return list(np.where(known, ~mismatched, np.array(None)))


def _centred(plane: Floats) -> Floats:
    """Less its mean, and fading toward the edges, which a sketch leaves bare."""
    fade = _EDGE_WEIGHT + (1 - _EDGE_WEIGHT) * np.hanning(len(plane) + 2)[1:-1]
    window = np.outer(fade, fade)
    return np.asarray((plane - np.average(plane, weights=window**2)) * window)


def _views(layouts: Sequence[str]) -> list[Floats]:
    rows = np.array([np.frombuffer(base64.b64decode(text), np.int8) for text in layouts], "f")
    views = np.split(rows, _VIEWS, axis=1)
    return [view / (np.linalg.norm(view, axis=1, keepdims=True) + 1e-6) for view in views]


def _likeness(correlations: Sequence[Floats]) -> Floats:
    """From 0 to 1. A view that disagrees counts as nothing: a drawing's lines invert its tones."""
    return np.asarray(np.tensordot(_WEIGHTS, np.maximum(correlations, 0), 1))
