import inspect
import json
import re
from dataclasses import fields

import numpy as np
import pytest
from PIL import Image
from skimage import data

import artjudge
from artjudge.imaging.support.errors import UsageError
from artjudge.painter.export.files import FORMATS
from artjudge.painter.settings import Settings

CAT = data.chelsea()[::5, ::5]


def save(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(CAT).save(path)
    return path


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_command_paints_without_torch_and_renders_its_plan_again(run_cli, tmp_path):
    source, output = save(tmp_path / "cat.JPG"), tmp_path / "painted.png"
    options = ("--strokes", 50, "--scale", 2, "--export", "json,svg,jpg", "--json")
    result = run_cli("paint", source, "-o", output, *options, env={"PYTHONPROFILEIMPORTTIME": 1})
    assert result.returncode == 0
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "numba" in imported
    assert not imported & {"torch", "onnxruntime", "sklearn"}
    (image,) = json.loads(result.stdout)["images"]
    assert (image["path"], image["source"]) == (str(output), str(source))
    assert 48 <= image["strokes"] <= 50, "a cat has no use for the share of a face's features"
    assert image["seconds"] > 0
    assert len(files_in(tmp_path)) == 5
    with Image.open(output) as painting:
        assert painting.size == (182, 120)
    artjudge.paint(tmp_path / "painted.json", tmp_path / "again.png", scale=2)
    assert (tmp_path / "again.png").read_bytes() == output.read_bytes()
    with pytest.raises(UsageError, match="saved plan"):
        artjudge.paint(tmp_path / "painted.json", tmp_path / "again.png", medium="oil")


def test_a_folder_is_mirrored_and_a_broken_file_stops_nothing(run_cli, tmp_path):
    for name in ("cat.jpg", "Cat.png", "deep/кот.v2.jpg"):
        save(tmp_path / "in" / name)
    (tmp_path / "in/broken.jpg").write_bytes(b"no picture")
    result = run_cli("paint", tmp_path / "in", "-o", tmp_path / "out", "--strokes", 5)
    assert result.returncode == 3
    assert "broken.jpg" in result.stderr
    assert files_in(tmp_path / "out") == {"cat.jpg.png", "Cat.png.png", "deep/кот.v2.png"}


def test_a_damaged_work_of_like_is_named_and_the_others_are_used(tmp_path):
    whole = save(tmp_path / "works/whole.jpg").read_bytes()
    (tmp_path / "works/cut.jpg").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "works/empty.png").touch()
    result = artjudge.paint(CAT, tmp_path / "cat.png", like=tmp_path / "works", strokes=5)
    assert len(result.images) == 1
    cut, empty = result.notes()
    assert "cut.jpg" in cut and "empty.png" in empty
    assert len(result.to_dict()["unreadable_works"]) == 2


def test_a_printed_style_can_be_edited_and_painted_with(run_cli, tmp_path):
    printed = run_cli("paint", "--print-style", "marker")
    assert printed.returncode == 0
    style = tmp_path / "mine.toml"
    style.write_text(re.sub(r"(?m)^strokes = \d+", "strokes = 7", printed.stdout))
    (painting,) = artjudge.paint(CAT, tmp_path / "cat.json", style=style).images
    assert 0 < painting.strokes <= 7
    assert json.loads(painting.path.read_text())["medium"] == "marker"


def test_namesakes_and_pictures_in_memory_each_get_a_file(tmp_path):
    sources = [
        save(tmp_path / "a/cat.jpg"),
        save(tmp_path / "b/cat.jpg"),
        CAT,
        Image.fromarray(CAT),
    ]
    calls = []
    result = artjudge.paint(
        sources,
        tmp_path / "out",
        strokes=5,
        format="svg",
        progress=lambda *call: calls.append(call),
    )
    assert (
        len(files_in(tmp_path / "out")) == len({painting.path for painting in result.images}) == 4
    )
    assert calls[-1] == (4, 4)


@pytest.mark.parametrize("folder", ["out", "."])
def test_a_second_run_replaces_the_first_runs_files_and_does_not_paint_them(tmp_path, folder):
    save(tmp_path / "cat.bmp")
    formats = ["png", "jpg", "svg", "json", "gif"]
    for _ in range(2):
        artjudge.paint(tmp_path, tmp_path / folder, strokes=3, export=formats)
    assert len(files_in(tmp_path)) == 1 + len(formats)


@pytest.mark.parametrize(("theirs", "output"), [("cat.png", "."), ("new.json", "new.png")])
def test_a_file_that_the_user_did_not_name_is_not_overwritten(tmp_path, theirs, output):
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(UsageError, match="not a painting of artjudge"):
        artjudge.paint(save(tmp_path / "cat.jpg"), tmp_path / output, strokes=3, export="json")
    assert (tmp_path / theirs).read_text() == "mine"


@pytest.mark.parametrize(
    ("source", "output", "choices"),
    [
        ("in/cat.png", "in/cat.png", {}),
        ("in/cat.png", "link/cat.png", {}),
        ("in/cat.png", "in/cat.svg", {"export": ["png"]}),
        ("in", "in", {}),
        ("in", "in/holiday", {}),
        ("in/holiday/cat.png", "in/cat.png", {"palette": "in/cat.png"}),
    ],
)
def test_no_input_is_overwritten(tmp_path, monkeypatch, source, output, choices):
    monkeypatch.chdir(tmp_path)
    kept = [save(tmp_path / name) for name in ("in/cat.png", "in/holiday/cat.png")]
    (tmp_path / "link").symlink_to("in")
    with pytest.raises(UsageError, match="is also an input"):
        artjudge.paint(source, output, strokes=5, overwrite=True, **choices)
    assert all(np.array_equal(Image.open(path), CAT) for path in kept)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"medium": "fresco"}, "Choose from: oil, watercolor"),
        ({"strokes": 0}, "--strokes must be"),
        ({"seed": -1}, "seed"),
        ({"scale": float("nan")}, "scale"),
        ({"scale": 500}, "Use a scale of"),
        ({"min_brush": 9, "max_brush": 3}, "--max-brush must be from 9"),
        ({"brush": "sponge"}, "no brush"),
        ({"segment": "kmean"}, "kmeans-rgb"),
        ({"palette": "red,blurple"}, "blurple"),
        ({"export": ["pdf"]}, "Cannot write"),
    ],
)
def test_a_wrong_setting_is_named_and_nothing_is_written(tmp_path, choices, message):
    with pytest.raises(UsageError, match=message):
        artjudge.paint(CAT, tmp_path / "out.png", **choices)
    assert not files_in(tmp_path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_only_an_unedited_painting_of_the_same_source_is_replaced(tmp_path, suffix):
    if suffix == "mp4":
        pytest.importorskip("av")
    output = tmp_path / f"cat.{suffix}"
    artjudge.paint(CAT, output, strokes=1)
    first = output.read_bytes()
    artjudge.paint(CAT, output, strokes=2, seed=1)
    second = output.read_bytes()
    assert second != first
    with pytest.raises(UsageError, match="--overwrite"):
        artjudge.paint(CAT[::-1], output, strokes=1)
    assert output.read_bytes() == second
    output.write_bytes(edited := second[:-9] + bytes([second[-9] ^ 1]) + second[-8:])
    with pytest.raises(UsageError, match="has been edited"):
        artjudge.paint(CAT, output, strokes=1)
    assert output.read_bytes() == edited
    artjudge.paint(CAT, output, strokes=1, overwrite=True)
    assert output.read_bytes() == first


def test_an_edited_plan_may_replace_the_painting_beside_it(tmp_path):
    painting, plan = tmp_path / "cat.png", tmp_path / "cat.json"
    artjudge.paint(CAT, painting, strokes=3, export="json")
    plan.write_text(json.dumps(json.loads(plan.read_text()) | {"size": [30, 20]}))
    artjudge.paint(plan, painting)
    Image.open(painting).verify()
    assert Image.open(painting).size == (30, 20)


def test_a_glob_after_the_output_option_costs_no_photograph(run_cli, tmp_path):
    first, second = (save(tmp_path / name) for name in ("a.jpg", "b.jpg"))
    before = first.read_bytes()
    result = run_cli("paint", "-o", first, second)
    assert (result.returncode, first.read_bytes()) == (2, before)
    assert "--overwrite" in result.stderr


def test_a_name_that_is_too_long_stops_no_other_picture(tmp_path):
    sources = [save(tmp_path / name) for name in ("a" * 251 + ".jpg", "b.jpg")]
    for _ in ("a new folder", "the same again"):
        result = artjudge.paint(sources, tmp_path / "out", strokes=2, format="json")
        assert [painting.path.name for painting in result.images] == ["b.json"]
        assert "too long" in result.unreadable[0].reason


def test_every_setting_is_a_keyword_with_its_default():
    keywords = inspect.signature(artjudge.paint).parameters
    assert all(keywords[setting.name].default == setting.default for setting in fields(Settings))
