"""The planner's model of the painting so far: flat colour with clean edges, and no texture."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media.passes import PreparedPass, Recipe
from artjudge.painter.planners.stroke_search import BARE, CANVAS, TARGET, WEIGHT
from artjudge.painter.planners.voids import VOID
from artjudge.painter.strokes.plan import Floats, Strokes, X, Y, pixels_per_point

_MEAN = np.full(3, 1 / 3, np.float32)
_TARGET, _CANVAS = np.s_[..., TARGET : TARGET + 3], np.s_[..., CANVAS : CANVAS + 3]
_LEAST_GLAZE = 0.02  # absorbance
_DONE_WEIGHT, _TO_COME_WEIGHT = 2.0, 0.3


class WorkingCanvas:
    """`sheet` is the array that the stroke search reads and paints on.

    Args:
        recipe: Gives the ground and the finished picture.
        weights: What an error costs at each pixel, (H, W).
        glazing: Colours are absorbances that add up, layer on layer.
    """

    def __init__(self, recipe: Recipe, weights: Floats, glazing: bool) -> None:
        self.recipe, self.weights, self.glazing = recipe, weights, glazing
        self.zoom = pixels_per_point(*weights.shape)
        self.sheet = np.zeros((*weights.shape, 8), np.float32)
        self.sheet[_CANVAS] = 0 if glazing else recipe.ground
        self.voids = np.full(weights.shape, recipe.fills_voids, np.float32)
        """The share of each pixel that must be painted, and is not yet."""
        self.dried = np.zeros((*weights.shape, 3), np.float32)
        self._begun = np.zeros(weights.shape, bool)

    @property
    def has_voids(self) -> bool:
        return bool(self.voids.max() > VOID)

    def dry(self) -> None:
        """End a layer. Later glazes add to it, and cannot replace it."""
        if self.glazing:
            self.dried += self.sheet[_CANVAS]
            self.sheet[_CANVAS] = 0

    def begin(self, brush_pass: PreparedPass) -> None:
        """Set the target, the weights and the bare pixels for this pass."""
        sheet, target = self.sheet, brush_pass.target
        if self.glazing and not brush_pass.alone:
            target = np.maximum(target - self.dried, 0)
            if np.any(brush_pass.min_step):
                target *= (target @ _MEAN > brush_pass.min_step)[..., None]
        sheet[_TARGET] = target
        weights, bare = self.weights, np.maximum(self.voids, brush_pass.covers * brush_pass.focus)
        if self.glazing:
            bare *= target @ _MEAN > _LEAST_GLAZE
            # A change of absorbance is less visible in dark areas.
            depth = (self.recipe.goal if brush_pass.alone else brush_pass.target) @ _MEAN
            weights = weights * np.exp(-1.3 * depth)
        sheet[..., WEIGHT], sheet[..., BARE] = weights, bare
        if brush_pass.region is not None:
            self._confine(brush_pass.region)

    def lack(self, brush_pass: PreparedPass) -> Floats:
        """The absorbance that a transparent pass has still to add, (H, W, 3)."""
        laid = 0 if brush_pass.alone else self.dried + self.sheet[_CANVAS]
        lack = np.maximum(brush_pass.target - laid, 0)
        return lack if brush_pass.region is None else lack * brush_pass.region[..., None]

    def add(self, absorbed: Floats) -> None:
        """Add the absorbance of strokes that were not searched for, such as hatching."""
        self.dried += absorbed

    def note_voids(self, brush_pass: PreparedPass) -> None:
        inside = True if brush_pass.region is None else brush_pass.region
        np.minimum(self.voids, self.sheet[..., BARE], out=self.voids, where=inside)

    def error(self) -> float:
        """The root mean square difference from the finished picture, in sRGB from 0 to 1."""
        miss = self.to_srgb(self.dried + self.sheet[_CANVAS]) - self.to_srgb(self.recipe.goal)
        return float(np.sqrt(np.square(miss).mean()))

    def to_srgb(self, image: Floats) -> Floats:
        return np.exp(-image) if self.glazing else image

    def under(self, strokes: Strokes, image: NDArray[Any] | float) -> Any:
        """The pixel at the middle of each stroke. A number stands for an even image."""
        if not isinstance(image, np.ndarray):
            return image
        places = (strokes[:, [Y, X]] * self.zoom).astype(int)
        return image[*places.clip(0, np.array(image.shape[:2]) - 1).T]

    def _confine(self, region: NDArray[np.bool_]) -> None:
        sheet, outside = self.sheet, ~region
        sheet[..., BARE][outside] = 0
        if self.glazing:
            sheet[_TARGET][outside] = 0
        else:
            costs = np.where(self._begun[outside], _DONE_WEIGHT, _TO_COME_WEIGHT)
            sheet[..., WEIGHT][outside] = costs
            sheet[_TARGET][outside] = sheet[_CANVAS][outside]
        self._begun |= region
