"""The search planner (Wang 2023, 4.7): coarse to fine, each stroke kept by the error it removes."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.density import draw_anchors
from artjudge.painter.media.passes import Pass
from artjudge.painter.planners import fitting
from artjudge.painter.planners.brief import Brief
from artjudge.painter.planners.easel import Easel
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
_NUDGES, _FAITHFUL_NUDGES = 14, 42


def plan_by_search(pixels: NDArray[np.uint8], brief: Brief) -> Plan:
    """At most `brief.strokes` strokes that paint `pixels`, uint8 (H, W, 3)."""
    return _SearchEasel(pixels, brief).plan()


class _SearchEasel(Easel):
    def _run(self, each: Pass, quota: int, goal: Floats) -> None:
        """Spend up to `quota` strokes, in rounds that each look at the error afresh."""
        hand = self._hand(each)
        hsv = np.asarray(cv2.cvtColor(self._seen(each.target), cv2.COLOR_RGB2HSV), np.float32)
        nudges = _FAITHFUL_NUDGES if self.brief.settings.faithful else _NUDGES
        end = len(self.strokes) + quota
        for rounds_left in range(_ROUNDS, 0, -1):
            count = -(-(end - len(self.strokes)) // rounds_left)
            if count == 0 or self._finished(goal):
                return
            candidates = self._anchors(each, hand, count * _CANDIDATES_A_STROKE + 8)
            fitting.guess(candidates, hsv, each.directions, self.kit.zoom, hand)
            turned = self.rng.random(len(candidates)) < 0.5  # a hand goes either way
            candidates[turned, ANGLE] += np.pi
            candidates[turned, BEND] *= -1
            self._place(candidates, each, hand, count, nudges)

    def _anchors(self, each: Pass, hand: Hand, count: int) -> Strokes:
        # An error finer than the brush is not one that this brush can mend.
        cell = max(1, int(hand.min_width * self.kit.zoom * 0.6))
        density = self.density if each.region is None else self.density * each.region
        density = density if each.focus is None else density * each.focus
        weights = fitting.misses(self.sheet, density, cell, bool(self.kit.hiding), hand.bare_cost)
        anchors = draw_anchors(weights, count, self.brief.settings.p_max, self.rng)
        places = (anchors + self.rng.random(anchors.shape)) * cell
        pixels = np.minimum(places.astype(int), np.array(self.density.shape[::-1]) - 1)
        strokes = np.zeros((len(pixels), len(FIELDS)))
        strokes[:, [X, Y]] = (pixels + 0.5) / self.kit.zoom
        strokes[:, GRAIN] = self.rng.integers(100_000, size=len(pixels))
        return strokes
