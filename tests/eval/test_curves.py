"""Processes in each form, and their curves by the real judge."""

import json

import numpy as np
import pytest
from PIL import Image
from skimage import data

import artjudge
from artjudge.eval.curves.processes import find_processes
from artjudge.eval.curves.runs import ProcessRun, on_one_scale
from artjudge.eval.curves.sampling import shared_counts
from artjudge.imaging.inputs import collect

PHOTO = data.coffee()[:304, 100:404]


def revealed(share):
    return np.where(np.arange(len(PHOTO))[:, None, None] < share * len(PHOTO), PHOTO, 255)


def write_frames(folder, names):
    for name, share in names.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(revealed(share)).save(folder / name, compress_level=1)


def write_gif(path, shares):
    first, *rest = (Image.fromarray(revealed(share)) for share in shares)
    first.save(path, save_all=True, append_images=rest)


def write_video(path, shares):
    av = pytest.importorskip("av")
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        codec = "libvpx" if path.suffix == ".webm" else "libx264"
        stream = container.add_stream(codec, 10, {"preset": "ultrafast", "deadline": "realtime"})
        stream.height, stream.width = PHOTO.shape[:2]
        for share in shares:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(revealed(share), "rgb24")))
        container.mux(stream.encode())


def painted_shares(process):
    stages = dict(process.stages(range(len(process.shares))))
    return [(stages[number].min(axis=(1, 2)) < 200).mean() for number in sorted(stages)]


def test_every_form_of_process_gives_its_stages_in_the_order_of_painting(tmp_path):
    write_gif(tmp_path / "forward.gif", [0, 0.25, 0.5, 0.75, 1])
    write_gif(tmp_path / "backward.GIF", [1, 0.75, 0.5, 0.25])
    write_video(tmp_path / "held.mp4", [0, 0, 0.25, 0.5, 0.75, *[1] * 9])
    write_frames(tmp_path, {f"own/step{n}.png": n / 10 for n in (1, 2, 5, 10)})
    write_frames(tmp_path, {f"flat_{n}.jpg": (n - 8) / 4 for n in (9, 10, 11, 12)})
    write_frames(tmp_path, {"forward.png": 1})
    (tmp_path / "cut.mp4").write_bytes((video := (tmp_path / "held.mp4").read_bytes())[:-9000])
    (tmp_path / "config.json").write_text("{}")
    assert len(video) > 18000
    unreadable = []
    found = {process.key: process for process in find_processes(tmp_path, unreadable)}
    assert sorted(found) == ["backward", "flat", "forward", "held", "own"]
    assert [file.path for file in unreadable] == [str(tmp_path / "cut.mp4")]
    for process in found.values():
        assert painted_shares(process) == pytest.approx(process.shares, abs=0.04), process.key
    assert [key for key, process in found.items() if process.strokes] == ["own"]
    assert "forward.gif" not in [picture.relative for picture in collect(tmp_path)]


@pytest.mark.parametrize("suffix", [".mkv", ".webm", ".avi", ".webp", ".png"])
def test_a_process_that_is_cut_off_is_unreadable(tmp_path, suffix):
    whole, cut = tmp_path / f"whole{suffix}", tmp_path / f"cut{suffix}"
    (write_gif if suffix in (".webp", ".png") else write_video)(whole, np.linspace(0, 1, 6))
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size * 9 // 10])
    unreadable = []
    assert [process.key for process in find_processes(tmp_path, unreadable)] == ["whole"]
    assert [file.path for file in unreadable] == [str(cut)]


def test_stroke_counts_come_from_a_table_or_the_caller_or_else_are_not_compared(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        write_gif(tmp_path / name / "cup.gif", [0, 0.25, 0.5, 0.75, 1])
    (tmp_path / "a/strokes.csv").write_text("Our runs\nFile;Strokes\ncup.gif;400\n")
    for strokes, unit, ends in ((None, "percent", (25, 100)), (800, "strokes", (200, 800))):
        runs = [ProcessRun.of(name, tmp_path / name, strokes) for name in "ab"]
        processes, found_unit, notes = on_one_scale(runs)
        assert found_unit.startswith(unit) and ("unknown" in notes[-1]) == (strokes is None)
        assert shared_counts([*processes[0], *processes[1]], 2) == pytest.approx(ends)
    with pytest.raises(artjudge.ArtjudgeError, match="No painting process"):
        ProcessRun.of("table", tmp_path / "a/strokes.csv", None)


def test_a_plan_is_cut_at_each_count(tmp_path):
    artjudge.paint(PHOTO[::3, ::3], tmp_path / "cup.png", strokes=40, export=["json", "gif"])
    (process,) = find_processes(tmp_path, [])
    count = len(json.loads((tmp_path / "cup.json").read_text())["strokes"])
    early, finished = (pixels for _, pixels in process.stages([3, count]))
    assert process.strokes == count and not process.assumption
    assert np.array_equal(finished, Image.open(tmp_path / "cup.png").convert("RGB"))
    assert not np.array_equal(early, finished)
    (film,) = find_processes(tmp_path / "cup.gif", [])
    assert film.strokes == count and film.shares[len(film.shares) // 2] < 0.35


def test_the_painter_that_needs_fewer_strokes_has_the_larger_area(tmp_path):
    write_frames(tmp_path, {"quick/10.png": 0.5, "quick/30.png": 0.9, "quick/100.png": 1})
    write_frames(tmp_path, {"slow/10.png": 0, "slow/100.png": 0.5, "slow/1000.png": 1})
    result = artjudge.curves(
        [tmp_path / "slow", tmp_path / "quick"],
        sources=PHOTO,
        by="edge_recall",
        points=3,
        plot=tmp_path / "curves.svg",
    )
    assert result.counts == pytest.approx((10, 100, 1000))
    quick, slow = ([p.value for p in curves["edge_recall"]] for curves in result.points.values())
    assert quick[1:] == pytest.approx([1, 1]) and slow[::2] == pytest.approx([0, 1], abs=0.01)
    first, second = json.loads(json.dumps(result.to_dict(), allow_nan=False))["ranking"]
    assert (first["strokes"], second["strokes"]) == (100, 1000)
    area = second["summary"]["fidelity"]["edge_recall"]["value"]
    assert area == pytest.approx((slow[0] + 2 * slow[1] + slow[2]) / 4)
    assert "quick (" in (tmp_path / "curves.svg").read_text()
