"""The areas that one pass of washes wets, and their outlines."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.blur import smooth_loop
from artjudge.painter.analysis.faces import Points, corners_of
from artjudge.painter.analysis.image_analysis import mixed
from artjudge.painter.analysis.segments import shared_borders
from artjudge.painter.media.brush_marks import Brushwork, Cells, Marks, renumbered
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.passes import PreparedPass, Washing
from artjudge.painter.strokes.plan import Floats, Mask, Shapes

Loop = NDArray[np.int32]
"""The pixels along a border, (count, 2), each x and y."""

_SUBJECT_APART, _SKIN_APART, _FEATURES_APART = 60, 50, 90  # as CIELAB distances from all else
_TEXTURE_JOINS = 0.55  # the share by which colours count as nearer in a busy setting
_COATS, _GRAINED = 4.0, (0.25, 0.7)  # see `Brushwork`; the coherence over which grain sets in
_NEED_RANGE, _WELL_INSIDE = 0.4, 0.8
_FIT, _LEAST_FIT = 0.66, 0.25  # how much of a mark must lie where paint is wanted
# Inside one object, colours count as this much nearer. An object's contour adds to their distance.
_ONE_OBJECT, _CONTOUR_APART = 0.4, 15
_LEAST_HOLE = 7  # pixels
_STRAY_STREAM, _STRAY_SIZE = 30, 18  # points
_SHORT_FROM, _SHORT_GAIN = 0.15, 1.4  # of the noise: a wash stops short along 44% of its outline
_CUT = 0.33  # pixels by which a polygon may cut corners
_PAST_THE_SHEET = 8  # pixels: a wash that reaches the sheet's edge does not dry to a rim there
_GRAIN_RADIUS, _EXACT_RADIUS = 5, 0.7  # points


@dataclass(frozen=True, eq=False)
class Area:
    border: Loop
    holes: list[Loop]
    size: float
    """In squares of the width of the brush that is used there."""


def wet_areas(
    brush_pass: PreparedPass, washing: Washing, step: Floats, rng: np.random.Generator
) -> list[Area]:
    """The connected areas that are too light, the largest first.

    Args:
        brush_pass: Gives the brush and the target.
        washing: The pass's own settings.
        step: How much too light each pixel looks, (H, W).
        rng: Places the brush's marks.
    """
    settings, masks = washing.settings, washing.masks
    analysis, (finest, broadest) = masks.analysis, brush_pass.width
    care = np.full(step.shape, masks(settings.care), np.float32)
    widths = broadest * washing.growth * analysis.zoom * np.float32(finest / broadest) ** care
    grain = ramp(analysis.coherence(_GRAIN_RADIUS), *_GRAINED)
    work = Brushwork(
        widths, brush_pass.directions, brush_pass.aspect, brush_pass.turn, _COATS, grain
    )
    parts = _joined_shapes(masks, brush_pass.target, settings.join * analysis.stylisation)
    need = step * brush_pass.focus / (masks(settings.min_step) * washing.selectivity + 1e-3)
    wet = _wetted(brush_pass, washing, need, Marks(work, need > (1 - _NEED_RANGE), rng), parts)
    least = np.broadcast_to(masks(settings.min_area) * analysis.stylisation, wet.shape)
    areas = []
    for part in range(parts.max() + 1):
        for border, holes in _borders(wet & (parts == part)):
            columns, rows = border.T
            size = cv2.contourArea(border) / float(widths[rows, columns].mean()) ** 2
            if size > least[rows, columns].mean():
                areas.append(Area(border, holes, size))
    return sorted(areas, key=lambda area: -area.size)


def _wetted(
    brush_pass: PreparedPass, washing: Washing, need: Floats, marks: Marks, parts: Cells
) -> Mask:
    """Where the brush goes. At a `need` of 1, a place lacks just enough to be worth a wash."""
    settings, masks, analysis = washing.settings, washing.masks, washing.masks.analysis
    wanted = ramp(need, 1 - _NEED_RANGE, 1 + _NEED_RANGE)
    chance = marks.at_middles(masks(settings.ragged) * analysis.stylisation)
    fit = _FIT + chance * marks.rng.standard_normal(len(chance))
    wet = marks.covering(wanted, parts, np.maximum(fit, _LEAST_FIT))
    # Marks leave gaps, which are closed well inside an area, and everywhere if it must be exact.
    exact = 1 - (1 - masks(settings.exact)) * analysis.stylisation
    around = analysis.soften(
        ramp(need, 1, 1 + _NEED_RANGE), brush_pass.width[1] * washing.growth / 2
    )
    inner = (around > _WELL_INSIDE) * (need > 1) * around
    wet |= mixed(inner, analysis.soften(wanted, _EXACT_RADIUS), exact) > 0.5
    wet &= (washing.painted > 0.5) & (need > exact * (1 - _NEED_RANGE))
    if brush_pass.region is not None:
        wet &= brush_pass.region
    return cv2.medianBlur(wet.view(np.uint8), 3) > 0


def numbers_of(areas: list[Area], shape: tuple[int, ...]) -> NDArray[np.int32]:
    """The number of each pixel's area, from 1, or 0 for dry paper."""
    numbers = np.zeros(shape, np.int32)
    for number, area in enumerate(areas, 1):
        cv2.fillPoly(numbers, [area.border, *area.holes], (number,))
    return numbers


def outlines_of(areas: list[Area], washing: Washing, rng: np.random.Generator) -> Shapes:
    """Each area as one polygon in points. Neighbours overlap in places, and leave slivers bare."""
    analysis = washing.masks.analysis
    shortfall = analysis.value_noise(_STRAY_SIZE, _STRAY_STREAM)
    stray = washing.masks(washing.settings.stray) * analysis.stylisation * analysis.zoom
    stray, outlines = np.broadcast_to(stray, shortfall.shape), []
    for area in areas:
        shift = rng.integers(shortfall.shape)
        outline, *holes = (
            _as_brushed(loop, stray, shortfall, shift) for loop in (area.border, *area.holes)
        )
        for hole in holes:
            # A hole is reached along a cut of no width, from the nearest corner.
            here, there = divmod(int(np.abs(outline[:, None] - hole).argmin()), len(hole))
            outline = np.r_[outline[: here + 1], hole[there:], hole[: there + 1], outline[here:]]
        outlines.append((corners_of(outline).astype(np.float64) / analysis.zoom).round(2))
    return tuple(outlines)


def _joined_shapes(masks: Masks, target: Floats, distance: float) -> Cells:
    """The picture's shapes, where neighbours within this distance in CIELAB have become one."""
    labels = masks.analysis.labels.astype(np.intp)
    # Every fourth pixel is enough for a shape's mean. One that has none is grey.
    some, count = np.s_[::2, ::2], labels.max() + 1
    lab = cv2.split(cv2.cvtColor(np.exp(-target[some]), cv2.COLOR_RGB2Lab))
    nearer = 1 - _TEXTURE_JOINS * masks.texture[some] * (1 - masks.subject[some])
    maps = [
        nearer,
        *lab,
        _SUBJECT_APART * masks.subject[some],
        _SKIN_APART * masks.skin[some],
        _FEATURES_APART * masks.features[some],
    ]
    sizes = np.bincount(labels[some].ravel(), minlength=count) + 1e-3
    sums = [np.bincount(labels[some].ravel(), values.ravel(), count) for values in maps]
    traits = np.stack(sums, axis=1) / sizes[:, None]
    widened = cv2.dilate(masks.analysis.boundaries, np.ones((3, 3), np.uint8))
    lengths, contours = shared_borders(labels, np.asarray(widened, np.float32))
    owners = np.arange(count)
    while len(pairs := np.argwhere(np.triu(lengths, 1))):
        first, second = traits[pairs.T]
        apart = np.linalg.norm((first - second)[:, 1:], axis=1) * (first + second)[:, 0] / 2
        contour = contours[*pairs.T] / lengths[*pairs.T]
        apart = (apart + _CONTOUR_APART * contour) * (_ONE_OBJECT + contour)
        if apart.min() > distance:
            break
        kept, gone = pair = pairs[apart.argmin()]
        traits[kept], sizes[kept] = np.average(traits[pair], 0, sizes[pair]), sizes[pair].sum()
        owners[owners == gone] = kept
        for shared in (lengths, contours):
            shared[kept] = shared[:, kept] = shared[pair].sum(axis=0)
            shared[gone] = shared[:, gone] = 0
    return renumbered(owners)[labels]


def _borders(mask: Mask) -> list[tuple[Loop, list[Loop]]]:
    """Of each connected part, with its holes."""
    loops, tree = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    found: dict[int, tuple[Loop, list[Loop]]] = {}
    for index, loop in enumerate(loops):
        pixels = np.asarray(loop[:, 0], np.int32)
        if (parent := tree[0, index, 3]) < 0:
            found[index] = pixels, []
        elif cv2.contourArea(loop) > _LEAST_HOLE:
            found[parent][1].append(pixels)
    return list(found.values())


def _as_brushed(loop: Loop, stray: Floats, shortfall: Floats, shift: NDArray[np.int64]) -> Points:
    """The loop in few corners. It falls short by `stray` times the noise `shortfall`, shifted."""
    (columns, rows), (height, width) = loop.T, shortfall.shape
    path = np.asarray((smooth_loop(loop, 0.9) + 0.5) @ [1, 1j], np.complex128)
    course = smooth_loop(loop, 2) @ [1, 1j]
    ahead = np.roll(course, -1) - np.roll(course, 1)
    # A thin shape is painted with care, or it would vanish.
    slack = stray[rows, columns] * min(cv2.contourArea(loop) / len(loop) / 4, 1)
    short = smooth_loop(shortfall[(rows + shift[0]) % height, (columns + shift[1]) % width], 2)
    path += (
        1j
        * ahead
        / (np.abs(ahead) + 1e-6)
        * (0.5 - _SHORT_GAIN * slack * np.maximum(short - _SHORT_FROM, 0))
    )
    outward = np.subtract(loop == (width - 1, height - 1), loop == 0, dtype=float) @ [1, 1j]
    path += _PAST_THE_SHEET * outward
    corners = cv2.approxPolyDP(corners_of(path), _CUT * (1 + float(slack.mean())), True)[:, 0]
    return np.asarray(corners @ [1, 1j] if len(corners) > 2 else path)
