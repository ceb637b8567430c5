"""Contours as gestures: long, unbroken lines whose pressure swells and fades.

A gesture is a chain of strokes that meet end to end, for the tools in `surfaces.tips`.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.contours import Contour, Path
from artjudge.painter.analysis.faces import corners_of
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    FIELDS,
    LENGTH,
    LOAD,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
    pixels_per_point,
)

Numbers = NDArray[np.float64]

# Lengths are in points. Slack is how far a line may stray, and those marked * are in slacks.
_SHORTEST, _LINK = 3, 9  # a gesture, and one stroke of it
_CORNER_REACH, _CORNER = 4, 0.55  # the hand stops where a contour turns by these radians
_FACET, _MISJUDGED, _SMOOTHING, _OVERSHOOT = 0.9, 0.25, 0.9, 1.8  # *
_DRIFT, _TREMOR = (0.4, 210.0), (0.12, 17.0)  # the size (* for the drift), and the wavelength
_SWELL = (0.28, 36.0)  # of the pressure, and the wavelength
_ARCH, _LEAVES = 5.0, (1.5, 15.0)  # the width of one arch, and the wave that scatters them
_RESTART = 3.0  # how far a gesture goes back over the one before it
_LANDING, _LEAVING, _LEAST_PRESSURE = 4.0, 12.0, 0.14
_DIP, _LOWEST_INK = 900.0, 0.45  # the length of line from one dip, and the strength at its end
_TAPS = np.linspace(-1.6, 1.6, 5)
_TAP_WEIGHTS = np.array([1, 3, 4, 3, 1]) / 12


def gesture_strokes(
    contours: Sequence[Contour],
    slack: Floats,
    pressure: Floats | float,
    leafy: Floats | float,
    span: float,
    coarseness: float,
    blunt: float,
    rng: np.random.Generator,
) -> Strokes:
    """The strokes of the contours in their order, with the pressure as `width` and as `load`.

    Args:
        contours: What to draw.
        slack: At each pixel, how many points a line may stray.
        pressure: At each pixel, about 1 for a firm line. Near 0 the line is lost.
        leafy: At each pixel, from 0 to 1, how far a line is made of small arches.
        span: The usual length of one gesture, in points.
        coarseness: Over 1, a gesture is made of fewer and longer strokes.
        blunt: From 0, for ends that fade, to 1, for ends at full pressure.
        rng: Decides the hand's errors.
    """
    zoom = pixels_per_point(*slack.shape)
    paths = [_evenly(_faceted(contour.path, slack, zoom, rng)) for contour in contours]
    paths = [path for path in paths if len(path) > _SHORTEST]
    if not paths:
        return np.zeros((0, len(FIELDS)))
    path = np.concatenate(paths)
    first, length = _split(paths, span, rng)
    middles = path[(first + length / 2).astype(int)] * zoom
    stray, arched = under(slack, middles), under(leafy, middles)
    overshoots = np.minimum(stray * rng.exponential(_OVERSHOOT, (2, len(first))), length / 4)
    before, after = overshoots + 1
    whole = before + length + after

    # Each stroke is set by three places: its start, its middle and its end.
    links = np.ceil(whole / (_LINK + arched * (_ARCH - _LINK)) / coarseness).astype(int).clip(2)
    gesture, link = counted(links)
    way = (link + np.array([[0], [0.5], [1]])) / links[gesture] * whole[gesture]
    along, stray = way - before[gesture], stray[gesture]
    taps = along + _TAPS[:, None, None] * (0.6 + _SMOOTHING * stray)
    near = _extended(path, first[gesture], length[gesture], taps)
    places = np.tensordot(_TAP_WEIGHTS, near, 1)
    aside = 1j * np.exp(1j * np.angle(near[-1] - near[0]))
    places += aside * (
        stray * _wave(way, gesture, *_DRIFT, rng) + _wave(way, gesture, *_TREMOR, rng)
    )
    places += arched[gesture] * (
        _wave(way, gesture, *_LEAVES, rng) + 1j * _wave(way, gesture, *_LEAVES, rng)
    )
    # Arches bulge upward, as the top of a bough does.
    places[1] -= (
        arched[gesture] * aside[1] * np.sign(aside[1].imag) * rng.uniform(0, _ARCH / 2, len(link))
    )

    # A hand pulls a line downward more often than it pushes one up.
    upward = (path[(first + length).astype(int)] - path[first.astype(int)]).imag < 0
    gone = np.where(upward[gesture], whole[gesture] - way, way)
    leaving = (whole[gesture] - gone) / np.minimum(whole[gesture] / 2, _LEAVING)
    force = np.minimum(0.3 + gone / _LANDING, 1) * np.minimum(0.15 + leaving, 1)
    force += blunt * (1 - force)
    force *= np.exp(_wave(way, gesture, *_SWELL, rng) + rng.normal(0, 0.3, len(first))[gesture])
    start, _, end = force * under(pressure, near * zoom).mean(axis=0) + 1e-3
    strokes = through(*places)
    strokes[:, TAPER] = ((end - start) / (end + start)).clip(-0.9, 0.9)
    strokes[:, WIDTH] = strokes[:, LOAD] = (start + end) / 2
    return strokes[strokes[:, LOAD] > _LEAST_PRESSURE]


def through(start: Path, middle: Path, end: Path) -> Strokes:
    """Strokes, with only their spines set, that pass through these places."""
    chord, centre = end - start, (start + end) / 2
    length = np.abs(chord) + 0.01
    height = ((middle - centre) * np.conj(chord) / length).imag.clip(-length / 2, length / 2)
    centre = centre + 1j * height * chord / length
    strokes = np.zeros((len(chord), len(FIELDS)))
    strokes[:, X], strokes[:, Y], strokes[:, ANGLE] = centre.real, centre.imag, np.angle(chord)
    strokes[:, LENGTH], strokes[:, BEND] = length, -2 * height / length
    return strokes


def under(values: NDArray[np.number] | float, pixels: Path) -> Numbers:
    """A map's values at these places. A number stands for an even map."""
    if not isinstance(values, np.ndarray):
        return np.full(pixels.shape, values)
    rows = pixels.imag.astype(int).clip(0, values.shape[0] - 1)
    return values[rows, pixels.real.astype(int).clip(0, values.shape[1] - 1)].astype(float)


def _faceted(path: Path, slack: Floats, zoom: float, rng: np.random.Generator) -> Path:
    """The path simplified to a few straight facets, with each corner moved at random."""
    stray = float(under(slack, path * zoom).mean())
    corners = cv2.approxPolyDP(corners_of(path), _FACET * stray + 0.1, False)[:, 0]
    return np.asarray(
        (corners + rng.normal(0, _MISJUDGED * stray, corners.shape)) @ np.array([1, 1j])
    )


def _evenly(path: Path) -> Path:
    """The same path, in steps of one point."""
    distance = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
    return np.asarray(np.interp(np.arange(0, distance[-1]), distance, path), complex)


def _split(paths: list[Path], span: float, rng: np.random.Generator) -> tuple[Numbers, Numbers]:
    """Where each gesture starts along the joined paths, and its length."""
    path, sizes = np.concatenate(paths), np.array([len(path) for path in paths])
    owner, step = counted(sizes)
    left = sizes[owner] - 1 - step
    ahead = np.roll(path, -_CORNER_REACH) - path
    turn = np.abs(np.angle(ahead * np.conj(np.roll(ahead, _CORNER_REACH))))
    turn *= np.minimum(step, left) >= _CORNER_REACH
    corner = (turn > _CORNER) & (
        turn >= cv2.dilate(turn, np.ones(2 * _CORNER_REACH + 1, np.uint8)).ravel()
    )
    starts, ends = np.flatnonzero(corner | (step == 0)), np.flatnonzero(corner | (left == 0))
    parts = ((ends - starts) / span + rng.uniform(0.3, 1, len(starts))).astype(int).clip(1)
    piece, part = counted(parts)
    share = (ends - starts)[piece] / parts[piece]
    cuts = starts[piece] + share * (part + (part > 0) * rng.uniform(-0.3, 0.3, len(part)))
    last = np.where(part == parts[piece] - 1, ends[piece], np.roll(cuts, -1))
    first = np.maximum(cuts - _RESTART, starts[piece])
    return first, last - first


def counted(counts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For the members of groups of these sizes: each one's group, and its number in the group."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def _extended(path: Path, first: Numbers, length: Numbers, along: Numbers) -> Path:
    """Places along pieces of a path. Past its ends, a piece goes on as its own mirror image."""
    end = along.clip(0, length)
    steps = np.arange(len(path))
    mirrored = np.interp(first + (2 * end - along).clip(0, length), steps, path)
    return np.asarray(2 * np.interp(first + end, steps, path) - mirrored)


def _wave(
    way: Numbers, gesture: NDArray[np.int64], size: float, length: float, rng: np.random.Generator
) -> Numbers:
    """A smooth error of this deviation and about this wavelength, another for each gesture."""
    rates, phases = rng.random((2, 2, gesture[-1] + 1))[..., None, gesture]
    return np.asarray(size * np.sin(2 * np.pi * (way * (0.5 + rates) / length + phases)).sum(0))


def ink_left(strokes: Strokes) -> Numbers:
    """The strength of each stroke in turn, from a nib that is dipped again when it runs low."""
    used = np.cumsum(strokes[:, LENGTH] * np.sqrt(strokes[:, WIDTH])) / _DIP % 1
    return np.asarray(1 - (1 - _LOWEST_INK) * used)
