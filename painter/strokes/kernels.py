"""The decorators of the hot loops, which numba compiles."""

import hashlib
import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

_jit: Any = partial(numba.njit, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)
_STROKES = Path(__file__).parent


def compiled(function: _Function) -> _Function:
    """A loop that Python calls. It is kept on disk, where there is a place to write it."""
    # Numba watches only a function's own file, and would miss a change in a helper or a constant.
    # It names the cached file after the function, so the name gets a digest of those files too.
    files = _imported_files(function.__globals__, set()) | set(_STROKES.glob("*.py"))
    sources = b"".join(path.read_bytes() for path in sorted(files))
    function.__qualname__ += f"_{hashlib.sha256(sources).hexdigest()[:8]}"
    try:
        return _jit(cache=True, nogil=True)(function)
    except RuntimeError:
        return _jit(nogil=True)(function)


def awaits_caching(loop: Any) -> bool:
    """Whether a `compiled` loop is neither in memory nor on disk, and could be kept on disk."""
    folder = loop.stats.cache_path
    return bool(
        folder and not loop.signatures and not any(Path(folder).glob(f"*{loop.__qualname__}*"))
    )


def helper(function: _Function) -> _Function:
    """A part of such a loop, which Python cannot call, and which may not allocate an array.

    Without a wrapper and reference counting, it compiles much faster.
    """
    return _jit(forceinline=True, no_cpython_wrapper=True, _nrt=False)(function)


def _imported_files(namespace: dict[str, Any], found: set[Path]) -> set[Path]:
    """Adds the file of a painter's module to `found`, with those that it imports, at any depth."""
    file = namespace.get("__file__") or ""
    if file.startswith(str(_STROKES.parent)) and Path(file) not in found:
        found.add(Path(file))
        for value in namespace.values():
            if module := inspect.getmodule(value):
                _imported_files(vars(module), found)
    return found


@helper
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
