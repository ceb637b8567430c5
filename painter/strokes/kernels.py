"""The decorators of the hot loops, which numba compiles."""

import numba

compiled = numba.njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
helper = numba.njit(fastmath=True, error_model="numpy", forceinline=True)


@helper
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
