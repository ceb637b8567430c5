"""How a painter goes about a picture in each medium: what to aim for, with which brushes."""

from __future__ import annotations

from functools import partial

import numpy as np

from artjudge.painter.colour import absorbance, as_ground, saturated
from artjudge.painter.passes import Pass, Recipe, Role
from artjudge.painter.plan import Floats
from artjudge.painter.study import Study, grey_of

_GRAPHITE = np.array([[0.2, 0.2, 0.21]], np.float32)
_PASTEL_PAPER = np.array([0.56, 0.48, 0.44], np.float32)
_PASTEL_SHADOW = np.array([0.06, 0.04, 0.1], np.float32)
_UMBER = np.array([0.25, 0.16, 0.1], np.float32)
_WARM, _GREEN = np.array([[1.0, 0.1, -1.1], [-0.5, 0.6, -0.3]], np.float32)
_HATCHING_ANGLE = -0.95

# A row below: layer, share, target, directions, widths, aspects, and perhaps turn and bend.
_lines, _masses, _form = (partial(Pass, role) for role in Role)


def oil(study: Study, palette: Floats | None) -> Recipe:
    """Lines in umber on a toned canvas, the masses, a full coat, then ever smaller touches."""
    goal = _broken(study, study.picture, 0.022)
    tone = _nearest(goal.mean(axis=(0, 1)), palette)
    broad, middle, fine = study.directions(7, 0.7), study.directions(3, 0.6), study.directions(1)
    coat = partial(_form, bend=0.22, scatter=0.025)
    passes = [
        _lines(0, 1.5, _outlined(study, tone), middle, (2, 3), (8, 30)),
        _masses(1, 2.4, study.regions.masses, broad, (20, 44), (1.5, 4), covers=True),
        coat(2, 18, goal, broad, (9, 18), (1.6, 3.5), covers=True, load=0.7, blend=0.8),
        coat(3, 27, goal, middle, (5.5, 12), (1.5, 4.5), load=0.5, blend=0.7),
        coat(4, 30, goal, fine, (3.4, 7), (1.3, 6), load=0.6, blend=0.5),
        coat(5, 20, goal, fine, (2.1, 4.5), (1.2, 8), load=0.8, blend=0.25),
    ]
    return Recipe(as_ground(tone), passes, fills_voids=True)


def watercolor(study: Study, palette: Floats | None) -> Recipe:
    """A faint outline, then washes from light to dark around whites that are left as paper."""
    simple = _exposed(0.3 * study.regions.masses + 0.7 * study.picture, 0.58)
    goal = absorbance(np.minimum(simple * 1.05, 1))
    depth = goal.mean(axis=2)
    # Paint stays transparent where little happens, and keeps its full range for the contrasts.
    contrast = ((depth + 0.1) / (study.soften(depth, 14) + 0.1)) ** 0.35
    thinning = (0.66 + 0.25 * study.detail(10)) * (1 + 0.17 * study.wander(45, 1))
    goal = goal * (contrast * thinning)[..., None] * (1 + _drift(study, 40) * 0.11)
    goal = 2.4 * np.tanh(np.maximum(goal, 0) / 2.4)
    depth = goal.mean(axis=2, keepdims=True) + 1e-6
    broad, middle, fine = study.directions(7, 0.3), study.directions(3), study.directions(1)

    def wash(start: float, end: float) -> Floats:
        return np.where(depth > start, goal * np.minimum(1, end / depth), 0).astype(np.float32)

    first, second, third = wash(0.06, 0.24), wash(0.37, 0.6), wash(0.8, 1.25)
    contours = _contours(study)[..., None]
    outline, accented = contours * np.full(3, 0.2, np.float32), goal + contours * (0.1 + 0.2 * goal)
    passes = [
        _lines(0, 4, outline, fine, (0.8, 1.0), (10, 40), blend=0.1),
        _masses(1, 5, first, broad, (14, 44), (1.5, 4), covers=True, blend=0.95, scatter=0.1),
        _masses(1, 10, first, middle, (3.5, 14), (1.3, 6), blend=0.95, scatter=0.1),
        _form(2, 6, second, broad, (10, 30), (1.5, 4), covers=True, blend=0.65, scatter=0.12),
        _form(2, 17, second, middle, (3, 11), (1.3, 6), blend=0.65, scatter=0.12),
        _form(3, 5, third, middle, (7, 22), (1.5, 4), covers=True, blend=0.5, scatter=0.12),
        _form(3, 15, third, fine, (2.5, 8), (1.3, 6), blend=0.5, scatter=0.12),
        _form(4, 6, goal, middle, (4, 16), (1.5, 6), blend=0.25, scatter=0.1),
        _form(4, 26, accented, fine, (1.3, 5), (1.5, 12), blend=0.25, scatter=0.1),
    ]
    return Recipe((0.975, 0.965, 0.94), passes, strongest=2.0)


def pencil(study: Study, palette: Floats | None) -> Recipe:
    """Outlines, rubbed tone, hatching and cross-hatching, and last the darkest accents."""
    colour = _exposed(0.75 * study.picture + 0.25 * study.regions.masses, 0.66)
    grey = grey_of(colour)
    # A draughtsman draws contrasts, and lets wide even areas fade toward the paper.
    around = study.soften(grey, 35)
    shade = absorbance(np.minimum(grey / (0.3 + 0.7 * around), 1))
    shade = 0.65 * shade + 0.28 * absorbance(grey) * study.detail(12)
    shade = np.tanh(shade) * np.clip((study.soften(grey, 6) + 0.1) / (grey + 0.1), 0.5, 1.4)
    lines = _contours(study) * 0.5
    tint = np.ones(3, np.float32)
    if palette is not None:
        hue = absorbance(saturated(colour, 1.3)) + 0.02
        tint = hue / hue.mean(axis=2, keepdims=True)
        shade = np.maximum(shade, 0.7 * np.minimum(hue.mean(axis=2), 1.2))
    tone, drawn, goal = (each[..., None] * tint for each in (shade, lines, shade + lines))
    middle, fine = study.directions(4), study.directions(1.2)
    # Each region is hatched at a slant of its own.
    slant = (_HATCHING_ANGLE + 0.25 * np.sin(study.regions.labels * 2.4)).astype(np.float32)
    passes = [
        _lines(0, 16, drawn * 0.8, fine, (0.9, 1.3), (14, 60)),
        _masses(1, 7, tone * 0.45, slant, (12, 26), (1.6, 3.5), 0.15, 0.08, blend=0.75),
        _form(2, 15, tone * 0.75, slant + 0.3, (7, 16), (2, 5), 0.15, 0.1, blend=0.25),
        _form(3, 27, tone, middle, (3.5, 9), (2, 7), 0.3, 0.25, blend=0.3),
        _form(4, 35, goal, fine, (0.9, 2.2), (5, 30), 0.4, blend=0.15),
    ]
    return Recipe((0.92, 0.91, 0.885), passes, strongest=0.9, paints=_GRAPHITE)


def pastel(study: Study, palette: Floats | None) -> Recipe:
    """Dark to light: deep masses rubbed in with the side of the stick, then open, paler strokes."""
    simple = _exposed((study.picture + study.regions.masses) / 2, 0.5)
    goal = _broken(study, saturated(simple, 1.15), 0.03)
    goal = goal * 0.95 + (1 - grey_of(goal)[..., None]) ** 2 * _PASTEL_SHADOW
    paper = _nearest(0.5 * goal.mean(axis=(0, 1)) + 0.5 * _PASTEL_PAPER, palette)
    deep, pale = saturated(goal, 1.15) * 0.87, np.minimum(goal * 1.1 + 0.03, 1)
    drawn = goal + _contours(study)[..., None] * 0.45 * (_UMBER * 0.6 - goal)
    broad, middle, fine = study.directions(7, 0.3), study.directions(3), study.directions(1.5)
    slant = _HATCHING_ANGLE + 0.25 * study.wander(60, 1)
    passes = [
        _lines(0, 2, _outlined(study, paper), middle, (1.5, 2.5), (10, 36)),
        _masses(1, 11, deep, broad, (16, 30), (1.5, 4), covers=True, blend=1.0, scatter=0.03),
        _form(2, 20, goal, middle, (6, 16), (2, 5), load=0.72, blend=0.75, scatter=0.03),
        _form(3, 12, pale, slant, (8, 16), (2.5, 5), 0.3, 0.1, load=0.52, blend=0.1, scatter=0.06),
        _form(4, 20, goal, middle, (4, 9), (2.5, 7), load=0.68, blend=0.4, scatter=0.045),
        _form(5, 35, drawn, fine, (1.9, 4), (3.5, 20), load=0.7, blend=0.25, scatter=0.04),
    ]
    return Recipe(as_ground(paper), passes, opacity=0.75)


def _contours(study: Study) -> Floats:
    """Thin lines, 0 to 1, on the dark side of each edge between regions."""
    grey = grey_of(study.picture)
    near, far = study.soften(grey, 0.8), study.soften(grey, 2.0)
    ridges = np.clip((far - near) / (far + 0.25) * 16 - 0.08, 0, 1)
    return ridges * np.clip(study.regions.borders * 6, 0.25, 1)


def _outlined(study: Study, ground: Floats) -> Floats:
    return ground + np.clip(study.regions.borders * 4 - 0.5, 0, 1)[..., None] * (_UMBER - ground)


def _drift(study: Study, size: float) -> Floats:
    """Slow swings of hue, between warm and cool and between green and violet."""
    hues = study.wander(size, 2)[..., None] * _WARM + study.wander(size, 3)[..., None] * _GREEN
    colourful = min(1.0, 15 * float(np.ptp(study.picture[::4, ::4], axis=2).mean()))
    return hues * colourful  # a grey picture stays grey


def _broken(study: Study, picture: Floats, amount: float) -> Floats:
    """No painter mixes one colour twice alike, so an even area swings in hue and tone."""
    swing = 0.7 * _drift(study, 30) + study.wander(22, 4)[..., None]
    return np.clip(picture + amount * swing * (0.2 + 3.2 * picture * (1 - picture)), 0, 1)


def _exposed(picture: Floats, key: float) -> Floats:
    """Lift a dark picture most of the way to a mean tone of `key`: light comes from the paper."""
    brightest = max(float(np.percentile(picture[::4, ::4], 99)), 0.7)
    picture = np.minimum(picture / brightest, 1)
    gamma = np.log(key) / np.log(np.clip(picture.mean(), 0.2, key))
    return saturated(np.asarray(picture ** float(gamma**0.7)), float(gamma**-0.4))


def _nearest(colour: Floats, palette: Floats | None) -> Floats:
    return colour if palette is None else palette[np.square(palette - colour).sum(axis=1).argmin()]
