"""Shorten a first run by compiling on two cores.

Numba compiles one function at a time in a process. So a second process compiles the renderer into
the cache on disk, while this one plans the painting and compiles what that needs.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from artjudge.imaging.support.workers import worker_count
from artjudge.painter.render import render
from artjudge.painter.strokes.brushes import BRUSHES
from artjudge.painter.strokes.kernels import cache_folder
from artjudge.painter.strokes.plan import FIELDS, LENGTH, TOOL, WIDTH, Plan, Tool
from artjudge.painter.styles.schema import Style

_START = f"import gc, sys; gc.disable(); from {__name__} import try_tools; try_tools(*sys.argv[1:])"


@contextmanager
def compiling_renderer(medium: str, style: Style) -> Iterator[Callable[[], object]]:
    """Yields a function to call before rendering, which waits for the second process.

    There is none on one core, where loops cannot be cached, or after a first run in this medium.
    """
    done = None if worker_count() < 2 or getattr(sys, "frozen", False) else _marker(medium)
    if not done or done.exists():
        yield lambda: None
        return
    tools = sorted({settings.tool for settings in style.passes.values()})
    # If that process fails, the renderer is compiled here when it is first called.
    command = [sys.executable, "-P", "-c", _START, medium, *tools]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.wait
            if process.poll() is not None:
                with suppress(OSError):
                    done.touch()
        finally:
            process.kill()  # numba writes each file of its cache whole or not at all


def _marker(medium: str) -> Path | None:
    """The file which says that this installation has compiled the medium's renderer."""
    folder, installed = cache_folder(), Path(__file__).stat().st_mtime_ns
    return folder and folder / f"{medium}-{sys.implementation.cache_tag}-{installed}.compiled"


def try_tools(medium: str, *tools: str) -> None:
    """Render one stroke of each tool, which compiles their loops."""
    strokes = np.zeros((len(tools), len(FIELDS)))
    strokes[:, [LENGTH, WIDTH]], strokes[:, TOOL] = 1, [Tool[tool.upper()] for tool in tools]
    render(Plan(medium, (8, 8), (1.0, 1.0, 1.0), BRUSHES["bristle"], strokes, 0))
