import itertools
import time

import numpy as np  # noqa: F401 - loads BLAS
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from artjudge.imaging.support.workers import map_in_order


def test_results_keep_their_order_and_an_endless_input_is_read_lazily(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")

    def slow_first(number):
        time.sleep(0.02 * (number % 3 == 0))
        return number

    numbers = itertools.count()
    results = map_in_order(slow_first, numbers)
    assert list(itertools.islice(results, 10)) == list(range(10))
    results.close()
    assert next(numbers) < 20


def blas_threads(_=None):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_has_one_thread_until_the_last_of_overlapping_calls_ends():
    # Set here, since the suite itself runs with one thread. Some builds can have no more.
    with threadpool_limits(3, "blas"):
        if 3 not in (hosts := blas_threads()):
            pytest.skip("this BLAS has no threads to limit")
        first, second = (map_in_order(blas_threads, range(99)) for _ in range(2))
        assert next(first) == next(second) == {1}
        first.close()
        assert list(second)[-1] == {1}
        assert blas_threads() == hosts
        with pytest.raises(ZeroDivisionError):
            list(map_in_order(lambda number: 1 / number, [0]))
        assert blas_threads() == hosts
