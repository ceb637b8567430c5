"""The default planner: a greedy stroke search, from coarse to fine (Wang 2023, 4.7)."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.density import DENSITIES, draw_anchors
from artjudge.painter.analysis.image_analysis import grey_of
from artjudge.painter.media.colouring.areas import Colouring
from artjudge.painter.media.passes import PreparedPass
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.base import Planner
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.stroke_search import CANVAS, TARGET, StrokeLimits
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    BLUE,
    FIELDS,
    GRAIN,
    LOAD,
    RED,
    TAPER,
    Floats,
    Plan,
    Strokes,
    X,
    Y,
)

_ROUNDS = 4
_LEAST_DENSITY = 0.3
_CANDIDATES_A_STROKE = 3
_NUDGES, _FAITHFUL_NUDGES = 14, 42


def plan_by_search(pixels: NDArray[np.uint8], config: PlanConfig) -> Plan:
    """At most `config.strokes` strokes that paint `pixels`, uint8 (H, W, 3)."""
    return _SearchPlanner(pixels, config).plan()


class _SearchPlanner(Planner):
    @cached_property
    def density(self) -> Floats:
        """Where strokes start, before the error is counted. Flat areas keep a small chance."""
        density = DENSITIES[self.config.settings.density](grey_of(self.analysis.picture))
        return _LEAST_DENSITY + self.analysis.soften(density, 2)

    def _run(self, brush_pass: PreparedPass, quota: int) -> None:
        """Spend up to `quota` strokes, in rounds that each look at the error afresh."""
        if brush_pass.colouring and not self.config.brush.is_round:
            self._colour_in(brush_pass.colouring, brush_pass, quota)
            return
        hsv = np.asarray(
            cv2.cvtColor(self.canvas.to_srgb(brush_pass.target), cv2.COLOR_RGB2HSV), np.float32
        )
        nudges = _FAITHFUL_NUDGES if self.config.settings.faithful else _NUDGES
        end = len(self.strokes) + quota
        for rounds_left in range(_ROUNDS, 0, -1):
            count = -(-(end - len(self.strokes)) // rounds_left)
            if count == 0 or self._finished():
                return
            # The first round has the widest strokes, and the last the narrowest.
            scale = brush_pass.size_variety ** (2 * (rounds_left - 1) / (_ROUNDS - 1) - 1)
            sized = replace(
                brush_pass, width=(scale * brush_pass.width[0], scale * brush_pass.width[1])
            )
            limits = self._limits(sized)
            candidates = self._anchors(brush_pass, limits, count * _CANDIDATES_A_STROKE + 8)
            stroke_search.guess(candidates, hsv, brush_pass.directions, self.params.zoom, limits)
            turned = self.rng.random(len(candidates)) < 0.5  # strokes run in both directions
            candidates[turned, ANGLE] += np.pi
            candidates[turned, BEND] *= -1
            self._place(candidates, sized, count, nudges)

    def _colour_in(self, colouring: Colouring, brush_pass: PreparedPass, quota: int) -> None:
        limits, sheet = self._limits(brush_pass), self.canvas.sheet
        wanted, laid = (sheet[..., first : first + 3] for first in (TARGET, CANVAS))
        widths = limits.min_width, limits.max_width
        strokes = colouring.strokes(brush_pass, wanted, laid, widths, quota, self.rng)
        pressures = strokes[:, LOAD].copy()
        stroke_search.remix(strokes, strokes[:, RED : BLUE + 1].copy(), self.params)
        # The pass's load is applied later, and the two together may not pass 1.
        heaviest = 1 / np.maximum(self.canvas.under(strokes, brush_pass.load), 1e-3)
        strokes[:, LOAD] = np.minimum(strokes[:, LOAD] * pressures, heaviest)
        strokes[:, TAPER] = strokes[:, TAPER].clip(-limits.max_taper, limits.max_taper)
        self._lay(self._bounded(strokes), brush_pass)

    def _anchors(self, brush_pass: PreparedPass, limits: StrokeLimits, count: int) -> Strokes:
        # Errors are averaged over cells, as this brush cannot correct finer ones.
        cell = max(1, int(limits.min_width * self.params.zoom * 0.6))
        density = self.density if brush_pass.region is None else self.density * brush_pass.region
        density = density * brush_pass.focus
        weights = stroke_search.cell_errors(
            self.canvas.sheet, density, cell, bool(self.params.hiding), limits.bare_cost
        )
        anchors = draw_anchors(weights, count, self.config.settings.p_max, self.rng)
        places = (anchors + self.rng.random(anchors.shape)) * cell
        pixels = np.minimum(places.astype(int), np.array(self.density.shape[::-1]) - 1)
        strokes = np.zeros((len(pixels), len(FIELDS)))
        strokes[:, [X, Y]] = (pixels + 0.5) / self.params.zoom
        strokes[:, GRAIN] = self._texture_seeds(len(pixels))
        return strokes
