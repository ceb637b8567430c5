"""Choose where a backbone runs, without importing torch on a machine that has no GPU."""

from __future__ import annotations

import ctypes
import platform
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from artjudge.imaging.support.errors import UsageError

AUTO = "auto"
"""The default of every `device=` and `--device`."""

_TORCH = threading.RLock()


def resolve_device(device: str) -> str:
    """`cpu`, `cuda:N` or `mps`. `auto` takes a GPU only if torch can compute on it.

    `cuda` is the calling thread's current GPU: in another thread it would mean GPU 0.
    """
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise UsageError(f"Unknown device {device!r}. Use auto, cpu, cuda, cuda:N or mps.")
    if device == AUTO:
        gpu = likely_gpu()
        return _numbered(gpu) if gpu and not _failure(gpu) else "cpu"
    if device != "cpu" and (failure := _failure(device)):
        raise UsageError(f"torch cannot use the device {device} ({failure}). Use --device cpu.")
    return _numbered(device)


@contextmanager
def one_torch_call() -> Iterator[None]:
    """Make threads take turns at torch, without the host's autocast or lowered precision.

    torch spreads one call over the cores itself, and two at once can abort a process on MPS.
    """
    import torch

    with _TORCH, without_autocast(), ExitStack() as restore:

        def override(settings: object, name: str, value: object) -> None:
            restore.callback(setattr, settings, name, getattr(settings, name))
            setattr(settings, name, value)

        # torch refuses to read its older settings once the host has used the newer, finer ones.
        backends: Any = torch.backends
        try:
            if (precision := torch.get_float32_matmul_precision()) != "highest":
                torch.set_float32_matmul_precision("highest")
                restore.callback(torch.set_float32_matmul_precision, precision)
        except RuntimeError:
            for settings in (backends.cuda.matmul, backends.mkldnn.matmul):
                override(settings, "fp32_precision", "ieee")
        try:
            override(backends.cudnn, "allow_tf32", False)  # on by default, with float16's digits
        except RuntimeError:
            override(backends.cudnn.conv, "fp32_precision", "ieee")
        override(backends.cudnn, "benchmark", False)  # which picks kernels by their timing
        yield


@contextmanager
def without_autocast() -> Iterator[None]:
    import torch

    with ExitStack() as contexts:
        for device in ("cpu", "cuda", "mps"):
            if torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device):
                contexts.enter_context(torch.autocast(device, enabled=False))
        yield


@contextmanager
def building_network() -> Iterator[None]:
    """Build in float32 on the CPU, whatever the host's defaults, and keep its random state."""
    import torch

    with one_torch_call(), torch.random.fork_rng(devices=[]), torch.device("cpu"):
        hosts_dtype = torch.get_default_dtype()
        torch.set_default_dtype(torch.float32)
        try:
            yield
        finally:
            torch.set_default_dtype(hosts_dtype)


def _numbered(device: str) -> str:
    return f"cuda:{sys.modules['torch'].cuda.current_device()}" if device == "cuda" else device


def likely_gpu() -> str | None:
    """The kind of GPU that the machine seems to have, found without importing torch."""
    if sys.platform == "darwin":
        return "mps" if platform.machine() == "arm64" else None
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    return "cuda" if driver.cuInit(0) == 0 else None


@cache
def _failure(device: str) -> str | None:
    """torch lists a card even when the driver is too old or it has no kernels for it: so try."""
    import torch

    try:
        with _TORCH, warnings.catch_warnings(action="ignore"):
            ones = torch.ones(8, 8, 8, 8, dtype=torch.float16, device=device)
            (torch.conv2d(ones, ones) + ones @ ones).sum().item()
    except Exception as error:  # each backend raises its own, down to AssertionError
        return str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return None
