import csv
import hashlib
import os
import shutil
import subprocess
import tempfile
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import data

from artjudge import ArtjudgeError
from artjudge.imaging.inputs import file_picture
from artjudge.imaging.labels import label_file
from artjudge.imaging.labels.decisions import Decision
from artjudge.imaging.labels.identity import Identity, identify
from artjudge.imaging.labels.label_file import LabelFile, current_labels, decided_pictures
from artjudge.imaging.labels.reading import read_labels

NOBODY = 65534


def digest(content):
    return hashlib.sha256(content.encode()).hexdigest()


@pytest.fixture
def estate(tmp_path):
    for name in ("a", "box/b", "=c"):
        path = tmp_path / "estate" / f"{name}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "estate"


def decision(estate, name, label):
    return Decision(label, Identity(digest(name), ""), str(estate / f"{name}.jpg"), str(estate))


def decide(file, estate, labels):
    LabelFile(file).save([decision(estate, name, label) for name, label in labels.items()])


def read_decisions(source):
    return {made.identity.digest: made.label for made in label_file.read_decisions(source).all}


def rows_of(file):
    with file.open(encoding="utf-8-sig") as opened:
        return {row["path"]: row["medium"] for row in csv.DictReader(opened)}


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
    assert read_decisions(file) == {digest("a"): "oil"}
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
    file = estate / "mine.csv"
    file.write_text("path,medium\nestate/a.jpg,oil\n")
    with pytest.raises(ArtjudgeError, match=r"line 2 \(estate/a.jpg\)"):
        read_decisions(file)
    file.write_text("path,medium\na.jpg,oil\ngone.jpg,ink\n")
    assert read_decisions(file) == {digest("a"): "oil"}
    assert "gone.jpg" in LabelFile(file).decisions.notes[0]


def test_two_labels_for_one_picture_are_refused(estate):
    (estate / "twin.jpg").write_text("a")
    (estate / "two.csv").write_text("path,medium\na.jpg,oil\ntwin.jpg,ink\n")
    with pytest.raises(ArtjudgeError, match="line 3 and line 2"):
        read_decisions(estate / "two.csv")


def test_a_failed_save_and_a_broken_file_lose_nothing(estate, monkeypatch):
    file = estate / "review.csv"
    decide(file, estate, {"a": "oil"})
    labels, saved = LabelFile(file), file.read_bytes()
    change = [decision(estate, "box/b", "ink")]

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ArtjudgeError, match="No space"):
        patch.setattr(os, "fsync", full)
        labels.save(change)
    labels.save([decision(estate, "a", "oil")])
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
        labels.save([decision(folder, name, label)])
        expected[digest(name)] = label
    expected = {key: label for key, label in expected.items() if label}
    assert labels.decisions.all == LabelFile(labels.path).decisions.all
    assert {made.identity.digest: made.label for made in labels.decisions.all} == expected


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "gif", "jp2", "avif"])
def test_a_picture_keeps_its_id_through_edits_of_metadata(tmp_path, suffix):
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    path, pixels = tmp_path / f"a.{suffix}", data.coffee()[:64, :96].copy()
    Image.fromarray(pixels).save(path)
    before = identify(file_picture(path, ""))
    LabelFile(tmp_path / "review.csv").save([Decision("oil", before, str(path))])
    tags = ["-Subject=harbour", "-Keywords=harbour", "-Artist=Anon", "-Comment=torn", "-Rating=5"]
    turned = ["-Orientation#=6"] * (suffix in ("jpg", "png", "tif", "webp"))
    subprocess.run(["exiftool", "-q", "-overwrite_original", *tags, *turned, path], check=True)
    after = identify(file_picture(path, ""))
    assert after.digest != before.digest and after.picture_id == before.picture_id != ""
    moved = path.rename(tmp_path / f"b.{suffix}")
    assert [row.picture.path for row in decided_pictures(tmp_path)] == [moved]
    pixels[20:28, 20:28] = 255
    Image.fromarray(pixels).save(path)
    assert identify(file_picture(path, "")).picture_id not in ("", before.picture_id)


def test_ids_never_change():
    path = Path(__file__).parents[1] / "released/0.1.0"
    ids = [
        identify(file_picture(path / n, "")).picture_id
        for n in ("others/text.jpg", "plans/oil.png")
    ]
    assert ids == ["pf019bdaba99b396d6e72f5e68da47018", "p0f89c031e9d25169590ee63c7b59ae68"]


def test_a_typed_row_gains_its_identity_and_either_unicode_form_is_found(estate):
    file = estate / "review.csv"
    stored = estate / unicodedata.normalize("NFD", "été") / "Dürer.jpg"
    stored.parent.mkdir()
    stored.write_text("typed")
    file.write_text(f"path,medium\nété/{unicodedata.normalize('NFD', 'Dürer')}.jpg,Ink\n", "utf-8")
    decide(file, estate, {"a": "oil"})
    (estate / "a.jpg").rename(estate / "c.jpg")
    stored.rename(estate / "a.jpg")
    (estate / "box/b.jpg").rename(stored)
    assert contents(file) == {"typed": "ink", "a": "oil"}


@pytest.mark.parametrize("first", ["", "path,medium\n"], ids=["our file", "the user's file"])
def test_a_stale_save_loses_no_decision_and_keeps_its_own_edits(estate, first):
    file = estate / "review.csv"
    if first:
        file.write_text(first + "a.jpg,oil\nbox/b.jpg,ink\n")
    else:
        decide(file, estate, {"a": "oil", "box/b": "ink"})
    opened = file.read_bytes()
    for labels in ({"1": "print"}, {"2": "chalk"}, {"box/b": ""}, {"1": "photo"}, {"a": "wax"}):
        decide(file, estate, labels)
    for _ in range(2):  # the spreadsheet stays open, and saves again
        file.write_bytes(opened.replace(b"oil", b"tempera"))
        labels = LabelFile(file)
        restored, overruled = labels.decisions.notes
        assert "3 later decisions" in restored and "a.jpg is tempera, not wax" in overruled
        labels.save()
        assert rows_of(file) == {"a.jpg": "tempera", "1.jpg": "photo", "2.jpg": "chalk"}


@pytest.mark.parametrize("joined", [False, True], ids=["by its paths", "joined to a folder"])
def test_training_gets_the_decisions_that_a_stale_save_dropped(estate, joined):
    file, notes = estate / "review.csv", []
    file.write_text("path,medium,painter\na.jpg,oil,Ada\nbox/b.jpg,ink,Bo\n")
    opened = file.read_bytes()
    decide(file, estate, {"a": "chalk", "=c": "print"})
    file.write_bytes(opened)
    rows = current_labels(file, None, "painter", estate if joined else None, notes=notes)
    assert {row.picture.path.read_text(): (row.label, row.artist) for row in rows} == {
        "a": ("chalk", "ada"),
        "box/b": ("ink", "bo"),
        "=c": ("print", ""),
    }
    assert "2 later decisions" in notes[0] and file.read_bytes() == opened


def test_a_row_or_a_file_that_is_deleted_on_purpose_stays_deleted(estate):
    file = estate / "review.csv"
    for name in ("a", "box/b"):
        decide(file, estate, {name: "oil"})
    header, first, _ = file.read_bytes().splitlines(keepends=True)
    for kept in ([first], []):
        file.write_bytes(b"".join([header, *kept]))
        assert len(read_decisions(file)) == len(kept)
    file.write_text("path,medium\n=c.jpg,ink\n")
    assert read_decisions(file) == {digest("=c"): "ink"}


def test_a_round_trip_through_libreoffice_changes_nothing(estate, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    file, labels = estate / "review.csv", {"a": "oil", "=c": "wax; 水"}
    decide(file, estate, labels)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    semicolons = "csv:Text - txt - csv (StarCalc):59,34,76"
    options = ["--infilter=CSV:44,34,76", "--convert-to", semicolons, "--outdir", tmp_path]
    subprocess.run(["soffice", profile, "--headless", *options, file], check=True, timeout=300)
    decide(file, estate, {"box/b": "ink"})
    shutil.copy(tmp_path / "review.csv", file)
    LabelFile(file).save()
    assert contents(file) == labels | {"box/b": "ink"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="needs root, to be two users")
@pytest.mark.parametrize("folder_mode", [0o777, 0o1777], ids=["open", "sticky"])
def test_a_second_user_can_save(folder_mode):
    with tempfile.TemporaryDirectory() as name:
        folder, file = Path(name), Path(name, "review.csv")
        folder.chmod(folder_mode)
        (folder / ".review.csv.lock").touch(0o644)  # as 0.2.0 left it
        decide(file, folder, {"1": "oil"})
        file.chmod(0o666)
        os.seteuid(NOBODY)
        try:
            decide(file, folder, {"2": "ink"})
        finally:
            os.seteuid(0)
        assert len(read_decisions(file)) == 2 and file.stat().st_mode & 0o777 == 0o666
