"""Sorting into folders, streamed rows, and the guard on output files."""

import csv
import io
from dataclasses import replace

import pytest

from artjudge import UsageError
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.collection.streams import CsvRows
from artjudge.eval.judge.assessment import Unreadable
from artjudge.eval.judge.verdicts import Verdict
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.outputs import check_outputs


@pytest.fixture
def folder(tmp_path):
    for name in ("a.png", "deep/b.png"):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "in"


@pytest.mark.parametrize("copy", [False, True])
def test_sorting_twice_moves_and_overwrites_nothing(drawn_judge, folder, copy):
    sorter = Sorter(folder / "sorted", copy)
    (sorter.folder / "oil").mkdir(parents=True)
    (sorter.folder / "oil" / "a.png").write_text("mine")
    for _ in range(2):
        pictures = sorter.unsorted(collect(folder))
        for seen, picture in zip(drawn_judge.draw("oil", 2, 0, [0.9, 0.5]), pictures, strict=True):
            sorter.place(replace(seen, picture=picture))
    assert {each.relative: each.path.read_text() for each in collect(folder)} == {
        "a.png": "a.png",
        "deep/b.png": "deep/b.png",
        "sorted/oil/a.png": "mine",
        "sorted/oil/a-2.png": "a.png",
        "sorted/uncertain/deep/b.png": "deep/b.png",
    }
    assert (sorter.folder / "oil" / "a-2.png").is_symlink() != copy


def test_sorting_beside_a_folder_is_fine_and_into_it_is_refused(folder):
    assert len(Sorter(folder.parent, False).unsorted(collect(folder))) == 2
    with pytest.raises(UsageError, match="folder being sorted"):
        Sorter(folder, False).unsorted(collect(folder))


def test_csv_keeps_names_as_text_and_rows_in_order(drawn_judge):
    verdict = Verdict.of(drawn_judge.draw("oil", 1, scores=0.9)[0])
    file = io.StringIO()
    write = CsvRows(file)
    write(Unreadable("-cut.jpg", "cut off"))
    for name in ("=SUM(A1).png", 'a;"b",\n水.png'):
        write(replace(verdict, path=name))
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    assert [row["path"] for row in rows] == ["./-cut.jpg", "./=SUM(A1).png", 'a;"b",\n水.png']
    assert [rows[1][name] for name in ("medium", "p_oil", "brushwork")] == ["oil", "0.9", ""]
    assert rows[0]["error"] == "cut off"


def test_outputs_may_not_harm_inputs_or_each_other(folder):
    (folder / "link.html").symlink_to(folder / "a.png")
    check_outputs({"--report": folder / "new" / "report.html", "--save": None}, collect(folder))
    for outputs, cause in (
        ({"--report": folder / "a.png"}, "names a picture"),
        ({"--report": folder / "link.html"}, "also an input"),
        ({"--report": folder}, "a folder"),
        ({"--report": folder / "a.png" / "x.html"}, "cannot be written"),
        ({"--report": folder / "x", "--save": folder / "deep" / ".." / "x"}, "both name"),
    ):
        with pytest.raises(UsageError, match=cause):
            check_outputs(outputs, collect(folder))
