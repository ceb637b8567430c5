import json

import numpy as np
import pytest
from PIL import Image
from skimage import data

import artjudge
from artjudge.eval.scoring.run_file import load_run
from artjudge.imaging.support.errors import UsageError

CAT = data.chelsea()


def test_paint_and_score_give_one_figure_for_the_written_file(run_cli, tmp_path):
    sources, out = tmp_path / "in", tmp_path / "out"
    sources.mkdir()
    Image.fromarray(CAT).save(sources / "<b>cat.PNG")
    Image.new("RGB", (90, 70), "tan").save(sources / "flat.png")
    options = ("--abstraction", 0.5, "--scale", 1.5, "--format", "jpg", "--export", "json")
    painted = run_cli("paint", sources, "-o", out, *options, "--json")
    assert painted.returncode == 0
    cat, flat = json.loads(painted.stdout)["images"]
    assert cat["dial"]["reached"] and 0 < abs(cat["abstraction"] - 0.5) <= 0.1
    assert flat["abstraction"] is None and not flat["dial"]["reached"]
    assert "flat.jpg: abstraction cannot be measured" in painted.stderr

    artjudge.paint(out / "<b>cat.json", tmp_path / "again.jpg", scale=1.5)
    assert (tmp_path / "again.jpg").read_bytes() == (out / "<b>cat.jpg").read_bytes()

    report, run = tmp_path / "report.html", tmp_path / "run.json"
    options = ("--sources", sources, "--abstraction", "--report", report, "--save", run)
    scored = run_cli("score", out, "--medium", "oil", "--judge", "fast", *options, "--json")
    assert scored.returncode == 0
    document = json.loads(scored.stdout)
    assert [image["abstraction"] for image in document["images"]] == [cat["abstraction"], None]
    assert document["summary"]["abstraction"]["value"] == cat["abstraction"]
    assert "flat.jpg (the source is blank" in " ".join(scored.stderr.split())
    page, path = report.read_text("utf-8"), load_run(run).images[0].perception.path
    assert "Paths of perception" in page and "<b>cat" not in page
    assert page.count("<meter") == len(path) > 1

    # A run saved before there was such a measure.
    for part in (document["summary"], *document["images"]):
        for key in ("abstraction", "abstraction_count", "perception"):
            part.pop(key, None)
    run.write_text(json.dumps(document))
    assert load_run(run).summary.abstraction is None


def test_a_level_out_of_reach_is_reported_and_the_budget_holds(tmp_path):
    (painting,) = artjudge.paint(
        CAT, tmp_path / "cat.svg", medium="watercolor", abstraction=0.1, strokes=10
    ).images
    assert painting.strokes <= 10
    assert painting.abstraction > 0.3
    assert not painting.dial.reached
    assert "0.1 is out of reach" in painting.dial.doubt


def test_a_gif_beside_the_painting_is_not_what_is_measured(tmp_path):
    settings = {"abstraction": 0.5, "strokes": 60, "scale": 0.5}
    plain = artjudge.paint(CAT, tmp_path / "a.svg", **settings)
    filmed = artjudge.paint(CAT, tmp_path / "b.svg", export=["gif"], **settings)
    assert filmed.images[0].abstraction == plain.images[0].abstraction


def test_regions_are_steered_apart_and_leave_the_measure_alone(tmp_path):
    source = np.hstack([data.astronaut()[:300, 80:380], CAT[:, 70:370]])
    Image.fromarray(np.uint8([[0, 255]]).repeat(50, 0).repeat(50, 1)).save(tmp_path / "mask.png")
    (tmp_path / "levels.csv").write_text("region,category,level\nblack,person,0.1\n")
    files = {"regions": tmp_path / "mask.png", "region_table": tmp_path / "levels.csv"}
    output = tmp_path / "pair.png"
    (painting,) = artjudge.paint(source, output, abstraction=0.8, strokes=1500, **files).images
    plain, loose = painting.dial.regions
    assert (plain.category, plain.level, loose.category, loose.level) == (
        "person",
        0.1,
        "animal",
        0.8,
    )
    assert plain.abstraction < 0.35 < 0.6 < loose.abstraction
    Image.fromarray(source).save(tmp_path / "source.png")
    for _ in ("measured", "from the cache"):
        scored = artjudge.score(
            output, "oil", sources=tmp_path / "source.png", abstraction=True, judge="fast"
        )
        assert scored.images[0].abstraction == painting.abstraction

    for sources, target, settings, message in (
        (source, output, files, "no level for 255"),
        (CAT, tmp_path / "cat.png", files | {"abstraction": 0.5}, "proportions"),
        (source, files["regions"], files | {"abstraction": 0.5}, "is also an input"),
    ):
        with pytest.raises(UsageError, match=message):
            artjudge.paint(sources, target, **settings)


def test_wrong_usage_is_refused_before_any_work(tmp_path):
    for level in (-0.1, 50, float("nan")):
        with pytest.raises(UsageError, match="from 0 to 1"):
            artjudge.paint(CAT, tmp_path / "cat.png", abstraction=level)
    with pytest.raises(UsageError, match="--regions"):
        artjudge.paint(CAT, tmp_path / "cat.png", region_table="levels.csv")
    with pytest.raises(UsageError, match="--sources"):
        artjudge.score(CAT, "oil", abstraction=True)
    artjudge.paint(CAT, tmp_path / "cat.json", strokes=5)
    with pytest.raises(UsageError, match="saved plan"):
        artjudge.paint(tmp_path / "cat.json", tmp_path / "cat.png", abstraction=0)
