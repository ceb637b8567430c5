"""Choose where a backbone runs, without importing torch on a machine that has no GPU."""

from __future__ import annotations

import ctypes
import platform
import re
import sys
import warnings
from functools import cache

from artjudge.imaging.support.errors import UsageError

AUTO = "auto"
"""The default of every `device=` and `--device`."""


@cache
def resolve_device(device: str) -> str:
    """`cpu`, `cuda`, `cuda:N` or `mps`. `auto` takes a GPU only if torch can compute on it."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise UsageError(f"Unknown device {device!r}. Use auto, cpu, cuda, cuda:N or mps.")
    if device == AUTO:
        gpu = _likely_gpu()
        return gpu if gpu and not _failure(gpu) else "cpu"
    if device != "cpu" and (failure := _failure(device)):
        raise UsageError(f"torch cannot use the device {device} ({failure}). Use --device cpu.")
    return device


def _likely_gpu() -> str | None:
    if sys.platform == "darwin":
        return "mps" if platform.machine() == "arm64" else None
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    return "cuda" if driver.cuInit(0) == 0 else None


def _failure(device: str) -> str | None:
    """torch lists a card even when the driver is too old or it has no kernels for it: so try."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(8, 8, 8, 8, dtype=torch.float16, device=device)
            (torch.conv2d(ones, ones) + ones @ ones).sum().item()
    except Exception as error:  # each backend raises its own, down to AssertionError
        return str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return None
