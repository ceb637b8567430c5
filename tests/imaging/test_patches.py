from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import data

from artjudge.imaging.patches import content_bounds, cut_patches, most_textured

sides = st.integers(1, 700)


def noise(height, width):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@given(sides, sides)
def test_any_shape_gives_four_patches_inside_the_picture_that_do_not_overlap(height, width):
    patches = cut_patches(noise(height, width))
    assert patches.pixels.shape == (4, 224, 224, 3)
    assert np.min(patches.boxes) >= 0 and np.max(patches.boxes) <= 1 + 1e-9
    for a, b in combinations(patches.boxes, 2):
        overlap = np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])
        assert overlap.min() <= 1e-9


def test_a_mirror_image_gives_the_same_patches():
    plain, mirrored = cut_patches(data.chelsea()), cut_patches(data.chelsea()[:, ::-1])
    gap = plain.pixels.astype(int) - mirrored.pixels[[1, 0, 3, 2]]
    assert np.abs(gap).mean() < 0.01


@given(st.lists(st.tuples(st.integers(1, 25), st.sampled_from([0, 120, 255])), max_size=3))
def test_margins_and_mats_are_trimmed(layers):
    picture = framed = noise(90, 120)
    for width, level in layers:
        framed = np.pad(framed, ((width, width), (width, width), (0, 0)), constant_values=level)
    assert np.array_equal(cut_patches(framed).pixels, cut_patches(picture).pixels)


@pytest.mark.parametrize("speck", [0, 12])
def test_a_page_that_is_nearly_blank_is_not_trimmed_to_a_speck(speck):
    page = np.full((300, 400, 3), 255, np.uint8)
    page[100 : 100 + speck, 100 : 100 + speck] = 0
    assert content_bounds(page) == (0, 300, 0, 400)


def test_a_scan_and_its_web_copy_meet_at_one_working_scale():
    web = Image.fromarray(data.coffee())
    scan = web.resize((web.width * 5, web.height * 5), Image.Resampling.LANCZOS)
    small, large = (cut_patches(np.asarray(each)).pixels for each in (web, scan))
    assert np.abs(small.astype(int) - large).mean() < 2


def test_the_smoothest_patch_is_the_one_left_out():
    picture = noise(448, 448)
    picture[:224, 224:] = 128
    assert most_textured(cut_patches(picture), 3) == [0, 2, 3]
