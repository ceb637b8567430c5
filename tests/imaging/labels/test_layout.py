from dataclasses import astuple

import pytest

from artjudge.imaging.labels.layout import read_layout, wikiart_artists


def test_wikiart_names_give_their_artists():
    artists = {
        "Baroque/rembrandt_self-portrait-1660.jpg": "rembrandt",
        "Baroque/rembrandt_1660.jpg": "rembrandt",
        "Baroque/titian_danae.jpg": "titian",
        "Baroque/caravaggio_not_detected_220875.jpg": "caravaggio",
        "Art_Nouveau/a.y.-jackson_algoma-in-november-1935.jpg": "a.y.-jackson",
        "Precisionism/georgia-o'keeffe_red-canna.jpg": "georgia-o'keeffe",
        "Realism/Paul-Cézanne_1.jpg": "paul-cézanne",
        "Realism/IMG_0001.jpg": "",
        "Realism/img_0001-edited.jpg": "",
        "Realism/oil_001.jpg": "",
        "Realism/2024-05-01_boat.jpg": "",
    }
    assert [place.artist for place in read_layout(list(artists))] == list(artists.values())


@pytest.mark.parametrize(
    "names",
    [
        ["red_barn.jpg", "boat_at_sea.jpg", "still_life.png"],
        ["IMG_0001.jpg", "DSC_0002.JPG", "PXL_20240101_1200.jpg", "scan_blue-boat.tif"],
        ["Screen-Shot_2024-01-01.png", "photo_2023-01-01_12-00.jpg", "_a.png", "a_.png"],
    ],
)
def test_other_names_give_none(names):
    assert not any(wikiart_artists(names))


def test_dram_with_its_deeper_split_and_its_masks():
    places = {
        "train/realism/repin/1.jpg": ("train", "realism", "repin"),
        "test/realism/corot/2.jpg": ("test", "realism", "corot"),
        "test/unseen/rococo/boucher/3.jpg": ("unseen", "rococo", "boucher"),
        "labels/realism/corot/2.png": None,
        "labels/unseen/rococo/boucher/3.png": None,
    }
    assert [place and astuple(place) for place in read_layout(list(places))] == [*places.values()]
    below_test = read_layout(["realism/corot/2.jpg", "unseen/rococo/boucher/3.jpg"])
    assert [place.label for place in below_test] == ["realism", "rococo"]


def test_without_splits_only_pngs_under_labels_are_masks():
    photograph, mask = read_layout(["labels/wine.jpg", "oil/labels/boat.png"])
    assert (photograph.label, mask) == ("labels", None)
