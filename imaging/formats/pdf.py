"""Open a PDF that is one scanned page, at the resolution of its scan."""

from __future__ import annotations

import math
import os
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

from PIL import Image

from artjudge.imaging.formats.jpeg import check_jpeg
from artjudge.imaging.support.errors import NotOneScanError

PDF_START = b"%PDF-"

_LEAST_COVER = 0.25  # of the page; less is a logo or a figure in a document
_TAIL_BYTES = 2**16
_END_MARKER_REACH = 1024  # bytes from the end, within which readers look for it
_JPEG2000_TILE, _JPEG2000_END = b"\xff\x90\x00\x0a", b"\xff\xd9"
_DEPTH = re.compile(rb"/BitsPerComponent\s+(\d\d?)")
_pdfium = threading.Lock()  # it is not safe in two threads, even on different files


class PdfScan(Image.Image):
    """Knows its size at once, and draws the page on `load`, with its layers, masks and turn."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__()
        self._mode = "RGB"
        self._file: IO[bytes] | None = file
        _check_end(file)
        with _only_page(file) as page:
            resolution = _resolution(page)
            width, height = (max(1, round(side * resolution)) for side in page.get_size())
        self._size = width, height

    def load(self) -> Any:
        if (file := self._file) is not None:
            self._file = None
            self.im = _drawn(file, self.size).im
        return super().load()


def _check_end(file: IO[bytes]) -> None:
    """PDFium repairs a file that is cut off, and draws what is left of its page."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    if b"%%EOF" not in file.read().rstrip(b"\0\t\n\r ")[-_END_MARKER_REACH:]:
        raise OSError("the PDF has no end")


def _check_picture(picture: Any, file: IO[bytes]) -> None:
    """PDFium pads a picture whose data ends too soon. Fax codes and JBIG2 are not checked."""
    codecs = picture.get_filters(skip_simple=True)
    data = bytes(picture.get_data(decode_simple=True))
    if codecs in (["DCTDecode"], ["DCT"]):
        check_jpeg(data)
    elif codecs == ["JPXDecode"] and data.rfind(_JPEG2000_END) <= data.rfind(_JPEG2000_TILE):
        raise OSError("its JPEG 2000 picture has no end")
    elif not codecs and not _fills_picture(len(data), picture, file):
        raise OSError("its picture ends too soon")


def _fills_picture(length: int, picture: Any, file: IO[bytes]) -> bool:
    """PDFium rounds a pixel's bits up to 8 or 24. With fewer, the length must be exact."""
    width, height = picture.get_px_size()
    rounded = picture.get_metadata().bits_per_pixel
    if length >= height * math.ceil(width * rounded / 8):
        return True
    file.seek(0)
    depths = {int(depth) for depth in _DEPTH.findall(file.read())}
    return any(
        0 <= length - height * math.ceil(width * bits / 8) <= len(b"\r\n")
        for bits in (depth * channels for depth in depths for channels in (1, 2, 3))
        if (bits <= 8) == (rounded <= 8)
    )


@contextmanager
def _only_page(file: IO[bytes]) -> Iterator[Any]:
    import pypdfium2

    with _pdfium:
        try:
            document = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise NotOneScanError("it is locked; save it without a password") from error
            raise
        with closing(document):
            if len(document) != 1:
                raise NotOneScanError(
                    f"it is a PDF of {len(document):,} pages; save each work as a file of its own"
                )
            yield document[0]


def _resolution(page: Any) -> float:
    """Pixels to a point, of the finest picture that is a large part of the page."""
    import pypdfium2

    placed = []
    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        area, part = 1.0, picture
        while part is not None:
            a, b, c, d, _, _ = part.get_matrix().get()
            area, part = area * abs(a * d - b * c), part.container
        placed.append((area, math.prod(picture.get_px_size())))
    areas = [area for area, _ in placed]
    if sum(areas) <= _LEAST_COVER * math.prod(page.get_size()):
        raise NotOneScanError("it is a PDF but no scan; export any work in it as a picture")
    return max(math.sqrt(pixels / area) for area, pixels in placed if area > max(areas) / 2)


def _drawn(file: IO[bytes], size: tuple[int, int]) -> Image.Image:
    # Not `page.render`: it rounds the size up, and so blurs a scan by resampling it.
    from pypdfium2 import PdfBitmap, raw

    with (
        _only_page(file) as page,
        closing(PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)) as bitmap,
    ):
        for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            _check_picture(picture, file)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, 0)
        image: Image.Image = bitmap.to_pil()  # a copy, since Pillow has no BGR
    if all(low == high for low, high in image.getextrema()):  # type: ignore[misc]
        raise OSError("its page is empty")  # PDFium passes over a picture that it cannot decode
    return image
