"""How a painter goes about a picture in each medium: what to aim for, with which brushes."""

from __future__ import annotations

import numpy as np

from artjudge.painter.colour import as_ground
from artjudge.painter.passes import Pass, Recipe, Role
from artjudge.painter.plan import Floats
from artjudge.painter.study import Study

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


def _nearest(colour: Floats, palette: Floats | None) -> Floats:
    return colour if palette is None else palette[np.square(palette - colour).sum(axis=1).argmin()]
