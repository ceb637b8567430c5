import numpy as np
import pytest

from artjudge.eval.references.held_out import artist_distances
from artjudge.eval.stats.distance import coverage, expected_coverage, kernel_distance, kernel_width

SIZE, WIDTH = 8, 4.0


def sample(random, count, shift=0.0):
    return random.normal(size=(count, SIZE)) + shift * np.eye(SIZE)[0]


def true_distance(shift):
    """The closed form for two unit Gaussians."""
    return 2 * (1 + 4 / WIDTH**2) ** (-SIZE / 2) * (1 - np.exp(-(shift**2) / (WIDTH**2 + 4)))


@pytest.mark.parametrize("shift", [0.0, 1.0, 3.0])
def test_distance_is_unbiased_and_its_interval_covers_at_ten_pictures(shift):
    random, truth = np.random.default_rng(0), true_distance(shift)
    found = [
        kernel_distance(sample(random, 10, shift), sample(random, 60), WIDTH)[0].interval()
        for _ in range(500)
    ]
    values = np.array([estimate.value for estimate in found])
    assert values.mean() == pytest.approx(truth, abs=3 * values.std() / len(values) ** 0.5)
    assert np.mean([estimate.low <= truth <= estimate.high for estimate in found]) >= 0.93


def test_a_set_too_large_for_one_block_is_still_unbiased():
    random = np.random.default_rng(0)
    estimate = kernel_distance(sample(random, 4200, 2), sample(random, 800), WIDTH)[0].interval()
    assert estimate.low < true_distance(2) < estimate.high < estimate.low + 0.04


def test_a_set_is_at_zero_from_itself_once_its_twins_are_left_out():
    features = sample(np.random.default_rng(0), 20)
    assert kernel_distance(features, features, WIDTH)[0].value < -0.01
    distance, _ = kernel_distance(features, features, WIDTH, np.arange(20))
    assert distance.value == pytest.approx(0, abs=1e-12)


def test_coverage_is_as_expected_for_real_works_and_low_for_one_picture_repeated():
    random = np.random.default_rng(0)
    references = sample(random, 200)
    found = np.mean([coverage(sample(random, 40), references)[0] for _ in range(40)])
    assert found == pytest.approx(expected_coverage(40, 200), abs=0.06)
    assert coverage(references[0] + 0.01 * sample(random, 40), references)[0] < found / 4


def test_equal_pictures_leave_a_usable_width_and_interval():
    same = np.ones((5, SIZE))
    assert kernel_distance(same, same, kernel_width(same))[0].interval().value == 0


def test_anchors_are_distances_from_some_artists_to_the_rest():
    random = np.random.default_rng(0)
    artists = np.repeat(np.arange(10), 6)
    features = sample(random, 60) + sample(random, 10)[artists]
    fifth, one = artist_distances(features, artists, WIDTH)
    each = [
        kernel_distance(features[artists == n], features[artists != n], WIDTH)[0].value
        for n in range(10)
    ]
    assert one.value == pytest.approx(np.mean(each))
    assert 0 < fifth.value < one.value
    assert artist_distances(features, np.full(60, -1), WIDTH)[1] is None
