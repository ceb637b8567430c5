"""Strokes that fill areas as a hand does: back and forth, one patch within reach at a time.

Places are x + iy, in pixels. Every step works on all the patches at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.drawing.gestures import counted, through, under
from artjudge.painter.strokes.plan import (
    BEND,
    LENGTH,
    LOAD,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
)

Numbers = NDArray[np.integer]
Places = NDArray[np.complex128]

SAMPLE = np.s_[::2, ::2]
"""The pixels from which an area is measured."""

_SAMPLE_AREA = 4  # pixels
_PATCH_BREADTH = 1.4  # across the strokes, in reaches
_SEAM_WANDER = 0.13  # in reaches
_MOST_PATCHES = 4096  # along or across one area
_NIB_SHARE = 0.45  # of a patch's thickness
_NIB_VARIETY = (0.72, 1.15)  # from patch to patch
_PACE, _JITTER = 0.13, (0.1, 0.22)  # deviations of the spacing: between patches, and within one
_FAN = 0.35  # how far the hand turns within a patch, as a share of its turn between patches
_LAP = (0.45, 0.8)  # mean and deviation of how far a stroke runs into the next patch, in widths
_STAGGER = 0.07  # its further deviation, in reaches, which hides the seam
_RHYTHM = (0.35, 1.1)  # radians a stroke: how fast a hasty hand's errors change
_BUNCHING, _SWELLING, _SWERVE, _SHORTFALL = 0.7, 0.38, 0.05, 0.4  # those errors, at full haste
_THINNING = (-0.3, 0.7)  # mean and deviation of one stroke's own part in the swelling
_SELDOM = 5  # the power of a uniform draw: most strokes do not stop short
_LOOK_AHEAD = 3  # pixels past a stroke's end, to see whether its area goes on
_WIDEST_TURN = 4  # in steps from stroke to stroke
_ZIGZAG = ((0.55, 1.25), (0.3, 1.0))  # at these spacings, these shares of a turn's gap are closed
_STOUTEST = 2.2  # the least length, in widths
_GOLDEN = 0.618  # spreads the strokes that remain evenly, at any density
_JOINED = 0.9  # the share of turns that are made without lifting
_WOBBLE, _TAPER, _MOST_BEND = 0.015, (-0.08, 0.1), 0.6


@dataclass(frozen=True, eq=False)
class Hand:
    """How the strokes are made. Lengths are in pixels, and maps are (H, W)."""

    widths: tuple[float, float]
    """A thin patch gets the least, and a broad one the most."""
    reach: float
    """The usual length of a stroke in a large area."""
    turn: float
    """The deviation of a patch's direction from `directions`, in radians."""
    bend: float
    """How far the wrist curves a stroke, in half lengths."""
    directions: Floats
    spacing: Floats
    """From one stroke to the next, in widths."""
    overshoot: Floats
    """The deviation of a stroke's end from the edge of its area."""
    density: Floats
    """The share of the strokes that pass over a pixel. They end one by one as it falls below 1."""
    haste: Floats
    """0 for even strokes. At 1 they bunch and part, swell and thin, fan out and stop short."""


@dataclass(frozen=True, eq=False)
class _Patches:
    """One value a patch. `way` is its direction, and `first` and `last` its sides across that."""

    numbers: Numbers
    """(H, W): the patch of each pixel, or -1."""
    area: Numbers
    middle: Places
    way: Places
    curve: Floats
    half_length: Floats
    first: Floats
    last: Floats
    width: Floats
    spacing: Floats
    overshoot: Floats
    haste: Floats


@dataclass(frozen=True, eq=False)
class _Lanes:
    """One value a lane, which is the line of one stroke right across its patch."""

    patches: _Patches
    patch: Numbers
    rank: Numbers
    """Its number within the patch."""
    aside: Floats
    slant: Floats
    nib: Floats
    """The usual width in its patch."""
    width: Floats
    reaching: Floats
    """(count, 2): how far each end tends to run on, in deviations."""
    least_density: Floats

    def at(self, lane: Numbers, ahead: Floats) -> Places:
        """The places this far along these lanes, from their middles."""
        patches, patch = self.patches, self.patch[lane]
        offset = self.aside[lane] + (self.slant[lane] + patches.curve[patch] * ahead) * ahead
        return patches.middle[patch] + patches.way[patch] * (ahead + 1j * offset)


def means(groups: Numbers, values: NDArray[Any], count: int = 0) -> NDArray[Any]:
    """The mean of the values, (n,) or (n, channels), in each group. An empty group's is 0."""
    if values.ndim == 2:
        return np.stack([means(groups, channel, count) for channel in values.T], axis=1)
    if np.iscomplexobj(values):
        return means(groups, values.real, count) + 1j * means(groups, values.imag, count)
    return np.bincount(groups, values, count) / np.bincount(groups, minlength=count).clip(1)


def scribble(
    areas: Numbers, hand: Hand, most: int, rng: np.random.Generator
) -> tuple[Strokes, Numbers, Numbers]:
    """Strokes without colour, in pixels and in the order of the hand; their areas; their patches.

    `areas` is (H, W), with 0 where nothing is to be filled and at least one area in `SAMPLE`.
    The strokes are made wider if there would be many more than `most`.
    """
    patches = _measured(areas, _cut(areas, hand, rng), hand, rng)
    lanes = _lanes(patches, hand.turn, most, rng)
    lane, ends = _stretches(lanes, areas, hand, rng)
    ends = np.where(lanes.rank[lane, None] % 2, ends, ends[:, ::-1])
    patch, (start, end) = lanes.patch[lane], lanes.at(lane[:, None], ends).T
    bow = lanes.at(lane, ends.mean(axis=1)) - (start + end) / 2

    # Each stroke turns into the next. An open scribble is a zigzag; a close one keeps level.
    gap, spacing = start[1:] - end[:-1], patches.spacing[patch[1:]]
    joined = (np.diff(lane) == 1) & (np.diff(patch) == 0) & (rng.random(len(gap)) < _JOINED)
    joined &= np.abs(gap) < _WIDEST_TURN * spacing * lanes.nib[lane[1:]]
    pull = gap * joined * np.interp(spacing, *_ZIGZAG) / 2
    end[:-1] += pull
    start[1:] -= pull
    return _arcs(start, end, bow, lanes.width[lane], rng), patches.area[patch], patch


def _lanes(patches: _Patches, turn: float, most: int, rng: np.random.Generator) -> _Lanes:
    breadth = patches.last - patches.first
    needed = (breadth / (patches.width * patches.spacing)).sum()
    nibs = patches.width * max(needed / most, 1)
    steps, inset = nibs * patches.spacing, np.minimum(nibs / 4, breadth / 2)
    counts = ((breadth - 2 * inset) / steps + 1.5).astype(int)
    patch, rank = counted(counts)
    haste, count = patches.haste[patch], counts[patch]

    rates = rng.uniform(*_RHYTHM, (4, len(counts)))[:, patch]
    phases = 2 * np.pi * rng.random((4, len(counts)))[:, patch]
    waves = haste * np.sin(rates * rank + phases)
    bunching, swelling, reaching = waves[0], waves[1], waves[2:].T
    across = (rank + 0.5 * (count == 1)) / (count - 1).clip(1)
    across += _BUNCHING * bunching / rates[0] / count * np.sqrt(4 * across * (1 - across))
    jitter = (rng.uniform(*_JITTER, len(counts)) * steps)[patch]
    fan = _FAN * turn * rng.standard_normal(len(counts))[patch] * (1 + haste)
    shift, tilt, swerve = rng.standard_normal((3, len(patch)))
    aside = (patches.first + inset)[patch] + across * (breadth - 2 * inset)[patch] + jitter * shift
    slant = jitter * tilt / patches.half_length[patch] + fan * (2 * across - 1)
    swelling += haste * rng.normal(*_THINNING, len(patch))
    return _Lanes(
        patches=patches,
        patch=patch,
        rank=rank,
        aside=aside,
        slant=slant + _SWERVE * haste * swerve,
        nib=nibs[patch],
        width=nibs[patch] * np.exp(_SWELLING * swelling),
        reaching=reaching,
        least_density=(rank * _GOLDEN + phases[0]) % 1,
    )


def _stretches(
    lanes: _Lanes, areas: Numbers, hand: Hand, rng: np.random.Generator
) -> tuple[Numbers, Floats]:
    """The lane of each stroke, and how far along it the stroke starts and ends, (count, 2)."""
    patches = lanes.patches
    half_length = patches.half_length[lanes.patch]
    lane, station = counted((2 * half_length).astype(int) + 1)
    ahead = station - half_length[lane]
    places = lanes.at(lane, ahead)
    inside = (under(patches.numbers, places) == lanes.patch[lane]) & (station > 0)
    inside &= under(hand.density, places) > lanes.least_density[lane]
    starts, stops = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).T
    lane, ends = lane[starts, None], np.stack([ahead[starts], ahead[stops - 1]], axis=1)

    patch, nib, outward = lanes.patch[lane], lanes.nib[lane], np.array([-1, 1])
    goes_on = under(areas, lanes.at(lane, ends + _LOOK_AHEAD * outward)) == patches.area[patch]
    drift = lanes.reaching[lane[:, 0]] + rng.standard_normal(ends.shape)
    lap = nib * rng.normal(*_LAP, ends.shape) + _STAGGER * hand.reach * (drift + 0.5)
    short = _SHORTFALL * patches.haste[patch] * np.diff(ends) * rng.random(ends.shape) ** _SELDOM
    miss = patches.overshoot[patch] * drift - short
    ends = ends + outward * (0.5 + nib / 4 + np.where(goes_on, lap, miss))
    long_enough = (np.diff(ends) > nib)[:, 0]
    return lane[long_enough, 0], ends[long_enough]


def _cut(areas: Numbers, hand: Hand, rng: np.random.Generator) -> Numbers:
    """A key for each pixel's patch. A large area is cut into columns, one reach wide."""
    rows, columns = (np.arange(side, dtype=np.float32) for side in areas.shape)
    places, sample = (columns + 1j * rows[:, None]) / np.float32(hand.reach), areas[SAMPLE].ravel()
    count = areas.max() + 1
    flow = means(sample, _doubled(hand.directions[SAMPLE].ravel()), count)
    large = np.bincount(sample, minlength=count) * _SAMPLE_AREA > hand.reach**2 / 2
    turned = places * (np.exp(-0.5j * np.angle(flow)) * large).astype(np.complex64)[areas]
    shift = (rng.random(count, np.float32) * _MOST_PATCHES / 4)[areas] + _MOST_PATCHES / 2
    wander = _SEAM_WANDER * (np.sin(3.1 * turned.imag + shift) + np.sin(7.3 * turned.imag) / 2)
    column = np.floor(turned.real + wander + shift)
    row = np.floor(turned.imag / _PATCH_BREADTH + 0.38 * column)
    keys = areas.astype(np.int64) * _MOST_PATCHES + column.astype(np.int64) % _MOST_PATCHES
    return (keys * _MOST_PATCHES + row.astype(np.int64) % _MOST_PATCHES) * (areas > 0)


def _measured(areas: Numbers, keys: Numbers, hand: Hand, rng: np.random.Generator) -> _Patches:
    pixels = tuple(2 * index for index in np.nonzero(areas[SAMPLE]))
    known, example, patch = np.unique(keys[pixels], return_index=True, return_inverse=True)
    numbers = np.searchsorted(known, keys).clip(max=len(known) - 1)
    numbers[known[numbers] != keys] = -1
    turn, curve, pace = rng.standard_normal((3, len(known)))

    places = pixels[1] + 1j * pixels[0] + (0.5 + 0.5j)
    middle = means(patch, places)
    places -= middle[patch]
    # A slender patch is stroked along its length, whatever the flow.
    axis = means(patch, places**2) / (means(patch, np.abs(places) ** 2) + 1)
    stout = 1 - np.abs(axis) ** 2
    flow = means(patch, _doubled(hand.directions[pixels])) + 3 * axis * (1 - stout) ** 3
    way = np.exp(1j * (np.angle(flow) / 2 + hand.turn * turn * stout))
    places /= way[patch]
    half_length = _greatest(patch, np.abs(places.real)) + 4
    curve = hand.bend * (0.4 + 0.6 * curve) * stout / np.maximum(half_length, hand.reach / 5)
    aside = places.imag - curve[patch] * places.real**2
    thickness = np.bincount(patch) * _SAMPLE_AREA / (2 * half_length)
    width = (_NIB_SHARE * thickness).clip(*hand.widths) * rng.uniform(*_NIB_VARIETY, len(known))
    return _Patches(
        numbers=numbers,
        area=areas[pixels][example],
        middle=middle,
        way=way,
        curve=curve,
        half_length=half_length,
        first=-_greatest(patch, -aside) - 0.5,
        last=_greatest(patch, aside) + 0.5,
        width=width,
        spacing=means(patch, hand.spacing[pixels]) * np.exp(_PACE * pace),
        haste=means(patch, hand.haste[pixels]),
        overshoot=means(patch, hand.overshoot[pixels]),
    )


def _arcs(
    start: Places, end: Places, bow: Places, widths: Floats, rng: np.random.Generator
) -> Strokes:
    """`bow` leads from the middle of each chord to the middle of its arc."""
    strokes = through(start, (start + end) / 2 + bow, end)
    strokes[:, LENGTH] += widths / 3
    widths = widths * np.exp(_PACE * rng.standard_normal(len(strokes)))
    strokes[:, WIDTH] = np.minimum(widths, strokes[:, LENGTH] / _STOUTEST)
    strokes[:, BEND] = rng.normal(strokes[:, BEND], _WOBBLE).clip(-_MOST_BEND, _MOST_BEND)
    strokes[:, TAPER] = rng.normal(*_TAPER, len(strokes))
    strokes[:, LOAD] = 1
    return strokes


def _doubled(angles: Floats) -> Places:
    """Directions in a form that can be averaged, as opposite ones are the same."""
    return np.cos(2 * angles) + 1j * np.sin(2 * angles)


def _greatest(groups: Numbers, values: Floats) -> Floats:
    greatest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(greatest, groups, values)
    return greatest
