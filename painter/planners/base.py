"""What the planners share: taking a style's passes in turn, within the stroke budget."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.colour import warmed
from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy
from artjudge.painter.media import MEDIA
from artjudge.painter.media.drawing.hatching import Hatching
from artjudge.painter.media.passes import PreparedPass, Washing, arrange
from artjudge.painter.media.recipe import prepare
from artjudge.painter.media.tones import distorted
from artjudge.painter.media.variations import (
    LEAST_LAYERED,
    for_likeness,
    in_manner,
    tightened,
    without_hatching,
    without_washes,
)
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.config import PlanConfig
from artjudge.painter.planners.descent import descend
from artjudge.painter.planners.limits import brush_params, clip_widths, stroke_limits
from artjudge.painter.planners.stroke_search import BARE, StrokeLimits
from artjudge.painter.planners.voids import VOID, covering_strokes, enclosing
from artjudge.painter.planners.washes.laying import lay_washes
from artjudge.painter.planners.working_canvas import WorkingCanvas
from artjudge.painter.strokes.plan import (
    BLEND,
    BLUE,
    FIELDS,
    GRAIN,
    LAYER,
    LOAD,
    RED,
    SHAPE,
    TOOL,
    Floats,
    Plan,
    Shapes,
    Strokes,
    Tool,
)

_LEAST_HATCHED = 0.15  # stylisation
_FAITHFUL_DESCENT = 30  # steps
_NO_VARIATION = np.array([[0.0, 0.0, 1.0]])
_TEXTURE_SEEDS = 100_000
_COLOUR = np.s_[..., RED : BLUE + 1]


@dataclass
class _DescentGroup:
    """The passes that aim at one target, and the state of the painting before them."""

    sheet: Floats
    voids: Floats
    start: int
    batches: list[tuple[Strokes, PreparedPass]]


class Planner(ABC):
    """Plans one painting, pass by pass. A subclass says how the strokes of a pass are found.

    Args:
        pixels: The source, uint8 (H, W, 3).
        config: The settings, resolved for this picture.
        descent: Steps of gradient descent after each group of passes with one target.
        departure: Scales the stylisation of the target, but not of the paint, 0 to 1.
    """

    def __init__(
        self,
        pixels: NDArray[np.uint8],
        config: PlanConfig,
        descent: int = 0,
        departure: float = 1.0,
    ) -> None:
        settings = config.settings
        self.config, self.size = config, (pixels.shape[1], pixels.shape[0])
        self.descent = _FAITHFUL_DESCENT if settings.faithful else descent
        self.rng = np.random.default_rng(settings.seed)
        self.medium = medium = MEDIA[config.medium]
        # With a mask, the subject is still to get more of the detail.
        copies = medium.tightens and config.stylisation <= LEAST_LAYERED
        copies = copies and config.foreground is None
        stylisation = 0.0 if copies else config.stylisation * departure
        picture = warmed(working_copy(pixels, config.strokes, traced=not copies), settings.warmth)
        distortion = config.style.tone.distortion * stylisation**3
        picture = distorted(picture, distortion, config.picture_seed)
        self.foreground = None
        if config.foreground is not None:
            mask, size = config.foreground.astype(np.uint8) * 255, picture.shape[1::-1]
            share = cv2.resize(mask, size, interpolation=cv2.INTER_AREA) / np.float32(255)
            self.foreground = distorted(share, distortion, config.picture_seed) > 0.5
        self.analysis = analysis = ImageAnalysis(
            picture,
            config.picture_seed,
            self.foreground,
            stylisation,
            config.manner,
            config.strokes,
            config.style.tone.redraw * stylisation,
        )
        recipe = prepare(config.style, medium, analysis, config.palette)
        if config.manner:
            recipe = in_manner(recipe, config.manner)
        if settings.faithful:
            recipe = for_likeness(recipe, medium.glazing)
        elif copies or (medium.tightens and config.strokes > config.style.strokes):
            recipe = tightened(recipe, config.stylisation)
        # Open hatching is itself abstract, so a close copy fills its strokes evenly.
        close = config.stylisation <= _LEAST_HATCHED
        if close or not config.hatches:
            recipe = without_hatching(recipe, close, config.palette is not None)
        own_brush = config.brush.roughness < 1 or settings.min_brush or settings.max_brush
        if own_brush or not medium.glazing:
            recipe = without_washes(recipe)
        self.recipe = recipe
        self.canvas = WorkingCanvas(recipe, analysis.weights, medium.glazing)
        self.params = brush_params(recipe, config, analysis.zoom, medium.glazing)
        self.shapes: Shapes = ()
        if config.brush.roughness == 1 and any(brush_pass.clipped for brush_pass in recipe.passes):
            self.shapes = analysis.shapes
            self.params = self.params._replace(labels=analysis.labels)
        if recipe.pigments is not None and not self.descent:
            self.params = self.params._replace(pigments=recipe.pigments.astype(np.float64))
        self.strokes: list[Strokes] = []
        self._group: _DescentGroup | None = None

    def plan(self) -> Plan:
        config, complete = self.config, self._take_passes()
        if self.canvas.has_voids:
            self._underpaint()
        strokes = np.array(self.strokes).reshape(-1, len(FIELDS))
        if self.recipe.fills_voids and not complete:
            # No later pass fills the gaps that blended strokes leave.
            strokes[:, BLEND] *= len(strokes) / config.strokes
        if self.recipe.hue_swing and config.palette is None:
            self._vary_hues(strokes)
        strokes[_COLOUR] = self.canvas.to_srgb(strokes[_COLOUR])
        return Plan(
            config.medium,
            self.size,
            self.recipe.ground,
            config.brush,
            strokes.round(3),
            int(config.settings.seed),
            self.shapes,
            round(config.style.ground.unevenness * self.analysis.stylisation, 3),
        )

    @abstractmethod
    def _run(self, brush_pass: PreparedPass, quota: int) -> None:
        """Spend up to `quota` strokes on this pass."""

    def _take_passes(self) -> bool:
        """False if `max_error` ended the plan before its last pass."""
        passes = arrange(self.recipe, self.config.settings.order, self.foreground)
        for index, brush_pass in enumerate(passes):
            shares_left = sum(later.share for later in passes[index:])
            quota = round(self._left() * brush_pass.share / shares_left)
            if index and brush_pass.layer != passes[index - 1].layer:
                self.canvas.dry()
            if brush_pass.hatching:
                self._hatch(brush_pass, brush_pass.hatching, quota)
            elif brush_pass.washing:
                self._add_washes(brush_pass, brush_pass.washing, quota)
            elif brush_pass.lines is None:
                self._search(brush_pass, quota)
            else:
                self._add_lines(brush_pass, brush_pass.lines, quota)
            last = brush_pass is passes[-1] or self._finished()
            if last or not self._same_group(brush_pass, passes[index + 1]):
                self._end_group(brush_pass)
            if last:
                return brush_pass is passes[-1]
        return True

    def _search(self, brush_pass: PreparedPass, quota: int) -> None:
        canvas = self.canvas
        self.params = self.params._replace(hiding=float(self.medium.hides(brush_pass.tool)))
        canvas.begin(brush_pass)
        if self.descent and not self._group:
            start = len(self.strokes)
            self._group = _DescentGroup(canvas.sheet.copy(), canvas.voids.copy(), start, [])
        self._run(brush_pass, quota)
        if self.recipe.fills_voids:
            self._fill_voids(brush_pass, quota)

    def _hatch(self, brush_pass: PreparedPass, hatching: Hatching, quota: int) -> None:
        # A manner changes the pass's width, and a larger budget asks for finer lines.
        size = (brush_pass.width[1] / hatching.settings.width[1]) ** 0.5
        size *= np.clip(self.config.style.strokes / self.config.strokes, 0.25, 1) ** 0.5
        strokes, tone = hatching.strokes(self.canvas.lack(brush_pass), quota, size, self.rng)
        self.canvas.add(tone)
        stroke_search.remix(strokes, strokes[_COLOUR].copy(), self.params)
        self._keep(self._bounded(strokes), brush_pass)

    def _add_washes(self, brush_pass: PreparedPass, washing: Washing, quota: int) -> None:
        strokes, outlines = lay_washes(
            brush_pass, washing, quota, self.canvas, self.params, self.shapes, self.rng
        )
        self.strokes.extend(strokes)
        self.shapes += outlines

    def _add_lines(self, brush_pass: PreparedPass, lines: Strokes, quota: int) -> None:
        """Add traced lines as they are. They are thin, so the working canvas ignores them."""
        if brush_pass.region is not None:
            lines = lines[self.canvas.under(lines, brush_pass.region)]
        lines = lines[: 0 if self.config.brush.is_round else quota].copy()
        if brush_pass.tool is not Tool.LIFT:
            loads, colours = lines[:, LOAD].copy(), self.canvas.under(lines, brush_pass.target)
            stroke_search.remix(lines, colours.astype(float), self.params)
            lines[:, LOAD] *= loads
        self._keep(self._bounded(lines), brush_pass)

    def _place(
        self, candidates: Strokes, brush_pass: PreparedPass, count: int, nudges: int = 0
    ) -> None:
        """Keep up to `count` candidates, best first, each refined by `nudges` random changes."""
        sheet, limits = self.canvas.sheet, self._limits(brush_pass)
        if brush_pass.clipped and self.config.brush.roughness == 1:
            candidates[:, SHAPE] = self.canvas.under(candidates, self.params.labels)
        expected = stroke_search.energies(candidates, sheet, self.params, limits.bare_cost)
        order = np.argsort(-expected, kind="stable")
        candidates = candidates[order]
        variation = self._colour_variation(candidates, brush_pass)
        draws = np.hstack([variation, self.rng.standard_normal((len(candidates), nudges))])
        laid = stroke_search.place(
            candidates, expected[order], draws, count, sheet, self.params, limits
        )
        self._keep(candidates[:laid], brush_pass)

    def _lay(self, strokes: Strokes, brush_pass: PreparedPass) -> None:
        variation = self._colour_variation(strokes, brush_pass)
        stroke_search.lay(strokes, variation, self.canvas.sheet, self.params)
        self._keep(strokes, brush_pass)

    def _keep(self, strokes: Strokes, brush_pass: PreparedPass) -> None:
        if self._group:
            self._group.batches.append((strokes.copy(), brush_pass))
        config = self.config
        strokes[:, BLEND] += (1 - strokes[:, BLEND]) * self.canvas.under(strokes, brush_pass.blend)
        strokes[:, LOAD] *= self.canvas.under(strokes, brush_pass.load)
        if self.recipe.fills_voids and brush_pass.lines is None:
            # Blending and a dry brush leave gaps. Use less where nothing else covers them.
            budget = min(config.strokes / config.style.strokes, 1)
            stretch = self._limits(brush_pass).stretch
            strokes[:, BLEND] *= budget**0.1 / stretch**2
            strokes[:, LOAD] = 1 - (1 - strokes[:, LOAD]) * budget / stretch
        strokes[:, LAYER], strokes[:, TOOL] = brush_pass.layer, brush_pass.tool
        self.strokes.extend(strokes)

    def _colour_variation(self, strokes: Strokes, brush_pass: PreparedPass) -> Strokes:
        """(count, 3): each stroke's change of tone, purity and strength. Faces vary least."""
        under = self.canvas.under
        faces = self.analysis.attention.faces if self.analysis.stylisation else 0.0
        amount = 1 - 0.35 * under(strokes, faces)
        tone = self.rng.standard_normal(len(strokes)) * under(strokes, brush_pass.scatter)
        purity = under(strokes, brush_pass.purity) * self.config.stylisation
        # Pure paint is laid thinly, so use less of it when `max_brush` narrows the stroke.
        purity /= self._limits(brush_pass).stretch
        strength = 1.0 if self.descent else brush_pass.strength
        return np.stack(np.broadcast_arrays(tone * amount, purity * amount, strength), axis=1)

    def _vary_hues(self, strokes: Strokes) -> None:
        """Greys stay grey, and faces keep their colour."""
        colours, faces = strokes[_COLOUR], self.canvas.under(strokes, self.analysis.attention.faces)
        swing = self.recipe.hue_swing * (1 - faces) * np.sqrt(np.ptp(colours, axis=1))
        colours[:] = (colours + swing[:, None] * self.rng.standard_normal(colours.shape)).clip(0, 1)

    def _same_group(self, first: PreparedPass, second: PreparedPass) -> bool:
        alike = first.target is second.target and first.region is second.region
        wet = first.layer == second.layer or not self.medium.glazing
        return alike and wet and second.lines is None and not second.washing

    def _end_group(self, brush_pass: PreparedPass) -> None:
        """Refine the group's strokes by gradient descent, and draw them again."""
        group, self._group = self._group, None
        if not group or len(self.strokes) == group.start:
            return
        batches, passes = zip(*group.batches, strict=True)
        strokes, limits = np.concatenate(batches), self._limits(brush_pass)
        moved = descend(strokes, group.sheet, self.params, limits, self.config.widths, self.descent)
        self.canvas.sheet, self.canvas.voids = group.sheet, group.voids
        del self.strokes[group.start :]
        ends = np.cumsum([len(batch) for batch in batches])
        for batch, batch_pass in zip(np.split(moved, ends[:-1]), passes, strict=True):
            self._lay(batch, batch_pass)
        self.canvas.note_voids(brush_pass)

    def _fill_voids(self, brush_pass: PreparedPass, quota: int) -> None:
        if not self.canvas.has_voids:
            return
        sheet, params = self.canvas.sheet, self.params
        np.minimum(sheet[..., BARE], self.canvas.voids, out=sheet[..., BARE])
        budget = min(quota, self._left() // 3)
        widest = self._limits(brush_pass).max_width * params.zoom
        for fills in covering_strokes(sheet, params, brush_pass.directions, budget, widest):
            stroke_search.energies(self._bounded(fills), sheet, params, 0.0)
            stroke_search.lay(fills, _NO_VARIATION.repeat(len(fills), axis=0), sheet, params)
            self._keep(fills, brush_pass)
        self.canvas.note_voids(brush_pass)

    def _underpaint(self) -> None:
        """Voids too scattered for the budget get one broad stroke, beneath all the others."""
        places = np.argwhere(self.canvas.voids > VOID)[:, ::-1] + 0.5
        (stroke,) = self._bounded(enclosing(places, np.array([0]), np.zeros(1), self.params))
        stroke[_COLOUR] = self.recipe.ground  # which the other strokes were mixed to lie on
        stroke[LOAD], stroke[LAYER] = 1, self.strokes[0][LAYER] if self.strokes else 0
        self.strokes.insert(0, stroke)

    def _bounded(self, strokes: Strokes) -> Strokes:
        clip_widths(strokes, self.config)
        strokes[:, GRAIN] = self._texture_seeds(len(strokes))
        return strokes

    def _texture_seeds(self, count: int) -> NDArray[np.int64]:
        return self.rng.integers(_TEXTURE_SEEDS, size=count)

    def _limits(self, brush_pass: PreparedPass) -> StrokeLimits:
        return stroke_limits(brush_pass, self.config, self.analysis.zoom)

    def _left(self) -> int:
        """The strokes still to spend. One is kept back while there are voids, or may yet be."""
        voids = self.recipe.fills_voids if self.descent else self.canvas.has_voids
        return self.config.strokes - len(self.strokes) - int(voids)

    def _finished(self) -> bool:
        most = self.config.settings.max_error
        return most is not None and not self.canvas.has_voids and self.canvas.error() <= most
