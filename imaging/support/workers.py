"""Work on several pictures at once, one to a thread, and hand the results back in order."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Output = TypeVar("Output")

_MOST_WORKERS = 16
_AHEAD = 2  # pictures in hand for each worker, so that memory stays flat


def worker_count() -> int:
    """The cores that this process may use, or `OMP_NUM_THREADS`."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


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


def map_in_order(work: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
    """Lazy in `items`. BLAS keeps to one thread meanwhile, or its threads would crowd ours."""
    workers = worker_count()
    pending: deque[Future[Output]] = deque()
    with _one_blas_thread, ThreadPoolExecutor(workers) as pool:
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > _AHEAD * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
