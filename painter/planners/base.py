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
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of, working_copy
from artjudge.painter.media import MEDIA
from artjudge.painter.media.passes import BrushPass, Role, arrange
from artjudge.painter.media.variations import for_likeness, in_manner
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.descent import descend
from artjudge.painter.planners.stroke_search import (
    BARE,
    CANVAS,
    TARGET,
    WEIGHT,
    BrushParams,
    StrokeLimits,
)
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
class _DescentGroup:
    """The passes that aim at one target, and the state of the painting before them."""

    sheet: Floats
    voids: Floats
    start: int
    batches: list[tuple[Strokes, BrushPass]]


class Planner(ABC):
    """Plans one painting, pass by pass. A subclass says how the strokes of a pass are found.

    While planning, strokes are flat colour with clean edges. Texture is added only in rendering.
    """

    def __init__(
        self,
        pixels: NDArray[np.uint8],
        config: PlanConfig,
        descent: int = 0,
        departure: float = 1.0,
    ) -> None:
        """
        Args:
            pixels: The source, uint8 (H, W, 3).
            config: The settings, resolved for this picture.
            descent: Steps of gradient descent after each group of passes with one target.
            departure: Scales the stylisation of the target, but not of the paint, 0 to 1.
        """
        self.config, self.size = config, (pixels.shape[1], pixels.shape[0])
        self.descent = _FAITHFUL_DESCENT if config.settings.faithful else descent
        self.group: _DescentGroup | None = None
        picture = warmed(working_copy(pixels, config.strokes), config.settings.warmth)
        shape = picture.shape[:2]
        self.foreground = None
        if config.foreground is not None:
            mask = config.foreground.astype(np.uint8) * 255
            self.foreground = cv2.resize(mask, shape[::-1], interpolation=cv2.INTER_AREA) > 127
        self.analysis = analysis = ImageAnalysis(
            picture,
            config.settings.seed,
            self.foreground,
            config.stylisation * departure,
            config.manner,
            config.strokes,
        )
        self.weights = analysis.weights
        self.rng = np.random.default_rng(config.settings.seed)
        self.medium = medium = MEDIA[config.medium]
        recipe = medium.recipe(analysis, config.palette)
        if config.manner:
            recipe = in_manner(recipe, config.manner)
        self.recipe = recipe = (
            for_likeness(recipe, medium.glazing) if config.settings.faithful else recipe
        )
        paints = recipe.paints if config.palette is None else config.palette
        paints = np.zeros((0, 3), np.float32) if paints is None else paints
        self.params = BrushParams(
            analysis.zoom,
            config.brush.outline,
            config.brush.templates,
            (absorbance(paints) if medium.glazing else paints).astype(np.float64),
            medium.glazing,
            recipe.strongest,
            recipe.opacity,
            1.0,
        )
        self.shapes: Shapes = ()
        if config.brush.roughness == 1 and any(brush_pass.shaped for brush_pass in recipe.passes):
            self.shapes = analysis.shapes
            self.params = self.params._replace(labels=analysis.labels)
        if recipe.pigments is not None and not self.descent:
            self.params = self.params._replace(pigments=recipe.pigments.astype(np.float64))
        self.density = 0.3 + analysis.soften(
            DENSITIES[config.settings.density](grey_of(analysis.picture)), 2
        )
        self.sheet = np.zeros((*shape, 8), np.float32)
        self.sheet[_CANVAS] = 0 if medium.glazing else recipe.ground
        self.dried = np.zeros((*shape, 3), np.float32)
        self.begun = np.zeros(shape, bool)
        self.voids = np.full(shape, recipe.fills_voids, np.float32)
        self.strokes: list[Strokes] = []

    def plan(self) -> Plan:
        config, seed = self.config, int(self.config.settings.seed)
        strokes = self._paint()
        return Plan(
            config.medium,
            self.size,
            self.recipe.ground,
            config.brush,
            strokes,
            seed,
            shapes=self.shapes,
        )

    def _paint(self) -> Strokes:
        passes = arrange(self.recipe, self.config.settings.order, self.foreground)
        goal = self.recipe.goal
        for index, brush_pass in enumerate(passes):
            quota = round(
                self._left() * brush_pass.share / sum(later.share for later in passes[index:])
            )
            self._set_up(
                brush_pass, new_layer=index > 0 and brush_pass.layer != passes[index - 1].layer
            )
            if brush_pass.lines is None:
                if self.descent and not self.group:
                    self.group = _DescentGroup(
                        self.sheet.copy(), self.voids.copy(), len(self.strokes), []
                    )
                self._run(brush_pass, quota, goal)
            else:
                self._draw(brush_pass, brush_pass.lines, quota)
            if self.recipe.fills_voids and brush_pass.lines is None:
                self._fill_voids(brush_pass, quota)
            last = brush_pass is passes[-1] or self._finished(goal)
            if last or not self._same_group(brush_pass, passes[index + 1]):
                self._end_group(brush_pass)
            if last:
                break
        if self.voids.max() > VOID:
            self._underpaint()
        strokes = np.array(self.strokes).reshape(-1, len(FIELDS))
        if self.recipe.fills_voids and brush_pass is not passes[-1]:
            # `max_error` ended the plan early, so no later pass fills the gaps of blended strokes.
            strokes[:, BLEND] *= (len(strokes) / self.config.strokes) ** 0.25
        if self.recipe.hue_swing and self.config.palette is None:
            self._vary_hues(strokes)
        if self.medium.glazing:
            strokes[_COLOUR] = np.exp(-strokes[_COLOUR])
        return strokes.round(3)

    def _vary_hues(self, strokes: Strokes) -> None:
        """Greys stay grey, and faces keep their colour."""
        colours, care = strokes[_COLOUR], 1 - self._under(strokes, self.analysis.attention.faces)
        swing = self.recipe.hue_swing * care * np.sqrt(np.ptp(colours, axis=1))
        colours[:] = (colours + swing[:, None] * self.rng.standard_normal(colours.shape)).clip(0, 1)

    def _same_group(self, first: BrushPass, second: BrushPass) -> bool:
        alike = first.target is second.target and first.region is second.region
        return (
            alike
            and second.lines is None
            and (first.layer == second.layer or not self.medium.glazing)
        )

    def _set_up(self, brush_pass: BrushPass, new_layer: bool) -> None:
        sheet = self.sheet
        self.params = self.params._replace(hiding=float(self.medium.hides(brush_pass.tool)))
        if self.medium.glazing and new_layer:
            self.dried += sheet[_CANVAS]
            sheet[_CANVAS] = 0
        sheet[_TARGET] = (
            brush_pass.target if brush_pass.alone else np.maximum(brush_pass.target - self.dried, 0)
        )
        sheet[..., WEIGHT] = self.weights
        sheet[..., BARE] = (
            0 if brush_pass.lines is not None else np.maximum(self.voids, brush_pass.covers)
        )
        if brush_pass.focus is not None and not self.recipe.fills_voids:
            sheet[..., BARE] *= brush_pass.focus
        if self.medium.glazing:
            depth = (self.recipe.goal if brush_pass.alone else brush_pass.target) @ _MEAN
            sheet[..., BARE] *= sheet[_TARGET] @ _MEAN > 0.02
            # A change of absorbance is less visible in dark areas.
            sheet[..., WEIGHT] *= np.exp(-1.3 * depth)
        if brush_pass.region is not None:
            outside = ~brush_pass.region
            sheet[..., BARE][outside] = 0
            if self.medium.glazing:
                sheet[_TARGET][outside] = 0
            else:
                # Overpainting a finished region costs more than one that is still to come.
                sheet[..., WEIGHT][outside] = np.where(self.begun[outside], 2, 0.3)
                sheet[_TARGET][outside] = sheet[_CANVAS][outside]
            self.begun |= brush_pass.region

    def _limits(self, brush_pass: BrushPass) -> StrokeLimits:
        # Fewer strokes must be broader, to cover the same canvas.
        growth = np.sqrt(self.medium.strokes / self.config.strokes) * self.config.brush.growth
        wanted = np.maximum(np.array(brush_pass.widths) * growth, _THINNEST / self.analysis.zoom)
        low, high = np.clip(wanted, *self.config.widths).tolist()
        # When `max_brush` narrows the strokes, they get longer and bare canvas costs more.
        narrowing = float(np.clip(wanted[1] / high, 1, 4))
        bare_cost = _BARE_COST * narrowing**2
        if self.config.brush.is_round:
            return StrokeLimits(low, high, 1.0, 1.0, 0.0, 0.0, 0.0, bare_cost)
        shortest, longest = map(float, brush_pass.aspects)
        taper = self.config.brush.max_taper
        longest *= narrowing
        return StrokeLimits(
            low,
            high,
            shortest,
            longest,
            brush_pass.turn,
            brush_pass.bend,
            taper,
            bare_cost,
            narrowing,
        )

    @abstractmethod
    def _run(self, brush_pass: BrushPass, quota: int, goal: Floats) -> None:
        """Spend up to `quota` strokes on this pass."""

    def _draw(self, brush_pass: BrushPass, lines: Strokes, quota: int) -> None:
        """Add traced lines as they are. They are thin, so the working canvas ignores them."""
        if brush_pass.region is not None:
            lines = lines[self._under(lines, brush_pass.region)]
        lines = lines[: 0 if self.config.brush.is_round else quota].copy()
        if brush_pass.tool is not Tool.LIFT:
            loads = lines[:, LOAD].copy()
            stroke_search.remix(
                lines, self._under(lines, brush_pass.target).astype(float), self.params
            )
            lines[:, LOAD] *= loads
        self._keep(self._bounded(lines), brush_pass)

    def _place(
        self,
        candidates: Strokes,
        brush_pass: BrushPass,
        limits: StrokeLimits,
        count: int,
        nudges: int = 0,
    ) -> None:
        """Keep up to `count` candidates, best first, each refined by `nudges` random changes."""
        if brush_pass.shaped and self.shapes:
            candidates[:, SHAPE] = self._under(candidates, self.params.labels)
        expected = stroke_search.energies(candidates, self.sheet, self.params, limits.bare_cost)
        order = np.argsort(-expected, kind="stable")
        candidates = candidates[order]
        draws = np.hstack(
            [
                self._colour_variation(candidates, brush_pass),
                self.rng.standard_normal((len(candidates), nudges)),
            ]
        )
        laid = stroke_search.place(
            candidates, expected[order], draws, count, self.sheet, self.params, limits
        )
        self._keep(candidates[:laid], brush_pass)

    def _lay(self, strokes: Strokes, brush_pass: BrushPass) -> None:
        stroke_search.lay(
            strokes, self._colour_variation(strokes, brush_pass), self.sheet, self.params
        )
        self._keep(strokes, brush_pass)

    def _colour_variation(self, strokes: Strokes, brush_pass: BrushPass) -> Strokes:
        """(count, 3): each stroke's change of tone, purity and strength. Faces vary least."""
        care = 1 - 0.35 * self._under(strokes, self.analysis.attention.faces)
        slips = self.rng.standard_normal(len(strokes)) * self._under(strokes, brush_pass.scatter)
        purity = self._under(strokes, brush_pass.purity) * self.config.stylisation
        # Pure paint is laid thinly, so use less of it when `max_brush` narrows the stroke.
        purity /= self._limits(brush_pass).stretch
        laid = np.full(len(strokes), 1 if self.descent else brush_pass.share_laid)
        return np.stack([slips * care, purity * care, laid], axis=1)

    def _keep(self, strokes: Strokes, brush_pass: BrushPass) -> None:
        if self.group:
            self.group.batches.append((strokes.copy(), brush_pass))
        strokes[:, BLEND] = self._under(strokes, brush_pass.blend)
        strokes[:, LOAD] *= self._under(strokes, brush_pass.load)
        if self.recipe.fills_voids and brush_pass.lines is None:
            # Blend less with few strokes, a narrowed brush or little stylisation.
            ease = (0.3 + 0.7 * self.config.stylisation) * min(
                self.config.strokes / self.medium.strokes, 1
            ) ** 0.25
            ease /= self._limits(brush_pass).stretch
            strokes[:, BLEND] *= ease
        strokes[:, LAYER], strokes[:, TOOL] = brush_pass.layer, brush_pass.tool
        self.strokes.extend(strokes)

    def _under(self, strokes: Strokes, image: NDArray[Any] | float) -> Any:
        """The pixel at the middle of each stroke. A number stands for an even image."""
        if not isinstance(image, np.ndarray):
            return image
        places = (strokes[:, [Y, X]] * self.params.zoom).astype(int)
        return image[*places.clip(0, np.array(image.shape[:2]) - 1).T]

    def _end_group(self, brush_pass: BrushPass) -> None:
        """Refine the group's strokes by gradient descent, and draw them again."""
        group, self.group = self.group, None
        if not group or len(self.strokes) == group.start:
            return
        batches, passes = zip(*group.batches, strict=True)
        strokes, limits = np.concatenate(batches), self._limits(brush_pass)
        moved = descend(strokes, group.sheet, self.params, limits, self.config.widths, self.descent)
        self.sheet, self.voids = group.sheet, group.voids
        del self.strokes[group.start :]
        ends = np.cumsum([len(batch) for batch in batches])
        for batch, batch_pass in zip(np.split(moved, ends[:-1]), passes, strict=True):
            self._lay(batch, batch_pass)
        self._note_voids(brush_pass)

    def _left(self) -> int:
        """The strokes still to spend. One is kept back while there are voids, or may yet be."""
        voids = self.recipe.fills_voids if self.descent else self.voids.max() > VOID
        return self.config.strokes - len(self.strokes) - int(voids)

    def _fill_voids(self, brush_pass: BrushPass, quota: int) -> None:
        bare = self.sheet[..., BARE]
        np.minimum(bare, self.voids, out=bare)
        # Gaps in the underpainting are left to the next pass.
        budget = 0 if brush_pass.role is Role.MASSES else min(quota, self._left() // 3)
        widest = self._limits(brush_pass).max_width * self.params.zoom
        for stroke in covering_strokes(
            self.sheet, self.params, brush_pass.directions, budget, widest
        ):
            stroke_search.energies(
                batch := self._bounded(stroke[None]), self.sheet, self.params, 0.0
            )
            self._lay(batch, brush_pass)
        self._note_voids(brush_pass)

    def _note_voids(self, brush_pass: BrushPass) -> None:
        if brush_pass.lines is None:
            inside = True if brush_pass.region is None else brush_pass.region
            np.minimum(self.voids, self.sheet[..., BARE], out=self.voids, where=inside)

    def _underpaint(self) -> None:
        """Voids too scattered for the budget get one broad stroke, beneath all the others."""
        stroke = enclosing(np.argwhere(self.voids > VOID)[:, ::-1] + 0.5, 0.0, self.params)
        (stroke,) = self._bounded(stroke[None])
        stroke[_COLOUR] = self.recipe.ground  # which the other strokes were mixed to lie on
        stroke[LOAD], stroke[LAYER] = 1, self.strokes[0][LAYER] if self.strokes else 0
        self.strokes.insert(0, stroke)

    def _bounded(self, strokes: Strokes) -> Strokes:
        """Clip widths to the user's bounds, and give each stroke a texture seed."""
        if self.config.brush.is_round:
            strokes[:, WIDTH] = strokes[:, [LENGTH, WIDTH]].max(axis=1)
            strokes[:, LENGTH] = strokes[:, WIDTH].clip(*self.config.widths)
        strokes[:, WIDTH] = strokes[:, WIDTH].clip(*self.config.widths)
        strokes[:, GRAIN] = self.rng.integers(100_000, size=len(strokes))
        return strokes

    def _to_srgb(self, image: Floats) -> Floats:
        return np.exp(-image) if self.medium.glazing else image

    def _finished(self, goal: Floats) -> bool:
        if self.config.settings.max_error is None or self.voids.max() > VOID:
            return False
        miss = self._to_srgb(self.dried + self.sheet[_CANVAS]) - self._to_srgb(goal)
        return bool(np.sqrt(np.square(miss).mean()) <= self.config.settings.max_error)
