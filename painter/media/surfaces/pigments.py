"""Colours mixed as pigments mix, by the theory of Kubelka and Munk (1931).

An opaque paint's colour comes from its ratio of absorption to scattering, and those ratios mix in
proportion. A glaze scatters next to nothing, so there the theory comes down to adding absorbances.
"""

from __future__ import annotations

import math

from artjudge.painter.strokes.kernels import clamp, helper

_GLOSS = 0.25  # surface reflection, without which black would dominate every mixture


@helper
def absorbed(value: float) -> float:
    """The absorbance of one channel of a transparent colour."""
    return -math.log(clamp(value, 0.02, 1.0))


@helper
def blend(first: float, second: float, share: float) -> float:
    """One channel of two opaque paints, mixed with `share` of the second."""
    first, second = _GLOSS + (1 - _GLOSS) * first, _GLOSS + (1 - _GLOSS) * second
    ratio = (1 - share) * (1 - first) ** 2 / (2 * first) + share * (1 - second) ** 2 / (2 * second)
    return (1 + ratio - math.sqrt(ratio * (ratio + 2)) - _GLOSS) / (1 - _GLOSS)
