"""The decorators of the hot loops, which numba compiles.

A first run waits for the compiler, whose time grows with the amount of code. Each call of a helper
is a copy of it. Each array expression, slice assignment and `np.clip` brings a loop of its own, and
each new mix of argument types a second compilation.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba

from artjudge.painter.strokes.loop_cache import LoopCache

_Function = TypeVar("_Function", bound=Callable[..., Any])

_jit: Any = partial(numba.njit, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)


def compiled(function: _Function) -> _Function:
    """A loop that Python calls. It is kept on disk, where there is a place to write it."""
    loop = _jit(nogil=True)(function)
    with suppress(RuntimeError):
        loop._cache = LoopCache(loop)
    return loop


def cache_folder() -> Path | None:
    """Where this package's compiled loops are kept; None if there is no place to write them."""
    with suppress(RuntimeError):
        return Path(LoopCache(clamp).cache_path)
    return None


def helper(function: _Function) -> _Function:
    """A part of such a loop, which Python cannot call, and which may not allocate an array.

    Without a wrapper and reference counting, it compiles much faster.
    """
    return _jit(forceinline=True, no_cpython_wrapper=True, _nrt=False)(function)


@helper
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
