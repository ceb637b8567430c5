"""A picture is read once, and a generated one is scored whole."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data

import artjudge
from artjudge.imaging import decode
from artjudge.imaging.backbones.backbone import Backbone
from artjudge.imaging.backbones.passes import ForwardPasses
from artjudge.imaging.inputs import Picture, collect
from artjudge.imaging.sample import Sample

SIDE = 448
RANDOM = np.random.default_rng(0)
SURROUNDS = {
    "noise": RANDOM.integers(0, 256, (SIDE, SIDE, 3)),
    "grey noise": RANDOM.normal(128, 30, (SIDE, SIDE, 1)),
    "canvas": RANDOM.normal(0, 4, (SIDE, SIDE, 1)) + np.array([235, 228, 210]),
    "white": 255,
    "black": 0,
    "red": (200, 30, 30),
}
PLACES = {
    "middle": (112, 112, 336, 336),
    "corner": (0, 0, 224, 224),
    "top": (0, 0, SIDE, 200),
    "wide border": (70, 70, 378, 378),
}


def inset(work, surround, place="middle"):
    ground = np.broadcast_to(SURROUNDS[surround], (SIDE, SIDE, 3))
    picture = Image.fromarray(ground.clip(0, 255).astype(np.uint8))
    left, top, right, bottom = PLACES[place]
    picture.paste(work.resize((right - left, bottom - top)), (left, top))
    return picture


def sample_of(image, framing):
    return Sample(collect(image)[0], framing)


@pytest.mark.parametrize("cache", [True, False])
def test_score_with_sources_and_a_report_reads_each_file_once(tmp_path, monkeypatch, cache):
    source = Image.fromarray(data.rocket()[:300, cache : 300 + cache])
    for folder, image in {"sources": source, "out": source.resize((1800, 1800), 0)}.items():
        (tmp_path / folder).mkdir()
        image.save(tmp_path / folder / "rocket.jpg")
    calls = Counter()

    def count(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a: calls.update([name]) or function(*a))

    for owner, name in ((decode, "decode"), (Picture, "digest")):
        count(owner, name)
    options = {"sources": tmp_path / "sources", "report": tmp_path / "report.html", "cache": cache}
    artjudge.score(tmp_path / "out", "oil", **options)
    assert (calls["decode"], calls["digest"]) == (2, 2)
    assert (tmp_path / "report.html").read_text().count("data:image/webp") >= 2
    if cache:
        calls.clear()
        artjudge.score(tmp_path / "out", "oil", **options)
        assert calls == {"digest": 2}


def test_each_view_is_run_once_and_under_200_kb_leave_the_network(monkeypatch):
    views, sizes = [], []
    run, read = Backbone.run, ForwardPasses.read

    def recorded_run(backbone, batch, blocks):
        views.extend((backbone.source, view.tobytes()) for view in batch)
        return run(backbone, batch, blocks)

    def recorded_read(passes, request):
        sizes.append((features := read(passes, request)).nbytes)
        return features

    monkeypatch.setattr(Backbone, "run", recorded_run)
    monkeypatch.setattr(ForwardPasses, "read", recorded_read)
    source = data.rocket()[:250, :250]
    artjudge.score(source // 2, "oil", sources=source)
    assert len(views) == len(set(views)) > 2
    assert 10_000 < sum(sizes) < 200_000


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("surround", SURROUNDS)
def test_no_blank_part_of_a_generated_oil_is_trimmed_or_overlooked(surround, place):
    sample = sample_of(inset(Image.fromarray(data.coffee()), surround, place), "whole")
    assert sample.views().box == (0, 0, 1, 1)
    assert sample.painted <= (0.3 if place == "wide border" else 0)


def test_bare_paper_and_a_thin_frame_are_trimmed_and_cost_nothing():
    work = Image.fromarray(data.coffee())
    for surround, painted in {"white": 1, "canvas": 1, "red": 0, "noise": 0}.items():
        sample = sample_of(inset(work, surround), "paper")
        assert sample.painted == painted
        assert sample.views().box[0] == pytest.approx(0.25 * painted, abs=0.01)
    framed = sample_of(ImageOps.expand(work, 12, "black"), "whole")
    assert np.array_equal(framed.views().whole, sample_of(work, "whole").views().whole)
    assert framed.painted == 1


def test_the_gate_fails_real_oils_in_a_blank_surround_and_passes_sketches_on_paper(shared):
    def works(medium):
        files = sorted((shared / "corpus/test" / medium).iterdir())[:12:2]
        return [Image.open(file) for file in files]

    oils = [inset(work, surround) for work, surround in zip(works("oil"), SURROUNDS, strict=True)]
    failed = artjudge.gate(oils, "oil")
    assert failed.outcome == "fail"
    assert {image.doubt for image in failed.score.images} == {"much of it is blank or noise"}
    sketches = [ImageOps.expand(work, min(work.size) // 2, "white") for work in works("pencil")]
    passed = artjudge.gate(sketches, "pencil")
    assert passed, str(passed)
