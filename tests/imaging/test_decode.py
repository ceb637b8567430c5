import io
import json
import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFile

from artjudge.imaging import colour
from artjudge.imaging.decode import decode, image_pixels
from artjudge.imaging.support.errors import UnreadablePictureError

FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "AVIF", "PPM"]


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def orientation(value):
    exif = Image.Exif()
    exif[0x0112] = value
    return exif


def test_every_sample_file_decodes_as_expected(shared):
    folder = shared / "formats"
    upright = decode(folder / "exif/Portrait_1.jpg").astype(np.int16)
    hopper = decode(folder / "pillow/hopper.png").astype(np.int16)
    for case in json.loads((folder / "expected.json").read_text()):
        pixels = decode(folder / case["file"])
        assert pixels.dtype == np.uint8
        assert pixels.shape == (*case["size"][::-1], 3), case["file"]
        means = [pixels[..., channel].mean() for channel in range(3)]
        assert means == pytest.approx(case["mean_rgb"], abs=1), case["file"]
        for name, original in (("mae_vs_portrait_1", upright), ("mae_vs_hopper_png", hopper)):
            if name in case:
                assert np.abs(pixels - original).mean() < case[name] + 1, case["file"]


def test_an_opened_image_gives_what_its_file_gives(shared):
    for name in ["exif/Portrait_6.jpg", "thumbor/cmyk-icc.jpg", "pngsuite/tbwn0g16.png"]:
        with Image.open(shared / "formats" / name) as image:
            assert np.array_equal(image_pixels(image), decode(shared / "formats" / name))


@pytest.mark.parametrize("min_side", [None, 30])
def test_one_drawing_however_saved_gives_the_same_pixels(min_side, monkeypatch):
    grey = noise(101, 134)
    plain = Image.fromarray(grey)
    turned = plain.transpose(Image.Transpose.ROTATE_90)
    deep = Image.fromarray(grey.astype(np.uint16) * 257)
    ink = np.zeros((*grey.shape, 4), np.uint8)
    ink[..., 3] = 255 - grey
    expected = decode(saved(plain), min_side)
    monkeypatch.setattr(colour, "_STRIP_PIXELS", 2000)
    for data in [
        saved(plain.convert("RGB")),
        saved(plain.convert("P"), "TIFF"),
        saved(plain.convert("CMYK"), "TIFF"),
        saved(plain, icc_profile=b"not a profile"),
        saved(plain, exif=b"Exif\0\0not a directory"),
        saved(deep),
        saved(deep, "TIFF", compression="tiff_lzw"),
        saved(Image.fromarray(grey / np.float32(255)), "TIFF"),
        saved(Image.fromarray(ink)),
        saved(Image.fromarray(ink).convert("LA")),
        saved(turned, exif=orientation(6)),
        saved(turned, "TIFF", exif=orientation(6)),
        saved(turned, "TIFF", exif=orientation(6), compression="tiff_lzw"),
        saved(turned, "WEBP", exif=orientation(6), lossless=True),
    ]:
        assert np.abs(decode(data, min_side).astype(int) - expected).max() <= 1


@given(
    st.integers(1, 300), st.integers(1, 300), st.integers(1, 80), st.sampled_from(["JPEG", "PNG"])
)
def test_reduction_keeps_the_short_side_between_once_and_twice_min_side(w, h, min_side, kind):
    pixels = decode(saved(Image.new("RGB", (w, h), "teal"), kind), min_side)
    assert min(w, h, min_side) <= min(pixels.shape[:2]) <= 2 * min_side
    assert np.abs(pixels - np.array([0, 128, 128])).max() <= 4


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize(
    ("kind", "tolerant_caller"), [*product(FORMATS, [False, True]), ("JPEG2000", False)]
)
def test_a_cut_off_file_is_unreadable(kind, tolerant_caller, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", tolerant_caller)
    data = saved(Image.fromarray(noise(96, 96, 3)), kind)
    assert decode(data).shape == (96, 96, 3)
    for broken in (data[:30], data[: len(data) // 2], data[: len(data) * 9 // 10]):
        with pytest.raises(UnreadablePictureError):
            decode(broken)


@pytest.mark.parametrize("min_side", [None, 100])
@pytest.mark.parametrize("subsampling", [0, 2])
def test_a_jpeg_with_a_hole_is_unreadable_but_a_grey_band_is_not(subsampling, min_side):
    pixels = noise(400, 400, 3)
    data = saved(Image.fromarray(pixels), "JPEG", subsampling=subsampling)
    kept = data[: len(data) * 45 // 100]
    for broken in (kept + b"\xff\xd9", kept.ljust(len(data), b"\0")):
        with pytest.raises(UnreadablePictureError, match="cut off"):
            decode(broken, min_side)
    assert decode(data + bytes(500), min_side).any()
    pixels[203:] = 128
    banded = saved(Image.fromarray(pixels), "JPEG", subsampling=subsampling)
    assert (decode(banded, min_side)[-1] == 128).all()


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.jpg", b"", "empty"),
        ("a.jpg", b"<html>404</html>", "not a JPEG"),
        ("a.NEF", saved(Image.new("RGB", (8, 8)), "TIFF"), "RAW"),
        ("a.psd", b"8BPS", "export it"),
        ("a.tif", saved(Image.new("F", (8, 8), 7.5), "TIFF"), "black and white are unknown"),
    ],
)
def test_the_reason_is_given(tmp_path, name, data, reason):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UnreadablePictureError, match=reason):
        decode(tmp_path / name)


def test_heic_without_the_extra_names_it(shared, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UnreadablePictureError, match="`heic` extra"):
        decode(shared / "formats/heif/zPug_3.heic")


def test_a_picture_past_the_limit_is_refused_from_its_header():
    data = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    with pytest.raises(UnreadablePictureError, match="limit of 400 megapixels"):
        decode(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_threads_neither_need_nor_change_the_callers_settings(monkeypatch):
    files = [saved(Image.fromarray(noise(64, 64, 3)), kind) for kind in ("JPEG", "PNG", "TIFF")] * 8
    expected = [decode(data) for data in files]
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    filters = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(decode, files)), expected)
    assert Image.MAX_IMAGE_PIXELS == 100
    assert warnings.filters == filters
