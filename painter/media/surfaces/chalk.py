"""Soft pastel on toned paper: chalk breaks on the tooth, and a finger rubs it into the hollows."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.media.surfaces import dust
from artjudge.painter.media.surfaces.grain import sheet_of
from artjudge.painter.media.surfaces.sticks import DryMark, drag
from artjudge.painter.media.surfaces.surface import Surface, by_tool
from artjudge.painter.strokes.plan import Strokes, Tool

_SIDE = DryMark(spacing=5, breadth=1.4, softness=0.9, bite=0.26, force=0.75, opaque=True)
_DRY_MARKS = {
    Tool.POINT: _SIDE._replace(spacing=3.2, breadth=1.15),
    Tool.STUMP: _SIDE._replace(spacing=6.5, breadth=1.9, softness=1.0, force=0.85, rubbed=True),
}
_STICKS = {Tool.FLAT: dust.SIDE, Tool.SOFT: dust.TIP, Tool.NIB: dust.LINE}
_FINGER, _SMEAR = 1.5, 2.2  # points: how soft the edge of a rubbed area is, and how far dust moves
_MOST_RUBBED = 0.9


class TonedPaper(Surface):
    def prepare(self) -> None:
        self.chalk = np.tile(self.ground, (*self.shape, 1))
        fine, broad = (sheet_of(self.noise[0], self.shape, self.zoom, (n, n)) for n in (5.0, 19.0))
        self.chalk *= (1 + 0.008 * (fine + broad))[..., None]
        self.tooth = 0.6 * sheet_of(self.noise[1], self.shape, self.zoom, (1.0, 1.0))
        self.tooth += 0.7 * sheet_of(self.noise[0], self.shape, self.zoom, (0.7, 0.7))
        # The lines of the mould that the sheet was laid on.
        self.tooth += 0.5 * sheet_of(self.noise[1], self.shape, self.zoom, (2.6, 0.9))
        self.rubbed = np.zeros(self.shape, np.float32)

    def lay(self, strokes: Strokes) -> None:
        for tool, run in by_tool(strokes):
            if tool in _STICKS:
                sheet = (self.chalk, self.rubbed, self.tooth)
                self.in_bands(dust.drag, *sheet, run, _STICKS[tool], self.params)
            else:
                mark = _DRY_MARKS.get(tool, _SIDE)
                self.in_bands(drag, self.chalk, self.tooth, run, mark, self.params)

    def settle(self) -> None:
        if self.rubbed.any():
            share = np.minimum(blurred(self.rubbed, _FINGER * self.zoom), _MOST_RUBBED)
            smeared = blurred(self.chalk, _SMEAR * self.zoom)
            self.chalk = np.asarray(cv2.blendLinear(smeared, self.chalk, share, 1 - share))
            self.rubbed[:] = 0

    def view(self) -> NDArray[np.uint8]:
        """Dust scatters light, so nothing is quite black."""
        # Nor does it fill the deepest pits, where the paper shows.
        pits = np.clip(-0.06 * self.tooth, 0, 0.2)[..., None]
        picture = self.ground - self.chalk
        picture *= pits
        picture += self.chalk
        picture *= (240 + 4 * self.tooth)[..., None]
        picture += 7
        return picture.clip(0, 255, out=picture).astype(np.uint8)
