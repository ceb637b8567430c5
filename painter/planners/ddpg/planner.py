"""The learned planner: the actor paints tile by tile, each pass on tiles that suit its brush."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import PreparedPass
from artjudge.painter.media.variations import COVERING_KEPT
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.base import Planner
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.ddpg.networks import STEPS, State
from artjudge.painter.planners.ddpg.tiles import Tiles
from artjudge.painter.planners.descent import STEPS as DESCENT
from artjudge.painter.planners.stroke_search import BARE, CANVAS, TARGET, WEIGHT, StrokeLimits
from artjudge.painter.strokes.plan import (
    ANGLE,
    BEND,
    GRAIN,
    LENGTH,
    TAPER,
    WIDTH,
    Floats,
    Plan,
    Strokes,
    Tool,
)

Policy = Callable[[State], Tensor]
"""The states of some tiles to a bundle of shapes for each."""

_ROUNDS = 6
_SPARE_ROUNDS = 6
_BATCH = 256
_WET = 0.4
_HUE_SWING = 0.04


def plan_by_agent(
    policy: Policy, refine: bool, pixels: NDArray[np.uint8], config: PlanConfig
) -> Plan:
    """At most `config.strokes` strokes that paint `pixels`, uint8 (H, W, 3)."""
    return _AgentPlanner(pixels, config, policy, DESCENT * refine).plan()


class _AgentPlanner(Planner):
    def __init__(
        self, pixels: NDArray[np.uint8], config: PlanConfig, policy: Policy, descent: int
    ) -> None:
        super().__init__(pixels, config, descent, MEDIA[config.medium].learned_stylisation)
        self.policy = policy
        if self.recipe.fills_voids and not config.settings.faithful:
            passes = [_in_oil(brush_pass, self.recipe.goal) for brush_pass in self.recipe.passes]
            self.recipe = replace(self.recipe, passes=passes, hue_swing=_HUE_SWING)

    def _run(self, brush_pass: PreparedPass, quota: int) -> None:
        """In rounds, each on a grid of tiles that is shifted anew, so that no seam can form."""
        limits = self._limits(brush_pass)
        side = _tile_side(limits, self.params.zoom)
        end = len(self.strokes) + quota
        for done in range(_ROUNDS + _SPARE_ROUNDS):
            count = -(-(end - len(self.strokes)) // max(_ROUNDS - done, 1))
            if count == 0 or self._finished():
                return
            # One tile for each stroke wanted: the best quarter of the candidates is laid.
            middles = self._worst_tiles(side, count, limits, brush_pass)
            places = middles.astype(int).clip(0, np.array(self.canvas.weights.shape[::-1]) - 1)
            # Turned to the flow, or the actor's habit would set the slant of every flat area.
            tiles = Tiles(side, middles, brush_pass.directions[places[:, 1], places[:, 0]])
            candidates = self._candidates(tiles, min(done * STEPS // _ROUNDS, STEPS - 1), limits)
            self._place(self._within(candidates, limits), brush_pass, count)

    def _worst_tiles(
        self, side: int, count: int, limits: StrokeLimits, brush_pass: PreparedPass
    ) -> NDArray[np.float64]:
        """The middles of the tiles with the most error that this brush can correct."""
        cell = max(1, side // 12)
        wanted = self.canvas.weights * brush_pass.focus
        errors = stroke_search.cell_errors(
            self.canvas.sheet, wanted, cell, bool(self.params.hiding), limits.bare_cost
        )
        height, width = self.canvas.sheet.shape[:2]
        found = []
        while count > 0:
            lefts = np.arange(-self.rng.integers(side), width, side)
            tops = np.arange(-self.rng.integers(side), height, side)
            needs = np.add.reduceat(errors, tops.clip(min=0) // cell, axis=0)
            needs = np.add.reduceat(needs, lefts.clip(min=0) // cell, axis=1)
            best = np.argsort(-needs, axis=None, kind="stable")[: min(count, -(-needs.size // 2))]
            rows, columns = np.unravel_index(best, needs.shape)
            found.append(np.stack([lefts[columns], tops[rows]], axis=1))
            count -= len(best)
        return np.concatenate(found, dtype=np.float64) + side / 2

    def _candidates(self, tiles: Tiles, episode_step: int, limits: StrokeLimits) -> Strokes:
        """The actor's bundle for each tile, as strokes on the sheet."""
        seen = _as_seen(self.canvas.sheet, bool(self.params.hiding), limits.bare_cost)
        canvases, targets = (torch.from_numpy(tiles.views(image)).split(_BATCH) for image in seen)
        with torch.inference_mode():
            bundles = [
                self.policy(State(canvas, target, torch.full((len(canvas),), float(episode_step))))
                for canvas, target in zip(canvases, targets, strict=True)
            ]
        strokes = tiles.strokes(torch.cat(bundles).numpy(), self.params.zoom)
        strokes[:, GRAIN] = self._texture_seeds(len(strokes))
        # The actor's strokes all run from left to right; reverse half of them.
        turned = self.rng.random(len(strokes)) < 0.5
        strokes[turned, ANGLE] += np.pi
        strokes[turned, BEND] *= -1
        strokes[turned, TAPER] *= -1
        return strokes

    def _within(self, strokes: Strokes, limits: StrokeLimits) -> Strokes:
        """The actor knows one brush. Hold its strokes to what this pass's brush can make."""
        if limits.max_aspect == 1:
            strokes[:, WIDTH] = np.sqrt(strokes[:, WIDTH] * strokes[:, LENGTH]) * 0.8
        strokes[:, WIDTH] = widths = strokes[:, WIDTH].clip(limits.min_width, limits.max_width)
        longest = widths if limits.max_aspect == 1 else np.inf
        lengths = strokes[:, LENGTH] * limits.stretch
        strokes[:, LENGTH] = lengths.clip(widths * limits.min_aspect, longest)
        strokes[:, BEND] = strokes[:, BEND].clip(-limits.max_bend, limits.max_bend)
        strokes[:, TAPER] = strokes[:, TAPER].clip(-limits.max_taper, limits.max_taper)
        return strokes


def _in_oil(brush_pass: PreparedPass, goal: Floats) -> PreparedPass:
    """Oil's style is layered. The agent is for likeness, so each pass aims at the finished picture.

    Its strokes would look like flat cut-outs if they were not blended and varied in hue.
    The soft brush blends and keeps to the fitted outlines, where the bristle brush would stray.
    """
    blended = replace(brush_pass, tool=Tool.BRUSH, blend=_WET, purity=0, scatter=0)
    if brush_pass.lines is not None:
        return blended
    share = brush_pass.share * (COVERING_KEPT if brush_pass.covers else 1)
    return replace(blended, target=goal, share=share)


def _tile_side(limits: StrokeLimits, zoom: float) -> int:
    """In pixels. The actor's usual stroke is a sixth of its tile wide, and at most 2/3 as long."""
    width = math.sqrt(limits.min_width * limits.max_width) * zoom
    length = width * math.sqrt(limits.min_aspect * limits.max_aspect)
    return max(round(max(6 * width, 1.5 * length)), 2)


def _as_seen(sheet: Floats, hiding: bool, bare_cost: float) -> tuple[Floats, Floats]:
    """The canvas and the target, as the actor knows them: every error is one of colour."""
    planes = cv2.split(sheet)
    weight, bare = planes[WEIGHT], planes[BARE] * np.float32(bare_cost / 3)
    targets, canvases = planes[TARGET : TARGET + 3], []
    for target, canvas in zip(targets, planes[CANVAS : CANVAS + 3], strict=True):
        miss = canvas - target
        if not hiding:
            miss = np.minimum(miss, 0)  # what is too dark already cannot be corrected
        canvases.append(target + np.copysign(np.sqrt(miss * miss * weight + bare), miss))
    return np.asarray(cv2.merge(canvases)), np.asarray(cv2.merge(targets))
