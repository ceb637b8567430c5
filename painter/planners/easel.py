"""What the planners share: a medium's passes in order, the budget, and the filling of voids."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.colour import absorbance, warmed
from artjudge.painter.analysis.density import DENSITIES
from artjudge.painter.analysis.study import Study, grey_of, working_copy
from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import Pass, Role, arrange
from artjudge.painter.planners import fitting
from artjudge.painter.planners.brief import Brief
from artjudge.painter.planners.fitting import BARE, CANVAS, TARGET, WEIGHT, Hand, Kit
from artjudge.painter.planners.voids import VOID, covering_strokes, enclosing
from artjudge.painter.strokes.plan import (
    BLEND,
    BLUE,
    FIELDS,
    GRAIN,
    LAYER,
    LENGTH,
    LOAD,
    RED,
    WIDTH,
    Floats,
    Plan,
    Strokes,
)

LEAST_ENERGY = 1e-3
"""A stroke that removes less error than this is not made."""

_BARE_COST = 0.03
_MEAN = np.full(3, 1 / 3, np.float32)
_THINNEST = 0.7
_TARGET, _CANVAS = np.s_[..., TARGET : TARGET + 3], np.s_[..., CANVAS : CANVAS + 3]
_COLOUR = np.s_[..., RED : BLUE + 1]


class Easel(ABC):
    """One painting in progress, on a plain model of the paint: flat colour in clean shapes."""

    def __init__(self, pixels: NDArray[np.uint8], brief: Brief) -> None:
        self.brief, self.size = brief, (pixels.shape[1], pixels.shape[0])
        picture = warmed(working_copy(pixels, brief.strokes), brief.settings.warmth)
        self.study = study = Study(picture, brief.settings.seed)
        self.rng = np.random.default_rng(brief.settings.seed)
        self.medium = medium = MEDIA[brief.medium]
        self.recipe = recipe = medium.recipe(study, brief.palette)
        paints = recipe.paints if brief.palette is None else brief.palette
        paints = np.zeros((0, 3), np.float32) if paints is None else paints
        self.kit = Kit(
            study.zoom,
            brief.brush.outline,
            brief.brush.templates,
            (absorbance(paints) if medium.glazing else paints).astype(np.float64),
            medium.glazing,
            recipe.strongest,
            recipe.opacity,
            float(medium.hiding),
        )
        shape = study.picture.shape[:2]
        self.foreground = None
        self.interest = np.ones(shape, np.float32)
        if brief.foreground is not None:
            mask = brief.foreground.astype(np.uint8) * 255
            self.foreground = cv2.resize(mask, shape[::-1], interpolation=cv2.INTER_AREA) > 127
            self.interest[~self.foreground] = 0.4
        self.density = 0.3 + study.soften(
            DENSITIES[brief.settings.density](grey_of(study.picture)), 2
        )
        self.sheet = np.zeros((*shape, 8), np.float32)
        self.sheet[_CANVAS] = 0 if medium.glazing else recipe.ground
        self.dried = np.zeros((*shape, 3), np.float32)
        self.begun = np.zeros(shape, bool)
        self.voids = np.full(shape, recipe.fills_voids, np.float32)
        self.strokes: list[Strokes] = []

    def plan(self) -> Plan:
        brief, seed = self.brief, int(self.brief.settings.seed)
        strokes = self._paint()
        return Plan(brief.medium, self.size, self.recipe.ground, brief.brush, strokes, seed)

    def _paint(self) -> Strokes:
        passes = arrange(self.recipe.passes, self.brief.settings.order, self.foreground)
        goal = passes[-1].target
        for index, each in enumerate(passes):
            quota = round(self._left() * each.share / sum(later.share for later in passes[index:]))
            self._set_up(each, new_layer=index > 0 and each.layer != passes[index - 1].layer)
            self._run(each, quota, goal)
            if self.recipe.fills_voids and each.role is not Role.LINES:
                self._fill_voids(each, quota)
            last = each is passes[-1] or self._finished(goal)
            self._end(each, None if last else passes[index + 1])
            if last:
                break
        if self.voids.max() > VOID:
            self._underpaint()
        strokes = np.array(self.strokes).reshape(-1, len(FIELDS))
        if self.medium.glazing:
            strokes[_COLOUR] = np.exp(-strokes[_COLOUR])
        return strokes.round(3)

    def _set_up(self, each: Pass, new_layer: bool) -> None:
        sheet = self.sheet
        if self.medium.glazing and new_layer:
            self.dried += sheet[_CANVAS]
            sheet[_CANVAS] = 0
        sheet[_TARGET] = np.maximum(each.target - self.dried, 0)
        sheet[..., WEIGHT] = self.interest
        sheet[..., BARE] = 0 if each.role is Role.LINES else np.maximum(self.voids, each.covers)
        if self.medium.glazing:
            depth = each.target @ _MEAN
            sheet[..., BARE] *= sheet[_TARGET] @ _MEAN > 0.02
            # The eye misses a change of absorbance in the dark that it would see in the light.
            sheet[..., WEIGHT] *= np.exp(-1.3 * depth)
        if each.region is not None:
            outside = ~each.region
            sheet[..., BARE][outside] = 0
            if self.medium.glazing:
                sheet[_TARGET][outside] = 0
            else:
                # Straying onto what is done costs more than onto what is still to be painted.
                sheet[..., WEIGHT][outside] = np.where(self.begun[outside], 2, 0.3)
                sheet[_TARGET][outside] = sheet[_CANVAS][outside]
            self.begun |= each.region

    def _hand(self, each: Pass) -> Hand:
        # Fewer strokes must be broader, to cover the same canvas.
        growth = np.sqrt(self.medium.strokes / self.brief.strokes) * self.brief.brush.growth
        wanted = np.maximum(np.array(each.widths) * growth, _THINNEST / self.study.zoom)
        low, high = np.clip(wanted, *self.brief.widths).tolist()
        # A brush held narrower than the pass wants makes up for it in length, and minds the voids.
        cramped = float(np.clip(wanted[1] / high, 1, 4))
        bare_cost = _BARE_COST * cramped**2
        if self.brief.brush.is_round:
            return Hand(low, high, 1.0, 1.0, 0.0, 0.0, 0.0, bare_cost)
        shortest, longest = map(float, each.aspects)
        taper = self.brief.brush.max_taper
        longest *= cramped
        return Hand(low, high, shortest, longest, each.turn, each.bend, taper, bare_cost, cramped)

    @abstractmethod
    def _run(self, each: Pass, quota: int, goal: Floats) -> None:
        """Spend up to `quota` strokes on this pass."""

    def _end(self, each: Pass, following: Pass | None) -> None:  # noqa: B027 - optional
        """Called after each pass; `following` is None after the last."""

    def _by_energy(self, candidates: Strokes, hand: Hand) -> Iterator[Strokes]:
        """The candidates in order of energy, less those whose work is done by their turn."""
        sheet, kit = self.sheet, self.kit
        energies = np.array([fitting.energy(c, sheet, kit, hand.bare_cost) for c in candidates])
        for index in np.argsort(-energies, kind="stable"):
            stroke, promised = candidates[index], energies[index]
            if fitting.energy(stroke, sheet, kit, hand.bare_cost) >= promised - abs(promised) / 2:
                yield stroke

    def _lay(self, stroke: Strokes, each: Pass) -> None:
        if each.scatter and not len(self.kit.paints):
            fitting.stray(stroke, self.rng.normal(0, each.scatter, 4), self.kit)
        fitting.lay(stroke, self.sheet, self.kit)
        stroke[LOAD] *= each.load
        stroke[BLEND], stroke[LAYER] = each.blend, each.layer
        self.strokes.append(stroke)

    def _left(self) -> int:
        """The strokes still to spend; one is kept back for as long as there are voids."""
        return self.brief.strokes - len(self.strokes) - int(self.voids.max() > VOID)

    def _fill_voids(self, each: Pass, quota: int) -> None:
        bare = self.sheet[..., BARE]
        np.minimum(bare, self.voids, out=bare)
        # The gaps in a lay-in are left to the coat that follows it.
        budget = 0 if each.role is Role.MASSES else min(quota, self._left() // 3)
        widest = self._hand(each).max_width * self.kit.zoom
        for stroke in covering_strokes(self.sheet, self.kit, each.directions, budget, widest):
            self._bound(stroke)
            fitting.energy(stroke, self.sheet, self.kit, 0.0)
            self._lay(stroke, each)
        self._note_voids(each)

    def _note_voids(self, each: Pass) -> None:
        if each.role is not Role.LINES:
            inside = True if each.region is None else each.region
            np.minimum(self.voids, self.sheet[..., BARE], out=self.voids, where=inside)

    def _underpaint(self) -> None:
        """Voids too scattered for the budget get one broad stroke, beneath all the others."""
        stroke = enclosing(np.argwhere(self.voids > VOID)[:, ::-1] + 0.5, 0.0, self.kit)
        self._bound(stroke)
        stroke[_COLOUR] = self.recipe.ground  # which the other strokes were mixed to lie on
        stroke[LOAD], stroke[LAYER] = 1, self.strokes[0][LAYER] if self.strokes else 0
        self.strokes.insert(0, stroke)

    def _bound(self, stroke: Strokes) -> None:
        if self.brief.brush.is_round:
            stroke[LENGTH] = stroke[WIDTH] = np.clip(
                stroke[[LENGTH, WIDTH]].max(), *self.brief.widths
            )
        stroke[WIDTH] = np.clip(stroke[WIDTH], *self.brief.widths)
        stroke[GRAIN] = self.rng.integers(100_000)

    def _seen(self, image: Floats) -> Floats:
        return np.exp(-image) if self.medium.glazing else image

    def _finished(self, goal: Floats) -> bool:
        if self.brief.settings.max_error is None or self.voids.max() > VOID:
            return False
        miss = self._seen(self.dried + self.sheet[_CANVAS]) - self._seen(goal)
        return bool(np.sqrt(np.square(miss).mean()) <= self.brief.settings.max_error)
