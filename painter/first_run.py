"""Shorten a first run by compiling on two cores.

Numba compiles one function at a time in a process. So a second process compiles the stroke search
into the cache on disk, while this one compiles the analysis and the renderer.
"""

from __future__ import annotations

import subprocess
import sys

import numpy as np

from artjudge.imaging.support.workers import worker_count
from artjudge.painter.analysis.blur import domain_transform
from artjudge.painter.analysis.flow import edge_tangent_flow
from artjudge.painter.planners import stroke_search
from artjudge.painter.planners.stroke_search import BrushParams, StrokeLimits
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.kernels import awaits_caching
from artjudge.painter.strokes.plan import FIELDS, LENGTH, TOOL, WIDTH, Plan, Tool
from artjudge.painter.styles.schema import Style

_BRUSH = BRUSHES["bristle"]


def compile_in_parallel(medium: str, style: Style) -> None:
    """Does nothing on one core, once the loops are cached, or where they cannot be."""
    if (
        worker_count() < 2
        or getattr(sys, "frozen", False)
        or not awaits_caching(stroke_search.place)
    ):
        return
    # If that process fails, the search is compiled here when it is first called.
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        picture = np.zeros((8, 8, 3), np.float32)
        domain_transform(picture, picture, 1.0, 1.0)
        edge_tangent_flow(picture)
        tools = sorted({Tool[settings.tool.upper()] for settings in style.passes.values()})
        strokes = np.zeros((len(tools), len(FIELDS)))
        strokes[:, [LENGTH, WIDTH]], strokes[:, TOOL] = 1, tools
        render(Plan(medium, (8, 8), (1.0, 1.0, 1.0), _BRUSH, strokes, 0))


def _compile_search() -> None:
    """Call each loop on no strokes, with arguments of the planner's types."""
    strokes, variation = np.zeros((0, len(FIELDS))), np.zeros((0, 3))
    sheet = np.zeros((8, 8, 8), np.float32)
    params = BrushParams(1.0, _BRUSH.outline, _BRUSH.templates, variation, False, 1.0, 1.0, 1.0)
    limits = StrokeLimits(1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0)
    stroke_search.guess(strokes, sheet, sheet[0], 1.0, limits)
    expected = stroke_search.energies(strokes, sheet, params, 0.0)
    stroke_search.place(strokes, expected, variation, 0, sheet, params, limits)
    stroke_search.lay(strokes, variation, sheet, params)
    stroke_search.remix(strokes, variation, params)


if __name__ == "__main__":
    _compile_search()
