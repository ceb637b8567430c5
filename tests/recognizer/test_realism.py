import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter
from skimage import data

import artjudge
from artjudge.eval.training.realism import train_realism
from artjudge.imaging.backbones.backbone import Backbone, Runtime
from artjudge.imaging.inputs import collect
from artjudge.imaging.labels.reading import Labelled
from artjudge.recognizer.realism import cheap_changes, imitations
from artjudge.recognizer.realism.examples import examples_from
from artjudge.recognizer.realism.features import Readout
from artjudge.recognizer.realism.model import REALISM_BACKBONE, load_realism
from artjudge.recognizer.realism.stroke_painters import StrokeStyle, paint_strokes
from artjudge.recognizer.realism.training import RealismRow, fit_realism

PHOTOGRAPHS = [data.astronaut(), data.chelsea(), data.coffee(), data.rocket()]
FAIR = StrokeStyle("curve", 0.013, 4, "edges", 0.8, 4, 1)


@pytest.fixture(scope="module")
def judge():
    return artjudge.load_judge()


@pytest.fixture(scope="module")
def realism(judge):
    def mean(pictures):
        return np.mean([e.realism.value for e in judge.assess(collect(pictures), realism=True)])

    return mean


def painted(style, sources=PHOTOGRAPHS):
    return [paint_strokes(each, style, np.random.default_rng(1)) for each in sources]


def test_a_worse_painter_gets_less_and_junk_stays_under_the_gate(realism):
    flat = replace(FAIR, shape="rectangle", texture=0, direction="fixed")
    fair, plain = realism(painted(FAIR)), realism(painted(flat))
    confetti = [
        imitations.confetti(p, np.random.default_rng(n))[0] for n, p in enumerate(PHOTOGRAPHS)
    ]
    blanks = [np.full((500, 500, 3), level, np.uint8) for level in (0, 255)]
    floor = load_realism().gate_floor
    assert 0.8 > fair > plain + 0.05 > floor + 0.05
    assert max(realism(confetti), realism(blanks), realism(PHOTOGRAPHS)) < floor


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
    changed = [change(Image.fromarray(each)) for each in paintings]
    assert realism(changed) < realism(paintings) + 0.04


def test_real_works_get_about_one_and_the_map_finds_a_repainted_half(shared, judge, realism):
    works = [each.load() for each in collect(shared / "corpus/test/oil")[:6]]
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


@pytest.mark.parametrize("seed", range(3))
def test_every_maker_and_change_gives_another_picture_and_the_same_one_again(seed):
    source = np.ascontiguousarray(data.coffee()[::2, ::2])
    makers = [
        lambda s, r, make=make: make(s, r)[0] for make in imitations.IMITATIONS | imitations.JUNK
    ]
    for make in (*makers, *cheap_changes.CHANGES):
        first, second = (make(source, np.random.default_rng(seed)) for _ in range(2))
        assert (first.dtype, first.shape[2]) == (np.uint8, 3)
        assert np.array_equal(first, second)
        assert not np.array_equal(first, source)


def test_a_changed_example_follows_an_original_of_its_kind():
    original = None
    examples = list(examples_from(data.coffee()[::2, ::2].copy(), "photograph", seed=3))
    for example in examples:
        original = original if example.change else example
        assert (example.kind, example.maker) == (original.kind, original.maker)
    assert {each.kind for each in examples} == {"photograph", "imitation", "junk"}


def test_fitting_learns_the_levels_ignores_a_change_and_keeps_folds_apart(tmp_path):
    """The second feature marks real works, as JPEG does, but a change can fake it."""
    rng, measured = np.random.default_rng(0), []
    cells, none = np.zeros((1, 4), np.float16), np.empty(0, np.float16)
    for number in range(600):
        kind, level = (("real", 1), ("program", 0.45), ("photograph", 0))[number % 3]
        features = np.array([level, kind == "real", 0]) + rng.normal(0, (0.08, 0.02, 1))
        for change, shift in (("", 0), ("compress", 1))[: 1 + (kind != "real")]:
            values = (features + np.array([0, shift, 0])).astype(np.float16)
            measured.append(
                RealismRow(kind, 0, change, values, cells, none, str(number), number % 5)
            )
    fitted = fit_realism(measured, Readout())
    changed = [value for row, value in fitted.held_out if row.change and row.kind == "program"]
    assert np.mean(changed) == pytest.approx(0.45, abs=0.08)
    folds = np.array([row.fold for row in measured])
    assert len(fitted.without_fold[2].regression.support) == (folds != 2).sum()
    fitted.final.write(tmp_path / "realism.safetensors")
    again = load_realism(tmp_path / "realism.safetensors")
    assert again.values(np.array([[1, 1, 0], [0, 0, 0]], "f")) == pytest.approx([1, 0], abs=0.12)


def test_training_runs_from_pictures_and_resumes_from_the_cache(monkeypatch):
    pictures = collect(
        [data.coffee()[::2, ::2], data.rocket()[::2, ::2], data.text(), data.brick()]
    )
    kinds = ("photograph", "program", "real", "real")
    sources = [
        (Labelled(picture, "", str(n), fold=1 + n % 2), kind)
        for n, (picture, kind) in enumerate(zip(pictures, kinds, strict=True))
    ]
    backbone = Backbone(REALISM_BACKBONE, Runtime(device="cpu"))
    first = train_realism(sources, backbone, Readout())
    monkeypatch.delattr(Backbone, "run")
    second = train_realism(sources, backbone, Readout())
    assert len(first.final.real) == 2
    assert np.array_equal(first.final.regression.dual, second.final.regression.dual)
