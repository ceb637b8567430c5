"""The strokes of a `LinePass`, traced from the picture."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from artjudge.painter.analysis.attention import ramp
from artjudge.painter.analysis.contours import Contour, trace_edges, trace_outlines, trace_ridges
from artjudge.painter.media.drawing import features
from artjudge.painter.media.drawing.lines import line_strokes, texture_marks
from artjudge.painter.media.drawing.linework import (
    GESTURE_TOOLS,
    feature_linework,
    linework,
    trace_straights,
)
from artjudge.painter.media.masks import Masks
from artjudge.painter.strokes.plan import Floats, Strokes, X, Y
from artjudge.painter.styles.schema import LinePass

_LOST_STREAM, _LOOSENESS_STREAM, _THINNING_STREAM = 11, 12, 13
_LOST_SIZE = 45  # points


class Tracer:
    """Traces each kind of contour once, for all the passes that draw it."""

    def __init__(self, masks: Masks, painted: Floats) -> None:
        self.masks, self.analysis, self.painted = masks, masks.analysis, painted

    def strokes(self, settings: LinePass) -> Strokes:
        """Without colour, the most salient first."""
        analysis, focus = self.analysis, self.masks(settings.focus)
        match settings.lines:
            case "features" if settings.tool in GESTURE_TOOLS:
                return feature_linework(settings, analysis)
            case "features":
                return features.feature_lines(analysis, settings.width, settings.min_salience)
            case "brows":
                return features.brows(analysis, settings.width)
            case "irises":
                return features.irises(analysis)
            case "catchlights":
                return features.catchlights(analysis)
            case "darks":
                wanted = self.masks.texture * self.painted * focus
                return texture_marks(analysis, wanted, settings.width)
        contours = getattr(self, settings.lines)
        contours = [contour for contour in contours if contour.salience > settings.min_salience]
        looseness = settings.looseness * analysis.choice(_LOOSENESS_STREAM).uniform(0.7, 1.4)
        # Edges are lost in stretches, and seldom on what is important.
        gaps = ramp(analysis.value_noise(_LOST_SIZE, _LOST_STREAM), -0.3, 0.7)
        kept = focus * (1 - 2 * settings.lost * gaps * (1.1 - analysis.importance))
        if settings.tool in GESTURE_TOOLS:
            return linework(contours, settings, looseness, kept, self.masks)
        strokes = line_strokes(contours, settings.width, looseness, analysis.seed)
        places = (strokes[:, [Y, X]] * analysis.zoom).astype(int).clip(0, np.array(kept.shape) - 1)
        chances = analysis.choice(_THINNING_STREAM).uniform(0.2, 0.8, len(strokes))
        return strokes[kept[*places.T] > chances]

    @cached_property
    def outlines(self) -> list[Contour]:
        # A line may run on over bare paper.
        wanted = (
            (0.35 + 0.65 * self.painted) * self._outside_faces * (1 - 0.6 * self.masks.backdrop)
        )
        return trace_outlines(self.analysis, wanted)

    @cached_property
    def edges(self) -> list[Contour]:
        wanted = self.painted * self._outside_faces * (1 - self.masks.backdrop)
        wanted *= ramp(self.analysis.coherence(3), 0.3, 0.6)
        return trace_edges(self.analysis, wanted, self.outlines)

    @cached_property
    def straights(self) -> list[Contour]:
        wanted = (
            (0.4 + 0.6 * self.painted) * (1 - self.masks.face) * (1 - 0.7 * self.masks.backdrop)
        )
        return trace_straights(self.analysis, wanted)

    @cached_property
    def creases(self) -> list[Contour]:
        return trace_ridges(self.analysis, self._ridge_area)

    @cached_property
    def _outside_faces(self) -> Floats:
        """Where landmarks draw a face, no line is traced on its features, and few on its skin."""
        analysis = self.analysis
        inside = ramp(analysis.soften(self.masks.face, 3), 0.8, 1)
        exact = all(face.is_exact for face in analysis.faces[:1])
        hidden = (
            np.maximum(0.8 * inside, ramp(self.masks.features, 0, 0.4)) if exact else 0.9 * inside
        )
        return (1 - hidden) * ramp(analysis.inset, 3, 10)

    @cached_property
    def _ridge_area(self) -> Floats:
        analysis = self.analysis
        # Ridges in a texture with no grain would be cracks, and those beside an edge its outline.
        wanted = ramp(analysis.coherence(7) + 0.5 * analysis.importance, 0.45, 0.7)
        wanted *= ramp(analysis.soften(analysis.borders, 2), 0.65, 0.3)
        return wanted * self.painted * self._outside_faces * (1 - self.masks.backdrop)
