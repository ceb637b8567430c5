import numpy as np
import pytest

from artjudge.eval.stats.intervals import LEVEL, paired_difference
from artjudge.eval.stats.seeds import SeedVariance, with_seeds


def share_called_different(seeds, seed_deviation, gap=0.0, draws=800):
    random, found = np.random.default_rng(0), 0
    for _ in range(draws):
        ours, theirs = (
            random.normal(size=(count, 20)) + seed_deviation * random.normal(size=(count, 1))
            for count in seeds
        )
        over_sources = paired_difference(ours.mean(axis=0) - theirs.mean(axis=0) + gap)
        variances = [SeedVariance.of(ours), SeedVariance.of(theirs)]
        found += with_seeds(over_sources, variances, LEVEL).excludes_zero
    return found / draws


@pytest.mark.parametrize("seeds", [(2, 2), (3, 3), (3, 1)])
@pytest.mark.parametrize("seed_deviation", [0, 0.3, 3])
def test_equal_methods_are_seldom_called_different(seeds, seed_deviation):
    assert share_called_different(seeds, seed_deviation) < 0.065  # 5%, and two standard errors


def test_single_runs_differ_by_their_seeds_and_a_real_gap_is_found():
    assert share_called_different((1, 1), 1, draws=100) > 0.4
    assert share_called_different((3, 3), 0.3, gap=1.5, draws=100) > 0.7


def test_seeds_of_different_sources_still_vary():
    values = np.array([[1, 1, np.nan, np.nan], [np.nan, np.nan, 3, 3]])
    assert SeedVariance.of(values) == SeedVariance(2, 1, 0)
