import numpy as np
import pytest
from skimage import data

from artjudge.painter.analysis.colour import OIL_TEMPERATURE, temperature, warmed
from artjudge.painter.analysis.density import draw_anchors, gmm_density, gradient_density
from artjudge.painter.analysis.image_analysis import ImageAnalysis, working_copy


def half_turn_apart(first, second):
    return np.abs(np.angle(np.exp(2j * (first - second)))) / 2


@pytest.mark.parametrize("angle", [0.0, 0.6, 2.0])
def test_an_edges_direction_spreads_into_the_flat_areas_beside_it(angle):
    rows, columns = np.mgrid[-224:224, -224:224]
    side = np.clip(rows * np.cos(angle) - columns * np.sin(angle), 0, 1).astype(np.float32)
    analysis = ImageAnalysis(np.dstack([side] * 3), 0)
    assert np.percentile(half_turn_apart(analysis.directions(1), angle), 90) < 0.15


def test_mean_shift_finds_the_disc_through_noise(disc):
    pixels, _ = disc
    noisy = np.clip(pixels + np.random.default_rng(0).normal(0, 6, pixels.shape), 0, 255)
    regions = ImageAnalysis(working_copy(noisy.astype(np.uint8), 100), 0).regions
    inside, outside = np.s_[150:240, 210:300], np.s_[:50]
    assert len(set(regions.labels[inside].flat)) == len(set(regions.labels[outside].flat)) == 1
    assert regions.labels[inside][0, 0] != regions.labels[0, 0]
    assert regions.masses[inside].std(axis=(0, 1)).max() < 2 / 255


def test_gradient_density_marks_edges_and_gmm_marks_common_tones():
    grey = np.full((40, 40), 0.2, np.float32)
    grey[:, 32:] = 0.9
    edges, tones = gradient_density(grey), gmm_density(grey)
    assert set(np.nonzero(edges > 0.5)[1]) == {31, 32}
    assert tones[0, 5] > 2 * tones[0, 37]


@pytest.mark.parametrize(("p_max", "expected"), [(1, 10 / 11), (0.2, 2 / 3), (0.05, 1 / 2)])
def test_p_max_is_a_ceiling_on_the_sampling_probability(p_max, expected):
    weights = np.repeat(np.float32([[1, 0.1, 0]]), 50, axis=0)
    columns = draw_anchors(weights, 5000, p_max, np.random.default_rng(0))[:, 0]
    assert np.mean(columns == 0) == pytest.approx(expected, abs=0.02)
    assert 2 not in columns


@pytest.mark.parametrize(("colour", "expected"), [((1, 0.5, 0), 1), ((0, 0, 1), -1), ((1,) * 3, 0)])
def test_orange_and_blue_are_the_poles_of_temperature(colour, expected):
    assert temperature(np.float32([[colour]])) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("photograph", [data.rocket, data.coffee], ids=["cold", "hot"])
def test_warmth_moves_toward_real_oils_from_either_side(photograph):
    picture = photograph().astype(np.float32) / 255
    halfway = (temperature(picture) + OIL_TEMPERATURE) / 2
    assert temperature(warmed(picture, 0.5)) == pytest.approx(halfway, abs=0.02)
    assert warmed(picture, 0) is picture
