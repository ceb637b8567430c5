import pickle

import numpy as np
import pytest
from PIL import Image, ImageFilter
from skimage import data, metrics

from artjudge.eval.measures.edges import edge_recall
from artjudge.eval.measures.fidelity import pixel_fidelity
from artjudge.eval.scoring.sources import with_sources
from artjudge.imaging.inputs import collect

SOURCE = data.astronaut()[:256, 128:384]


def test_measures_agree_with_scikit_image_after_averaging_down():
    painting = np.roll(SOURCE, 2, axis=0)
    found = pixel_fidelity(painting.repeat(3, axis=0).repeat(3, axis=1), SOURCE)
    assert found["psnr"] == pytest.approx(metrics.peak_signal_noise_ratio(SOURCE, painting))
    ssim = metrics.structural_similarity(SOURCE, painting, channel_axis=2)
    assert found["ssim"] == pytest.approx(ssim, abs=1e-4)


@pytest.mark.parametrize("picture", [SOURCE, SOURCE[:2, :3]], ids=["whole", "tiny"])
def test_a_copy_is_perfect_and_finite(picture):
    assert pixel_fidelity(picture, picture) == {"mse": 0, "local_mse": 0, "psnr": 100, "ssim": 1}


def test_shrinking_a_painting_earns_no_fidelity():
    small = np.asarray(Image.fromarray(SOURCE).reduce(8))
    assert pixel_fidelity(small, SOURCE)["psnr"] < 25


def test_local_mse_sees_an_error_gathered_in_one_place():
    grey = np.full((160, 160, 3), 100, np.uint8)
    gathered = grey.copy()
    gathered[:40, :40] += 40
    local, spread = pixel_fidelity(gathered, grey), pixel_fidelity(grey + 10, grey)
    assert local["mse"] == pytest.approx(spread["mse"], rel=1e-4)
    assert local["local_mse"] > 9 * spread["local_mse"]


def test_a_pair_travels_whole_to_a_machine_that_cannot_see_its_files(tmp_path):
    files = tmp_path / "cat.png", tmp_path / "cat.bmp"
    for path, pixels in zip(files, (SOURCE[::-1], SOURCE), strict=True):
        Image.fromarray(pixels).save(path)
    sent = pickle.dumps(with_sources(*map(collect, files))[0].in_memory())
    for path in files:
        path.unlink()
    pair = pickle.loads(sent)
    assert (pair.load() == SOURCE[::-1]).all() and (pair.source.load() == SOURCE).all()


def test_edge_recall_ignores_texture_and_does_not_reward_blur_as_ssim_does():
    def blurred(pixels, radius):
        return np.array(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(radius)))

    grain = np.random.default_rng(0).normal(0, 30, SOURCE.shape)
    textured, blobs = (SOURCE + grain).clip(0, 255).astype("u1"), blurred(SOURCE, 6)
    assert pixel_fidelity(blobs, SOURCE)["ssim"] > pixel_fidelity(textured, SOURCE)["ssim"]
    falling = [SOURCE, textured, blurred(textured, 1), blurred(textured, 3), blobs]
    values = [edge_recall(painting, SOURCE) for painting in falling]
    assert values == sorted(values, reverse=True) and values[0] == pytest.approx(1)
    for junk in (np.full_like(SOURCE, 99), (128 + grain).clip(0, 255).astype("u1"), data.coffee()):
        assert abs(edge_recall(junk, SOURCE)) < 0.08


def test_a_painting_among_its_sources_is_not_taken_for_its_own(tmp_path):
    for name in ("A2.jpg", "A2-painted.jpg", "L1.jpg", "L1-painted.jpg"):
        (tmp_path / name).touch()
    paired = with_sources(collect(sorted(tmp_path.glob("*-painted.jpg"))), collect(tmp_path))
    assert [picture.source.relative for picture in paired] == ["A2.jpg", "L1.jpg"]
