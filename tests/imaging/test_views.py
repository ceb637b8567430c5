import numpy as np
import pytest
from skimage import data

from artjudge.imaging.inputs import collect
from artjudge.imaging.sample import Sample
from artjudge.imaging.views import Views
from artjudge.recognizer.augmentation.filters import to_pixels
from artjudge.recognizer.augmentation.reproductions import compress, rescale

GRAINY = to_pixels(data.astronaut() + np.random.default_rng(0).normal(0, 4, (512, 512, 3)))


def test_a_picture_and_its_jpeg_give_the_same_patches_and_keep_their_own_whole_view():
    fresh, stored = Views(GRAINY), Views(compress(GRAINY, 86))
    ours, theirs = fresh.with_jpeg_patches(), stored.with_jpeg_patches()
    assert theirs is stored
    assert np.array_equal(ours.patches.pixels, theirs.patches.pixels)
    assert not np.array_equal(fresh.patches.pixels, ours.patches.pixels)
    assert np.array_equal(ours.whole, fresh.whole)


@pytest.mark.parametrize(
    "pixels", [rescale(GRAINY, 3), GRAINY[:1, :1], np.tile(GRAINY[:2], (1, 130, 1))]
)
def test_at_any_size_the_patches_lie_where_they_did(pixels):
    plain, changed = Views(pixels).patches, Views(pixels).with_jpeg_patches().patches
    assert changed.content_side == plain.content_side
    np.testing.assert_allclose(changed.boxes, plain.boxes, atol=0.01)


@pytest.mark.parametrize(("framing", "painted"), [("whole", 0), ("paper", 1)])
def test_a_gradient_round_a_picture_is_blank_only_where_paint_should_cover(framing, painted):
    ground = np.broadcast_to(np.linspace(60, 140, 512)[:, None, None], GRAINY.shape).astype("u1")
    ground[128:384, 128:384] = GRAINY[::2, ::2]
    for picture in collect([ground, compress(ground, 86)]):
        assert Sample(picture, framing).painted == painted
