import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps
from skimage import data

import artjudge
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.inputs import collect
from artjudge.recognizer.imitations.junk import confetti
from artjudge.recognizer.imitations.layered import StrokeStyle, paint_strokes
from artjudge.recognizer.realism.model import RUN_SETTINGS, load_realism

PHOTOGRAPHS = [data.astronaut(), data.chelsea(), data.coffee(), data.rocket()]
FAIR = StrokeStyle("curve", 0.013, 4, "edges", 0.8, 4, 1)


@pytest.fixture(scope="module")
def judge():
    return artjudge.load_judge()


@pytest.fixture(scope="module")
def realism(judge):
    def mean(pictures):
        return np.mean(
            [seen.realism.value for seen in judge.assess(collect(pictures), realism=True)]
        )

    return mean


def painted(style, sources=PHOTOGRAPHS):
    return [paint_strokes(source, style, np.random.default_rng(1)) for source in sources]


def test_a_worse_painter_gets_less_and_junk_stays_under_the_gate(realism):
    flat = replace(FAIR, shape="rectangle", texture=0, direction="fixed")
    fair, plain = realism(painted(FAIR)), realism(painted(flat))
    junk = [confetti(photo, np.random.default_rng(n)) for n, photo in enumerate(PHOTOGRAPHS)]
    blanks = [np.full((500, 500, 3), level, np.uint8) for level in (0, 255)]
    assert load_realism().settings == RUN_SETTINGS
    assert 0.8 > fair > max(plain, RUN_SETTINGS.floor) + 0.05
    assert plain > realism(junk) + 0.1
    assert max(realism(junk), realism(blanks), realism(PHOTOGRAPHS)) < RUN_SETTINGS.floor


def test_mirrored_angles_and_seams_lower_it(realism):
    paintings = painted(FAIR)
    tones = np.random.default_rng(0).uniform(-20, 20, (4, 4))
    tiled = [
        painting + np.array(Image.fromarray(tones).resize(painting.shape[1::-1], 0))[..., None]
        for painting in paintings
    ]
    sound = realism(paintings)
    assert realism(painted(replace(FAIR, direction="mirrored"))) < sound - 0.02
    assert realism([pixels.clip(0, 255).astype(np.uint8) for pixels in tiled]) < sound - 0.04


def test_the_map_is_on_the_values_scale_and_finds_an_unpainted_quarter_anywhere(judge):
    for number, (source, painting) in enumerate(zip(PHOTOGRAPHS, painted(FAIR), strict=True)):

        def quarter(array, number=number):
            return np.array_split(np.array_split(array, 2)[number % 2], 2, axis=1)[number // 2]

        quarter(painting)[:] = quarter(source)
        [seen] = judge.assess(collect([painting]), realism=True, framing="whole")
        assert seen.realism.cells.mean() == pytest.approx(seen.realism.value, abs=0.01)
        assert quarter(seen.realism.cells).mean() < seen.realism.value - 0.02


def test_it_is_steady_from_300_pixels_up(realism):
    paintings = [Image.fromarray(pixels) for pixels in painted(FAIR, PHOTOGRAPHS[::2])]
    for side in (300, 1500):
        resized = [ImageOps.cover(painting, (side, side)) for painting in paintings]
        assert realism(resized) == pytest.approx(realism(paintings), abs=0.02)


def test_a_model_is_chosen_by_name_and_an_unknown_one_is_refused():
    assert load_realism("realism").fingerprint == "8cd900d109ede081"
    assert load_realism("8cd900d109ede081").name == "realism"
    with pytest.raises(artjudge.UsageError, match="realism-2"):
        artjudge.score(PHOTOGRAPHS[0], "oil", realism="newest")


def jpeg(image):
    image.save(file := io.BytesIO(), "JPEG", quality=60)
    return Image.open(file)


def noisy(image):
    noise = np.random.default_rng(0).normal(0, 10, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    "change",
    [jpeg, noisy, lambda image: image.reduce(2), lambda i: i.filter(ImageFilter.GaussianBlur(1.5))],
)
def test_a_cheap_change_buys_nothing(realism, change):
    paintings = painted(FAIR)
    changed = [change(Image.fromarray(pixels)) for pixels in paintings]
    assert realism(changed) < realism(paintings) + 0.04


def test_real_works_get_about_one_and_the_map_finds_a_repainted_half(shared, judge, realism):
    works = [picture.load() for picture in collect(shared / "corpus/test/oil")[:6]]
    assert realism(works) > 0.85
    halves = [
        np.hstack([real[:, : real.shape[1] // 2], made[:, real.shape[1] // 2 :]])
        for real, made in zip(works, painted(FAIR, works), strict=True)
    ]
    for seen in judge.assess(collect(halves), realism=True):
        left, right = np.hsplit(seen.realism.cells, 2)
        assert right.mean() < left.mean()


def test_it_is_the_same_beside_another_judge_and_free_beside_the_default(monkeypatch, tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.jpg", quality=86)
    [picture] = collect(tmp_path)
    beside = artjudge.load_judge("fast", cache=False).assess_one(picture, realism=True)
    default, views, run = artjudge.load_judge(cache=False), [], Backbone.run
    monkeypatch.setattr(Backbone, "run", lambda s, v, b=(): views.append(len(v)) or run(s, v, b))
    [without] = default.assess([picture])
    alone = sum(views)
    [seen] = default.assess([picture], realism=True)
    assert without.realism is None
    assert seen.realism.value == pytest.approx(beside.realism.value, abs=1e-4)
    assert sum(views) == 2 * alone > 0
