"""Sorting into folders, streamed rows, and the guard on output files."""

import csv
import io
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image, PngImagePlugin

from artjudge import ArtjudgeError, UsageError
from artjudge.eval.collection.classification import Classified
from artjudge.eval.collection.sidecars import Sidecars
from artjudge.eval.collection.sorting import Sorter
from artjudge.eval.collection.streams import CsvRows
from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import SORTED_RECORD, collect
from artjudge.imaging.labels.identity import identify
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
    return Classified.judged(seen)


@pytest.fixture(params=["links", "copies"])
def sort(request, folder, verdict):
    """Sorts with each file's verdict changed as given under its stem. Gives what the tree holds."""

    def sort(copy=request.param == "copies", **changes):
        sorter = Sorter(folder / "sorted", copy)
        pictures = sorter.unsorted(collect(folder))
        with sorter:
            for picture in pictures:
                own = changes.get(picture.path.stem, changes.get(picture.path.parent.name, {}))
                sorter.place(picture, replace(verdict, **identify(picture)._asdict(), **own))
            sort.notes = " ".join(sorter.finish())
            placed = collect(sorter.folder)
            assert not (copy and any(picture.path.is_symlink() for picture in placed))
            return {p.relative: p.path.read_text("latin-1") for p in placed}

    sort.copies = request.param == "copies"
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


def test_a_sure_kind_and_a_sure_process_have_folders_of_their_own(sort):
    unclear = {"uncertain": True, "kind": "painting", "sure_of": "kind"}
    etching = {"medium": "print", "process": "intaglio", "sure_of": "process"}
    assert set(sort(a=unclear, b=etching)) == {
        "uncertain/painting/a.png",
        "print/intaglio/deep/b.png",
    }
    assert set(sort(b=etching | {"sure_of": "medium"})) == {"oil/a.png", "print/deep/b.png"}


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
    assert [file.path for file in skipped] == [str(folder / "sorted")]


def test_copying_turns_every_link_into_a_file_and_linking_keeps_files(sort, folder):
    sort(copy=False)
    (folder / "sorted/oil/deep").rename(folder / "sorted/mine")
    expected = {"oil/a.png": "a.png", "mine/b.png": "deep/b.png"}
    assert sort(copy=True) == sort(copy=False) == expected
    assert "1 picture that you had moved" in sort.notes
    assert not any(path.is_symlink() for path in (folder / "sorted").rglob("*"))


def test_two_sorts_at_once_make_one_tree(sort, folder):
    for number in range(30):
        (folder / f"{number}.png").write_text(str(number))
    with ThreadPoolExecutor(3) as pool:
        trees = list(pool.map(lambda _: sort(), range(3)))
    assert [len(tree) for tree in trees] == [32] * 3


def test_long_names_that_clash_are_cut_to_fit(sort, folder):
    name = "水" * 83 + "ab.png"
    (folder / name).write_text("long")
    (folder / "sorted/oil").mkdir(parents=True)
    (folder / "sorted/oil" / name).write_text("mine")
    for _ in range(2):
        tree = sort()
        assert len(tree) == 4 and tree["oil/" + "水" * 83 + "-2.png"] == "long"


def test_two_works_of_one_name_keep_their_copies_apart(sort, folder):
    (folder / "deep/a.png").write_text("another work")
    (folder / "x.png").write_text("x")
    (folder / "y.png").write_text("y")
    changes = {
        "x": {"copy_of": str(folder / "a.png")},
        "y": {"copy_of": str(folder / "deep/a.png")},
    }
    assert {"copies/a/x.png", "copies/a-2/y.png"} <= set(sort(**changes))
    (folder / "x.png").rename(folder / "z.png")
    assert {"copies/a/z.png", "copies/a-2/y.png"} <= set(sort(z=changes["x"], **changes))


def test_the_tree_follows_renames_and_swaps(sort, folder):
    sort()
    (folder / "sorted/oil/deep").rename(folder / "sorted/mine")
    (folder / "a.png").rename(folder / "c.png")
    (folder / "deep/b.png").rename(folder / "a.png")
    (folder / "deep/b.png").write_text("new")
    expected = {"oil/c.png": "a.png", "mine/b.png": "deep/b.png", "oil/deep/b.png": "new"}
    assert sort() == sort() == expected


def test_a_new_keyword_does_not_double_a_picture(sort, folder):
    image, keywords = Image.effect_noise((8, 8), 50), PngImagePlugin.PngInfo()
    image.save(folder / "a.png")
    sort()
    keywords.add_text("Keywords", "harbour")
    image.save(folder / "a.png", pnginfo=keywords)
    tree = sort(a={"medium": "ink"})
    assert set(tree) == {"ink/a.png", "oil/deep/b.png"} and "harbour" in tree["ink/a.png"]
    if sort.copies:  # nor does one that is added in the tree, which is kept
        keywords.add_text("Rating", "five stars")
        image.save(folder / "sorted/ink/a.png", pnginfo=keywords)
        tree = sort(a={"medium": "ink"})
        assert len(tree) == 2 and "five stars" in tree["ink/a.png"]


def test_edited_and_removed_originals_leave_no_dead_link_and_lose_no_file(sort, folder, tmp_path):
    sort()
    (folder / "sorted/oil/deep").rename(folder / "sorted/mine")
    (folder / "a.png").write_text("edited")
    away = (folder / "deep/b.png").rename(tmp_path / "away.png")
    tree = sort(a={"medium": "ink"})
    if sort.copies:
        assert tree == {"ink/a.png": "edited", "oil/a.png": "a.png", "mine/b.png": "deep/b.png"}
        assert "Left in place: 2 files" in sort.notes
    else:
        assert tree == {"ink/a.png": "edited"} and "Removed 1 link" in sort.notes
    away.rename(folder / "deep/b.png")
    assert [name for name in sort() if "b.png" in name] == ["mine/b.png"]


def test_a_disk_without_links_gets_its_own_cure(folder, verdict, monkeypatch):
    for code, advised in ((1, True), (28, False)):

        def refuse(*_, code=code):
            raise OSError(code, os.strerror(code))

        monkeypatch.setattr(os, "symlink", refuse)
        with pytest.raises(ArtjudgeError) as raised, Sorter(folder / "sorted", False) as sorter:
            sorter.place(collect(folder)[0], verdict)
        assert ("--copy" in str(raised.value)) == advised


def test_a_sidecar_names_an_inherited_label_and_leaves_no_outdated_one(verdict, tmp_path):
    scans, xmp = tmp_path / "scans", tmp_path / "xmp"
    scans.mkdir()
    sure = replace(verdict, uncertain=False, not_artwork=False, decided=True)

    def write():
        sidecars = Sidecars(xmp, pictures := collect(scans))
        for picture in pictures:
            sidecars.write(replace(sure, path=picture.name, inherited_from="a/best.tif"), "", None)
        return sorted(path.name for path in xmp.iterdir())

    (scans / "boat.jpg").touch()
    assert write() == ["boat.xmp"]
    assert "<artjudge:inheritedFrom>best.tif<" in (xmp / "boat.xmp").read_text("utf-8")
    (scans / "boat.tif").touch()
    assert write() == ["boat.jpg.xmp", "boat.tif.xmp"]
    (scans / "boat.tif").unlink()
    assert "boat.jpg.xmp" not in write()


def test_a_catalogues_columns_come_last_as_text(verdict):
    file = io.StringIO()
    cells = {"Title": "=1+1", "medium": "Oil on oak"}
    CsvRows(file, list(cells), lambda _: cells)(verdict)
    (row,) = csv.DictReader(io.StringIO(file.getvalue()))
    assert list(row.items())[-2:] == [("Title", "'=1+1"), ("medium (catalogue)", "Oil on oak")]
    assert row["medium"] == "oil"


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
