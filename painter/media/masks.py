"""The masks by which a style's amounts vary over a picture. `styles.schema.MASKS` lists them."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of
from artjudge.painter.strokes.plan import Floats
from artjudge.painter.styles.schema import Amount

_PATCHES_STREAM, _RANDOM_STREAM = 7, 9
_OUTER_STREAM = 41
_LARGE_FACE = (80, 140)  # points
_PORTRAIT_GAIN = 25  # faces that fill 1/25 of a picture make it a portrait
_LEAST_STANDING = 25  # points: a smaller subject gets no footing


class Masks:
    """Each is float32 (H, W) from 0 to 1, and is computed when a style first names it."""

    def __init__(self, analysis: ImageAnalysis) -> None:
        self.analysis = analysis

    def __call__(self, amount: Amount) -> float | Floats:
        """An amount at each pixel, or as one number if it does not vary."""
        if not isinstance(amount, dict):
            return float(amount)
        values: float | Floats = float(amount.get("base", 0))
        for name, value in amount.items():
            if name != "base" and (mask := getattr(self, name)).any():
                values = values + (value - values) * mask
        return values

    @property
    def subject(self) -> Floats:
        return self.analysis.attention.subject

    @property
    def face(self) -> Floats:
        return self.analysis.attention.faces

    @property
    def skin(self) -> Floats:
        return self.analysis.attention.skin

    @property
    def features(self) -> Floats:
        return self.analysis.attention.features

    @cached_property
    def sky(self) -> Floats:
        return self._kind("sky")

    @cached_property
    def foliage(self) -> Floats:
        return self._kind("foliage")

    @cached_property
    def grass(self) -> Floats:
        return self._kind("grass")

    @cached_property
    def water(self) -> Floats:
        return self._kind("water")

    @cached_property
    def building(self) -> Floats:
        return self._kind("building")

    @cached_property
    def figure(self) -> Floats:
        return self._kind("figure")

    def _kind(self, kind: str) -> Floats:
        return ramp(self.analysis.scene.share(kind), 0.3, 0.65)

    @cached_property
    def important(self) -> Floats:
        return ramp(self.analysis.importance, 0.1, 0.75)

    @cached_property
    def patches(self) -> Floats:
        importance = self.analysis.importance
        patches = ramp(self.analysis.value_noise(30, _PATCHES_STREAM) + 2.5 * importance, 0.7, 1.5)
        return np.maximum(patches, ramp(importance, 0.4, 0.7))

    @property
    def _portrait(self) -> float:
        """0 for a picture without faces, and 1 for one that is a portrait."""
        return min(float(self.face.mean()) * _PORTRAIT_GAIN, 1)

    @cached_property
    def backdrop(self) -> Floats:
        analysis = self.analysis
        empty = ramp(analysis.by_shape(analysis.importance), 0.42, 0.2)
        empty *= ramp(analysis.by_shape(analysis.calm), 0.25, 0.7)
        # Behind a portrait, everything is backdrop.
        return np.maximum(empty, self._portrait) * ramp(self.subject, 0.7, 0.2)

    @cached_property
    def outer(self) -> Floats:
        analysis = self.analysis
        near = analysis.soften(np.maximum(self.subject, 0.6 * analysis.structure), 35)
        near = (0.3 + near / (near.max() + 1e-6)) * ramp(analysis.inset, -25, 110)
        near += 0.07 * analysis.value_noise(80, _OUTER_STREAM)
        daylight = ramp(grey_of(analysis.smooth).mean(), 0.23, 0.33)
        inner, outer = np.quantile(near[::4, ::4], (0.55, 0.2))
        return ramp(near, inner + 1e-3, outer) * (1 - self.subject) * daylight

    @cached_property
    def floor(self) -> Floats:
        rows = np.linspace(0, 1, len(self.subject), dtype=np.float32)[:, None]
        low = ramp(self.analysis.by_shape(np.broadcast_to(rows, self.subject.shape)), 0.55, 0.65)
        low = np.maximum(low, ramp(rows, 0.7, 0.8))
        standing = np.maximum(self.subject, np.maximum(self.foliage, self.building))
        return np.maximum(low * (1 - standing) * (1 - self._portrait), self.water)

    @cached_property
    def footing(self) -> Floats:
        zoom, feet = self.analysis.zoom, np.zeros_like(self.subject)
        boxes = cv2.connectedComponentsWithStats((self.subject > 0.5).view(np.uint8))[2][1:]
        for left, top, width, height, area in boxes.tolist():
            if area > (_LEAST_STANDING * zoom) ** 2 and top + height < 0.98 * len(feet):
                lowest = np.s_[top + int(0.92 * height) : top + height, left : left + width]
                feet[lowest] = self.subject[lowest]
        near = np.asarray(cv2.GaussianBlur(feet, (0, 0), 20 * zoom, sigmaY=4 * zoom), np.float32)
        return ramp(near, 0.02, 0.14) * self.floor

    @cached_property
    def calm(self) -> Floats:
        return self.analysis.calm

    @cached_property
    def texture(self) -> Floats:
        # Beside the edge of a mass or of the subject there is contrast too, but no texture.
        away = ramp(self.analysis.soften(self.analysis.borders, 2.5), 0.6, 0.2)
        away *= ramp(np.abs(self.analysis.soften(self.subject, 6) - 0.5), 0.3, 0.47)
        return (1 - self.calm) * away * (1 - np.maximum(self.face, self.skin))

    @cached_property
    def intricate(self) -> Floats:
        analysis = self.analysis
        crowded = ramp(analysis.soften(analysis.borders, 6), 0.2, 0.42)
        return np.maximum(
            crowded * ramp(analysis.importance, 0.3, 0.55),
            ramp(analysis.soften(self.features, 2), 0, 0.4),
        )

    @cached_property
    def hair(self) -> Floats:
        rows, columns = np.indices(self.face.shape, np.float32)
        heads = np.zeros_like(self.face)
        for face in self.analysis.faces:
            above = face.centre - 0.2j * face.size
            apart = np.hypot(columns - above.real, rows - above.imag) / face.size
            heads = np.maximum(heads, ramp(apart, 1.15, 0.95))
        return heads * self.subject * (1 - np.maximum(self.face, self.skin))

    @cached_property
    def grain(self) -> Floats:
        return ramp(self.analysis.coherence(5), 0.45, 0.7)

    @cached_property
    def random(self) -> Floats:
        return ramp(self.analysis.value_noise(65, _RANDOM_STREAM), -0.5, 0.7)

    @cached_property
    def dark(self) -> Floats:
        return ramp(grey_of(self.analysis.smooth), 0.4, 0.12)

    @cached_property
    def light(self) -> Floats:
        return ramp(grey_of(self.analysis.smooth), 0.5, 0.8)

    @cached_property
    def night(self) -> Floats:
        grey = grey_of(self.analysis.smooth)
        return np.full_like(grey, ramp(grey.mean(), 0.3, 0.17))

    @cached_property
    def large_face(self) -> Floats:
        analysis = self.analysis
        size = analysis.faces[0].size / analysis.zoom if analysis.faces else 0
        return ramp(analysis.soften(self.face, 4), 0, 0.4) * float(
            np.interp(size, _LARGE_FACE, (0, 1))
        )
