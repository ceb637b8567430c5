"""Open a TIFF of any depth and layout: the everyday kinds with Pillow, the others with tifffile.

Pillow needs half the memory, but it refuses some valid layouts and misreads others in silence.
"""

from __future__ import annotations

import math
import struct
from contextlib import suppress
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import PREFIXES, TiffImageFile

from artjudge.imaging.colour import white_level

if TYPE_CHECKING:
    from tifffile import TiffPage

TIFF_STARTS = tuple(PREFIXES)

_WHITE_IS_ZERO, _GREY, _RGB, _PALETTE, _CMYK, _YCBCR, _LAB = 0, 1, 2, 3, 5, 6, 8
_MODES = {_WHITE_IS_ZERO: "L", _GREY: "L", _RGB: "RGB", _PALETTE: "RGB", _CMYK: "CMYK"}
_MODES |= {_YCBCR: "YCbCr", _LAB: "LAB"}
_PREMULTIPLIED, _ALPHA = 1, 2
_UNCOMPRESSED, _JPEG = 1, (6, 7)
_PILLOW_ONLY = (2, 3, 4, 6, 32771, 32809)  # fax codes, old JPEG, Thunderscan
_EVERYDAY = (1, 5, 7, 8, 32773, 32946)  # none, LZW, JPEG, PackBits and both codes for Deflate
_PAGES_SEARCHED = 8
_THUMBNAIL_SIDE = 256
_STRIP_PIXELS = 1_000_000


def open_tiff(file: IO[bytes]) -> Image.Image:
    from tifffile import TiffFile

    page = _main_page(list(islice(TiffFile(file, name="").pages, _PAGES_SEARCHED)))
    if _is_everyday(page):
        file.seek(0)
        with suppress(SyntaxError):  # Pillow has no mode for these channels
            return TiffImageFile(file)
    return _PageImage(page)


def _main_page(pages: list[Any]) -> TiffPage:
    """The first, unless it is a thumbnail of another."""
    if not pages:
        raise OSError("it has no pages")
    first = pages[0]
    width, height = first.imagewidth, first.imagelength
    if not first.is_reduced and max(width, height) > _THUMBNAIL_SIDE:
        return first
    for page in (*islice(first.pages or (), _PAGES_SEARCHED), *pages[1:]):
        scale = page.imagewidth / width
        enlarged = scale >= 2 and abs(page.imagelength / scale - height) <= 1
        if not (page.is_reduced or page.is_mask) and (first.is_reduced or enlarged):
            return page
    if len(pages) < _PAGES_SEARCHED and _lacks_pages(first):
        raise OSError("only its thumbnail is left")
    return first


def _lacks_pages(first: TiffPage) -> bool:
    """Whether the file points to a page past its end. tifffile only logs that."""
    file, layout = first.parent.filehandle, first.parent.tiff
    file.seek(first.parent.pages.next_page_offset or 0)
    (following,) = struct.unpack(layout.offsetformat, file.read(layout.offsetsize))
    return max(following, *(first.subifds or ()), 0) >= file.size


def _check_complete(page: TiffPage) -> None:
    """tifffile fills in a strip or a tile that is missing or short with zeros."""
    parts = list(zip(page.dataoffsets, page.databytecounts, strict=False))
    size = page.parent.filehandle.size
    present = sum(0 < offset < offset + length <= size for offset, length in parts)
    if present < math.prod(page.chunked):
        raise OSError("part of its pixel data is missing")
    is_plain = page.compression == _UNCOMPRESSED and not page.is_subsampled
    if is_plain and 8 * sum(page.databytecounts) < page.size * np.min(page.bitspersample):
        raise OSError("it holds too few pixels")


def _is_everyday(page: TiffPage) -> bool:
    if page.treeindex != (0,) or (page.parent.is_bigtiff and page.parent.byteorder == ">"):
        return False
    if page.compression in _PILLOW_ONLY:
        return True
    interleaved = page.planarconfig == 1 and page.imagedepth == 1
    plain = page.sampleformat == 1 and page.bitspersample in (1, 2, 4, 8, 16)
    # Pillow takes uncompressed YCbCr for four channels.
    raw_ycbcr = page.photometric == _YCBCR and page.compression == _UNCOMPRESSED
    return interleaved and plain and page.compression in _EVERYDAY and not raw_ycbcr


class _PageImage(Image.Image):
    """Knows its size at once and decodes on `load`, as Pillow's own readers do."""

    def __init__(self, page: TiffPage) -> None:
        super().__init__()
        if page.photometric not in _MODES:
            raise NotImplementedError(f"{getattr(page.photometric, 'name', 'unknown')} colours")
        converted = page.photometric == _YCBCR and page.compression in _JPEG
        self._mode = "RGB" if converted else _MODES[page.photometric]
        self._size = page.imagewidth, page.imagelength
        self._page: TiffPage | None = page
        self.info["icc_profile"] = page.iccprofile
        self.getexif()[ExifTags.Base.Orientation] = page.tags.valueof("Orientation", 1)

    def load(self) -> Any:
        if (page := self._page) is not None:
            self._page = None
            self.im = _decoded(page, self.mode).im
        return super().load()


def _decoded(page: TiffPage, mode: str) -> Image.Image:
    _check_complete(page)
    values = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # (planes, rows, columns, channels)
    values = np.moveaxis(values[..., 0], 0, -1) if len(values) > 1 else values[0]
    colours = 1 if page.photometric == _PALETTE else Image.getmodebands(mode)
    white = _white(page, values[..., :colours])
    image = Image.new(mode, (page.imagewidth, page.imagelength), None)
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = _eight_bits(page, values[top : top + rows], colours, white)
        image.paste(Image.frombytes(mode, (image.width, len(strip)), strip.tobytes()), (0, top))
    return image


def _white(page: TiffPage, values: NDArray[Any]) -> float:
    if values.dtype.kind not in "buif" or not isinstance(page.bitspersample, int):
        raise NotImplementedError(f"{page.bitspersample} bits of {values.dtype} a channel")
    full = 2 ** (page.bitspersample - (values.dtype.kind == "i")) - 1
    if values.dtype.kind in "bu" and page.bitspersample <= 16:
        return full
    # Signed and wide integers are most often a container for 8 or 16 bits.
    whites = [1] if values.dtype.kind == "f" else [min(full, top) for top in (255, 65535, full)]
    return white_level(np.fmin.reduce(values, None), np.fmax.reduce(values, None), whites)


def _eight_bits(
    page: TiffPage, values: NDArray[Any], colours: int, white: float
) -> NDArray[np.uint8]:
    """A strip's colour channels, on white."""
    if page.photometric == _PALETTE:
        levels = np.asarray(page.colormap).T[values[..., 0].astype(np.intp)] >> 8
    elif values.dtype == np.uint16 and white == 65535 and colours > 1:
        levels = values[..., :colours] >> 8  # as Pillow does, so that the layout changes nothing
    else:
        levels = values[..., :colours].astype(np.float32) * (255 / white)
    paper = 0 if page.photometric in (_WHITE_IS_ZERO, _CMYK) else 255
    extra = page.extrasamples[0] if page.extrasamples else None
    if extra in (_PREMULTIPLIED, _ALPHA) and page.photometric not in (_YCBCR, _LAB):
        alpha = (values[..., colours, None].astype(np.float32) / white).clip(0, 1)
        levels = levels * (alpha if extra == _ALPHA else 1) + paper * (1 - alpha)
    eight = np.rint(np.nan_to_num(levels, nan=paper)).clip(0, 255).astype(np.uint8)
    return 255 - eight if page.photometric == _WHITE_IS_ZERO else eight
