"""Valid files that Pillow alone refuses or misreads, and damaged ones that it accepts."""

import io
import struct
import zlib
from itertools import product

import numpy as np
import pytest
import tifffile
from PIL import Image, PngImagePlugin
from skimage import data

from artjudge.imaging.decode import decode, image_pixels
from artjudge.imaging.formats.cicp import cicp_profile
from artjudge.imaging.support.errors import UnreadablePictureError

PHOTO = data.coffee()[::4, ::4].copy()
GREY = PHOTO[..., 1]


def saved(pixels, kind, **options):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


def tiff(values, planar=False, **options):
    buffer = io.BytesIO()
    options.setdefault("photometric", "rgb" if values.ndim == 3 else "minisblack")
    if values.ndim == 3:
        options["planarconfig"] = "separate" if planar else "contig"
        values = np.moveaxis(values, 2, 0) if planar else values
    tifffile.imwrite(buffer, values, **options)
    return buffer.getvalue()


def stretched(levels, dtype):
    if np.dtype(dtype).kind == "f":
        return (levels / 255).astype(dtype)
    return (levels / 255 * (np.iinfo(dtype).max * (1 - 1e-12)) + 0.5).astype(dtype)


def assert_decodes_to(file, expected, within=1):
    assert np.abs(decode(file).astype(int) - np.atleast_3d(expected)).max() <= within


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", "i2", "i4", "f2", "f4", "f8"])
def test_a_tiff_of_any_depth_byte_order_and_layout(dtype):
    storages = [{}, {"compression": "lzw"}, {"compression": "zstd", "tile": (32, 48)}]
    storages += [{"compression": "zlib", "predictor": dtype != "u8"}]
    layouts = [(PHOTO, False), (PHOTO, True), (GREY, False)]
    for (levels, planar), order, big, storage in product(layouts, "<>", [False, True], storages):
        file = tiff(stretched(levels, dtype), planar, byteorder=order, bigtiff=big, **storage)
        assert_decodes_to(file, levels)


@pytest.mark.parametrize(("dtype", "planar"), [*product(["u1", "u2", "f4"], [False, True])])
def test_a_tiff_of_any_channels(dtype, planar):
    def check(channels, expected, **options):
        for order in "<>":
            values = stretched(np.dstack(channels), dtype)
            assert_decodes_to(tiff(values, planar, byteorder=order, **options), expected)

    none, ink = np.zeros_like(GREY), 255 - GREY
    check([none] * 3 + [ink], GREY, extrasamples=["unassalpha"])
    check([ink // 2] * 3 + [ink], GREY + ink // 2, extrasamples=["assocalpha"])
    check([PHOTO, none], PHOTO, extrasamples=["unspecified"])
    check([none, ink], GREY, photometric="minisblack", extrasamples=["unassalpha"])
    check([255 - PHOTO, none], PHOTO, photometric="separated")
    check([none] * 3 + [~none, ink], GREY, photometric="separated", extrasamples=["unassalpha"])
    check([np.rot90(PHOTO)], PHOTO, extratags=[(274, "H", 1, 6)])
    assert_decodes_to(tiff(stretched(ink, dtype), photometric="miniswhite", byteorder=">"), GREY)


def test_tiffs_of_bits_palettes_lab_ycbcr_and_with_a_profile():
    big = {"byteorder": ">", "bigtiff": True}
    assert_decodes_to(tiff(GREY > 99, **big), 255 * (GREY > 99))
    colours = np.random.default_rng(0).integers(0, 256, (256, 3))
    palette = {"photometric": "palette", "colormap": (257 * colours.T).astype("u2")}
    assert_decodes_to(tiff(GREY, **palette, **big), colours[GREY])
    lab = np.dstack([GREY, np.full_like(GREY, 30), np.full_like(GREY, 236)])
    expected = decode(tiff(lab, photometric="cielab"))
    assert_decodes_to(tiff(lab.astype("u2") << 8, photometric="cielab"), expected)
    ycbcr = np.asarray(Image.fromarray(PHOTO).convert("YCbCr"))
    assert_decodes_to(tiff(ycbcr, photometric="ycbcr", subsampling=(1, 1)), PHOTO, 3)
    assert np.abs(decode(tiff(PHOTO, compression="jpeg", **big)).astype(int) - PHOTO).mean() < 5
    profile = cicp_profile(12, 13)
    expected = decode(saved(PHOTO, "PNG", icc_profile=profile))
    assert_decodes_to(tiff(stretched(PHOTO, "f4"), iccprofile=profile), expected)


@pytest.mark.parametrize("first", [{"subfiletype": 1}, {"subfiletype": 1, "subifds": 1}, {}])
def test_a_tiffs_thumbnail_is_passed_over_and_its_second_page_too(first):
    def pages(*pictures, **options):
        buffer = io.BytesIO()
        with tifffile.TiffWriter(buffer) as writer:
            for index, pixels in enumerate(pictures):
                writer.write(pixels, photometric="rgb", **({} if index else options))
        return buffer.getvalue()

    assert_decodes_to(file := pages(PHOTO[::5, ::5], PHOTO, **first), PHOTO, 0)
    for length in (2200, len(file) // 2):  # the first holds the whole thumbnail, and no more
        with pytest.raises(UnreadablePictureError, match="damaged"):
            decode(file[:length])
    assert_decodes_to(pages(PHOTO, data.astronaut()), PHOTO, 0)


def test_floats_may_ring_a_little():
    values = stretched(PHOTO, "f4")
    values[0, :3] = [[-0.01], [1.01], [np.nan]]
    assert decode(tiff(values))[0, :3, 0].tolist() == [0, 255, 255]


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_a_tiff_that_is_cut_off_anywhere_is_damaged(dtype):
    storages = [{}, {"rowsperstrip": 8}, {"tile": (32, 32)}, {"compression": "lzw"}]
    for planar, storage in product([False, True], storages):
        file = tiff(stretched(PHOTO, dtype), planar, **storage)
        for percent in (1, 35, 50, 70, 95):
            with pytest.raises(UnreadablePictureError, match="damaged"):
                decode(file[: len(file) * percent // 100])


@pytest.mark.parametrize("tag", ["StripOffsets", "StripByteCounts"])
def test_a_tiff_with_a_plane_that_was_never_written_is_damaged(tag):
    file = io.BytesIO(tiff(PHOTO, planar=True))
    with tifffile.TiffFile(file) as opened:
        entry = opened.pages.first.tags[tag]
        entry.overwrite((*entry.value[:-1], 0))
    with pytest.raises(UnreadablePictureError, match="damaged"):
        decode(file.getvalue())


def test_a_valid_file_that_is_not_read_is_not_called_damaged():
    jpeg = saved(PHOTO, "JPEG").replace(b"\xff\xc0\x00\x11\x08", b"\xff\xc1\x00\x11\x0c")
    for file in (tiff(GREY.astype("c8")), tiff(GREY, photometric="cfa"), jpeg, tiff(PHOTO * 9.0)):
        with pytest.raises(UnreadablePictureError, match=r"not read|black and white are unknown"):
            decode(file)


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def test_a_png_with_long_metadata_is_read_and_still_turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    texts = PngImagePlugin.PngInfo()
    texts.add_text("workflow", "x" * 3_000_000, zip=True)
    texts.add_itxt("prompt", "水" * 1_000_000, zip=True)
    texts.add_text("Raw profile type exif", f"\nexif\n0\n{exif.tobytes().hex()}", zip=True)
    file = saved(np.rot90(PHOTO), "PNG", pnginfo=texts)
    late = chunk(b"zTXt", b"late\0\0" + zlib.compress(bytes(2_000_000)))
    assert_decodes_to(file[:-12] + late + file[-12:], PHOTO, 0)
    profile = cicp_profile(12, 13)
    expected = decode(saved(PHOTO, "PNG", icc_profile=profile))
    assert_decodes_to(saved(PHOTO, "PNG", icc_profile=profile + bytes(2**21)), expected, 0)


def test_a_png_is_damaged_by_a_changed_pixel_but_not_by_a_changed_note():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("note", "sound")
    file = saved(PHOTO, "PNG", compress_level=0, pnginfo=texts)
    assert_decodes_to(file.replace(b"sound", b"dents"), PHOTO, 0)
    with pytest.raises(UnreadablePictureError, match="damaged"):
        decode(file[:999] + bytes([file[999] ^ 1]) + file[1000:])


JPEGS = [{}, {"progressive": True}, {"restart_marker_rows": 1}, {"subsampling": 0, "quality": 97}]


@pytest.mark.parametrize("options", JPEGS)
def test_a_jpeg_damaged_inside_is_refused_whatever_its_header_holds(options):
    sound = saved(data.coffee(), "JPEG", **options)
    junk = np.random.default_rng(0).integers(0, 255, 4096, np.uint8).tobytes()
    for file in (sound, sound.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1)):
        start = len(file) * 3 // 10
        for hole in (b"", bytes(4096), junk * 2):
            with pytest.raises(UnreadablePictureError, match="damaged"):
                decode(file[:start] + hole + file[start + 4096 :])
        with pytest.raises(UnreadablePictureError, match="damaged"):
            decode(file[:start] + bytes(len(file)) + file[-2:])


@pytest.mark.parametrize("options", JPEGS)
def test_stray_bytes_in_a_jpeg_are_no_damage(options):
    file = saved(PHOTO, "JPEG", **options)
    assert_decodes_to(file, np.array(Image.open(io.BytesIO(file))), 0)
    for padded in (
        file.replace(b"\xff\xdb", bytes(range(1, 99)) + b"\xff\xdb", 1),
        file.replace(b"\xff\xda", bytes(40) + b"\xff\xda"),
        file.replace(b"JFIF\0\1", b"JFIF\0\3"),
        file[:-2] + b"\x12\x99\x56" * 2 + file[-2:],
        file[:-2] + bytes(700) + file[-2:],
        file + b"a phone's video \xff\xd8\xff\xda" * 9,
    ):
        assert_decodes_to(padded, decode(file), 0)


# (200, 80, 60) in Display P3, by the matrices of CSS Color 4.
P3, SRGB = np.full((64, 64, 3), (200, 80, 60), np.uint8), np.array([[[216, 69, 50]]])


def test_display_p3_tags_in_png_and_avif_are_followed():
    file = saved(P3, "PNG")
    assert_decodes_to(file[:33] + chunk(b"cICP", bytes([12, 13, 0, 1])) + file[33:], SRGB)
    file = saved(P3, "AVIF", quality=100)
    assert_decodes_to(file, P3, 2)
    assert_decodes_to(file.replace(b"nclx\0\1", b"nclx\0\x0c"), SRGB, 3)


def test_paper_white_in_a_pq_picture_is_white():
    file = saved(np.array([[[0] * 3, [97] * 3, [149] * 3]], np.uint8), "PNG")
    file = file[:33] + chunk(b"cICP", bytes([9, 16, 0, 1])) + file[33:]
    assert_decodes_to(file, np.array([[0, 100, 255]]), 2)  # 0, 26 and 203 nits


def test_a_heic_follows_its_tag_and_never_gives_its_thumbnail():
    heif = pytest.importorskip("pillow_heif")

    def heic(pixels, **options):
        buffer = io.BytesIO()
        picture = heif.from_pillow(Image.fromarray(pixels))
        picture.info["thumbnails"] = [64]
        picture.save(buffer, quality=95, **options)
        return buffer.getvalue()

    file = heic(P3, color_primaries=12, transfer_characteristics=13, save_nclx_profile=True)
    assert_decodes_to(file, SRGB, 3)
    assert np.array_equal(image_pixels(heif.HeifImageFile(io.BytesIO(file))), decode(file))
    file = heic(data.astronaut()[:256, :256])
    reduced = Image.fromarray(decode(file)).reduce(4)
    assert np.array_equal(decode(file, 60), reduced)


def test_the_shared_cases(shared):
    folder = shared / "cases"
    for path in [*folder.glob("*.tif"), folder / "long-text.png"]:
        assert_decodes_to(path, decode(folder / "expected.png"))
    for path in [folder / "damaged-bytes-missing.jpg", *folder.glob("cut-off/*")]:
        with pytest.raises(UnreadablePictureError, match="damaged"):
            decode(path)
    with pytest.raises(UnreadablePictureError, match="a side"):
        decode(folder / "long-blank.png")
