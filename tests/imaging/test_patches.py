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
    small, large = (cut_patches(np.asarray(image)).pixels for image in (web, scan))
    assert np.abs(small.astype(int) - large).mean() < 2


def test_the_smoothest_patch_is_the_one_left_out():
    picture = noise(448, 448)
    picture[:224, 224:] = 128
    assert most_textured(cut_patches(picture), 3) == [0, 2, 3]


def bounds_line_by_line(pixels):
    """What the released judges were trained with."""

    def depth(lines):
        colour = np.median(lines[0], axis=0).astype(np.int16)
        busy = [(np.abs(line - colour).max(axis=1) > 14).mean() > 0.02 for line in lines]
        return [*busy, True].index(True)

    height, width = pixels.shape[:2]
    top, bottom, left, right = 0, height, 0, width
    while True:
        inner = pixels[top:bottom, left:right]
        turned = inner.swapaxes(0, 1)
        above, below, before, after = map(depth, (inner, inner[::-1], turned, turned[::-1]))
        rows, columns = len(inner) - above - below, len(turned) - before - after
        if rows < height / 4 or columns < width / 4 or (rows, columns) == inner.shape[:2]:
            return top, bottom, left, right
        top, bottom, left, right = top + above, bottom - below, left + before, right - after


def test_margins_are_trimmed_as_they_are_line_by_line():
    rng = np.random.default_rng(0)
    trimmed = 0
    for _ in range(150):
        pixels = noise(*rng.integers(20, 70, 2)).astype(int)
        for _ in range(rng.integers(12)):
            colour = rng.choice([0, 9, 120, 135, 150, 250, 255], 3)
            band = colour + rng.integers(-13, 14, (rng.integers(1, 6), pixels.shape[1], 3))
            band[rng.random(band.shape[:2]) < 0.005] = 60
            pixels = np.rot90(np.concatenate([band, pixels]), rng.integers(4))
        pixels = pixels.clip(0, 255).astype(np.uint8)
        assert content_bounds(pixels) == bounds_line_by_line(pixels)
        trimmed += content_bounds(pixels) != (0, len(pixels), 0, pixels.shape[1])
    assert trimmed > 75


def test_trimming_stripes_reads_no_more_than_the_picture_holds(monkeypatch):
    stripes = np.repeat(noise(1, 2000), 20, axis=0)
    read = []
    median = np.median
    monkeypatch.setattr(
        np, "median", lambda line, axis: read.append(line.size) or median(line, axis)
    )
    assert content_bounds(stripes)[2] > 700
    assert sum(read) < stripes.size
