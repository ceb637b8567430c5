"""The keys of a style's tone, each on a picture made for it."""

import numpy as np
import pytest
from skimage.color import rgb2lab

from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.tones import distorted, toned
from artjudge.painter.styles.schema import Tone

LEAF, SEA, GREENISH_GREY = (0.3, 0.55, 0.15), (0.1, 0.5, 0.55), (0.7, 0.75, 0.68)


@pytest.fixture(scope="module")
def stripes():
    """The L*, a* and b* of a leaf, a sea and a wall under these keys."""
    picture = np.float32([[LEAF, SEA, GREENISH_GREY]]).repeat(96, axis=0).repeat(32, axis=1)
    masks = Masks(ImageAnalysis(picture, 0))
    return lambda **keys: rgb2lab(toned(Tone(**keys), masks))[48, 16::32]


def test_olive_warms_a_leaf_and_leaves_the_sea(stripes):
    (leaf, sea, _), (new_leaf, new_sea, _) = stripes(), stripes(olive=0.5)
    assert new_leaf == pytest.approx(leaf * (1, 0.5, 1), abs=1)
    assert new_sea == pytest.approx(sea, abs=1)


def test_a_cast_is_removed_from_greys_or_their_colour_is_strengthened(stripes):
    plain, neutral, coloured = (
        stripes(**keys)[:, 1] for keys in ({}, {"neutral": 0.7}, {"grey_colour": 1})
    )
    assert abs(neutral[2]) < 0.5 * abs(plain[2])
    assert coloured[2] / plain[2] > 1.3
    assert coloured[0] / plain[0] < 1.05


@pytest.mark.parametrize("seed", range(5))
def test_distortion_moves_parts_by_about_its_distance_and_never_folds_them(seed):
    across = np.tile(np.linspace(0, 1, 448, dtype=np.float32), (448, 1))
    moved = distorted(across, 4, seed)[20:-20, 20:-20]
    assert 1.5 < np.sqrt(np.square(moved - across[20:-20, 20:-20]).mean()) * 448 < 5
    assert (moved[:, 4:] > moved[:, :-4]).all()
