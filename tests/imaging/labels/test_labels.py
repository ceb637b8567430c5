from collections import Counter

import pytest

from artjudge.imaging.labels.reading import read_labels
from artjudge.imaging.labels.table import as_text
from artjudge.imaging.support.errors import ArtjudgeError

CLEAN = "path,medium,artist,fold\na/1.jpg,oil,Cézanne,1\na/2.jpg,ink,Anna Lee,\n"


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def table(folder, text, encoding="utf-8"):
    (touch(folder, "a/1.jpg", "a/2.jpg") / "labels.csv").write_bytes(text.encode(encoding))
    return folder / "labels.csv"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("x.jpg", ("", "", "")),
        ("Oil/x.jpg", ("", "oil", "")),
        ("Watercolour/Turner/1820/x.jpg", ("", "watercolor", "turner")),
        ("train/oil/x.jpg", ("train", "oil", "")),
        ("Testing/oil/monet/x.jpg", ("test", "oil", "monet")),
        ("oil/test/monet/x.jpg", ("test", "oil", "monet")),
    ],
)
def test_folder_names_give_split_label_and_artist(tmp_path, name, expected):
    [item] = read_labels(touch(tmp_path, name))
    assert (item.split, item.label, item.artist) == expected


def test_a_folder_beside_the_splits_is_a_class_unless_it_holds_their_classes(tmp_path):
    touch(tmp_path, "ink/lee/a.jpg", "painted/oil/b.jpg", "test/oil/c.jpg", "unlabelled/d.jpg")
    assert [(item.split, item.label) for item in read_labels(tmp_path)] == [
        ("", "ink"),
        ("painted", "oil"),
        ("test", "oil"),
        ("unlabelled", ""),
    ]


def test_masks_and_a_table_of_verdicts_are_not_taken_for_labels(tmp_path):
    touch(tmp_path, "test/realism/a/x.jpg", "labels/realism/a/x.png", "test/labels/a/x.png")
    (tmp_path / "verdicts.csv").write_text("path,medium\ntest/realism/a/x.jpg,oil\n")
    assert [item.label for item in read_labels(tmp_path)] == ["realism"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "My collection,,,\n\n" + CLEAN.replace("\n", "\n,,,\n") + "Exported on Monday\n",
        CLEAN.replace("path,medium,artist", " File Name , Class,ARTIST"),
        CLEAN.replace("a/", ".\\a\\").replace("oil", " Oil ").replace("Anna Lee", '"anna  lee"'),
        CLEAN.replace(",1\n", ",1.0\n").replace(",\n", ",NA\n"),
        CLEAN + CLEAN,
        CLEAN.replace("oil", "Oil.").replace("Lee", "Lee\0"),
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, text):
    table(tmp_path, text)
    assert [(i.picture.path, i.label, i.artist, i.fold) for i in read_labels(tmp_path)] == [
        (tmp_path / "a/1.jpg", "oil", "cézanne", 1),
        (tmp_path / "a/2.jpg", "ink", "anna lee", None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a column headed 'path'"),
        ("path,medium\n", "no rows"),
        ("path,label,class\na/1.jpg,oil,x\n", "'label' and 'class'"),
        (CLEAN + "a/1.jpg,ink,Cézanne,1\n", "line 4 and line 2 disagree"),
        (CLEAN + ",ink,,\n", "line 4 names no picture"),
        (CLEAN.replace(",1\n", ",one\n"), "line 2: the fold is 'one'"),
        (CLEAN.replace("Cézanne", "Cézanne, Paul"), "line 2: its cells do not line up"),
        (CLEAN.replace("Cézanne", '"Cézanne'), "line 2: .*close every quote"),
        (CLEAN.replace("a/", "b/"), "None of the pictures"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(ArtjudgeError, match=message):
        read_labels(table(tmp_path, text))


def test_another_encoding_is_refused_with_the_cure(tmp_path):
    with pytest.raises(ArtjudgeError, match="CSV UTF-8"):
        read_labels(table(tmp_path, CLEAN, "cp1252"))


def test_columns_can_be_named(tmp_path):
    path = table(tmp_path, "path,medium,School,Hand\na/1.jpg,oil,Dutch,Hals\n")
    [item] = read_labels(path, label_column="school", artist_column="Hand")
    assert (item.label, item.artist) == ("dutch", "hals")
    with pytest.raises(ArtjudgeError, match="'maker'"):
        read_labels(path, artist_column="maker")


def test_one_missing_picture_is_kept_to_be_reported(tmp_path):
    items = read_labels(table(tmp_path, CLEAN + "a/3.jpg,oil,,\n"))
    assert [bool(item.picture.fault) for item in items] == [False, False, True]


def test_the_corpus_reads_the_same_from_its_table_and_its_folders(shared):
    listed = [item for item in read_labels(shared / "corpus") if item.split == "test"]
    walked = read_labels(shared / "corpus/test")
    assert Counter(item.label for item in listed)["oil"] > 90
    assert {i.picture.path: i.label for i in listed} == {i.picture.path: i.label for i in walked}


def test_a_table_without_artists_takes_them_from_wikiart_names(tmp_path):
    touch(tmp_path, "titian_danae-1544.jpg")
    [item] = read_labels(table(tmp_path, "path,medium,split\ntitian_danae-1544.jpg,oil,Train.\n"))
    assert (item.artist, item.split) == ("titian", "train")


def test_only_a_cell_that_could_be_a_formula_is_guarded():
    assert [*map(as_text, ("-500", "-", "-1+2", " =A1"))] == ["-500", "-", "'-1+2", "' =A1"]


def test_a_record_that_holds_the_words_of_headings_is_no_header(tmp_path):
    touch(tmp_path, "a.jpg", "b.JPG")
    table = tmp_path / "labels.csv"
    table.write_text("path,medium,sure_of,note\na.jpg,oil,kind,x\nb.JPG,photo,medium,\n")
    assert [item.label for item in read_labels(table)] == ["oil", "photo"]
