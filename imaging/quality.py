"""Which of two versions of one picture is the better: by colour, real detail and compression."""

from __future__ import annotations

from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.JpegImagePlugin import JpegImageFile

from artjudge.imaging.colour import Pixels
from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import UnreadablePictureError

_LOSSY = frozenset({".webp", ".avif", ".heic", ".heif", ".gif", ".pdf"})
_USUAL_LOSS = 16.0  # JPEG at quality 86
_INVISIBLE_LOSS = 8.0  # quality 93, above which cameras vary it from shot to shot
_ROWS = 128  # that a spectrum is averaged over
_LARGEST_SIDE = 4096  # short side; detail beyond it is taken on trust
# Frequencies, as shares of the highest that the smaller picture can hold.
_TOP_BAND, _BAND_BEYOND = (0.55, 0.9), (1.1, 1.6)
_LOST_DETAIL = 0.25  # of the other picture's power; sharpening or resizing changes it by less
_INTERPOLATED = 0.06  # power beyond the smaller picture's detail, as a share of that within
_GREY = 1.0  # levels by which the channels of a grey picture differ on average


class Header(NamedTuple):
    short: int
    long: int
    loss: float
    """JPEG's mean quantiser, or its like for another format: 0 for no loss."""


def read_header(picture: Picture) -> Header:
    """Nothing is decoded. A file that cannot be read counts as one pixel."""
    with suppress(OSError, SyntaxError, KeyError, ValueError):  # it is no JPEG, then
        if picture.path and not picture.fault:
            with JpegImageFile(picture.path) as jpeg:
                loss = max(fmean(jpeg.quantization[0]), _INVISIBLE_LOSS)
                return Header(min(jpeg.size), max(jpeg.size), loss)
    with suppress(UnreadablePictureError):
        short, long = sorted(picture.size())
        lossy = picture.path and picture.path.suffix.lower() in _LOSSY
        return Header(max(short, 1), max(long, 1), _USUAL_LOSS if lossy else 0.0)
    return Header(1, 1, 0.0)


def pixels_mislead(larger: Picture, smaller: Picture) -> bool:
    """Whether `smaller` is the better version after all. They may be of one size.

    It is if it alone has colour, if `larger` is blurred or enlarged from a thumbnail, or if
    `larger` is only an enlargement of it and no less compressed.
    """
    large_header, small_header = read_header(larger), read_header(smaller)
    side = min(small_header.short, _LARGEST_SIDE)
    large, small = larger.load(2 * side), smaller.load(side)
    if _is_grey(large) != _is_grey(small):
        return _is_grey(large)
    top = side * small.shape[1] / min(small.shape[:2]) / 2
    spectrum = _spectrum(large)
    kept = _power(spectrum, top, _TOP_BAND) / _power(_spectrum(small), top, _TOP_BAND)
    if kept < _LOST_DETAIL:
        return True
    if len(spectrum) < top * (_BAND_BEYOND[0] + 0.05) or large_header.loss < small_header.loss:
        return False
    beyond = _power(spectrum, top, _BAND_BEYOND) / _power(spectrum, top, _TOP_BAND)
    return kept < 1.1 and beyond < _INTERPOLATED


def shared_detail(first: Pixels, second: Pixels, side: int) -> float:
    """The share of the short side `side` at which neither picture is much blurrier, 1 at most."""
    spectra = _spectrum(first), _spectrum(second)
    top = min(side * pixels.shape[1] / min(pixels.shape[:2]) for pixels in (first, second)) / 2
    shares = [0.8**step for step in range(8)]
    for share in shares:
        low, high = sorted(_power(spectrum, share * top, _TOP_BAND) for spectrum in spectra)
        if low >= _LOST_DETAIL * high:
            break
    return share


def _spectrum(pixels: Pixels) -> NDArray[np.float64]:
    """Mean power along the rows, by cycles a picture, and so comparable between sizes."""
    height, width = pixels.shape[:2]
    rows = pixels[((np.arange(_ROWS) + 0.5) * height / _ROWS).astype(int)] @ [0.299, 0.587, 0.114]
    rows = (rows - rows.mean(axis=1, keepdims=True)) * np.hanning(width)
    return np.asarray(np.square(np.abs(np.fft.rfft(rows)) / width).mean(axis=0))


def _power(spectrum: NDArray[np.float64], top: float, band: tuple[float, float]) -> float:
    return float(spectrum[int(band[0] * top) : int(band[1] * top) + 1].mean()) + 1e-9


def _is_grey(pixels: Pixels) -> bool:
    step = max(1, min(pixels.shape[:2]) // _ROWS)
    return bool(np.ptp(pixels[::step, ::step], axis=2).mean() < _GREY)
