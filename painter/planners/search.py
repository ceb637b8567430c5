"""The search planner (Wang 2023, 4.7): coarse to fine, each stroke kept by the error it removes."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.density import draw_anchors
from artjudge.painter.media.passes import Pass
from artjudge.painter.planners import fitting
from artjudge.painter.planners.brief import Brief
from artjudge.painter.planners.easel import LEAST_ENERGY, Easel
from artjudge.painter.planners.fitting import Hand
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    FIELDS,
    GRAIN,
    Floats,
    Plan,
    Strokes,
    X,
    Y,
)

_ROUNDS = 4
_CANDIDATES_A_STROKE = 3
_NUDGES = 28


def plan_by_search(pixels: NDArray[np.uint8], brief: Brief) -> Plan:
    """At most `brief.strokes` strokes that paint `pixels`, uint8 (H, W, 3)."""
    return _SearchEasel(pixels, brief).plan()


class _SearchEasel(Easel):
    def _run(self, each: Pass, quota: int, goal: Floats) -> None:
        """Spend up to `quota` strokes, in rounds that each look at the error afresh."""
        hand = self._hand(each)
        hsv = np.asarray(cv2.cvtColor(self._seen(each.target), cv2.COLOR_RGB2HSV), np.float32)
        end = len(self.strokes) + quota
        for rounds_left in range(_ROUNDS, 0, -1):
            count = -(-(end - len(self.strokes)) // rounds_left)
            if count == 0 or self._finished(goal):
                return
            candidates = self._anchors(each, hand, count * _CANDIDATES_A_STROKE + 8)
            fitting.guess(candidates, hsv, each.directions, self.kit.zoom, hand)
            self._place(candidates, each, hand, len(self.strokes) + count)

    def _anchors(self, each: Pass, hand: Hand, count: int) -> Strokes:
        # An error finer than the brush is not one that this brush can mend.
        cell = max(1, int(hand.min_width * self.kit.zoom * 0.6))
        density = self.density if each.region is None else self.density * each.region
        weights = fitting.misses(self.sheet, density, cell, self.medium.hiding, hand.bare_cost)
        anchors = draw_anchors(weights, count, self.brief.settings.p_max, self.rng)
        places = (anchors + self.rng.random(anchors.shape)) * cell
        pixels = np.minimum(places.astype(int), np.array(self.density.shape[::-1]) - 1)
        strokes = np.zeros((len(pixels), len(FIELDS)))
        strokes[:, [X, Y]] = (pixels + 0.5) / self.kit.zoom
        strokes[:, GRAIN] = self.rng.integers(100_000, size=len(pixels))
        return strokes

    def _place(self, candidates: Strokes, each: Pass, hand: Hand, end: int) -> None:
        sheet, kit = self.sheet, self.kit
        for stroke in self._by_energy(candidates, hand):
            if len(self.strokes) == end:
                return
            if self.rng.random() < 0.5:
                stroke[ANGLE] += np.pi
                stroke[BEND] *= -1
            nudges = self.rng.standard_normal(_NUDGES)
            if fitting.refine(stroke, sheet, kit, hand, nudges) > LEAST_ENERGY:
                self._lay(stroke, each)
