import os
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from artjudge.imaging.inputs import collect, pair
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError, UsageError

PIXELS = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(PIXELS).save(folder / name, "PNG")


def test_folders_are_walked_in_order_past_what_is_no_picture(tmp_path):
    wanted = ["B.PNG", "a/deep/x.JpEg", "a/y.png", "download", "raw.CR2", "水墨.png"]
    write(tmp_path, *reversed(wanted), ".hidden.png", ".git/z.png", "@eaDir/thumb.png")
    (tmp_path / "notes.txt").write_text("no picture")
    (tmp_path / "LICENSE").write_text("no picture")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "up").symlink_to(tmp_path.parent)
    assert [picture.relative for picture in collect(tmp_path)] == wanted


def test_linked_folders_are_followed(tmp_path):
    write(tmp_path, "store/a.png", "view/b.png")
    (tmp_path / "view/oil").symlink_to(tmp_path / "store")
    assert [picture.key for picture in collect(tmp_path / "view")] == ["b", "oil/a"]


def test_what_cannot_be_read_is_listed_and_the_rest_go_on(tmp_path):
    write(tmp_path, "a.png", "b.dng")
    (tmp_path / "c.png").symlink_to(tmp_path / "gone.png")
    os.mkfifo(tmp_path / "d.png")
    good, *bad = collect([tmp_path, tmp_path / "missing.png"])
    assert np.array_equal(good.load(), PIXELS)
    for picture, reason in zip(bad, ["RAW", "no such", "ordinary", "no such"], strict=True):
        for use in (picture.load, picture.digest):
            with pytest.raises(UnreadablePictureError, match=reason):
                use()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_can_be_printed(tmp_path):
    write(tmp_path, os.fsdecode(b"caf\xe9.png"))
    [picture] = collect(tmp_path)
    assert picture.name.encode().endswith(rb"caf\xe9.png")
    assert picture.load().shape == PIXELS.shape


def test_no_pictures_is_an_error_that_names_the_place(tmp_path):
    with pytest.raises(ArtjudgeError, match=f"No pictures in {tmp_path}"):
        collect(tmp_path)
    with pytest.raises(ArtjudgeError, match=r"No such file or folder: .*typo"):
        collect(tmp_path / "typo")
    with pytest.raises(ArtjudgeError, match="No pictures"):
        collect([])
    for wrong in ("", 3, [[1, 2]], b"bytes"):
        with pytest.raises(UsageError):
            collect(wrong)


def test_the_digest_follows_content_and_not_names(tmp_path):
    write(tmp_path, "a.png", "b.png")
    first, second = collect(tmp_path)
    assert first.digest() == second.digest()
    Image.fromarray(PIXELS[::-1]).save(second.path)
    assert first.digest() != second.digest()
    wide, tall = collect([np.zeros((6, 8), np.uint8), np.zeros((8, 6), np.uint8)])
    assert wide.digest() != tall.digest()


def test_every_form_of_array_gives_the_same_pixels():
    import torch

    tensor = torch.from_numpy(PIXELS).permute(2, 0, 1)
    forms = [
        Image.fromarray(PIXELS),
        PIXELS,
        PIXELS / 255,
        PIXELS.astype(np.uint16) * 257,
        np.dstack([PIXELS, np.full((20, 30), 255, np.uint8)]),
        np.stack([PIXELS] * 2),
        tensor,
        (tensor / 255).half(),
        torch.stack([tensor / 255] * 3).requires_grad_(),
    ]
    pictures = collect(forms) + collect(tensor / 127.5 - 1, value_range=(-1, 1))
    assert [picture.name for picture in pictures[:12]] == [f"<image {i}>" for i in range(12)]
    assert all(np.array_equal(picture.load(), PIXELS) for picture in pictures)
    [coarse] = collect((tensor / 255).bfloat16())
    assert np.abs(coarse.load().astype(int) - PIXELS).max() <= 1


@given(st.sampled_from(["HWC", "CHW", "NHWC", "NCHW"]), st.integers(1, 5), st.integers(1, 5))
def test_a_stated_layout_is_followed_at_any_size(layout, height, width):
    pixels = PIXELS[:height, :width]
    array = pixels.transpose(2, 0, 1) if layout.endswith("CHW") else pixels
    [picture] = collect(array[None] if layout[0] == "N" else array, layout=layout)
    assert np.array_equal(picture.load(), pixels)


@pytest.mark.parametrize(
    ("array", "options", "cure"),
    [
        (PIXELS / 127.5 - 1, {}, "value_range"),
        (PIXELS.astype(np.float32), {}, "value_range"),
        (PIXELS.astype(np.int64), {}, "value_range"),
        (PIXELS.astype(np.uint16), {}, "value_range"),
        (PIXELS.astype(np.float32), {"value_range": (0, 1)}, "outside"),
        (PIXELS, {"value_range": (1, 1)}, "black, white"),
        (np.full((8, 8, 3), np.nan), {}, "NaN"),
        (np.zeros((3, 20, 3)), {}, "HWC or CHW"),
        (np.zeros((8, 20, 20)), {}, "need a channel axis"),
        (PIXELS, {"layout": "CHW"}, "is not CHW"),
        (PIXELS, {"layout": "BCHW"}, "must be one of"),
    ],
)
def test_an_ambiguous_array_is_refused_with_the_cure(array, options, cure):
    with pytest.raises(UsageError, match=cure):
        collect(array, **options)


def test_a_picture_keeps_its_pixels_when_the_caller_reuses_the_array():
    array = PIXELS.copy()
    [picture] = collect(array)
    array[:] = 0
    assert np.array_equal(picture.load(), PIXELS)


def test_collecting_an_array_imports_no_torch():
    code = (
        "import sys, numpy; from artjudge.imaging.inputs import collect;"
        "collect(numpy.zeros((9, 9, 3))); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_pairs_ignore_suffix_and_unicode_form_and_refuse_ambiguity():
    first = ["a/x.png", "alone.png", unicodedata.normalize("NFD", "é.png"), "v1.2.png", "v1.3.png"]
    assert pair(first, ["v1.3.jpg", "é.jpg", "a/x.JPG", "x.jpg"]) == [(0, 2), (2, 1), (4, 0)]
    with pytest.raises(UsageError, match=r"x\.jpg or x\.png"):
        pair(["x.tif"], ["x.jpg", "x.png"])


@pytest.mark.parametrize(
    ("first", "second", "pairs"),
    [
        ("A2-painted B1-painted", "B1 A2 C3", [(0, 1), (1, 0)]),
        ("out_IMG_1_(final) out_IMG_2_(final)", "IMG_1 IMG_2 cat", [(0, 0), (1, 1)]),
        ("a/oil.1 b/oil.1", "b/1 a/1", [(0, 1), (1, 0)]),
        ("A2 B1", "A2_input B1_input", [(0, 0), (1, 1)]),
        ("A2_fake_B B1_fake_B", "A2_real_A B1_real_A", [(0, 0), (1, 1)]),
        ("A2-painted", "A2 B1", [(0, 0)]),
        ("A2-painted B1-sketched", "A2 B1", []),
        ("cat_1 cat_2", "dog_1 dog_2", []),
        ("A21 A31", "A2 A3", []),
        ("cat-dog", "cat dog", []),
    ],
)
def test_names_pair_without_an_affix_that_a_whole_side_shares(first, second, pairs):
    assert pair(*([f"{name}.jpg" for name in side.split()] for side in (first, second))) == pairs
