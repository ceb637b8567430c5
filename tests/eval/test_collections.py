"""Sorting into folders, streamed rows, and the guard on output files."""

import csv
import io
from dataclasses import replace

import pytest

from artjudge import UsageError
from artjudge.eval.collection.classification import Classified
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.collection.streams import CsvRows
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import SORTED_RECORD, collect
from artjudge.imaging.support.outputs import check_outputs


@pytest.fixture
def folder(tmp_path):
    for name in ("a.png", "deep/b.png"):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "in"


@pytest.fixture
def verdict(drawn_judge):
    seen = drawn_judge.draw("oil", 1, scores=0.9)[0]
    return Classified.of(seen, copy_of=None, decided=False, judged_as="oil")


@pytest.fixture(params=["links", "copies"])
def sort(request, folder, verdict):
    """Sorts with each file's verdict changed as given under its stem. Gives what the tree holds."""

    def sort(**changes):
        sorter = Sorter(folder / "sorted", request.param == "copies")
        for picture in sorter.unsorted(collect(folder)):
            own = changes.get(picture.path.stem, {})
            sorter.place(picture, replace(verdict, digest=picture.digest(), **own))
        placed = collect(sorter.folder)
        assert placed[-1].path.is_symlink() == (request.param == "links")
        return {each.relative: each.path.read_text() for each in placed}

    return sort


def test_sorting_twice_overwrites_nothing(sort, folder):
    (folder / "sorted/oil").mkdir(parents=True)
    (folder / "sorted/oil/a.png").write_text("mine")
    for _ in range(2):
        assert sort(b={"uncertain": True}) == {
            "oil/a.png": "mine",
            "oil/a-2.png": "a.png",
            "uncertain/deep/b.png": "deep/b.png",
        }


def test_copies_and_what_is_no_artwork_are_sorted_apart(sort, folder):
    (folder / "twin.png").write_text("a.png")
    changes = {"b": {"uncertain": True, "not_artwork": True}, "twin": {"copy_of": "in/a.png"}}
    for _ in range(2):
        assert set(sort(**changes)) == {"oil/a.png", "copies/a/twin.png", "not_artwork/deep/b.png"}


def test_a_picture_follows_its_verdict_unless_a_person_moved_it(sort, folder):
    sort(a={"uncertain": True})
    (folder / "sorted/pastel").mkdir()
    (folder / "sorted/oil/deep/b.png").rename(folder / "sorted/pastel/renamed.png")
    expected = {"ink/a.png": "a.png", "pastel/renamed.png": "deep/b.png"}
    for _ in range(2):
        assert sort(a={"medium": "ink"}, b={"medium": "ink"}) == expected
    assert not (folder / "sorted/uncertain").exists()
    (folder / "deep/b.png").rename(folder / "c.png")
    assert sort(a={"medium": "ink"}) == expected


def test_a_deleted_picture_comes_back_and_a_tree_without_a_record_is_respected(sort, folder):
    first = sort(a={"uncertain": True})
    (folder / "sorted/oil/deep/b.png").unlink()
    assert sort(a={"uncertain": True}) == first
    (folder / "sorted" / SORTED_RECORD).unlink()
    (folder / "sorted/oil").rename(folder / "sorted/pastel")
    assert set(sort()) == {"oil/a.png", "pastel/deep/b.png"}


def test_a_sorted_tree_is_not_read_again_and_a_link_does_not_oust_its_target(sort, folder):
    (folder / "a-link.png").symlink_to(folder / "a.png")
    assert set(sort(**{"a-link": {"copy_of": str(folder / "a.png")}})) == {
        "oil/a.png",
        "oil/deep/b.png",
    }
    skipped = []
    assert len(collect(folder, skipped=skipped)) == 3
    assert [each.path for each in skipped] == [str(folder / "sorted")]


def test_sorting_beside_a_folder_is_fine_and_into_it_is_refused(folder):
    assert len(Sorter(folder.parent, False).unsorted(collect(folder))) == 2
    with pytest.raises(UsageError, match="folder being sorted"):
        Sorter(folder, False).unsorted(collect(folder))


def test_csv_keeps_names_as_text_and_rows_in_order(verdict):
    file = io.StringIO()
    write = CsvRows(file)
    write(Unreadable("-cut.jpg", "cut off"))
    for name in ("=SUM(A1).png", 'a;"b",\n水.png'):
        write(replace(verdict, path=name, copy_of="=A1.png"))
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    assert [row["path"] for row in rows] == ["./-cut.jpg", "./=SUM(A1).png", 'a;"b",\n水.png']
    assert [rows[1][name] for name in ("medium", "p_oil", "brushwork")] == ["oil", "0.9", ""]
    assert rows[1]["copy_of"] == "./=A1.png"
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
