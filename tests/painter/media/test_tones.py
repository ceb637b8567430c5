"""The keys of a style's tone, each on a picture made for it."""

import numpy as np
import pytest
from skimage.color import rgb2lab

from artjudge.painter.analysis.image_analysis import ImageAnalysis
from artjudge.painter.media.masks import Masks
from artjudge.painter.media.stroke_flow import along_surfaces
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


@pytest.fixture(scope="module")
def ball(disc):
    """A flat red disc as the subject, on a gradient."""
    pixels, mask = disc
    return Masks(ImageAnalysis(pixels / np.float32(255), 0, mask))


def lab_of(masks, **keys):
    return rgb2lab(toned(Tone(**keys), masks))


def test_a_side_light_shades_the_right_of_the_subject_alone(ball):
    change = (lab_of(ball, side_light=0.3) - lab_of(ball))[60, :, 0]
    assert change[113] < -10
    assert np.abs(change[[20, 47, 80, 130]]).max() < 0.5


def test_an_edge_is_shaded_on_its_darker_side():
    halves = np.float32([[[0.4] * 3, [0.8] * 3]]).repeat(200, axis=0).repeat(100, axis=1)
    masks = Masks(ImageAnalysis(halves, 0))
    change = (lab_of(masks, edge_shadow=12) - lab_of(masks))[100, :, 0]
    assert change[98] < -6
    assert np.abs(change[[50, 102, 150]]).max() < 0.5


def test_grouping_gathers_a_gradient_into_steps_without_reversing_it():
    ramp = np.tile(np.linspace(0.2, 0.9, 200, dtype=np.float32)[:, None], (60, 1, 3))
    masks = Masks(ImageAnalysis(ramp, 0))
    plain, grouped = (np.diff(lab_of(masks, grouping=g)[30, ::4, 0]) for g in (0, 1))
    assert grouped.std() > 3 * plain.std()
    assert grouped.min() > -0.3


def test_each_shape_drifts_as_one(ball):
    change = lab_of(ball, shape_drift=4) - lab_of(ball)
    labels = ball.analysis.labels
    inside = change[labels == labels[60, 80]]
    assert np.abs(inside.mean(axis=0)).max() > 1 > inside.std(axis=0).max()
    assert np.abs(change[60, 80] - change[60, 5]).max() > 1


def test_a_complexion_reddens_the_cheeks_more_than_the_jaw(portrait):
    masks = Masks(ImageAnalysis(portrait / np.float32(255), 0))
    redder = (lab_of(masks, complexion=1) - lab_of(masks))[..., 1]
    cheek, jaw = (
        redder[int(at.imag), int(at.real)] for at in masks.analysis.faces[0].at((50, 169))
    )
    assert cheek > 3 > 0 > jaw
    assert np.abs(redder[:, :40]).max() < 0.1


def test_strokes_run_round_a_shaded_subject(disc):
    rows, columns = np.mgrid[:120, :160]
    shaded = np.dstack([0.9 - np.hypot(rows - 60, columns - 80) / 250] * 3).astype(np.float32)
    masks = Masks(ImageAnalysis(shaded, 0, disc[1]))
    turned = along_surfaces(np.full((120, 160), 0.7, np.float32), masks)
    assert abs(np.sin(turned[40, 80])) < 0.3 and abs(np.cos(turned[60, 100])) < 0.3
    assert turned[60, 10] == pytest.approx(0.7, abs=0.35)
