"""The search planner: coarse to fine, each stroke kept and refined by the error it removes."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter import fitting
from artjudge.painter.brief import Brief
from artjudge.painter.colour import absorbance, warmed
from artjudge.painter.density import DENSITIES, draw_anchors
from artjudge.painter.fitting import BARE, CANVAS, TARGET, WEIGHT, Hand, Kit
from artjudge.painter.media import MEDIA
from artjudge.painter.passes import Pass, Role, arrange
from artjudge.painter.plan import (
    ANGLE,
    BEND,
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
    X,
    Y,
    pixels_per_point,
)
from artjudge.painter.study import Study, grey_of, working_copy
from artjudge.painter.voids import VOID, covering_strokes, enclosing

_ROUNDS = 4
_CANDIDATES_A_STROKE = 3
_NUDGES = 28
_BARE_COST = 0.03
_LEAST_ENERGY = 1e-3
_MEAN = np.full(3, 1 / 3, np.float32)
_GROWTH = {"circle": 1.6, "triangle": 1.4}  # these cover less than a stroke of their width
_THINNEST = 0.7
_TARGET, _CANVAS = np.s_[..., TARGET : TARGET + 3], np.s_[..., CANVAS : CANVAS + 3]
_COLOUR = np.s_[..., RED : BLUE + 1]


def plan_by_search(pixels: NDArray[np.uint8], brief: Brief) -> Plan:
    """At most `brief.strokes` strokes that paint `pixels`, uint8 (H, W, 3)."""
    size = (pixels.shape[1], pixels.shape[0])
    study = Study(warmed(working_copy(pixels, brief.strokes), brief.warmth), brief.seed)
    easel = _Easel(study, brief, pixels_per_point(*size))
    return Plan(brief.medium, size, easel.recipe.ground, brief.brush, easel.paint(), brief.seed)


class _Easel:
    """One painting in progress, on a plain model of the paint: flat colour in clean shapes."""

    def __init__(self, study: Study, brief: Brief, source_zoom: float) -> None:
        self.study, self.brief, self.source_zoom = study, brief, source_zoom
        self.rng = np.random.default_rng(brief.seed)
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
        self.density = 0.3 + study.soften(DENSITIES[brief.density](grey_of(study.picture)), 2)
        self.sheet = np.zeros((*shape, 8), np.float32)
        self.sheet[_CANVAS] = 0 if medium.glazing else recipe.ground
        self.dried = np.zeros((*shape, 3), np.float32)
        self.begun = np.zeros(shape, bool)
        self.voids = np.full(shape, recipe.fills_voids, np.float32)
        self.strokes: list[Strokes] = []

    def paint(self) -> Strokes:
        passes = arrange(self.recipe.passes, self.brief.order, self.foreground)
        goal = passes[-1].target
        for index, each in enumerate(passes):
            if self._finished(goal):
                break
            quota = round(self._left() * each.share / sum(later.share for later in passes[index:]))
            self._set_up(each, new_layer=index > 0 and each.layer != passes[index - 1].layer)
            self._run(each, quota, goal)
            if self.recipe.fills_voids and each.role is not Role.LINES:
                self._fill_voids(each, quota)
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
        growth = np.sqrt(self.medium.strokes / self.brief.strokes)
        growth *= _GROWTH.get(self.brief.brush.name, 1)
        wanted = np.maximum(np.array(each.widths) * growth, _THINNEST / self.study.zoom)
        low, high = np.clip(wanted, *self._width_limits()).tolist()
        # A brush held narrower than the pass wants makes up for it in length, and minds the voids.
        cramped = float(np.clip(wanted[1] / high, 1, 4))
        bare_cost = _BARE_COST * cramped**2
        if self.brief.brush.name == "circle":
            return Hand(low, high, 1.0, 1.0, 0.0, 0.0, 0.0, bare_cost)
        shortest, longest = map(float, each.aspects)
        taper = 0.0 if self.brief.brush.name in ("rectangle", "triangle") else 0.45
        return Hand(low, high, shortest, longest * cramped, each.turn, each.bend, taper, bare_cost)

    def _width_limits(self) -> tuple[float, float]:
        low, high = self.brief.min_brush or 0, self.brief.max_brush or np.inf
        return low / self.source_zoom, high / self.source_zoom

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
        anchors = draw_anchors(weights, count, self.brief.p_max, self.rng)
        places = (anchors + self.rng.random(anchors.shape)) * cell
        pixels = np.minimum(places.astype(int), np.array(self.density.shape[::-1]) - 1)
        strokes = np.zeros((len(pixels), len(FIELDS)))
        strokes[:, [X, Y]] = (pixels + 0.5) / self.kit.zoom
        strokes[:, GRAIN] = self.rng.integers(100_000, size=len(pixels))
        return strokes

    def _place(self, candidates: Strokes, each: Pass, hand: Hand, end: int) -> None:
        """Take the candidates in order of energy; pass over those whose work is done by now."""
        sheet, kit = self.sheet, self.kit
        energies = np.array([fitting.energy(c, sheet, kit, hand.bare_cost) for c in candidates])
        for index in np.argsort(-energies, kind="stable"):
            if len(self.strokes) == end:
                return
            stroke, promised = candidates[index], energies[index]
            if fitting.energy(stroke, sheet, kit, hand.bare_cost) < promised - abs(promised) / 2:
                continue
            if self.rng.random() < 0.5:
                stroke[ANGLE] += np.pi
                stroke[BEND] *= -1
            nudges = self.rng.standard_normal(_NUDGES)
            if fitting.refine(stroke, sheet, kit, hand, nudges) > _LEAST_ENERGY:
                self._lay(stroke, each)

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
        np.copyto(self.voids, bare, where=True if each.region is None else each.region)

    def _underpaint(self) -> None:
        """Voids too scattered for the budget get one broad stroke, beneath all the others."""
        stroke = enclosing(np.argwhere(self.voids > VOID)[:, ::-1] + 0.5, 0.0, self.kit)
        self._bound(stroke)
        stroke[_COLOUR] = self.recipe.ground  # which the other strokes were mixed to lie on
        stroke[LOAD], stroke[LAYER] = 1, self.strokes[0][LAYER] if self.strokes else 0
        self.strokes.insert(0, stroke)

    def _bound(self, stroke: Strokes) -> None:
        if self.brief.brush.name == "circle":
            stroke[LENGTH] = stroke[WIDTH] = np.clip(
                stroke[[LENGTH, WIDTH]].max(), *self._width_limits()
            )
        stroke[WIDTH] = np.clip(stroke[WIDTH], *self._width_limits())
        stroke[GRAIN] = self.rng.integers(100_000)

    def _seen(self, image: Floats) -> Floats:
        return np.exp(-image) if self.medium.glazing else image

    def _finished(self, goal: Floats) -> bool:
        if self.brief.max_error is None or self.voids.max() > VOID:
            return False
        miss = self._seen(self.dried + self.sheet[_CANVAS]) - self._seen(goal)
        return bool(np.sqrt(np.square(miss).mean()) <= self.brief.max_error)
