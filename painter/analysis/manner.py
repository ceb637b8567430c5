"""The manner of a set of works: its tones, its palette, and the size and direction of its marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.support.errors import UnreadablePictureError, UsageError
from artjudge.imaging.support.names import plain_name
from artjudge.imaging.support.results import abridged
from artjudge.painter.analysis.blur import blurred
from artjudge.painter.strokes.plan import CANVAS_SIDE, Floats
from artjudge.weights.store import SHIPPED, read_model

WEIGHTS = SHIPPED / "painter/manners.safetensors"
KIND = "table of manners"
MOVEMENTS = ("realism", "impressionism", "post-impressionism", "expressionism", "abstract")
ARRAYS = ("tones", "tints", "gamut", "marks", "slant")

_MOST_WORKS = 200
_QUANTILES = (1, 10, 30, 50, 70, 90, 99)
_SCALES = np.array([0.7, 1.4, 2.8, 5.6])  # points
_PULL = 0.7  # of the way from a picture's own colours to the manner's


@dataclass(frozen=True, eq=False)
class Manner:
    """Colours are in CIELAB. `tones`, `tints` and `gamut` have a row for each work."""

    tones: Floats
    """Quantiles of lightness."""
    tints: Floats
    """(3, 2): the mean a and b of the darks, the middle tones and the lights."""
    gamut: Floats
    """The deviations of a and b about those."""
    marks: Floats
    """Their size in points, and their elongation."""
    slant: Floats
    """The mean of their direction, as the vector of its doubled angle."""
    unreadable: tuple[tuple[str, str], ...] = ()
    """The name of each work that could not be read, and the reason."""

    @classmethod
    def of(cls, works: Sequence[Picture]) -> Manner:
        """Of the works that can be read, or of 200 spread evenly among them."""
        measured, faults = [], []
        for work in works[:: -(-len(works) // _MOST_WORKS)]:
            try:
                pixels = work.load(round(CANVAS_SIDE))
            except UnreadablePictureError as error:
                faults.append((work.name, str(error)))
                continue
            factor = CANVAS_SIDE / np.sqrt(pixels[..., 0].size)
            size = [max(round(side * factor), 8) for side in pixels.shape[1::-1]]
            small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
            lab = np.asarray(cv2.cvtColor(small / np.float32(255), cv2.COLOR_RGB2Lab), np.float32)
            measured.append((*_colours(lab), *_marks(lab[..., 0].copy())))
        if not measured:
            reasons = abridged([f"{name}: {reason}" for name, reason in faults])
            raise UsageError(f"No work for --like can be read. {reasons}")
        tones, tints, gamut, marks, slant = (
            np.array(column, np.float32) for column in zip(*measured, strict=True)
        )
        return cls(tones, tints, gamut, marks.mean(axis=0), slant.mean(axis=0), tuple(faults))

    def recoloured(self, picture: Floats) -> Floats:
        """The picture, most of the way to the tones and palette of the work most like it.

        The mean palette of many works is a brown that none of them has.
        """
        lab = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab), np.float32)
        tones, tints, gamut = _colours(lab)
        apart = np.square(self.tones - tones).mean(axis=1) / 2
        apart += np.square(self.tints - tints).mean(axis=(1, 2))
        work = (apart + np.square(self.gamut - gamut).mean(axis=1)).argmin()
        light = lab[..., 0].copy()
        # A picture of nearly one tone is not stretched until its noise shows.
        steps = np.minimum(np.diff(self.tones[work]), 2.5 * np.diff(tones))
        goal = np.cumsum(np.append(0, steps))
        goal += self.tones[work, 3] - goal[3]
        lab[..., 0] += _PULL * np.interp(light, tones, goal - tones)
        gains = np.clip(self.gamut[work] / (gamut + 1e-3), 0.8, 1.8) ** _PULL
        for axis in range(2):
            ours = np.interp(light, tones[1::2], tints[:, axis])
            theirs = np.interp(light, tones[1::2], self.tints[work, :, axis])
            own = (lab[..., axis + 1] - ours) * gains[axis]
            lab[..., axis + 1] = own + ours + 0.7 * _PULL * (theirs - ours)
        return np.clip(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), 0, 1)


def example_files(like: str | Path | None) -> Sequence[Picture]:
    """The works that `like` points to; none if it names a movement."""
    if like is None or (isinstance(like, str) and plain_name(like) in MOVEMENTS):
        return []
    if not Path(like).exists():
        raise UsageError(
            f"There is no movement or folder {str(like)!r}. Choose {', '.join(MOVEMENTS)}, "
            "or give a folder of works."
        )
    return collect(like)


def load_manner(like: str | Path) -> Manner:
    if works := example_files(like):
        return Manner.of(works)
    _, arrays = read_model(WEIGHTS, KIND)
    tones, tints, gamut, marks, slant = (
        arrays[f"{plain_name(str(like))}.{name}"] for name in ARRAYS
    )
    return Manner(tones, tints, gamut, marks, slant)


def _colours(lab: Floats) -> tuple[Floats, Floats, Floats]:
    pixels = lab[::3, ::3].reshape(-1, 3)
    thirds = np.array_split(pixels[pixels[:, 0].argsort(), 1:], 3)
    tints = np.array([third.mean(axis=0) for third in thirds])
    gamut = np.sqrt(np.mean([third.var(axis=0) for third in thirds], axis=0))
    return np.percentile(pixels[:, 0], _QUANTILES), tints, gamut


def _marks(light: Floats) -> tuple[Floats, Floats]:
    """By medians, which go by the brushwork that covers a picture and not by the edges in it."""
    bands = [blurred(light, scale) - blurred(light, 2 * scale) for scale in _SCALES]
    strengths = np.array([np.median(np.abs(band[::3, ::3])) for band in bands]) + 1e-3
    size = np.exp(np.average(np.log(_SCALES), weights=strengths**2))
    across, down = (cv2.Sobel(bands[0], -1, dx, 1 - dx) for dx in (1, 0))
    tensor = blurred(np.dstack([down**2 - across**2, -2 * across * down, across**2 + down**2]), 4)
    axes = tensor[::3, ::3, :2] / (tensor[::3, ::3, 2:] + 1e-3)
    elongation = np.median(np.linalg.norm(axes, axis=2))
    return np.array([size, elongation]), axes.mean(axis=(0, 1))
