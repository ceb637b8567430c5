import csv
import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from artjudge import ArtjudgeError
from artjudge.imaging.labels.decisions import Decision, LabelFile, decided_pictures, read_decisions
from artjudge.imaging.labels.reading import read_labels


def digest(content):
    return hashlib.sha256(content.encode()).hexdigest()


@pytest.fixture
def estate(tmp_path):
    for name in ("a", "box/b", "=c"):
        path = tmp_path / "estate" / f"{name}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "estate"


def decide(file, estate, labels):
    decisions = {digest(n): Decision(l, estate / f"{n}.jpg", estate) for n, l in labels.items()}  # noqa: E741
    LabelFile(file).save(decisions)


def contents(file):
    return {row.picture.path.read_text(): row.label for row in read_labels(file)}


@pytest.mark.parametrize("place", ["estate/review.csv", "elsewhere/labels.csv"])
def test_labels_follow_content_through_renames_swaps_and_moves(estate, tmp_path, place):
    labels, file = {"a": "oil", "box/b": "ink", "=c": "wax & sand"}, tmp_path / place
    decide(file, estate, labels)
    assert '"=c' not in file.read_text()
    (estate / "a.jpg").rename(estate / "box/renamed.jpg")
    (estate / "box/b.jpg").rename(estate / "a.jpg")
    assert contents(file) == labels
    assert contents(shutil.copy(file, tmp_path / "saved-as.csv")) == labels
    if place.startswith("estate"):
        assert contents(estate.rename(tmp_path / "moved") / "review.csv") == labels


def test_a_label_does_not_pass_to_another_picture_of_the_same_name(estate):
    decide(estate / "review.csv", estate, {"a": "oil", "box/b": "ink"})
    (estate / "a.jpg").write_text("another")
    changed, kept = read_labels(estate / "review.csv")
    assert "gone or changed" in changed.picture.fault and not kept.picture.fault
    assert digest("another") not in read_decisions(estate)


def test_a_spreadsheets_title_columns_and_separator_are_kept(estate):
    file = estate / "mine.csv"
    file.write_text("The estate\n\nFile;Medium;Note\na.jpg;Oil;signed, 1921\nbox/b.jpg;;torn\n")
    assert LabelFile(file).labels == {digest("a"): "oil"}
    decide(file, estate, {"box/b": "ink", "=c": "print"})
    decide(file, estate, {"a": "", "=c": ""})
    title, _, *lines = file.read_text("utf-8-sig").splitlines()
    assert title == "The estate"
    assert [row[:3] for row in csv.reader(lines, delimiter=";")] == [
        ["File", "Medium", "Note"],
        ["a.jpg", "", "signed, 1921"],
        ["box/b.jpg", "ink", "torn"],
    ]


def test_a_guess_that_nobody_touched_is_no_decision(estate):
    file = estate / "verdicts.csv"
    rows = ["a.jpg,oil,TRUE,oil", "box/b.jpg,ink,true,oil", "./=c.jpg,oil,false,oil"]
    file.write_text("\n".join(["path,medium,uncertain,judged_as", *rows]))
    assert read_decisions(file) == {digest("box/b"): "ink", digest("=c"): "oil"}
    assert [row.label for row in decided_pictures(file)] == ["ink", "oil"]
    decide(file, estate, {"a": "oil"})
    assert read_decisions(file)[digest("a")] == "oil"


def test_labels_without_a_picture_are_named(estate):
    file, notes = estate / "mine.csv", []
    file.write_text("path,medium\nestate/a.jpg,oil\n")
    with pytest.raises(ArtjudgeError, match=r"line 2 \(estate/a.jpg\)"):
        read_decisions(file)
    file.write_text("path,medium\na.jpg,oil\ngone.jpg,ink\n")
    assert read_decisions(file, notes) == {digest("a"): "oil"} and "gone.jpg" in notes[0]


def test_two_labels_for_one_picture_are_refused(estate):
    (estate / "twin.jpg").write_text("a")
    (estate / "two.csv").write_text("path,medium\na.jpg,oil\ntwin.jpg,ink\n")
    with pytest.raises(ArtjudgeError, match="line 3 and line 2"):
        read_decisions(estate / "two.csv")


def test_a_failed_save_and_a_broken_file_lose_nothing(estate, monkeypatch):
    file = estate / "review.csv"
    decide(file, estate, {"a": "oil"})
    labels, saved = LabelFile(file), file.read_bytes()
    change = {digest("box/b"): Decision("ink", estate / "box/b.jpg", estate)}

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ArtjudgeError, match="No space"):
        patch.setattr(os, "fsync", full)
        labels.save(change)
    labels.save({digest("a"): Decision("oil", estate / "a.jpg", estate)})
    assert file.read_bytes() == saved
    file.write_text("what,else\n1,2\n")
    with pytest.raises(ArtjudgeError, match="needs a column"):
        labels.save(change)
    assert file.read_text() == "what,else\n1,2\n"


def test_writers_at_once_keep_each_others_decisions(estate):
    file = estate / "review.csv"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: decide(file, estate, {str(n): "oil"}), range(24)))
    assert len(read_decisions(file)) == 24


@given(st.lists(st.tuples(st.text("ab=;,\"' 水", max_size=2), st.sampled_from(["", "oil", "a;b"]))))
def test_the_file_always_holds_the_latest_decisions(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("labels")
    labels, expected = LabelFile(folder / "review.csv"), {}
    for name, label in steps:
        labels.save({digest(name): Decision(label, folder / f"{name}.jpg", folder)})
        expected[digest(name)] = label
    expected = {key: label for key, label in expected.items() if label}
    assert labels.labels == LabelFile(labels.path).labels == expected
