"""A PNG writer on ISA-L's deflate, since a large painting's grain is slow to compress.

On 6.5 megapixels of oil it takes 0.05 CPU s. At their quickest settings that give a file as small,
OpenCV and imagecodecs (libpng) take 0.2 s, and libspng 0.5 s. The rest of the command takes 1 s.
"""

from __future__ import annotations

import struct
from typing import BinaryIO

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BIT_DEPTH, _TRUECOLOUR = 8, 2
_SUB_FILTER = 1  # each byte less that of the pixel to its left
_ROWS_AT_ONCE = 64
_LEVEL = 1


def write_png(file: BinaryIO, pixels: NDArray[np.uint8], exif: bytes) -> None:
    """`pixels` are (H, W, 3) RGB, and `exif` is a TIFF header with its tags."""
    height, width, channels = pixels.shape
    file.write(_SIGNATURE)
    _chunk(file, b"IHDR", struct.pack(">IIBB3x", width, height, _BIT_DEPTH, _TRUECOLOUR))
    _chunk(file, b"eXIf", exif)
    deflate = isal_zlib.compressobj(_LEVEL)
    for top in range(0, height, _ROWS_AT_ONCE):
        rows = pixels[top : top + _ROWS_AT_ONCE].reshape(-1, width * channels)
        lines = np.empty((len(rows), 1 + width * channels), np.uint8)
        lines[:, 0], lines[:, 1 : 1 + channels] = _SUB_FILTER, rows[:, :channels]
        np.subtract(rows[:, channels:], rows[:, :-channels], out=lines[:, 1 + channels :])
        _chunk(file, b"IDAT", deflate.compress(lines.data))
    _chunk(file, b"IDAT", deflate.flush())
    _chunk(file, b"IEND", b"")


def _chunk(file: BinaryIO, kind: bytes, body: bytes) -> None:
    check = isal_zlib.crc32(body, isal_zlib.crc32(kind))
    file.writelines([len(body).to_bytes(4), kind, body, check.to_bytes(4)])
