"""Work on several pictures at once, one to a thread, and hand the results back in order."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Output = TypeVar("Output")

_MOST_THREADS = 16
_AHEAD = 2  # pictures in hand for each worker, so that memory stays flat
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def worker_count(most: int = _MOST_THREADS) -> int:
    """`OMP_NUM_THREADS`, or else up to `most` of the cores that this process may use.

    The processes of a distributed run share the cores, though torchrun sets that variable to 1.
    """
    asked, sharing = (_number(name) for name in ("OMP_NUM_THREADS", "LOCAL_WORLD_SIZE"))
    if asked > 1 or (asked and not sharing):
        return asked
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(max((cores or 1) // (sharing or 1), 1), most)


def memory_bytes() -> int | None:
    """This process's share of the memory of the machine or container. None on Windows."""
    if not hasattr(os, "sysconf"):
        return None
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no such limit, or it is "max"
            total = min(total, int(Path(limit).read_bytes()))
    return total // (_number("LOCAL_WORLD_SIZE") or 1)


def _number(variable: str) -> int:
    text = os.environ.get(variable, "")
    return int(text) if text.isdecimal() else 0


class _OneBlasThread:
    """The limit is the whole process's, so the first call in sets it and the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # the collector may close an abandoned call at any moment
        self._calls = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._calls += 1
            if self._calls == 1:
                self._limit.enter_context(threadpool_limits(1, "blas"))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls:
                self._limit.close()


_one_blas_thread = _OneBlasThread()


def map_in_order(
    work: Callable[[Item], Output], items: Iterable[Item], threads: int | None = None
) -> Iterator[Output]:
    """Lazy in `items`. BLAS keeps to one thread meanwhile, or its threads would crowd ours."""
    threads = threads or worker_count()
    with _one_blas_thread, ThreadPoolExecutor(threads) as pool:
        yield from in_order(lambda item: pool.submit(work, item), items, threads)


def in_order(
    submit: Callable[[Item], Future[Output]], items: Iterable[Item], workers: int
) -> Iterator[Output]:
    """Keeps `workers` busy with a few items each. Those not begun are dropped if it is closed."""
    pending: deque[Future[Output]] = deque()
    try:
        for item in items:
            pending.append(submit(item))
            if len(pending) > _AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
