"""The areas that a painter fills one at a time."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.measure import label

from artjudge.painter.analysis.segments import polygons, segment
from artjudge.painter.strokes.plan import pixels_per_point
from artjudge.painter.strokes.shapes import labels_of


@settings(max_examples=25)
@given(
    shape=st.tuples(st.integers(1, 70), st.integers(1, 70)),
    spread=st.sampled_from([0, 0.02, 1]),
    count=st.integers(1, 30),
)
def test_any_picture_is_cut_into_no_more_areas_than_asked(shape, spread, count):
    picture = spread * np.random.default_rng(0).random((*shape, 3), np.float32)
    segments = segment(picture, np.ones(shape, np.float32), count)
    assert segments.shape == shape
    assert np.array_equal(np.unique(segments), np.arange(segments.max() + 1))
    assert segments.max() < count


def test_a_noisy_disc_is_one_shape_and_its_sky_another(disc):
    pixels, mask = disc
    noise = np.random.default_rng(0).normal(0, 5, pixels.shape)
    weight = np.ones(mask.shape, np.float32)
    segments = segment(((pixels + noise) / 255).astype(np.float32), weight, 2)
    assert segment(pixels / np.float32(255), weight, 80).max() < 10, "it has no more to give"
    assert label(segments + 1).max() == 2
    labels = labels_of(polygons(segments, weight), mask.shape, pixels_per_point(*mask.shape))
    assert np.mean(labels == 1 + mask) > 0.98
