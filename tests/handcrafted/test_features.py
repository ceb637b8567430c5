import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter
from scipy.stats import norm
from skimage import data
from skimage.feature import graycomatrix, graycoprops

from artjudge.handcrafted.features import FAMILIES, colour_texture_features, traits
from artjudge.handcrafted.normalisation import ProbabilityNormalisation
from artjudge.imaging.patches import cut_patches

PHOTO = cut_patches(data.astronaut()).pixels
GREY = np.repeat(PHOTO[..., 1:2], 3, axis=-1)


def plain(*colour):
    return np.full((4, 224, 224, 3), colour, np.uint8)


def family(patches, name):
    return colour_texture_features(patches)[FAMILIES[name]]


def test_the_families_make_up_the_vector():
    vector = colour_texture_features(PHOTO)
    assert vector.dtype == np.float32
    assert np.array_equal(np.concatenate([vector[part] for part in FAMILIES.values()]), vector)


def test_mirroring_and_the_order_of_patches_change_nothing():
    for other in (PHOTO[:, :, ::-1], cut_patches(data.astronaut()[:, ::-1]).pixels):
        assert colour_texture_features(other) == pytest.approx(colour_texture_features(PHOTO))
        assert traits(other) == pytest.approx(traits(PHOTO))


@given(st.tuples(*[st.sampled_from([0, 1, 128, 255])] * 3))
def test_a_plain_page_has_one_major_colour_and_finite_features(colour):
    assert np.expm1(family(plain(*colour), "major_colours")) == pytest.approx(1)
    assert np.isfinite(colour_texture_features(plain(*colour))).all()
    assert traits(plain(*colour))["texture"] == 0


def test_grey_has_no_channel_differences_and_little_saturation():
    assert family(GREY, "rgb_differences").reshape(3, -1)[:, 0] == pytest.approx(1)
    assert (family(GREY, "saturation_ratios") < family(PHOTO, "saturation_ratios")).all()
    assert family(GREY, "major_colours")[0] < family(PHOTO, "major_colours")[0]


def test_glcm_agrees_with_scikit_image():
    angles = np.radians([0, 90, 45, 135])
    matrix = graycomatrix(GREY[0, ..., 0] // 8, [1], angles, 32, symmetric=True, normed=True)
    names = ["contrast", "homogeneity", "energy", "entropy", "correlation"]
    expected = np.stack([graycoprops(matrix, name)[0] for name in names], axis=1)
    expected[:, 0] = np.log1p(expected[:, 0])
    expected[:, 3] /= np.log(2)
    expected[2:].sort(axis=0)
    assert family(GREY[:1], "glcm")[:20] == pytest.approx(expected.ravel(), rel=1e-5)


def test_traits_are_in_their_units():
    assert traits(plain(200, 100, 100))["saturation"] == pytest.approx(50, abs=0.5)
    assert traits(GREY)["colour_temperature"] == pytest.approx(6500, rel=0.01)
    assert traits(plain(255, 177, 110))["colour_temperature"] == pytest.approx(3000, rel=0.05)
    assert traits(gaussian_filter(PHOTO, (0, 2, 2, 0)))["texture"] < traits(PHOTO)["texture"]


def test_normalisation_gives_the_place_in_the_training_distribution():
    values = np.random.default_rng(0).normal([5, -300, 2], [0.1, 40, 0], (2000, 3))
    fitted = ProbabilityNormalisation.fit(values)
    expected = norm.cdf(values[:, :2], [5, -300], [0.1, 40])
    assert fitted.apply(values)[:, :2] == pytest.approx(expected, abs=0.03)
    assert fitted.apply([1e9, -1e9, 2]).tolist() == [1, 0, 0.5]
