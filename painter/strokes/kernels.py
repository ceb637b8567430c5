"""The decorators of the hot loops, which numba compiles."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

_jit: Any = partial(numba.njit, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)
_sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
_VERSION = hashlib.sha256(b"".join(_sources)).hexdigest()[:8]


def compiled(function: _Function) -> _Function:
    """A loop that Python calls. It is kept on disk, where there is a place to write it."""
    # Numba watches only a function's own file, and would miss a change in a helper or a constant.
    # It names the cached file after the function, so each version of the painter gets its own.
    function.__qualname__ += f"_{_VERSION}"
    try:
        return _jit(cache=True, nogil=True)(function)
    except RuntimeError:
        return _jit(nogil=True)(function)


def helper(function: _Function) -> _Function:
    """A part of such a loop, which Python cannot call. That saves a third of the compiling."""
    return _jit(forceinline=True, no_cpython_wrapper=True)(function)


@helper
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
