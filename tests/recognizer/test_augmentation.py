import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from artjudge.recognizer.augmentation import examples
from artjudge.recognizer.augmentation.filters import FAMILIES
from artjudge.recognizer.augmentation.reproductions import frame, reproduce, sign


@pytest.mark.parametrize("name", FAMILIES)
def test_a_filter_changes_the_picture_but_leaves_its_subject(name):
    photograph = data.chelsea()
    filtered = FAMILIES[name](photograph, np.random.default_rng(0))
    assert (filtered.shape, filtered.dtype) == (photograph.shape, np.uint8)
    assert np.abs(filtered.astype(int) - photograph).mean() > 1
    assert np.corrcoef(filtered.mean(axis=2).ravel(), photograph.mean(axis=2).ravel())[0, 1] > 0.3


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 10**6))
def test_no_size_of_training_picture_breaks_a_filter(height, width, seed):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, 256, (height, width, 3), np.uint8)
    for change in (*FAMILIES.values(), frame, sign, reproduce):
        changed = change(pixels, rng)
        assert (changed.shape[2], changed.dtype) == (3, np.uint8)


def test_made_up_pictures_follow_their_seed():
    first, again, other = (examples.negative(seed) for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
