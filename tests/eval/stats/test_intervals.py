from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge.eval.stats.intervals import (
    Estimate,
    difference,
    effective_count,
    holm,
    paired_difference,
    score_interval,
)

scores = st.lists(st.floats(0, 1), min_size=1, max_size=40)


@given(scores)
def test_interval_holds_the_mean_within_the_unit_range_and_mirrors(values):
    estimate, mirrored = score_interval(values), score_interval(1 - np.array(values))
    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert estimate.high - estimate.low > 0.01
    assert estimate.low == pytest.approx(1 - mirrored.high, abs=1e-6)


@pytest.mark.parametrize("shape", [(0.3, 0.3), (1.2, 0.2), (0.1, 2)])
@pytest.mark.parametrize("count", [10, 50])
def test_interval_covers_skewed_scores(shape, count):
    truth = shape[0] / sum(shape)
    estimates = map(score_interval, np.random.default_rng(0).beta(*shape, (1000, count)))
    assert np.mean([estimate.low <= truth <= estimate.high for estimate in estimates]) >= 0.93


def test_one_perfect_picture_proves_little():
    assert score_interval([1.0]).low < 0.1
    assert score_interval([1.0] * 20).low > 0.85


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_copies_never_count_for_more_than_one_picture(groups):
    assert 1 <= effective_count(groups) <= len(set(groups)) + 1e-9
    assert effective_count(groups * 3) == pytest.approx(effective_count(groups))


def test_pairing_finds_a_small_steady_drop_that_whole_sets_hide():
    before = np.linspace(0.1, 0.9, 12)
    assert paired_difference([-0.04] * 12).high < 0
    assert difference(score_interval(before - 0.04), score_interval(before)).high > 0


def test_one_method_is_seldom_called_different_from_itself():
    draws = np.random.default_rng(1).beta(0.8, 0.3, (1000, 2, 10))
    for compare in (
        lambda one, other: paired_difference(one - other),
        lambda *sets: difference(*map(score_interval, sets)),
    ):
        found = [compare(*pair) for pair in draws]
        assert np.mean([estimate.excludes_zero for estimate in found]) <= 0.06


def test_holm_steps_down_and_stops_at_the_first_doubt():
    def decided(*p_values):
        tests = [lambda level, p=p: Estimate(1, (1 - level) - p, 2) for p in p_values]
        return [estimate.excludes_zero for estimate in holm(tests)]

    assert decided(0.04, 0.01, 0.02) == [True, True, True]
    assert decided(0.04, 0.01, 0.03) == [False, True, False]


def test_of_eight_runs_equal_to_their_control_any_is_seldom_called_different():
    draws = np.random.default_rng(0).beta(0.8, 0.3, (1000, 9, 20))
    found = [holm([partial(paired_difference, e - runs[0]) for e in runs[1:]]) for runs in draws]
    assert (
        0.01
        < np.mean([any(estimate.excludes_zero for estimate in family) for family in found])
        <= 0.06
    )
