"""The strokes of a `HatchPass`: one for each line of the hatching."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.image_analysis import mixed
from artjudge.painter.media.drawing import runs
from artjudge.painter.media.drawing.gestures import Numbers, ink_left, through, under
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLEND,
    BLUE,
    FIELDS,
    LENGTH,
    RED,
    TAPER,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
)
from artjudge.painter.styles.schema import HatchPass

_MEAN = np.full(3, 1 / 3, np.float32)
_DRAWS = 4099  # a prime, so that runs and lines seldom get the same random numbers
_MOST_TRIES, _COARSEST = 4, 8.0
_FLICK, _JOINED = 0.85, 0.22  # how far the point lifts at the ends of a line
_FLICK_LOSS = 1.35  # a flick leaves less tone than an even line, by this factor
_RETURN = 0.7  # the pressure on the way back in a zigzag
_SLANT_STREAM, _SLANTS = 25, (-1.2, -0.8)  # radians: a right hand's
_LEVEL, _UPRIGHT = -0.03, -1.45  # radians
_CURLED_TURN = 0.9  # radians: the deviation of a curled run's angle
_RUN_WIDTH, _RUN_FORCE, _LINE_FORCE = 0.6, 0.8, 0.6  # deviations of logarithms, for `uneven` 1
_LINE_WIDTH = 0.12  # the same, for any
_NIB_WIDTHS = (0.6, 1.25)  # how far a nib's line thins or swells to give its tone
_PUSHED = 0.8  # deviations: about a fifth of the runs are drawn upward
_FULL_INK = 2.6  # absorbance


@dataclass(frozen=True, eq=False)
class Hatching:
    """A `HatchPass`, for one picture."""

    settings: HatchPass
    masks: Masks
    flow: Floats
    """The angles of the picture's edges, for lines that follow them."""

    def strokes(
        self, lack: Floats, quota: int, size: float, rng: np.random.Generator
    ) -> tuple[Strokes, Floats]:
        """Strokes whose colours are the absorbances that they need, and the tone that they add.

        Args:
            lack: The absorbance still to be drawn, (H, W, 3).
            quota: The most strokes. If more are needed, the hatching is made coarser.
            size: Scales the lines' width and spacing.
            rng: Decides the hand's errors.
        """
        settings, masks, analysis = self.settings, self.masks, self.masks.analysis
        depth = lack @ _MEAN
        smooth = mixed(analysis.soften(depth, settings.smoothing), depth, masks(settings.care))
        wanted = smooth * masks(settings.focus) > masks(settings.min_step) + 1e-3
        tone = np.clip(depth, masks(settings.min_step), settings.max_step) * settings.strength
        labels = wanted * (analysis.labels + 1 if settings.clipped else np.int16(1))
        seeds = self._seeds(wanted, smooth, rng)
        kept = rng.random(len(seeds)) >= under(masks(settings.omit), seeds @ np.array([1, 1j]))
        chance = rng.standard_normal((_DRAWS, runs.DRAWS), np.float32).clip(-2, 2)
        lengths = (settings.overrun * analysis.zoom, settings.leap * analysis.zoom)
        hand = runs.Hand(
            *map(float, (settings.lines, settings.uneven, *lengths, settings.shortest))
        )
        for _ in range(_MOST_TRIES):
            guide = self._guide(tone, smooth, size)
            lines = runs.find_runs(guide, labels, seeds, chance, hand, 4 * quota + 1)
            lines = lines[kept[lines[:, runs.RUN].astype(int) - 1]]
            strokes, source = self._strokes(lines, size, rng)
            if len(strokes) <= quota or size >= _COARSEST:
                break
            size = min(size * 1.05 * (len(strokes) / max(quota, 1)) ** 0.7, _COARSEST)
        strokes, source = strokes[:quota], source[:quota]
        hues = analysis.soften(lack, 1 + settings.smoothing) + np.float32(1e-4)
        hues /= (hues @ _MEAN)[..., None]
        strokes[:, RED : BLUE + 1] *= under(hues, _places(lines[source], runs.MIDDLE))
        laid = analysis.soften(_tone_of(lines[np.unique(source)], depth.shape), 0.5)
        return strokes, hues * laid[..., None]

    def _seeds(
        self, wanted: NDArray[np.bool_], lack: Floats, rng: np.random.Generator
    ) -> NDArray[np.int64]:
        """Runs start deep inside an area, and the darkest first."""
        inside = self.masks.analysis.soften(wanted.astype(np.float32), 2)
        rows, columns = 2 * np.array(np.nonzero(wanted[::2, ::2]))
        rank = (2 * inside + lack)[rows, columns] + 0.3 * rng.random(len(rows))
        return np.stack([columns, rows], axis=1)[np.argsort(-rank)]

    def _guide(self, tone: Floats, lack: Floats, size: float) -> Floats:
        settings, masks, zoom = self.settings, self.masks, self.masks.analysis.zoom
        spacing = masks(settings.spacing)
        if settings.tool == "nib":
            # Ink is never pale: its lines close up to make a darker tone.
            width = masks(settings.line_width)
            cover = 1 - np.exp(-settings.strength * np.minimum(lack, settings.max_step))
            spacing = np.minimum(width / (cover + 0.01), spacing)
        guide = np.empty((*tone.shape, runs.CARE + 1), np.float32)
        guide[..., runs.LACK] = tone
        guide[..., runs.FOLLOW] = follow = masks(settings.follow)
        guide[..., runs.DIRECTION] = self._directions(follow)
        guide[..., runs.REACH] = masks(settings.length) * (zoom * size**0.6 / 2)
        guide[..., runs.SPACING] = spacing * (zoom * size)
        guide[..., runs.TURN] = settings.turn * (1 - 0.7 * follow) + _CURLED_TURN * masks(
            settings.curl
        )
        guide[..., runs.CARE] = masks(settings.care)
        return guide

    def _directions(self, follow: Floats | float) -> Floats:
        settings, masks = self.settings, self.masks
        turned = settings.flow_offset * (1 - follow)
        # A hand keeps one slant, and shifts it a little from one shape to the next.
        rng, labels = masks.analysis.choice(_SLANT_STREAM), masks.analysis.labels
        slants = rng.uniform(*_SLANTS) + settings.flow_freedom * rng.standard_normal(
            labels.max() + 1
        )
        directions = np.where(follow > 0.5, self.flow, slants[labels]) + turned
        directions = np.where(masks(settings.upright) > 0.5, _UPRIGHT + turned / 4, directions)
        return np.where(masks(settings.level) > 0.5, _LEVEL, directions)

    def _strokes(
        self, lines: Numbers, size: float, rng: np.random.Generator
    ) -> tuple[Strokes, NDArray[np.int64]]:
        """In the order of the hand, with the line that each comes from."""
        settings, masks, zoom = self.settings, self.masks, self.masks.analysis.zoom
        if not len(lines):
            return np.zeros((0, len(FIELDS))), np.zeros(0, np.int64)
        start, middle, end = (_places(lines, at) for at in (runs.START, runs.MIDDLE, runs.END))
        _, run = np.unique(lines[:, runs.RUN], return_inverse=True)
        joining, breadth, force, upward = rng.standard_normal((4, run[-1] + 1))[:, run]
        joined = (run == np.roll(run, -1)) & (np.arange(len(run)) < len(run) - 1)
        joined &= under(masks(settings.zigzag), middle) + 0.2 * joining > 0.5

        early, late = lines[:, runs.EARLY], lines[:, runs.LATE]
        strokes = through(start / zoom, middle / zoom, end / zoom)
        strokes[:, TAPER] = (2 * (late - early) / (late + early + 1e-3)).clip(-0.7, 0.7)
        strokes[:, BLEND] = np.where(joined, _JOINED, _FLICK)
        width = size * under(masks(settings.line_width), middle)
        width *= np.exp(
            _RUN_WIDTH * settings.uneven * breadth + rng.normal(0, _LINE_WIDTH, len(run))
        )
        needed = (early + late) / 2 * lines[:, runs.GAP] / zoom / width
        if settings.tool == "nib":
            width *= needed.clip(*_NIB_WIDTHS) * np.where(joined, 0.85, 1)
            needed[:] = _FULL_INK
        else:
            needed *= _FLICK_LOSS / (1 + _RETURN * joined)
            needed *= np.exp(
                settings.uneven * (_RUN_FORCE * force + rng.normal(0, _LINE_FORCE, len(run)))
            )
        strokes[:, WIDTH], strokes[:, RED : BLUE + 1] = width, needed[:, None]

        # In a zigzag the point stays down, and comes back more lightly.
        back = np.flatnonzero(joined)
        returns = strokes[back]
        returns[:, : BEND + 1] = through(
            end[back] / zoom, (middle[back] + middle[back + 1]) / 2 / zoom, start[back + 1] / zoom
        )[:, : BEND + 1]
        returns[:, WIDTH], returns[:, TAPER] = width[back], -returns[:, TAPER]
        returns[:, WIDTH if settings.tool == "nib" else np.s_[RED : BLUE + 1]] *= _RETURN
        source = np.concatenate([np.arange(len(lines)), back])
        strokes = np.concatenate([strokes, returns])
        _bow(
            strokes,
            under(masks(settings.curl), middle[source]) * rng.uniform(0.2, 0.9, len(source)),
        )
        turned = (np.sin(strokes[:, ANGLE]) < 0) ^ (upward[source] > _PUSHED)
        strokes[turned, ANGLE] += np.pi
        strokes[np.ix_(turned, [BEND, TAPER])] *= -1
        order = np.argsort(source, kind="stable")
        strokes = strokes[order]
        if settings.tool == "nib":
            strokes[:, RED : BLUE + 1] *= ink_left(strokes)[:, None]
        return strokes, source[order]


def _places(lines: Numbers, column: int) -> NDArray[np.complex128]:
    return lines[:, column] + 1j * lines[:, column + 1]


def _bow(strokes: Strokes, amounts: Numbers) -> None:
    """Push each stroke's middle aside by this share of its half length. A zigzag then loops."""
    bends = (strokes[:, BEND] - amounts).clip(-1, 1)
    height = (strokes[:, BEND] - bends) * strokes[:, LENGTH] / 2
    strokes[:, X] -= height * np.sin(strokes[:, ANGLE])
    strokes[:, Y] += height * np.cos(strokes[:, ANGLE])
    strokes[:, BEND] = bends


def _tone_of(lines: Numbers, shape: tuple[int, ...]) -> Floats:
    """The mean tone that the lines give: each is spread as far as its neighbours."""
    tone = np.zeros(shape, np.float32)
    paths = lines[:, : runs.END + 2].astype(np.int32).reshape(-1, 3, 2)
    depths = (lines[:, runs.EARLY] + lines[:, runs.LATE]) / 2
    gaps = np.maximum(np.rint(lines[:, runs.GAP]), 1).astype(int)
    for path, depth, gap in zip(paths, depths.tolist(), gaps.tolist(), strict=True):
        cv2.polylines(tone, [path], False, (depth,), gap)
    return tone
