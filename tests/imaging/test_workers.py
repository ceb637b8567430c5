import itertools
import time

from threadpoolctl import threadpool_info

from artjudge.imaging.support.workers import map_in_order


def test_results_keep_their_order_and_an_endless_input_is_read_lazily(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    before = threadpool_info()

    def slow_first(number):
        time.sleep(0.02 * (number % 3 == 0))
        return number

    numbers = itertools.count()
    results = map_in_order(slow_first, numbers)
    assert list(itertools.islice(results, 10)) == list(range(10))
    results.close()
    assert next(numbers) < 20
    assert threadpool_info() == before
