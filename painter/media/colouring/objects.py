"""Objects: shapes joined wherever only light and shade divide them, so that each has one colour."""

from __future__ import annotations

import cv2
import numpy as np

from artjudge.painter.analysis.segments import shared_borders
from artjudge.painter.media.colouring.scribbles import Numbers
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats, Mask

_FAINT = 0.14  # a boundary under this does not divide two objects
_NEAR_GREY = 8.0  # chroma: a colour with less counts as partly grey
_SAME_HUE = 0.4  # the most distance between two hues, as points of the unit disc
_SHADOW = 27  # L*: a darker part of a figure has no hue that can be trusted
_SHADING = (12, 36)  # the most L* between two parts of an object; and of a figure or of foliage


def object_labels(masks: Masks) -> Numbers:
    """(H, W): the number of each pixel's object. Shapes join across the faintest border first."""
    analysis = masks.analysis
    labels = analysis.labels.astype(np.intp)
    count = labels.max() + 1
    borders: Floats = np.stack(shared_borders(labels, analysis.boundaries))
    lab = cv2.split(cv2.cvtColor(analysis.smooth, cv2.COLOR_RGB2Lab))
    maps = (*lab, np.maximum(masks.face, masks.skin), masks.figure, masks.foliage)
    sizes = np.bincount(labels.ravel()) + 1e-9
    sums = np.array([np.bincount(labels.ravel(), values.ravel()) for values in maps], float)
    owners = np.arange(count)
    merged: list[Floats] = [sizes, sums, borders, borders.transpose(0, 2, 1)]
    while True:
        first, second = np.nonzero(np.triu(borders[0], 1))
        strengths = borders[1, first, second] / borders[0, first, second]
        strengths[~_alike(sums[:, first] / sizes[first], sums[:, second] / sizes[second])] = 1
        if strengths.min(initial=1) > _FAINT:
            return owners[labels]
        kept, gone = first[strengths.argmin()], second[strengths.argmin()]
        owners[owners == gone] = kept
        for totals in merged:
            totals[..., kept] += totals[..., gone]
            totals[..., gone] = 0


def _alike(first: Floats, second: Floats) -> Mask:
    """Whether two areas, each given by the means of the maps, may be parts of one object."""
    light, red, yellow, face, figure, foliage = np.stack([first, second], axis=1)
    hue = (red + 1j * yellow) / (np.hypot(red, yellow) + _NEAR_GREY)
    figures, leaves = figure.min(axis=0) > 0.5, foliage.min(axis=0) > 0.4
    shaded = figures & (light.min(axis=0) < _SHADOW)
    alike = np.ptp(light, axis=0) < np.where(figures | leaves, _SHADING[1], _SHADING[0])
    alike &= shaded | (np.abs(hue[0] - hue[1]) < _SAME_HUE)
    # A face's shapes are its features, and its skin is one shape already.
    return np.asarray(alike & (face.max(axis=0) < 0.4) & (np.ptp(figure, axis=0) < 0.5))
