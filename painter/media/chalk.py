"""Soft pastel on toned paper: chalk breaks on the tooth, and a finger rubs it into the hollows."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from artjudge.painter.media import points
from artjudge.painter.media.grain import noise, sheet_of
from artjudge.painter.media.pigments import blend
from artjudge.painter.media.points import Point
from artjudge.painter.media.surface import Band, Surface, Tools, by_tool
from artjudge.painter.strokes import footprint
from artjudge.painter.strokes.kernels import clamp, compiled
from artjudge.painter.strokes.plan import BLEND, LOAD, RED, WIDTH, Floats, Strokes, Tool

_END_OF_STICK = Point(tip=2.0, widest=4.0, spacing=4.2, grain=1.4, opaque=True)


class TonedPaper(Surface):
    def prepare(self) -> None:
        self.chalk = np.tile(self.ground, (*self.shape, 1))
        self.tooth = 0.7 * sheet_of(self.noise[1], self.shape, self.zoom, (1.8, 1.5))
        self.tooth += 0.7 * sheet_of(self.noise[0], self.shape, self.zoom, (1.0, 1.0))

    def lay(self, strokes: Strokes) -> None:
        for tool, run in by_tool(strokes):
            if tool in (Tool.POINT, Tool.PEN):
                self.in_bands(points.draw, self.chalk, self.tooth, run, _END_OF_STICK, self.tools)
            else:
                self.in_bands(_drag, self.chalk, self.tooth, run, tool is Tool.STUMP, self.tools)

    def view(self) -> NDArray[np.uint8]:
        """Dust scatters light, so nothing is quite black."""
        # Nor does it fill the deepest pits, where the paper shows.
        pits = np.clip(-0.07 * self.tooth, 0, 0.2)[..., None]
        picture = self.ground - self.chalk
        picture *= pits
        picture += self.chalk
        picture *= 245
        picture += (8 + 2 * self.tooth)[..., None]
        return picture.clip(0, 255, out=picture).astype(np.uint8)


@compiled
def _drag(
    chalk: Floats, tooth: Floats, strokes: Strokes, rubbed: bool, tools: Tools, band: Band
) -> None:
    """The side of the stick. What is `rubbed` fills the hollows, and mixes with what lies there."""
    zoom, outline, templates, table, rough = tools
    for index in range(len(strokes)):
        stroke = strokes[index]
        crumble = (0.5 + (0.3 if rubbed else 0.09) * stroke[WIDTH] * rough) * zoom
        frame = footprint.frame_of(stroke, zoom, crumble + 1)
        origin = frame.grain * 0.37
        force = stroke[LOAD] * (1 + 0.12 * noise(table, origin, 5.0))
        # One end of the stick bears down harder, and leaves the crisper edge.
        lean = 0.0 if rubbed else 0.25 * rough * clamp(2 * noise(table, origin, 9.0), -1.0, 1.0)
        bite = 0.1 if rubbed else 0.27 * (1 - 0.7 * stroke[BLEND])
        top, bottom = footprint.rows_in(frame, band)
        for row in range(top, bottom):
            left, right = footprint.columns(frame, row, chalk.shape[1])
            for column in range(left, right):
                along, across = footprint.locate(frame, column, row)
                inside = footprint.depth(frame, outline, along * (1 - 0.1 * rough), across)
                edge = clamp(inside / crumble / 2 + 0.55, 0.0, 1.0) * clamp(
                    (1.12 - abs(along)) * 5, 0.0, 1.0
                )
                if len(templates):
                    edge *= footprint.stencil(frame, templates, along, across)
                if edge == 0:
                    continue
                ahead = along * frame.half_length / zoom
                streak = noise(table, origin + across / zoom * 0.33, origin * 0.61 + ahead * 0.03)
                pressure = (
                    force
                    * edge
                    * (1 + 0.2 * streak - 0.2 * along + lean * across / frame.half_width)
                )
                caught = pressure + bite * tooth[row, column]
                alpha = clamp(caught if rubbed else (caught - 0.5) * 1.5 + 0.5, 0.0, 0.92)
                alpha *= clamp(pressure * 5, 0.0, 1.0)
                for channel in range(3):
                    under, own = chalk[row, column, channel], stroke[RED + channel]
                    beside = under + alpha * (own - under)
                    # Grains that lie side by side mix in the eye; rubbed together, as pigments.
                    mixture = (beside + blend(under, own, alpha)) / 2 if rubbed else beside
                    chalk[row, column, channel] = mixture
