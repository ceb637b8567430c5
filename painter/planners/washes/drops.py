"""The strokes that drop colour into washes. Their colours are absorbances."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.media.brush_marks import Brushwork, Cells, Marks, means
from artjudge.painter.media.paints import amounts_in
from artjudge.painter.media.passes import PreparedPass, Washing
from artjudge.painter.media.surfaces.shaped_washes import CHANNELS, HARD, mingle
from artjudge.painter.strokes.plan import (
    ANGLE,
    BLEND,
    BLUE,
    FIELDS,
    GRAIN,
    LENGTH,
    RED,
    SHAPE,
    WIDTH,
    Floats,
    Strokes,
    X,
    Y,
)

MEAN = np.full(3, 1 / 3, np.float32)

_ASPECT, _TURN, _FINEST = (1.5, 3.5), 0.3, 3.0  # widths, radians, pixels
_COATS = 3.4
_LEAST_PIECE = 0.06  # of the square of the brush's width: a smaller piece gets no stroke
_PALE = 0.15  # absorbance
_PIGMENT_SIZE, _TONE_SIZE, _WETNESS_SIZE = 80, 60, 45  # points over which each one drifts
_NARROWEST_BACKRUN = 12  # points
_SPRAYS, _SPRAY_LENGTH, _SPRAY_WIDTH, _SPECK = 3, 42, 15, 2.0  # a count, and points
_SIZE_DRIFT, _SIZES_STREAM = 0.3, 32
_GRAINS = 50_000
_BORDER_RADIUS, _MARGIN_RADIUS = 3, 8  # points


class Drops:
    """One stroke for each piece of the wet areas, which a broad brush's marks cut up.

    Args:
        brush_pass: Gives the directions, and how colours and edges vary.
        washing: The pass's own settings.
        numbers: The number of each pixel's wash, from 1, or 0 for dry paper, (H, W).
        quota: The most strokes. It is at least the number of washes, each of which gets one.
        rng: For every choice.
    """

    def __init__(
        self,
        brush_pass: PreparedPass,
        washing: Washing,
        numbers: NDArray[np.int32],
        quota: int,
        rng: np.random.Generator,
    ) -> None:
        self.brush_pass, self.washing, self.rng = brush_pass, washing, rng
        masks = washing.masks
        self.analysis, self.wet = masks.analysis, np.nonzero(numbers)
        widths = np.full(numbers.shape, masks(washing.settings.drop_size), np.float32)
        widths *= np.exp(_SIZE_DRIFT * self.analysis.value_noise(_PIGMENT_SIZE, _SIZES_STREAM))
        widths *= np.sqrt((widths[self.wet] ** -2).sum() / max(quota - numbers.max(), 1))
        widths = np.maximum(widths, _FINEST)
        marks = Marks(
            Brushwork(widths, brush_pass.directions, _ASPECT, _TURN, _COATS), numbers > 0, rng
        )
        self.pieces: Cells = marks.cells(numbers)[self.wet]
        owners = np.zeros(self.pieces.max() + 1, int)
        owners[self.pieces] = numbers[self.wet]
        sizes = np.bincount(self.pieces, widths[self.wet] ** -2.0)
        largest = np.zeros(numbers.max() + 1)
        np.maximum.at(largest, owners, sizes)
        sizes[(sizes == largest[owners]) & (owners > 0)] = np.inf
        kept = np.argsort(-sizes, kind="stable")[: min(quota, (sizes > _LEAST_PIECE).sum())]
        self.kept = kept[np.argsort(owners[kept], kind="stable")]
        self.owners = owners[self.kept]
        self.rows, self.columns = (self._mean(axis.astype(np.float32)) for axis in self.wet)

    def strokes(self, missing: Floats) -> Strokes:
        """In their colours before `varied`. `missing` is the absorbance that each pixel lacks."""
        strokes = self._ovals()
        strokes[:, SHAPE], strokes[:, BLEND] = self.owners, self._blends()
        strokes[:, RED : BLUE + 1] = self._colours(missing)
        chance = self._at(self.washing.masks(self.washing.settings.backruns))
        chance = chance * self.analysis.stylisation * (strokes[:, WIDTH] > _NARROWEST_BACKRUN)
        backruns = self.rng.random(len(strokes)) < chance
        strokes[:, GRAIN] = 2 * self.rng.integers(_GRAINS, size=len(strokes)) + backruns
        return strokes

    def _mean(self, values: Floats, weights: Floats | None = None) -> Floats:
        """Over each kept piece, of values at the wet pixels."""
        return means(self.pieces, values, weights)[self.kept]

    def _at(self, amount: float | Floats) -> float | Floats:
        if not isinstance(amount, np.ndarray):
            return amount
        return np.asarray(amount[self.rows.astype(int), self.columns.astype(int)])

    def _drift(self, size: float, own: float) -> Floats:
        """Noise that neighbours share, plus this much of each stroke's own."""
        shared = self._at(self.analysis.value_noise(size, int(self.rng.integers(2**31))))
        return np.asarray(0.8 * shared + own * self.rng.standard_normal(len(self.kept)))

    def _ovals(self) -> Strokes:
        """With the middle and the second moments of each piece."""
        (rows, columns), zoom = (axis.astype(float) for axis in self.wet), self.analysis.zoom
        across = columns - means(self.pieces, columns)[self.pieces]
        down = rows - means(self.pieces, rows)[self.pieces]
        size = self._mean(across**2 + down**2)
        stretch = self._mean(across**2 - down**2) + 2j * self._mean(across * down)
        strokes = np.zeros((len(self.kept), len(FIELDS)))
        strokes[:, X], strokes[:, Y] = (self.columns + 0.5) / zoom, (self.rows + 0.5) / zoom
        strokes[:, ANGLE] = np.angle(stretch) / 2
        for column, sign in ((LENGTH, 1), (WIDTH, -1)):
            strokes[:, column] = (np.sqrt(8 * (size + sign * np.abs(stretch)).clip(0)) + 1) / zoom
        return strokes

    def _colours(self, missing: Floats) -> Floats:
        """A piece's lighter pixels count the most, since a later wash can only darken it."""
        masks, lacking = self.washing.masks, missing[self.wet]
        depth, power = lacking @ MEAN, masks(self.washing.settings.restraint)
        power = np.broadcast_to(power, missing.shape[:2])[self.wet]
        weights = (depth + _PALE) ** -power * (0.1 + ramp(depth, 0, _PALE / 2))
        colours = np.stack([self._mean(channel, weights) for channel in lacking.T], axis=1)
        return colours * np.float32(self.brush_pass.strength)

    def varied(self, colours: Floats, pigments: Floats | None) -> Strokes:
        """The colours, with random changes in their mixture of pigments and in their strength."""
        depth = colours @ MEAN
        restraint = 1 / (1 + depth / 2)
        if pigments is not None:
            amounts = amounts_in(colours, pigments)
            # The main pigments gain on the others, since a mixture of many is dull.
            amounts *= np.sqrt(amounts / (amounts.max(axis=1, keepdims=True) + 1e-6))
            # Most of the change is between warm and cool, as between ultramarine and sienna.
            warmth = np.sign(pigments[:, 2] - pigments[:, 0])
            drifts = np.stack([self._drift(_PIGMENT_SIZE, 0.3) for _ in pigments], axis=1)
            amounts *= np.exp(0.5 * (drifts + self._drift(_PIGMENT_SIZE, 0.5)[:, None] * warmth))
            mixture = amounts @ pigments
            mixture *= (depth / (mixture @ MEAN + 1e-6))[:, None]
            purity = self._at(self.brush_pass.purity) * self.analysis.stylisation * restraint
            colours = colours + (mixture - colours) * purity[:, None]
        water = self._drift(_TONE_SIZE, 0.55) * self._at(self.brush_pass.scatter) * restraint
        return np.asarray(colours * np.exp(water)[:, None], np.float64)

    def _blends(self) -> Floats:
        """Edges vary the most at the margin, and stay hard where an object ends."""
        analysis, masks = self.analysis, self.washing.masks
        margin = ramp(analysis.soften(self.washing.painted, _MARGIN_RADIUS), 0.95, 0.6)
        variety = self._at(masks(self.washing.settings.edge_variety) * (1 + 1.5 * margin))
        blends = self._at(self.brush_pass.blend) + variety * self._drift(_WETNESS_SIZE, 0.6)
        borders = analysis.soften(analysis.borders, _BORDER_RADIUS) * (0.4 + masks.important)
        freedom = (1 - 0.6 * ramp(self._mean(borders[self.wet]), 0.1, 0.5)) * analysis.stylisation
        return np.asarray((HARD + (blends - HARD) * freedom).clip(0, 1))


def spatter(strokes: Strokes, washing: Washing, count: int, rng: np.random.Generator) -> Strokes:
    """Up to `count` specks, in a few sprays from the larger strokes, clear of the subject."""
    analysis = washing.masks.analysis
    sizes = (strokes[:, WIDTH] * strokes[:, LENGTH]) ** 2
    sprays = rng.integers(_SPRAYS, size=count)
    specks = strokes[rng.choice(len(strokes), _SPRAYS, p=sizes / sizes.sum())[sprays]]
    way = np.exp(1j * rng.uniform(0, np.pi, _SPRAYS))[sprays]
    flight = rng.standard_normal((count, 2)) @ (_SPRAY_LENGTH, 1j * _SPRAY_WIDTH) * way
    specks[:, X] += flight.real
    specks[:, Y] += flight.imag
    specks[:, WIDTH] = _SPECK * np.exp(0.55 * rng.standard_normal(count).clip(-1, 2.5))
    specks[:, LENGTH] = specks[:, WIDTH] * rng.uniform(1, 1.4, count)
    specks[:, [BLEND, SHAPE, GRAIN]] = HARD, 0, 0
    places, shape = (specks[:, [Y, X]] * analysis.zoom).astype(int), washing.painted.shape
    on_sheet = ((places >= 0) & (places < shape)).all(axis=1)
    return np.asarray(specks[on_sheet][washing.masks.subject[*places[on_sheet].T] < 0.3])


def absorbances(strokes: Strokes, numbers: NDArray[np.int32], zoom: float) -> Floats:
    """What the washes add, without their texture, (H, W, 3). Their shapes are their `numbers`."""
    result = np.zeros((*numbers.shape, 3), np.float32)
    scaled = strokes.copy()
    scaled[:, [X, Y, LENGTH, WIDTH]] *= zoom
    scaled[:, RED : BLUE + 1] = np.exp(-scaled[:, RED : BLUE + 1])
    for number in np.unique(scaled[:, SHAPE]).astype(int):
        inside = numbers == number
        left, top, width, height = cv2.boundingRect(inside.view(np.uint8))
        drops = np.zeros((height, width, CHANNELS), np.float32)
        mingle(drops, scaled[scaled[:, SHAPE] == number], left, top)
        box = np.s_[top : top + height, left : left + width]
        np.copyto(result[box], drops[..., :3], where=inside[box][..., None])
    return result
