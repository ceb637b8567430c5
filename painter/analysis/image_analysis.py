"""The maps that a planner computes from a picture before its first stroke."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.attention import Attention, attend, ramp
from artjudge.painter.analysis.blur import blurred, domain_transform, rolling_guidance
from artjudge.painter.analysis.faces import (
    LIPS,
    LOWER_LIP_EDGE,
    UPPER_LIP_EDGE,
    Face,
    corners_of,
    find_faces,
)
from artjudge.painter.analysis.flow import angles, diffuse, edge_tangent_flow
from artjudge.painter.analysis.manner import Manner
from artjudge.painter.analysis.portrait import redrawn
from artjudge.painter.analysis.regions import mean_shift_regions
from artjudge.painter.analysis.scene import Scene, parse_scene
from artjudge.painter.analysis.segments import gradient_magnitude, polygons, segment, weighted_lab
from artjudge.painter.strokes.plan import CANVAS_SIDE, Floats, Mask, Shapes, pixels_per_point
from artjudge.painter.strokes.shapes import Labels, labels_of

_Found = TypeVar("_Found")

_PIXELS_A_STROKE = 12
_LONGEST_SIDE = 32_000  # pixels: OpenCV cannot warp a longer picture
_LEAST_SIDE = 320  # pixels, of a square with the same area
_STROKES_A_SHAPE, _MOST_SHAPES = 15, 80
_LEAST_SHAPED_FACE = 60  # points: a smaller face has no shapes of its own for eyes and lips
_UNSEEN_BOUNDARY, _FAINT_SLOPE = 0.15, 1.2  # a share, and CIELAB's units a point
_REDRAW_STREAM = 40
_REST_ANGLE = -0.6  # radians: the slant of right-handed hatching


def working_copy(pixels: NDArray[np.uint8], strokes: int, traced: bool = True) -> Floats:
    """The picture at the size it is planned at, which grows only for very many strokes.

    A small picture is enlarged to a pixel a point if lines and shapes may be `traced` from it.
    """
    height, width = pixels.shape[:2]
    wanted = max(CANVAS_SIDE**2, strokes * _PIXELS_A_STROKE)
    area = max(min(wanted, height * width), (CANVAS_SIDE if traced else _LEAST_SIDE) ** 2)
    factor = min(np.sqrt(area / (height * width)), _LONGEST_SIDE / max(height, width))
    size = (max(1, round(width * factor)), max(1, round(height * factor)))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, size, interpolation=method).astype(np.float32) / 255


def grey_of(picture: Floats) -> Floats:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))


def mixed(first: Floats, second: Floats, share: Floats | float) -> Floats:
    """`share` of the way from the first to the second. It may be a map."""
    if isinstance(share, np.ndarray) and share.ndim < max(first.ndim, second.ndim):
        share = np.asarray(cv2.merge([share] * 3), share.dtype)
    return first + (second - first) * share


def _started(work: Callable[[Floats], _Found], picture: Floats) -> Callable[[], _Found]:
    """Begin the work on another core, and return what waits for its result."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, picture)
    pool.shutdown(wait=False)
    return future.result


class ImageAnalysis:
    """A picture with its faces, subject, flow field, shapes and smoothed versions.

    Maps are float32 (H, W), and pictures float32 (H, W, 3) in sRGB from 0 to 1. Radii and sizes
    are in points. `stylisation` runs from 0, a close copy, to 1, the whole style.
    `redraw`, from 0 to 1, is how far its faces are replaced by drawn ones.
    """

    def __init__(
        self,
        picture: Floats,
        seed: int,
        foreground: Mask | None = None,
        stylisation: float = 1.0,
        manner: Manner | None = None,
        strokes: int = 2000,
        redraw: float = 0.0,
    ) -> None:
        self.seed, self.stylisation, self.strokes = seed, stylisation, strokes
        # A close copy may never ask for the scene or the faces.
        start = _started if stylisation else partial
        self._parse_scene, self._find_faces = (
            start(parse_scene, picture),
            start(find_faces, picture),
        )
        self._foreground = foreground
        if redraw:
            picture, self.faces = redrawn(picture, self.faces, redraw, self.choice(_REDRAW_STREAM))
        self.picture = picture = manner.recoloured(picture) if manner else picture
        self.zoom = pixels_per_point(picture.shape[1], picture.shape[0])
        self.regions = mean_shift_regions(picture)
        self.smooth = rolling_guidance(picture, 1.3 * self.zoom, 0.08)
        """The picture without its grain."""
        # The root brings out the grain of dark areas, such as black hair.
        self._edges = edges = edge_tangent_flow(1.3 * np.sqrt((picture + self.smooth) / 2))
        contrast = cv2.magnitude(*cv2.split(edges))
        self._edge_strength = np.clip(contrast * 1.5 + self.regions.borders - 0.12, 0, 1) ** 2
        self._flow = diffuse(edges, self._edge_strength, _REST_ANGLE)
        # Away from any edge, strokes follow the picture's main direction, such as a horizon.
        main_direction = edges[::4, ::4].sum(axis=(0, 1)) / (contrast[::4, ::4].sum() + 1e-6)
        main_direction = main_direction + 0.1 * np.array(
            [np.cos(2 * _REST_ANGLE), np.sin(2 * _REST_ANGLE)]
        )
        if manner:
            main_direction += 2 * manner.slant
        self._rest = (main_direction / (np.linalg.norm(main_direction) + 1e-6)).astype(np.float32)

    @cached_property
    def masses(self) -> Floats:
        """The picture without its texture."""
        return rolling_guidance(self.regions.masses, 3.2 * self.zoom)

    @cached_property
    def faces(self) -> list[Face]:
        return self._find_faces()

    @cached_property
    def scene(self) -> Scene:
        return self._parse_scene()

    @cached_property
    def attention(self) -> Attention:
        return attend(self.picture, self.masses, self.scene, self.faces, self._foreground)

    @cached_property
    def borders(self) -> Floats:
        """The edges of the masses, from 0 to 1."""
        steps = cv2.morphologyEx(self.masses, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return ramp(grey_of(np.asarray(steps)), 0.03, 0.18)

    @cached_property
    def boundaries(self) -> Floats:
        """The boundaries of objects, from 0 to 1, where the picture has an edge too."""
        slope = self.soften(gradient_magnitude(weighted_lab(self.smooth**0.7)), 0.8) * self.zoom
        likely = np.maximum(self.scene.boundaries, self.soften(self.scene.boundaries, 1.5))
        return likely * (_UNSEEN_BOUNDARY + (1 - _UNSEEN_BOUNDARY) * slope / (slope + _FAINT_SLOPE))

    @cached_property
    def structure(self) -> Floats:
        """How near each pixel is to the `borders`, from 0 to 1."""
        near = self.soften(self.borders, 7)
        return ramp(near, 0, max(float(np.percentile(near[::4, ::4], 93)), 0.03))

    @cached_property
    def importance(self) -> Floats:
        """About 0.1 in an empty setting, 0.5 on the subject, 0.8 on a face, and 1 on its eyes."""
        attention = self.attention
        subject = np.maximum(attention.subject, self.soften(attention.subject, 5))
        things = 0.08 + 0.36 * subject + 0.3 * self.structure * ramp(self.inset, -20, 70)
        return np.maximum(things, np.maximum(0.8 * attention.faces, attention.features))

    @cached_property
    def calm(self) -> Floats:
        """1 where the picture is even, as in a sky or a blur, and 0 where it is busy."""
        grey = grey_of(self.picture)
        return ramp(self.soften(np.abs(grey - self.soften(grey, 3)), 5), 0.035, 0.006)

    @cached_property
    def weights(self) -> Floats:
        """What an error costs at each pixel."""
        if not self.stylisation:
            return np.ones(self.picture.shape[:2], np.float32)
        attention = self.attention
        chosen = 0.5 + 1.8 * self.importance**1.5 + 0.5 * attention.faces + 6 * attention.features
        return 1 + self.stylisation * (chosen - 1)

    @cached_property
    def inset(self) -> Floats:
        """How far each pixel is from the edge of the sheet, whose corners count as rounded."""
        rows, columns = (
            np.minimum(steps := np.arange(side, dtype=np.float32) + 0.5, steps[::-1])
            for side in self.picture.shape[:2]
        )
        return (rows[:, None] ** -2 + columns**-2) ** -0.5 / np.float32(self.zoom)

    @cached_property
    def shapes(self) -> Shapes:
        """Polygons that strokes are clipped to. A painting of few strokes has few shapes."""
        attention = self.attention
        weight = (0.15 + 2 * self.importance**1.5) * (1 - 0.7 * attention.faces)
        count = min(1 + self.strokes // _STROKES_A_SHAPE, _MOST_SHAPES)
        picture = mixed(self.smooth, self.picture, 0.3)
        if self.faces:
            # Evened out, skin is one shape, and no wash ends in the middle of a cheek.
            radius = self.faces[0].size / self.zoom / 3
            share = self.soften(attention.skin, radius)[..., None] + 1e-4
            mean = self.soften(picture * attention.skin[..., None], radius) / share
            picture = mixed(picture, mean, 0.85 * attention.skin).clip(0, 1)
        areas = polygons(segment(picture**0.75, weight, count, self.boundaries), self.importance)
        features = [
            outline
            for face in self.faces
            if face.size > _LEAST_SHAPED_FACE * self.zoom and face.is_exact
            for outline in (
                *face.eye_outlines(),
                face.at(LIPS),
                face.at(UPPER_LIP_EDGE + LOWER_LIP_EDGE[::-1]),
            )
        ]
        corners = ((corners_of(outline).astype(float) + 0.5) / self.zoom for outline in features)
        return areas + tuple(polygon.round(2) for polygon in corners)

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.shapes, self.picture.shape[:2], self.zoom)

    def by_shape(self, values: Floats) -> Floats:
        """A map's mean over each pixel's shape."""
        labels = self.labels.ravel()
        means = np.bincount(labels, values.ravel()) / np.maximum(np.bincount(labels), 1)
        return means.astype(np.float32)[self.labels]

    @property
    def edge_angles(self) -> Floats:
        return angles(self._edges)

    def main_angles(self) -> Floats:
        """One direction for each shape: that of the edges in it and around it."""
        flow = self._flow * (0.02 + self._edge_strength)[..., None]
        return angles(
            np.dstack([self.by_shape(flow[..., axis]) for axis in range(2)]) + 0.01 * self._rest
        )

    def filled(self, image: Floats, radius: float) -> Floats:
        """Softened, but never from one shape into the next."""
        guide = np.dstack([self.labels.astype(np.float32)] * 3)
        return domain_transform(image, guide, radius * self.zoom, 0.1)

    def choice(self, stream: int) -> np.random.Generator:
        """A generator for one decision, so that changing another does not shift its draws."""
        return np.random.default_rng([self.seed, stream])

    def soften(self, image: Floats, radius: float) -> Floats:
        return blurred(image, radius * self.zoom)

    def spread(self, image: Floats, radius: float, tolerance: float = 0.2) -> Floats:
        """Softened, but not across the edges of the masses."""
        return domain_transform(image, self.masses, radius * self.zoom, tolerance)

    def directions(self, radius: float, freedom: float = 0.0) -> Floats:
        """The angle of the flow at each pixel, smoothed over this radius.

        With `freedom`, the direction changes from patch to patch where no edge guides it.
        """
        guided = ramp(self.soften(self._edge_strength, radius + 2), 0, 0.04 + 0.012 * radius)[
            ..., None
        ]
        flow = angles(self.soften(self._flow, radius) * (0.2 + guided) + self._rest * (1 - guided))
        if not freedom:
            return flow
        patches = self.value_noise(20 + 4 * radius, 0, cv2.INTER_NEAREST)
        return flow + freedom * patches * (1 - self.detail(2 + radius / 2))

    def coherence(self, radius: float) -> Floats:
        """How much of one direction there is nearby, as in hair, water or planks: 0 to 1."""
        edges = self.soften(self._edges, radius)
        strength = self.soften(np.hypot(self._edges[..., 0], self._edges[..., 1]), radius)
        return np.asarray(cv2.magnitude(*cv2.split(edges)) / (strength + 0.03))

    def detail(self, radius: float) -> Floats:
        """How much there is to see nearby, from 0 to 1."""
        return np.minimum(self.soften(self._edge_strength, radius) * 4, 1)

    def value_noise(self, size: float, stream: int, method: int = cv2.INTER_CUBIC) -> Floats:
        """Smooth noise of deviation about 1, with bumps of this size; another for each `stream`."""
        height, width = self._edge_strength.shape
        cells = [int(side / self.zoom / size) + 2 for side in (height, width)]
        white = self.choice(stream).standard_normal(cells, np.float32)
        return np.asarray(cv2.resize(white, (width, height), interpolation=method))

    def streaks(self, size: float, stream: int) -> Floats:
        """The same with bumps six times as long, along the main direction."""
        angle = float(angles(self._rest))
        cos, sin = np.array([np.cos(angle), np.sin(angle)]) / (size * self.zoom)
        to_cells = np.array([[cos / 6, sin / 6, 0], [-sin, cos, 0]])
        white = self.choice(stream).standard_normal((64, 64), np.float32)
        flags, shape = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, self._edge_strength.shape[::-1]
        return 1.4 * np.asarray(
            cv2.warpAffine(white, to_cells, shape, None, flags, cv2.BORDER_WRAP)
        )
