import json

import numpy as np
import pytest
from PIL import Image
from skimage import data

import artjudge
from artjudge.imaging.support.errors import UsageError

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
    assert (image["path"], image["source"], image["strokes"]) == (str(output), str(source), 50)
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
    assert len(files_in(tmp_path / "out")) == len({each.path for each in result.images}) == 4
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
    with pytest.raises(UsageError, match="did not paint"):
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
    with pytest.raises(UsageError, match="would overwrite"):
        artjudge.paint(source, output, strokes=5, **choices)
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
