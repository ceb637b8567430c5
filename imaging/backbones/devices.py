"""Choose where a backbone runs, without importing torch on a machine that has no GPU."""

from __future__ import annotations

import ctypes
import platform
import re
import sys

from artjudge.imaging.support.errors import UsageError


def stays_on_cpu(device: str) -> bool:
    """Whether that is certain without asking torch."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise UsageError(f"Unknown device {device!r}. Use auto, cpu, cuda, cuda:N or mps.")
    return device == "cpu" or (device == "auto" and not _may_have_gpu())


def resolve_device(device: str) -> str:
    """`cpu`, `cuda`, `cuda:N` or `mps`. `auto` takes a GPU if torch can use one."""
    if stays_on_cpu(device):
        return "cpu"
    import torch

    usable = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    usable = ["cuda"] * bool(usable) + usable + ["mps"] * torch.backends.mps.is_available()
    if device == "auto":
        return usable[0] if usable else "cpu"
    if device not in usable:
        raise UsageError(f"torch finds no device {device} on this machine. Use --device cpu.")
    return device


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)
