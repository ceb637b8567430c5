import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.analysis.palette import read_palette
from artjudge.painter.segmentation.methods import KMEANS, LEARNED, load_segmenter
from artjudge.painter.strokes.brushes import load_brush


@pytest.mark.parametrize("method", KMEANS)
def test_kmeans_takes_the_middle_for_the_subject(disc, method):
    pixels, mask = disc
    found = Image.fromarray(load_segmenter(method)(pixels)).resize(mask.shape[::-1])
    assert np.mean(np.asarray(found) == mask) > 0.98


def test_kmeans_neither_heeds_nor_moves_opencvs_generator(cat):
    def draw_after(seed, work):
        cv2.setRNGSeed(seed)
        return work(cat), cv2.randu(np.zeros(4), 0, 1).tolist()

    (mask, draw), (other, _) = (draw_after(seed, load_segmenter("kmeans-hsv")) for seed in (1, 2))
    assert np.array_equal(mask, other)
    assert draw == draw_after(1, len)[1]


@pytest.mark.parametrize("method", LEARNED)
def test_the_learned_segmenter_finds_the_astronaut(method):
    mask = load_segmenter(method)(data.astronaut())
    face, suit, wall = np.s_[40:65, 85:110], np.s_[120:170, 50:110], np.s_[5:60, 135:150]
    assert min(mask[face].mean(), mask[suit].mean()) > 0.9
    assert mask[wall].mean() < 0.2


def test_a_blank_mask_or_one_of_other_proportions_is_refused(disc, tmp_path):
    pixels, mask = disc
    Image.fromarray(mask.T).save(tmp_path / "turned.png")
    Image.new("L", (160, 120)).save(tmp_path / "blank.png")
    with pytest.raises(UsageError, match="proportions"):
        load_segmenter(tmp_path / "turned.png")(pixels)
    with pytest.raises(UsageError, match="all one colour"):
        load_segmenter(tmp_path / "blank.png")


def test_a_template_reads_alike_however_it_was_saved(templates, tmp_path):
    with Image.open(templates / "bars.png") as dark:
        light = ImageOps.invert(dark)
        dark.transpose(Image.Transpose.TRANSPOSE).save(tmp_path / "upright.png")
    light.save(tmp_path / "light.png")
    Image.merge("LA", [Image.new("L", light.size), light]).save(tmp_path / "transparent.png")
    assert load_brush(tmp_path).templates.shape[0] == 3
    assert (load_brush(tmp_path).templates == load_brush(templates).templates).all()


def test_a_palette_is_a_count_or_colours_or_a_picture(tmp_path):
    Image.fromarray(np.uint8([[[0, 0, 255], [255, 0, 0]]])).save(tmp_path / "swatch.png")
    assert read_palette("12") == read_palette(12) == 12
    for source in ("blue,red", "0000ff; #f00", ["blue", "red"], str(tmp_path / "swatch.png")):
        assert read_palette(source).tolist() == [[0, 0, 1], [1, 0, 0]]
