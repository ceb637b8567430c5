"""`score`, `gate`, `compare` and `references`, through the program, on the same few pictures."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageFilter
from skimage import data

import artjudge

NAMES = ("astronaut", "chelsea", "coffee")


@pytest.fixture(scope="module")
def here(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    for name in ("photos", "blurred", "empty"):
        (folder / name).mkdir()
    for name in NAMES:
        photograph = Image.fromarray(getattr(data, name)())
        photograph.save(folder / "photos" / f"{name}.png")
        photograph.filter(ImageFilter.GaussianBlur(2)).save(folder / "blurred" / f"{name}.jpg")
    return folder


@pytest.fixture(scope="module")
def run(run_cli, here):
    return lambda line, *more: run_cli(*line.split(), *more, cwd=here)


@pytest.fixture(scope="module")
def saved(run):
    line = "score blurred --medium pencil --sources photos --save run.json --report run.html --json"
    result = run(line, "--table", "run.csv")
    assert result.returncode == 0
    return json.loads(result.stdout)


def test_score_follows_the_design(saved, here):
    summary = saved["summary"]
    assert saved == json.loads((here / "run.json").read_text())
    assert summary["count"] == 3 and saved["judge"]["backbone"]
    for name in (
        "realism",
        "score",
        "brushwork_score",
        "reference_distance",
        "colour_texture_distance",
    ):
        assert summary[name]["low"] <= summary[name]["value"] <= summary[name]["high"]
    assert summary["score"]["value"] < 0.2 < summary["score"]["real"]["value"]
    assert summary["reference_distance"]["value"] > summary["reference_distance"]["real"]["value"]
    assert 20 < summary["fidelity"]["psnr"]["value"] < 35
    assert summary["fidelity"]["feature_distance"]["value"] > 0.01
    assert summary["realism"]["value"] < 0.3 and summary["realism"]["real"]["value"] > 0.8
    (row,) = csv.DictReader((here / "run.csv").read_text().splitlines())
    assert (row["run"], float(row["realism"])) == ("blurred", summary["realism"]["value"])
    assert "SSIM" in (here / "run.html").read_text()


def test_a_copy_wins_fidelity_and_a_picture_without_a_source_is_named(here):
    pictures = [here / "photos" / "coffee.png", here / "blurred" / "chelsea.jpg"]
    result = artjudge.score(pictures, "oil", sources=pictures[:1])
    assert result.images[0].fidelity.values["psnr"] == 100
    assert result.images[0].fidelity.values["feature_distance"] == pytest.approx(0, abs=1e-6)
    assert result.without_source == (str(pictures[1]),)
    with pytest.raises(artjudge.UsageError, match="Cannot pair"):
        artjudge.score([here / "photos", here / "blurred"], "oil", sources=here / "photos")


def test_crops_and_mirrors_are_one_picture():
    pixels = data.coffee()
    assert artjudge.score([pixels, pixels[2:, 2:], pixels[:, ::-1]], "photo").summary.count == 1


def test_a_misspelt_medium_exits_2_with_a_suggestion(run):
    result = run("gate photos --medium watercolour")
    assert result.returncode == 2 and "Did you mean 'watercolor'" in result.stderr


def test_gate_fails_photographs_and_writes_for_ci(run, here):
    result = run("gate photos --medium oil --json --junit gate.xml --markdown gate.md")
    assert result.returncode == 1 and json.loads(result.stdout)["gate"]["passed"] is False
    assert ElementTree.parse(here / "gate.xml").getroot().get("failures") in ("1", "2")
    assert (here / "gate.md").read_text().startswith("### Gate: ")

    assert run("gate empty --medium oil --min-score 0 --junit gate.xml").returncode == 3
    assert ElementTree.parse(here / "gate.xml").getroot().get("errors") == "1"
    for mistake in ("--min-scor 1", "--limit max-msee=1"):
        (here / "gate.md").write_text("### Gate: pass")
        line = f"gate photos --medium oil {mistake} --markdown=gate.md --report gate.html"
        assert run(line).returncode == 2
        assert "Gate: incomplete" in (here / "gate.html").read_text()
        assert (here / "gate.md").read_text().startswith("### Gate: incomplete")


def test_gate_reads_its_settings_and_guards_its_baseline(saved, here, tmp_path, monkeypatch):
    shutil.copy(here / "run.json", tmp_path)
    (tmp_path / "pyproject.toml").write_text(
        '[tool.artjudge]\nmedium = "pencil"\nmin-score = 0\nbaseline = "run.json"'
    )
    monkeypatch.chdir(tmp_path)
    result = artjudge.gate(here / "blurred")
    assert result and [check.name for check in result.checks] == ["score", "baseline"]
    with pytest.raises(artjudge.UsageError, match="also an input"):
        artjudge.gate(here / "blurred", save="run.json")
    foreign = {**saved, "judge": {**saved["judge"], "fingerprint": "another"}}
    (tmp_path / "run.json").write_text(json.dumps(foreign))
    with pytest.raises(artjudge.UsageError, match="--save"):
        artjudge.gate(here / "blurred")


def test_swapped_channels_fail_the_baseline_of_their_painter(saved, here, tmp_path):
    for path in (here / "blurred").iterdir():
        Image.merge("RGB", Image.open(path).split()[::-1]).save(tmp_path / path.name)
    options = {"min_score": 0, "baseline": here / "run.json", "sources": here / "photos"}
    result = artjudge.gate(tmp_path, "pencil", **options)
    assert result.outcome == "fail" and "PSNR, dB, against the baseline" in str(result)


def test_a_run_is_judged_by_the_judge_and_in_the_arithmetic_of_its_baseline(here, tmp_path):
    picture = here / "photos" / "coffee.png"
    judge = artjudge.load_judge("fast", device="cpu").with_arithmetic("float32")
    earlier = artjudge.score(picture, "photo", judge=judge, save=tmp_path / "run.json")
    assert artjudge.score(picture, "photo", judge="fast", device="cpu").arithmetic == "int8"
    result = artjudge.gate(picture, "photo", min_score=0, baseline=tmp_path / "run.json")
    assert (result.score.judge.name, result.score.arithmetic) == ("fast", "float32")
    assert result.score.images[0].score == earlier.images[0].score


def test_a_folder_cannot_be_told_from_its_own_saved_run(run, saved):
    result = run("compare blurred run.json --medium pencil --json --report compare.html")
    (difference,) = json.loads(result.stdout)["differences"]
    assert (result.returncode, difference["pairs"], difference["verdict"]) == (0, 3, "cannot tell")


def test_references_are_listed_built_and_used(run, here):
    listed = {entry["name"] for entry in json.loads(run("references --json").stdout)["sets"]}
    assert listed >= {"oil", "watercolor", "pastel", "pencil", "ink", "photo"}
    assert listed >= {"realism", "impressionism", "post-impressionism", "expressionism"}

    shutil.copytree(here / "photos", here / "dram" / "train" / "Sharp" / "someone")
    shutil.copytree(here / "blurred", here / "dram" / "test" / "Soft" / "another")
    (here / "dram" / "labels").mkdir()
    Image.new("L", (9, 9)).save(here / "dram" / "labels" / "mask.png")
    built = json.loads(run("references dram -o sets --json").stdout)["sets"]
    # A blurred photograph is a copy of the sharp one, so together they count once.
    assert {entry["name"]: entry["count"] for entry in built} == {"all": 3, "sharp": 3, "soft": 3}
    assert artjudge.references(here / "photos", here / "sets").sets[0].name == "photos"
    shutil.copytree(here / "blurred", here / "sharp")
    with pytest.raises(artjudge.UsageError, match="--overwrite"):
        artjudge.references(here / "sharp", here / "sets")
    for references in (here / "sets" / "sharp", here / "photos"):
        result = artjudge.score(here / "photos", "photo", references=references)
        assert all(picture.in_references for picture in result.images)
        assert result.summary.reference_distance.value == pytest.approx(0, abs=1e-3)


def test_the_default_gate_passes_real_oil_by_unseen_artists(shared, run):
    pictures = sorted((shared / "corpus" / "test" / "oil").iterdir())[:16]
    result = run("gate --medium oil", *pictures)
    assert result.returncode == 0 and "Gate: pass (16 pictures as oil)" in result.stdout


def test_a_margin_without_a_baseline_is_refused(tmp_path):
    with pytest.raises(artjudge.UsageError, match="--baseline"):
        artjudge.gate(tmp_path, "oil", limits={"margin-score": 0.02})
