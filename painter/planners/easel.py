"""What the planners share: a medium's passes in order, the budget, and the filling of voids."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.colour import absorbance, warmed
from artjudge.painter.analysis.density import DENSITIES
from artjudge.painter.analysis.study import Study, grey_of, working_copy
from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import Pass, Role, arrange
from artjudge.painter.media.variations import for_likeness, in_manner
from artjudge.painter.planners import fitting
from artjudge.painter.planners.brief import Brief
from artjudge.painter.planners.descent import descend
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
    SHAPE,
    TOOL,
    WIDTH,
    Floats,
    Plan,
    Shapes,
    Strokes,
    Tool,
    X,
    Y,
)

_BARE_COST = 0.03
_MEAN = np.full(3, 1 / 3, np.float32)
_FAITHFUL_DESCENT = 30
_THINNEST = 0.7
_TARGET, _CANVAS = np.s_[..., TARGET : TARGET + 3], np.s_[..., CANVAS : CANVAS + 3]
_COLOUR = np.s_[..., RED : BLUE + 1]


@dataclass
class _Coat:
    """The passes that aim at one target, and the easel as it was before them."""

    sheet: Floats
    voids: Floats
    start: int
    batches: list[tuple[Strokes, Pass]]


class Easel(ABC):
    """One painting in progress, on a plain model of the paint: flat colour in clean shapes."""

    def __init__(
        self, pixels: NDArray[np.uint8], brief: Brief, descent: int = 0, departure: float = 1.0
    ) -> None:
        """Each coat ends with this many steps of gradient `descent`.

        `departure` scales the liberty taken with the picture, and not that taken with the paint.
        """
        self.brief, self.size = brief, (pixels.shape[1], pixels.shape[0])
        self.descent = _FAITHFUL_DESCENT if brief.settings.faithful else descent
        self.coat: _Coat | None = None
        picture = warmed(working_copy(pixels, brief.strokes), brief.settings.warmth)
        shape = picture.shape[:2]
        self.foreground = None
        if brief.foreground is not None:
            mask = brief.foreground.astype(np.uint8) * 255
            self.foreground = cv2.resize(mask, shape[::-1], interpolation=cv2.INTER_AREA) > 127
        self.study = study = Study(
            picture,
            brief.settings.seed,
            self.foreground,
            brief.liberty * departure,
            brief.manner,
            brief.strokes,
        )
        self.interest = study.weights
        self.rng = np.random.default_rng(brief.settings.seed)
        self.medium = medium = MEDIA[brief.medium]
        recipe = medium.recipe(study, brief.palette)
        if brief.manner:
            recipe = in_manner(recipe, brief.manner)
        self.recipe = recipe = (
            for_likeness(recipe, medium.glazing) if brief.settings.faithful else recipe
        )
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
            1.0,
        )
        self.shapes: Shapes = ()
        if brief.brush.roughness == 1 and any(each.shaped for each in recipe.passes):
            self.shapes = study.shapes
            self.kit = self.kit._replace(labels=study.labels)
        if recipe.box is not None and not self.descent:
            self.kit = self.kit._replace(box=recipe.box.astype(np.float64))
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
        return Plan(
            brief.medium,
            self.size,
            self.recipe.ground,
            brief.brush,
            strokes,
            seed,
            shapes=self.shapes,
        )

    def _paint(self) -> Strokes:
        passes = arrange(self.recipe, self.brief.settings.order, self.foreground)
        goal = self.recipe.goal
        for index, each in enumerate(passes):
            quota = round(self._left() * each.share / sum(later.share for later in passes[index:]))
            self._set_up(each, new_layer=index > 0 and each.layer != passes[index - 1].layer)
            if each.lines is None:
                if self.descent and not self.coat:
                    self.coat = _Coat(self.sheet.copy(), self.voids.copy(), len(self.strokes), [])
                self._run(each, quota, goal)
            else:
                self._draw(each, each.lines, quota)
            if self.recipe.fills_voids and each.lines is None:
                self._fill_voids(each, quota)
            last = each is passes[-1] or self._finished(goal)
            if last or not self._one_coat(each, passes[index + 1]):
                self._end_coat(each)
            if last:
                break
        if self.voids.max() > VOID:
            self._underpaint()
        strokes = np.array(self.strokes).reshape(-1, len(FIELDS))
        if self.recipe.fills_voids and each is not passes[-1]:
            # No later coat will fill in where a dry brush skipped.
            strokes[:, BLEND] *= (len(strokes) / self.brief.strokes) ** 0.25
        if self.recipe.hue_swing and self.brief.palette is None:
            self._vary_hues(strokes)
        if self.medium.glazing:
            strokes[_COLOUR] = np.exp(-strokes[_COLOUR])
        return strokes.round(3)

    def _vary_hues(self, strokes: Strokes) -> None:
        """Greys stay grey, and faces keep their colour."""
        colours, care = strokes[_COLOUR], 1 - self._under(strokes, self.study.attention.faces)
        swing = self.recipe.hue_swing * care * np.sqrt(np.ptp(colours, axis=1))
        colours[:] = (colours + swing[:, None] * self.rng.standard_normal(colours.shape)).clip(0, 1)

    def _one_coat(self, first: Pass, second: Pass) -> bool:
        alike = first.target is second.target and first.region is second.region
        return (
            alike
            and second.lines is None
            and (first.layer == second.layer or not self.medium.glazing)
        )

    def _set_up(self, each: Pass, new_layer: bool) -> None:
        sheet = self.sheet
        self.kit = self.kit._replace(hiding=float(self.medium.hides(each.tool)))
        if self.medium.glazing and new_layer:
            self.dried += sheet[_CANVAS]
            sheet[_CANVAS] = 0
        sheet[_TARGET] = each.target if each.alone else np.maximum(each.target - self.dried, 0)
        sheet[..., WEIGHT] = self.interest
        sheet[..., BARE] = 0 if each.lines is not None else np.maximum(self.voids, each.covers)
        if each.focus is not None and not self.recipe.fills_voids:
            sheet[..., BARE] *= each.focus
        if self.medium.glazing:
            depth = (self.recipe.goal if each.alone else each.target) @ _MEAN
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

    def _draw(self, each: Pass, lines: Strokes, quota: int) -> None:
        """Lines that the recipe drew. They are thin, so the model of the paint leaves them out."""
        if each.region is not None:
            lines = lines[self._under(lines, each.region)]
        lines = lines[: 0 if self.brief.brush.is_round else quota].copy()
        if each.tool is not Tool.LIFT:
            loads = lines[:, LOAD].copy()
            fitting.remix(lines, self._under(lines, each.target).astype(float), self.kit)
            lines[:, LOAD] *= loads
        self._keep(self._bounded(lines), each)

    def _place(self, offers: Strokes, each: Pass, hand: Hand, count: int, nudges: int = 0) -> None:
        """Lay up to `count` of the offers, in order of energy, each nudged this many times."""
        if each.shaped and self.shapes:
            offers[:, SHAPE] = self._under(offers, self.kit.labels)
        promises = fitting.energies(offers, self.sheet, self.kit, hand.bare_cost)
        order = np.argsort(-promises, kind="stable")
        offers = offers[order]
        chances = np.hstack(
            [self._strays(offers, each), self.rng.standard_normal((len(offers), nudges))]
        )
        laid = fitting.place(offers, promises[order], chances, count, self.sheet, self.kit, hand)
        self._keep(offers[:laid], each)

    def _lay(self, strokes: Strokes, each: Pass) -> None:
        fitting.lay(strokes, self._strays(strokes, each), self.sheet, self.kit)
        self._keep(strokes, each)

    def _strays(self, strokes: Strokes, each: Pass) -> Strokes:
        """A colour mixed by hand strays, though least in a face. One from a palette does not."""
        care = 1 - 0.35 * self._under(strokes, self.study.attention.faces)
        slips = self.rng.standard_normal(len(strokes)) * self._under(strokes, each.scatter)
        purity = self._under(strokes, each.purity) * self.brief.liberty
        # A cramped brush has no stroke to spare for thin paint.
        purity /= self._hand(each).stretch
        laid = np.full(len(strokes), 1 if self.descent else each.share_laid)
        return np.stack([slips * care, purity * care, laid], axis=1)

    def _keep(self, strokes: Strokes, each: Pass) -> None:
        if self.coat:
            self.coat.batches.append((strokes.copy(), each))
        strokes[:, BLEND] = self._under(strokes, each.blend)
        strokes[:, LOAD] *= self._under(strokes, each.load)
        if self.recipe.fills_voids and each.lines is None:
            # With few strokes, a cramped brush or little liberty, each is laid full and crisp.
            ease = (0.3 + 0.7 * self.brief.liberty) * min(
                self.brief.strokes / self.medium.strokes, 1
            ) ** 0.25
            ease /= self._hand(each).stretch
            strokes[:, BLEND] *= ease
        strokes[:, LAYER], strokes[:, TOOL] = each.layer, each.tool
        self.strokes.extend(strokes)

    def _under(self, strokes: Strokes, image: NDArray[Any] | float) -> Any:
        """The pixel at the middle of each stroke. A number stands for an even image."""
        if not isinstance(image, np.ndarray):
            return image
        places = (strokes[:, [Y, X]] * self.kit.zoom).astype(int)
        return image[*places.clip(0, np.array(image.shape[:2]) - 1).T]

    def _end_coat(self, each: Pass) -> None:
        """Move its strokes by gradient descent, and lay them anew."""
        coat, self.coat = self.coat, None
        if not coat or len(self.strokes) == coat.start:
            return
        batches, passes = zip(*coat.batches, strict=True)
        strokes, hand = np.concatenate(batches), self._hand(each)
        moved = descend(strokes, coat.sheet, self.kit, hand, self.brief.widths, self.descent)
        self.sheet, self.voids = coat.sheet, coat.voids
        del self.strokes[coat.start :]
        ends = np.cumsum([len(batch) for batch in batches])
        for batch, its_pass in zip(np.split(moved, ends[:-1]), passes, strict=True):
            self._lay(batch, its_pass)
        self._note_voids(each)

    def _left(self) -> int:
        """The strokes still to spend. One is kept back while there are voids, or may yet be."""
        voids = self.recipe.fills_voids if self.descent else self.voids.max() > VOID
        return self.brief.strokes - len(self.strokes) - int(voids)

    def _fill_voids(self, each: Pass, quota: int) -> None:
        bare = self.sheet[..., BARE]
        np.minimum(bare, self.voids, out=bare)
        # The gaps in a lay-in are left to the coat that follows it.
        budget = 0 if each.role is Role.MASSES else min(quota, self._left() // 3)
        widest = self._hand(each).max_width * self.kit.zoom
        for stroke in covering_strokes(self.sheet, self.kit, each.directions, budget, widest):
            fitting.energies(batch := self._bounded(stroke[None]), self.sheet, self.kit, 0.0)
            self._lay(batch, each)
        self._note_voids(each)

    def _note_voids(self, each: Pass) -> None:
        if each.lines is None:
            inside = True if each.region is None else each.region
            np.minimum(self.voids, self.sheet[..., BARE], out=self.voids, where=inside)

    def _underpaint(self) -> None:
        """Voids too scattered for the budget get one broad stroke, beneath all the others."""
        stroke = enclosing(np.argwhere(self.voids > VOID)[:, ::-1] + 0.5, 0.0, self.kit)
        (stroke,) = self._bounded(stroke[None])
        stroke[_COLOUR] = self.recipe.ground  # which the other strokes were mixed to lie on
        stroke[LOAD], stroke[LAYER] = 1, self.strokes[0][LAYER] if self.strokes else 0
        self.strokes.insert(0, stroke)

    def _bounded(self, strokes: Strokes) -> Strokes:
        """Held to the user's widths, and each given a grain."""
        if self.brief.brush.is_round:
            strokes[:, WIDTH] = strokes[:, [LENGTH, WIDTH]].max(axis=1)
            strokes[:, LENGTH] = strokes[:, WIDTH].clip(*self.brief.widths)
        strokes[:, WIDTH] = strokes[:, WIDTH].clip(*self.brief.widths)
        strokes[:, GRAIN] = self.rng.integers(100_000, size=len(strokes))
        return strokes

    def _seen(self, image: Floats) -> Floats:
        return np.exp(-image) if self.medium.glazing else image

    def _finished(self, goal: Floats) -> bool:
        if self.brief.settings.max_error is None or self.voids.max() > VOID:
            return False
        miss = self._seen(self.dried + self.sheet[_CANVAS]) - self._seen(goal)
        return bool(np.sqrt(np.square(miss).mean()) <= self.brief.settings.max_error)
