"""Soft pastel on toned paper: chalk breaks on the tooth, and a finger rubs it into the hollows."""

from __future__ import annotations

from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from artjudge.painter.analysis.blur import blurred
from artjudge.painter.media.surfaces import dust
from artjudge.painter.media.surfaces.grain import sheet_of
from artjudge.painter.media.surfaces.sticks import DryMark, drag
from artjudge.painter.media.surfaces.surface import Surface, by_tool
from artjudge.painter.strokes.plan import Floats, Strokes, Tool

_SIDE = DryMark(spacing=5, breadth=1.4, softness=0.9, bite=0.26, force=0.75, opaque=True)
_DRY_MARKS = {
    Tool.POINT: _SIDE._replace(spacing=3.2, breadth=1.15),
    Tool.STUMP: _SIDE._replace(spacing=6.5, breadth=1.9, softness=1.0, force=0.85, rubbed=True),
}
_STICKS = {Tool.FLAT: dust.SIDE, Tool.SOFT: dust.TIP, Tool.NIB: dust.LINE}
_FINGER, _SMEAR = 1.5, 2.2  # points: how soft the edge of a rubbed area is, and how far dust moves
_MOST_RUBBED, _WIPED = 0.8, 0.12


class TonedPaper(Surface):
    def prepare(self) -> None:
        mottle = self._sheet((1.0, 0, (5.0, 5.0)), (1.0, 0, (19.0, 19.0)))
        self.chalk = np.asarray(
            cv2.transform(mottle, np.outer(self.ground, (0.008, 1))), np.float32
        )
        # The last are the lines of the mould that the sheet was laid on.
        self.tooth = self._sheet((0.6, 1, (1.0, 1.0)), (0.7, 0, (0.7, 0.7)), (0.5, 1, (2.6, 0.9)))
        self.rubbed = np.zeros(self.shape, np.float32)

    def _sheet(self, *grains: tuple[float, int, tuple[float, float]]) -> Floats:
        """A sum of noises, each given as its weight, its plane of the table and its bump's size."""
        total = np.zeros(self.shape, np.float32)
        for weight, plane, bump in grains:
            sheet = sheet_of(self.noise[plane], self.shape, self.zoom, bump)
            cv2.scaleAdd(sheet, weight, total, total)
        return total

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
            shares = blurred(self.rubbed, _FINGER * self.zoom)
            self.in_strips(partial(self._rub, shares, blurred(self.chalk, _SMEAR * self.zoom)))

    def _rub(self, shares: Floats, smeared: Floats, rows: slice) -> None:
        share, chalk = np.minimum(shares[rows], _MOST_RUBBED), self.chalk[rows]
        # A finger wipes the peaks and fills the hollows, so the paper's weave still shows.
        wiped = (self.ground - smeared[rows]) * cv2.merge([_WIPED * self.tooth[rows]] * 3)
        chalk += (smeared[rows] + wiped - chalk) * cv2.merge([share] * 3)
        self.rubbed[rows] = 0

    def view(self) -> NDArray[np.uint8]:
        picture = np.empty(self.chalk.shape, np.uint8)
        self.in_strips(partial(self._light, picture))
        return picture

    def _light(self, picture: NDArray[np.uint8], rows: slice) -> None:
        """Dust scatters light, so nothing is quite black. The paper shows in the deepest pits."""
        chalk, tooth = self.chalk[rows], self.tooth[rows]
        pits = np.clip(-0.06 * tooth, 0, 0.2)
        light = 240 + 4 * tooth
        paper = cv2.transform(pits * light, self.ground[:, None])
        picture[rows] = np.clip(chalk * cv2.merge([(1 - pits) * light] * 3) + paper + 7, 0, 255)
