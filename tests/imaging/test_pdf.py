import io
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2
import pytest
import tifffile
from PIL import Image
from skimage import data

from artjudge.imaging.decode import decode
from artjudge.imaging.inputs import collect
from artjudge.imaging.support.errors import ArtjudgeError, UnreadablePictureError

PHOTO = Image.fromarray(data.coffee()[:301, :403])


def saved(write, *arguments, **options):
    buffer = io.BytesIO()
    write(buffer, *arguments, **options)
    return buffer.getvalue()


def placed(share):
    """The scan as a part of a larger page, as "print to PDF" leaves it."""
    scan, document = pypdfium2.PdfDocument(saved(PHOTO.save, "PDF")), pypdfium2.PdfDocument.new()
    form = scan.page_as_xobject(0, document).as_pageobject()
    form.transform(pypdfium2.PdfMatrix().scale(share, share))
    page = document.new_page(*PHOTO.size)
    page.insert_obj(form)
    page.gen_content()
    return saved(document.save)


@pytest.mark.parametrize("resolution", [72, 300, 333])
def test_a_scan_gives_its_own_pixels_in_any_thread(resolution):
    expected = decode(saved(PHOTO.save, "JPEG")).astype(int)
    with ThreadPoolExecutor(4) as pool:
        for pixels in pool.map(decode, [saved(PHOTO.save, "PDF", resolution=resolution)] * 8):
            assert np.abs(pixels - expected).mean() < 0.5


def test_a_turned_page_is_upright_and_a_placed_scan_keeps_its_resolution():
    document = pypdfium2.PdfDocument(saved(PHOTO.rotate(90, expand=True).save, "PDF"))
    document[0].set_rotation(90)
    assert np.abs(decode(saved(document.save)).astype(int) - PHOTO).mean() < 5
    assert decode(placed(0.7)).shape == (430, 576, 3)


def test_every_file_that_may_hold_pictures_is_read_or_named(tmp_path):
    scan = saved(PHOTO.save, "PDF")
    unread = {
        "album.pdf": (saved(PHOTO.save, "PDF", save_all=True, append_images=[PHOTO]), "2 pages"),
        "boat.jpg.bak": (saved(PHOTO.save, "JPEG"), "suffix"),
        "letter.pdf": (placed(0.2), "no scan"),
        "list.DOCX": (b"PK", "document"),
        "more.tar.gz": (b"", "archive"),
        "tour.mov": (b"", "video"),
    }
    for name, (content, _) in unread.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "notes.txt").write_text("no picture")
    with pytest.raises(ArtjudgeError, match=r"No pictures .*album\.pdf \(it is a PDF of 2 pages"):
        collect(tmp_path)
    (tmp_path / "scan.PDF").write_bytes(scan)
    skipped = []
    assert [picture.key for picture in collect(tmp_path, skipped=skipped)] == ["scan"]
    for file, (name, (_, reason)) in zip(skipped, unread.items(), strict=True):
        assert file.path == str(tmp_path / name)
        assert reason in file.reason
    PHOTO.save(tmp_path / "scan.png")
    assert [picture.relative for picture in collect(tmp_path)] == ["scan.png"]
    with pytest.raises(UnreadablePictureError, match="2 pages"):
        collect(tmp_path / "album.pdf")[0].load()


def test_a_scan_that_cannot_be_decoded_is_no_blank_page():
    with pytest.raises(UnreadablePictureError, match="damaged"):
        decode(saved(PHOTO.save, "PDF").replace(b"\xff\xc0", b"\xff\xc8"))


def test_a_pdf_that_is_cut_off_is_unreadable_and_not_skipped(tmp_path):
    scan = saved(PHOTO.save, "PDF")
    for length in (0, 999, len(scan) // 2, len(scan) - 200):
        (tmp_path / f"{length}.pdf").write_bytes(scan[:length])
        (tmp_path / f"{length}-padded.pdf").write_bytes(scan[:length].ljust(len(scan), b"\0"))
    pictures = collect(tmp_path)
    assert len(pictures) == 8
    for picture in pictures:
        with pytest.raises(UnreadablePictureError):
            picture.load()
    assert np.array_equal(decode(scan + bytes(4096)), decode(scan))


def holding(stream, entries):
    """A sound PDF around one picture's data. PDFium finds its objects without an index."""
    width, height = PHOTO.size
    drawing = f"{width} 0 0 {height} 0 0 cm /I Do"
    head = f"""%PDF-1.5
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R
/Resources<</XObject<</I 5 0 R>>>>>> endobj
4 0 obj <</Length {len(drawing)}>> stream\n{drawing}\nendstream endobj
5 0 obj <</Subtype/Image/Width {width}/Height {height}/Length {len(stream)}{entries}>> stream\n"""
    return head.encode() + stream + b"\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n"


RGB, GREY = "/BitsPerComponent 8/ColorSpace/DeviceRGB", "/ColorSpace/DeviceGray/BitsPerComponent"
STREAMS = {
    f"{RGB}/Filter/DCTDecode": saved(PHOTO.save, "JPEG"),
    f"{RGB}/Filter[/FlateDecode/DCTDecode]": zlib.compress(saved(PHOTO.save, "JPEG")),
    "/ColorSpace/DeviceCMYK/Filter/DCTDecode": saved(PHOTO.convert("CMYK").save, "JPEG"),
    f"{RGB}/Filter/JPXDecode": saved(PHOTO.save, "JPEG2000", quality_layers=[20]),
    f"{RGB}/Filter/FlateDecode": zlib.compress(PHOTO.tobytes()),
    RGB: PHOTO.tobytes(),
    f"{GREY} 1": PHOTO.convert("1").tobytes(),
    f"{GREY} 16": (np.array(PHOTO.convert("L"), ">u2") * 257).tobytes(),
    "/BitsPerComponent 8/ColorSpace[/Indexed/DeviceRGB 1<ff000000ff00>]": bytes([0, 1] * 60652),
    f"{GREY} 4": np.array(PHOTO.convert("L"))[:, ::2].tobytes(),
}


@pytest.mark.parametrize("entries", STREAMS)
def test_a_sound_pdf_that_holds_part_of_a_picture_is_damaged(entries):
    stream = STREAMS[entries]
    assert decode(holding(stream, entries)).shape == (301, 403, 3)
    with pytest.raises(UnreadablePictureError, match="damaged"):
        decode(holding(stream[: len(stream) // 2], entries))


def test_size_is_that_of_the_upright_pixels(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    for suffix in ("jpg", "png", "tif", "webp", "avif", "pdf"):
        PHOTO.save(tmp_path / f"{suffix}.{suffix}", exif=exif.tobytes())
    tifffile.imwrite(tmp_path / "b.tif", np.zeros((5, 9), "f8"), extratags=[(274, "H", 1, 8)])
    for picture in collect([tmp_path, PHOTO]):
        assert picture.size() == picture.load().shape[1::-1], picture.name
