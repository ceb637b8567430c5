"""Shorten a first run by compiling on two cores.

Numba compiles one function at a time in a process. So a second process compiles the renderer into
the cache on disk, while this one plans the painting and compiles what that needs.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from artjudge.imaging.support.workers import worker_count
from artjudge.painter.planners import stroke_search
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.kernels import awaits_caching
from artjudge.painter.strokes.plan import FIELDS, LENGTH, TOOL, WIDTH, Plan, Tool
from artjudge.painter.styles.schema import Style

_START = f"import gc, sys; gc.disable(); from {__name__} import try_tools; try_tools(*sys.argv[1:])"


@contextmanager
def compiling_renderer(medium: str, style: Style) -> Iterator[Callable[[], object]]:
    """Yields a function to call before rendering, which waits for the second process.

    There is none on one core, once the loops are cached, or where they cannot be.
    """
    if (
        worker_count() < 2
        or getattr(sys, "frozen", False)
        or not awaits_caching(stroke_search.try_and_lay)
    ):
        yield lambda: None
        return
    tools = sorted({settings.tool for settings in style.passes.values()})
    # If that process fails, the renderer is compiled here when it is first called.
    command = [sys.executable, "-P", "-c", _START, medium, *tools]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.wait
        finally:
            process.kill()  # numba writes each file of its cache whole or not at all


def try_tools(medium: str, *tools: str) -> None:
    """Render one stroke of each tool, which compiles their loops."""
    strokes = np.zeros((len(tools), len(FIELDS)))
    strokes[:, [LENGTH, WIDTH]], strokes[:, TOOL] = 1, [Tool[tool.upper()] for tool in tools]
    render(Plan(medium, (8, 8), (1.0, 1.0, 1.0), BRUSHES["bristle"], strokes, 0))
