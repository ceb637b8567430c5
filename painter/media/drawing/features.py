"""The strokes that draw a face's eyes, nose and mouth, from its landmarks. They have no colour."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from artjudge.painter.analysis import faces
from artjudge.painter.analysis.contours import Path, arcs
from artjudge.painter.analysis.faces import Face, Points, corners_of
from artjudge.painter.analysis.image_analysis import ImageAnalysis, grey_of
from artjudge.painter.media.drawing.gestures import under
from artjudge.painter.strokes.plan import ANGLE, FIELDS, LENGTH, LOAD, WIDTH, Floats, Strokes, X, Y

LINE_SCALES = (0.5, 1.4)
"""The least and the most that a face's size scales its lines."""

_USUAL_FACE = 150  # points: the size of face for which a style gives its widths
_LEAST_DETAILED = 70  # points: a smaller face gets only its upper lids, irises and mouth
_LEAST_EYE = 0.085  # of the face's size: a narrower eye is turned away
_LEAST_CONTRAST = 0.02  # of grey: an eye with less is hidden, as by hair or dark glasses
_OPEN_MOUTH = 0.025  # of the face's size: the mean gap between the lips
_LEAST_GLINT = 0.04
_BROWS_STREAM = 22
_IRIS = 0.062  # of the face's size


def feature_paths(analysis: ImageAnalysis) -> Iterator[tuple[Path, float, float]]:
    """Lids, nose, lips and jaw: each path, its weight, and its face's size as a share of usual."""
    for face in analysis.faces:
        for numbers, weight in _lines_of(face, analysis):
            path = (face.at(numbers) + (0.5 + 0.5j)) / analysis.zoom
            yield path, weight, face.size / analysis.zoom / _USUAL_FACE


def feature_lines(analysis: ImageAnalysis, width: float, least_weight: float = 0) -> Strokes:
    """Those paths as a few arcs each. From a weight of 0.6: upper lids, nostrils and the mouth."""
    strokes = []
    for path, weight, size in feature_paths(analysis):
        for arc in arcs(path, 0.6 * size) if weight >= least_weight else ():
            arc[LENGTH] *= 1.15
            arc[WIDTH] = width * weight * np.clip(size, *LINE_SCALES)
            arc[LOAD] = min(0.3 + 0.7 * weight, 1)
            strokes.append(arc)
    return np.array(strokes).reshape(-1, len(FIELDS))


def brows(analysis: ImageAnalysis, width: float) -> Strokes:
    """Short hairs that lean outward, along the brow over each eye that shows."""
    rng, hairs = analysis.choice(_BROWS_STREAM), []
    for face in analysis.faces:
        for side in (
            _visible_eyes(face, analysis) if face.size > _LEAST_DETAILED * analysis.zoom else ()
        ):
            upper, lower = np.split(face.at(faces.BROWS[side]), 2)
            edges = upper[::-1], lower  # both from the nose outward
            count = int(np.clip(face.size / analysis.zoom / 11, 8, 22))
            for start in np.linspace(0, 3, count) + rng.uniform(0, 0.2, count):
                root = np.interp(
                    start, range(5), edges[1] + rng.uniform(0, 0.4) * (edges[0] - edges[1])
                )
                tip = np.interp(
                    start + 0.8, range(5), edges[1] + rng.uniform(0.5, 0.9) * (edges[0] - edges[1])
                )
                hairs.append(
                    _dab(
                        complex(root + tip) / 2,
                        abs(tip - root) + 0.1,
                        width * analysis.zoom,
                        analysis.zoom,
                    )
                )
                hairs[-1][ANGLE] = np.angle(tip - root)
    return rng.permutation(np.array(hairs).reshape(-1, len(FIELDS)))


def irises(analysis: ImageAnalysis) -> Strokes:
    """A dab on the darkest place in each open eye."""
    dabs = []
    for face in analysis.faces:
        for side in _visible_eyes(face, analysis):
            upper, lower = face.at(faces.UPPER_LIDS[side]), face.at(faces.LOWER_LIDS[side])
            opening = float(np.abs(upper - lower).max())
            middle = _iris(face, side, analysis)
            dab = _dab(middle, _IRIS * face.size, min(opening, _IRIS * face.size), analysis.zoom)
            dab[ANGLE] = np.angle(upper[-1] - upper[0])
            dabs.append(dab)
    return np.array(dabs).reshape(-1, len(FIELDS))


def without_catchlights(target: Floats, analysis: ImageAnalysis, glazing: bool) -> Floats:
    """A pass's target with its smallest lights filled in, so that an iris gets its own colour."""
    if not analysis.faces:
        return target
    square = np.ones((round(_IRIS * analysis.faces[0].size / 2) | 3,) * 2, np.uint8)
    filled = cv2.morphologyEx(target, cv2.MORPH_CLOSE if glazing else cv2.MORPH_OPEN, square)
    return np.asarray(filled, np.float32)


def catchlights(analysis: ImageAnalysis) -> Strokes:
    """A dab in each eye that has a spot of light. It removes too little error for a search."""
    grey, dabs = grey_of(analysis.picture), []
    for face in analysis.faces:
        eyes = [face.eyes[side] for side in _visible_eyes(face, analysis)]
        spots = [_glint(grey, eye, round(0.04 * face.size)) for eye in eyes]
        brightest = max(spots, default=(0, 0, 0))
        for eye, spot in zip(eyes, spots, strict=True) if brightest[0] > _LEAST_GLINT else ():
            # One light falls on both eyes.
            _, *offset = spot if spot[0] > _LEAST_GLINT / 2 else brightest
            middle = complex(*np.add(eye, offset))
            dabs.append(_dab(middle, 0.017 * face.size, 0.013 * face.size, analysis.zoom))
            dabs[-1][LOAD] = min(0.6 + 2 * brightest[0], 1)
    return np.array(dabs).reshape(-1, len(FIELDS))


def _lines_of(face: Face, analysis: ImageAnalysis) -> Iterator[tuple[tuple[int, ...], float]]:
    """The landmarks of each line, and its weight."""
    detailed = face.size > _LEAST_DETAILED * analysis.zoom
    for side in _visible_eyes(face, analysis):
        yield faces.UPPER_LIDS[side], 1.4
        if detailed:
            yield faces.LOWER_LIDS[side][:-2], 0.45
            yield faces.LID_CREASES[side], 0.4
            yield faces.NOSTRILS[side], 0.65
    if face.is_exact:
        if detailed and len(_visible_eyes(face, analysis)) == 2:
            yield faces.JAW, 0.55
            # A nose has a line only on its shadowed side.
            grey = grey_of(analysis.picture)
            yield min(faces.NOSE_SIDES, key=lambda side: under(grey, face.at(side)).mean()), 0.35
            yield faces.NOSE_BASE[1:-1], 0.5
            yield faces.UPPER_LIP, 0.3
        yield faces.UPPER_LIP_EDGE, 0.85
        gap = face.at(faces.UPPER_LIP_EDGE).mean() - face.at(faces.LOWER_LIP_EDGE).mean()
        if detailed and abs(gap) > _OPEN_MOUTH * face.size:
            yield faces.LOWER_LIP_EDGE, 0.55
        yield (faces.LOWER_LIP, 0.45) if detailed else (faces.NOSE_BASE, 0.7)


def _visible_eyes(face: Face, analysis: ImageAnalysis) -> list[int]:
    grey, visible = grey_of(analysis.picture), []
    for side, outline in enumerate(face.eye_outlines() if face.is_exact else ()):
        width = float(np.abs(outline - outline[0]).max())
        patch = cv2.getRectSubPix(grey, (int(width) + 3,) * 2, face.eyes[side])
        inside = all(
            0 <= at < most for at, most in zip(face.eyes[side], grey.shape[::-1], strict=True)
        )
        if inside and width > _LEAST_EYE * face.size and patch.std() > _LEAST_CONTRAST:
            visible.append(side)
    return visible


def _iris(face: Face, side: int, analysis: ImageAnalysis) -> complex:
    between: Points = (face.at(faces.UPPER_LIDS[side]) + face.at(faces.LOWER_LIDS[side]))[2:-2] / 2
    grey, size = grey_of(analysis.picture), (max(round(_IRIS * face.size / 2), 1),) * 2
    tones = np.array(
        [cv2.getRectSubPix(grey, size, at).mean() for at in corners_of(between).tolist()]
    )
    return complex(np.average(between, weights=(tones.max() - tones + 1e-3) ** 3))


def _dab(middle: complex, length: float, width: float, zoom: float) -> Strokes:
    dab = np.zeros(len(FIELDS))
    dab[[X, Y, LENGTH, WIDTH]] = (
        np.array([middle.real + 0.5, middle.imag + 0.5, length, width + 0.1]) / zoom
    )
    dab[LOAD] = 1
    return dab


def _glint(grey: Floats, eye: tuple[float, float], reach: int) -> tuple[float, int, int]:
    """How much the brightest spot stands out, and how far it is from the middle of the eye."""
    patch = cv2.getRectSubPix(grey, (4 * reach + 1,) * 2, eye)
    # It has the iris all around it, which the white of the eye has not.
    around = cv2.dilate(patch, np.pad(np.zeros((reach | 1,) * 2, np.uint8), 1, constant_values=1))
    middle = np.s_[reach : 3 * reach + 1]
    glints = ((patch - around) * (around < np.median(patch)))[middle, middle]
    _, glint, _, (column, row) = cv2.minMaxLoc(glints)
    return glint if reach > 2 else 0, column - reach, row - reach
