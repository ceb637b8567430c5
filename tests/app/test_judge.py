"""Promises of the shipped judges, on the real backbones."""

import json
from itertools import islice

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageFilter, ImageOps
from skimage import color, data, feature

import artjudge
from artjudge.eval.judge.loaded import load_judge
from artjudge.imaging.inputs import collect

SIX = {"oil", "watercolor", "pastel", "pencil", "ink", "photo"}


def probabilities(pictures, **options):
    images = artjudge.classify(pictures, **options).images
    return np.array([list(seen.probabilities.values()) for seen in images])


@pytest.mark.parametrize(
    "name", ["siglip2", "siglip", "siglip-small", "densenet121", "dinov2", "fast", "densenet"]
)
def test_each_shipped_judge_knows_a_photograph_and_has_its_references(name):
    judge = load_judge(name)
    assert set(judge.media) >= SIX
    assert judge.brushworks == ("ink", "watercolor", "pencil", "marker")
    assert artjudge.classify(data.chelsea(), judge=name).images[0].medium == "photo"
    sets = {path.stem for path in (judge.folder / "references").iterdir()}
    assert sets >= SIX | {"realism", "impressionism", "post-impressionism", "expressionism"}


def test_one_drawing_saved_in_four_ways_gets_one_verdict(tmp_path):
    lines = feature.canny(color.rgb2gray(data.astronaut()), 2)
    drawing = Image.fromarray(np.uint8(255 * ~lines)).filter(ImageFilter.GaussianBlur(0.7))
    drawing.save(tmp_path / "8-bit.png")
    Image.fromarray(np.asarray(drawing, np.uint16) * 257).save(tmp_path / "16-bit.tif")
    black = Image.new("L", drawing.size)
    Image.merge("LA", (black, ImageOps.invert(drawing))).save(tmp_path / "transparent.png")
    turn = Image.Exif()
    turn[0x0112] = 6
    drawing.rotate(90, expand=True).save(tmp_path / "turned.PNG", exif=turn)
    table = probabilities(tmp_path)
    assert len(table) == 4
    assert np.ptp(table, axis=0).max() < 0.02


def test_a_verdict_does_not_depend_on_order_threads_or_the_cache(monkeypatch):
    pictures = [data.coffee(), data.brick(), data.immunohistochemistry()]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    together = probabilities(pictures, judge="fast", device="cpu")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    backwards = probabilities(pictures[::-1], judge="fast", device="cpu", cache=False)
    assert np.array_equal(together, backwards[::-1])


def test_what_is_no_artwork_is_called_so_and_scores_low_for_every_medium(tmp_path):
    rng = np.random.default_rng(0)
    Image.fromarray(rng.integers(0, 256, (480, 480, 3), np.uint8)).save(tmp_path / "noise.png")
    Image.new("RGB", (500, 500), "white").save(tmp_path / "blank.png")
    chart = Figure()
    chart.subplots().plot(rng.normal(size=(40, 3)).cumsum(axis=0))
    chart.savefig(tmp_path / "chart.png")
    Image.fromarray(data.page()).save(tmp_path / "text.png")
    Image.fromarray(data.text()).save(tmp_path / "handwriting.png")
    for verdict in artjudge.classify(tmp_path).images:
        if verdict.relative in ("text.png", "handwriting.png"):
            assert (verdict.kind, verdict.medium) == ("document", "document")
        else:
            assert (verdict.medium, verdict.candidates, verdict.kind) == ("not_artwork", (), None)
            assert verdict.uncertain
        of_art = [p for medium, p in verdict.probabilities.items() if medium != "document"]
        assert verdict.familiarity * max(of_art) < 0.1


def test_candidates_are_the_likeliest_media_and_acrylic_counts_as_oil(shared):
    judge = load_judge()
    pictures = collect(sorted((shared / "corpus/test/acrylic").iterdir())[:6])
    assessed = list(judge.assess(pictures))
    assert len(judge.media) == 19
    assert any({"oil", "acrylic"} <= set(seen.candidates) for seen in assessed)
    for seen in assessed:
        ranked = sorted(seen.probabilities, key=seen.probabilities.get, reverse=True)
        assert seen.candidates == tuple(ranked[: len(seen.candidates)])
        both = sum(seen.probabilities[medium] for medium in ("oil", "acrylic", "tempera"))
        both /= 1 - seen.probabilities["digital"] - seen.probabilities["chalk"]
        assert seen.score("oil") == seen.score("acrylic") == pytest.approx(both * seen.familiarity)


def test_a_museums_works_get_their_kind_and_prints_their_process(shared):
    """These were in training: this holds the way from file to answer, not the accuracy."""
    folders = ("object", "photograph", "print", "textile")
    paths = [max((shared / "museums" / kind).iterdir()) for kind in folders]
    images = artjudge.classify(paths).to_dict()["images"]
    assert tuple(image["kind"] for image in images) == folders
    assert images[2]["process"] in ("intaglio", "relief", "planographic")
    assert images[0]["process"] is None


def test_a_work_on_a_wall_is_judged_alone_and_a_photograph_on_it_is_not_cut_out(shared):
    work = Image.open(min((shared / "corpus/test/oil").iterdir())).resize((560, 440))
    walls = [Image.fromarray(data.brick()).convert("RGB").resize((1000, 800), 3) for _ in "12"]
    for wall, hung in zip(
        walls, (work, Image.fromarray(data.coffee()).resize(work.size)), strict=True
    ):
        wall.paste(ImageOps.expand(hung, 20, "saddlebrown"), (200, 160))
    alone, painting, photograph = artjudge.classify([work, *walls]).images
    assert painting.medium == alone.medium
    assert painting.region[0] == pytest.approx((0.22, 0.225), abs=0.03)
    assert all(patch.box[0] > 0.19 for patch in painting.patches)
    assert photograph.region is None


def test_a_filtered_photograph_is_still_a_photograph():
    photograph = Image.fromarray(data.coffee())
    filtered = [
        photograph.filter(ImageFilter.GaussianBlur(3)),
        ImageOps.posterize(photograph, 2),
        photograph.filter(ImageFilter.ModeFilter(5)),
    ]
    assert {seen.medium for seen in artjudge.classify(filtered).images} == {"photo"}


def test_a_dot_a_thumbnail_and_a_scroll_get_an_uncertain_verdict():
    pictures = [data.coffee()[:1, :1], data.coffee()[::6, ::6], np.tile(data.coffee(), (1, 12, 1))]
    images = artjudge.classify(list(map(Image.fromarray, pictures)), judge="fast").images
    assert [seen.uncertain for seen in images] == [True] * 3


def test_without_network_or_backbone_the_error_says_what_to_download(run_cli, tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.png")
    offline = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path / "hub"}
    result = run_cli("classify", tmp_path / "cat.png", "--no-cache", env=offline)
    assert result.returncode == 3
    assert "huggingface.co/google/siglip2-base-patch16-224/resolve/75de2d55" in result.stderr
    assert "--backbone-dir" in result.stderr


def test_similar_puts_the_same_medium_first_and_leaves_out_the_picture(shared, run_cli, tmp_path):
    for medium in ("oil", "pencil"):
        for path in islice(sorted((shared / "corpus" / "test" / medium).iterdir()), 4):
            (tmp_path / f"{medium}-{path.name}").symlink_to(path)
    query = min(tmp_path.glob("oil-*"))
    (tmp_path / "sorted.jpg").symlink_to(max(tmp_path.glob("oil-*")))
    result = run_cli("similar", query, "--in", tmp_path, "--judge", "fast", "--json")
    document = json.loads(result.stdout)
    assert document["copies"] == [str(query)]
    assert len(document["images"]) == 7
    assert all("oil-" in seen["path"] for seen in document["images"][:2])


def test_a_paintings_exports_are_not_judged_as_further_pictures(tmp_path):
    Image.fromarray(data.chelsea()[::4, ::4]).save(tmp_path / "cat.png")
    artjudge.paint(tmp_path / "cat.png", tmp_path / "out", strokes=20, export=["svg", "gif"])
    assert len(list((tmp_path / "out").iterdir())) == 3
    result = artjudge.classify(tmp_path / "out", judge="fast")
    assert (len(result.images), result.unreadable) == (1, ())
