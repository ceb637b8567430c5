"""How a painter goes about a picture in each medium: what to aim for, with which brushes."""

from __future__ import annotations

import numpy as np

from artjudge.painter.colour import absorbance, as_ground, saturated
from artjudge.painter.passes import Pass, Recipe, Role
from artjudge.painter.plan import Floats
from artjudge.painter.study import Study, grey_of

_GRAPHITE = np.array([[0.2, 0.2, 0.21]], np.float32)
_PASTEL_PAPER = np.array([0.5, 0.44, 0.38], np.float32)
_UMBER = np.array([0.25, 0.16, 0.1], np.float32)


def oil(study: Study, palette: Floats | None) -> Recipe:
    """Lines in umber on a toned canvas, the masses, a full coat, then ever smaller touches."""
    picture = study.picture
    tone = _nearest(picture.mean(axis=(0, 1)), palette)
    lines = np.clip(study.regions.borders * 4 - 0.5, 0, 1)[..., None]
    broad, middle, fine = (study.directions(radius) for radius in (7, 3, 1))
    form = Role.FORM
    passes = [
        Pass(Role.LINES, 0, 1.5, tone + lines * (_UMBER - tone), middle, (2, 3), (8, 30)),
        Pass(Role.MASSES, 1, 4, study.regions.masses, broad, (20, 44), (1.5, 4), covers=True),
        Pass(
            form,
            2,
            20,
            picture,
            broad,
            (8, 17),
            (2, 4),
            covers=True,
            load=0.8,
            blend=0.7,
            scatter=0.022,
        ),
        Pass(form, 3, 25, picture, middle, (5, 11), (1.8, 5), load=0.65, blend=0.6, scatter=0.02),
        Pass(form, 4, 28, picture, fine, (3.2, 7), (1.5, 6), load=0.7, blend=0.4, scatter=0.02),
        Pass(form, 5, 22, picture, fine, (2, 4.5), (1.3, 8), load=0.85, blend=0.2, scatter=0.015),
    ]
    return Recipe(as_ground(tone), passes, fills_voids=True)


def watercolor(study: Study, palette: Floats | None) -> Recipe:
    """A pencil outline, then washes from light to dark around whites that are left as paper."""
    simple = saturated((study.regions.masses + study.picture) / 2, 1.2)
    light = np.minimum(_exposed(simple, 0.62) * 1.06, 1)
    goal = np.minimum(absorbance(light) * 1.1, 2.4)
    depth = goal.mean(axis=2, keepdims=True) + 1e-6
    broad, middle, fine = (study.directions(radius) for radius in (7, 3, 1))

    def wash(start: float, end: float) -> Floats:
        return np.where(depth > start, goal * np.minimum(1, end / depth), 0).astype(np.float32)

    first, second, third = wash(0.07, 0.26), wash(0.36, 0.62), wash(0.76, 1.2)
    lines = np.clip(study.regions.borders * 4 - 0.5, 0, 1)[..., None] * np.full(3, 0.3, np.float32)
    form = Role.FORM
    passes = [
        Pass(Role.LINES, 0, 4, lines, fine, (0.8, 1.0), (14, 50)),
        Pass(
            Role.MASSES,
            1,
            5,
            first,
            broad,
            (14, 44),
            (1.5, 4),
            covers=True,
            blend=0.95,
            scatter=0.1,
        ),
        Pass(Role.MASSES, 1, 9, first, middle, (3.5, 14), (1.3, 6), blend=0.95, scatter=0.1),
        Pass(form, 2, 7, second, broad, (10, 30), (1.5, 4), covers=True, blend=0.65, scatter=0.1),
        Pass(form, 2, 16, second, middle, (3, 11), (1.3, 6), blend=0.65, scatter=0.1),
        Pass(form, 3, 7, third, middle, (7, 22), (1.5, 4), covers=True, blend=0.5, scatter=0.1),
        Pass(form, 3, 16, third, fine, (2.5, 8), (1.3, 6), blend=0.5, scatter=0.1),
        Pass(form, 4, 10, goal, middle, (4, 16), (1.5, 6), blend=0.3, scatter=0.08),
        Pass(form, 4, 16, goal, fine, (1.4, 5), (1.5, 12), blend=0.3, scatter=0.08),
    ]
    return Recipe((0.975, 0.965, 0.935), passes, strongest=2.0)


def pencil(study: Study, palette: Floats | None) -> Recipe:
    """Outlines, rubbed tone, hatching and cross-hatching, and last the darkest accents."""
    colour = _exposed(study.picture, 0.66)
    grey = grey_of(colour)
    # A draughtsman draws contrasts, and lets wide even areas fade toward the paper.
    relative = grey / (0.55 + 0.45 * study.soften(grey, 30)) * 1.02
    shade = absorbance(np.minimum(relative, 1))
    near, far = study.soften(grey, 0.7), study.soften(grey, 1.8)
    lines = np.clip((far - near) / (far + 0.25) * 11 - 0.08, 0, 0.8)
    tint = np.ones(3, np.float32)
    if palette is not None:
        hue = absorbance(saturated(colour, 1.3)) + 0.02
        tint = hue / hue.mean(axis=2, keepdims=True)
    tone, drawn, goal = (each[..., None] * tint for each in (shade, lines, shade + lines))
    middle, fine = study.directions(4), study.directions(0.8)
    slant = np.full_like(fine, -0.95)
    form = Role.FORM
    passes = [
        Pass(Role.LINES, 0, 12, drawn * 0.8, fine, (0.9, 1.4), (12, 50)),
        Pass(Role.MASSES, 1, 8, tone * 0.45, slant, (12, 26), (1.4, 3), 0.15, 0.08, blend=0.6),
        Pass(form, 2, 16, tone * 0.7, slant + 0.25, (7, 16), (1.6, 4), 0.15, 0.1, blend=0.2),
        Pass(form, 3, 24, tone * 0.95, middle, (3.5, 10), (2, 6), 0.3, 0.25, blend=0.2),
        Pass(form, 4, 40, goal, fine, (1.0, 2.6), (3, 24), 0.4, blend=0.1),
    ]
    return Recipe((0.93, 0.92, 0.895), passes, strongest=1.1, paints=_GRAPHITE)


def pastel(study: Study, palette: Floats | None) -> Recipe:
    """Charcoal lines, masses rubbed in with the side of the stick, then open strokes over them."""
    goal = saturated(_exposed(study.picture, 0.52), 1.2)
    paper = _nearest(0.25 * goal.mean(axis=(0, 1)) + 0.75 * _PASTEL_PAPER, palette)
    lines = np.clip(study.regions.borders * 4 - 0.5, 0, 1)[..., None]
    broad, middle, fine = (study.directions(radius) for radius in (7, 3, 1))
    slant = np.full_like(fine, -0.95)
    form = Role.FORM
    passes = [
        Pass(Role.LINES, 0, 2, paper + lines * (_UMBER - paper), middle, (1.5, 2.5), (10, 36)),
        Pass(
            Role.MASSES,
            1,
            7,
            goal,
            broad,
            (14, 28),
            (1.5, 4),
            covers=True,
            load=0.85,
            blend=0.75,
            scatter=0.02,
        ),
        Pass(
            form,
            2,
            20,
            goal,
            slant,
            (7, 13),
            (2, 4),
            0.3,
            0.1,
            covers=True,
            load=0.66,
            blend=0.3,
            scatter=0.04,
        ),
        Pass(form, 3, 26, goal, middle, (4, 9), (2, 6), load=0.8, blend=0.25, scatter=0.035),
        Pass(form, 4, 45, goal, fine, (1.7, 4), (2, 14), load=0.9, scatter=0.03),
    ]
    return Recipe(as_ground(paper), passes, opacity=0.85)


def _exposed(picture: Floats, key: float) -> Floats:
    """Lift a dark picture most of the way to a mean tone of `key`: light comes from the paper."""
    brightest = max(float(np.percentile(picture[::4, ::4], 99)), 0.7)
    picture = np.minimum(picture / brightest, 1)
    value = picture.max(axis=2, keepdims=True) + 1e-3
    gamma = np.log(key) / np.log(np.clip(picture.mean(), 0.2, key))
    return np.asarray(np.minimum(picture * value ** (gamma**0.7 - 1), 1), np.float32)


def _nearest(colour: Floats, palette: Floats | None) -> Floats:
    return colour if palette is None else palette[np.square(palette - colour).sum(axis=1).argmin()]
