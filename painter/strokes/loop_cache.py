"""Numba's cache on disk, keyed by all the code that a loop is made of, and quick to load from.

Numba's own key is the date of the loop's file. That misses a change to a helper or a constant in
another file, and compiles again after a change to a comment.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from numba.core.types import NamedTuple, NamedUniTuple


class LoopCache(FunctionCache):
    """The cache of one compiled loop. Raises RuntimeError if no folder for it can be written."""

    def __init__(self, loop: Any) -> None:
        super().__init__(loop.py_func)
        self._loop = loop

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba calls this before it compiles, and saves the result to the same file."""
        digest = _digest(self._loop, sys.version, *signature)
        name = f"{self._py_func.__name__.strip('<>')}-{digest}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, source_stamp=None)
        # Numba would import all of its compiler here, and SciPy. Machine code needs neither.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def _digest(*values: object) -> str:
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        text = repr([list(_parts(value, (), set())) for value in values])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _parts(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """What `value` contributes to machine code. `names` are those that the code using it holds."""
    if isinstance(value, Dispatcher):
        function = value.py_func
        yield function.__qualname__
        if value not in seen:
            seen.add(value)
            yield sorted(value.targetoptions.items()), function.__defaults__
            yield from _code_parts(function.__code__, function, seen)
            for cell in function.__closure__ or ():
                yield from _parts(cell.cell_contents, function.__code__.co_names, seen)
    elif isinstance(value, (ModuleType, type)):
        yield value.__name__
        if (value, names) not in seen:
            seen.add((value, names))
            for name in (*names, "_fields", "_field_defaults"):
                if name in vars(value):
                    yield from _parts(getattr(value, name), names, seen)
    elif isinstance(value, (NamedTuple, NamedUniTuple)):  # the type of an argument
        for field, kind in zip(value.fields, value.types, strict=True):
            yield field, list(_parts(kind, (), seen))
    else:
        yield getattr(value, "__name__", value)  # a library's function, or a constant


def _code_parts(code: CodeType, function: Any, seen: set[object]) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_parts(constant, function, seen)
        elif constant is not function.__doc__:
            yield constant
    for name in code.co_names:
        if name in function.__globals__:
            yield from _parts(function.__globals__[name], code.co_names, seen)
