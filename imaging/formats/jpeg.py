"""Find damage inside a JPEG. libjpeg warns of it and decodes on, and Pillow drops the warning."""

from __future__ import annotations

import re
from contextlib import suppress

import numpy as np
import simplejpeg
from numpy.typing import NDArray

_START, _END = b"\xff\xd8", b"\xff\xd9"
_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_SCAN, _FIRST_METADATA = b"\xda", b"\xe0"
_SEQUENTIAL_FRAMES = (b"\xc0", b"\xc1")
_STRAYS = re.compile(r"(\d+) extraneous bytes before marker 0x(..)")
_FEW_STRAYS = 8  # bytes; less than one block of most pictures
_NEVER_WRITTEN = bytes(32)


def check_jpeg(data: bytes) -> None:
    """Raise `OSError` unless the compressed data fills the picture exactly, padding aside."""
    data = _without_metadata(data)
    if not data.endswith((_END, _NEVER_WRITTEN)):
        data += _END
    try:
        has_four_channels = simplejpeg.decode_jpeg_header(data)[2] in ("CMYK", "YCCK")
        mode = "CMYK" if has_four_channels else "GRAY"
        # At the smallest scale, which still decodes every code.
        simplejpeg.decode_jpeg(data, mode, min_height=1, min_width=1, strict=True)
    except ValueError as error:
        warning = str(error)
        if warning.startswith(("Corrupt JPEG", "Premature end")) and not _is_padding(data, warning):
            raise OSError(warning) from error


def strict_rgb(data: bytes) -> NDArray[np.uint8] | None:
    """The pixels that Pillow would give, if libjpeg has no warning. It spares `check_jpeg`."""
    with suppress(ValueError):
        return simplejpeg.decode_jpeg(data, "RGB", fastdct=False, fastupsample=False, strict=True)
    return None


def _without_metadata(data: bytes) -> bytes:
    """Only the first warning is reported, so a harmless one about the header would hide damage."""
    kept, position, sequential = [_START], len(_START), False
    while segment := _SEGMENT.search(data, position):
        marker, position = segment[1], segment.start(2) + max(2, int.from_bytes(segment[2]))
        sequential |= marker in _SEQUENTIAL_FRAMES
        if marker < _FIRST_METADATA:
            kept.append(data[segment.start() : position])
        if marker == _SCAN:
            if sequential:  # some phones leave zeros where the range of coefficients belongs
                kept[-1] = kept[-1][:-3] + b"\x00\x3f\x00"
            break
    return b"".join([*kept, memoryview(data)[position:]])


def _is_padding(data: bytes, warning: str) -> bool:
    """Whether bytes left before a marker are an encoder's, or data that fell out of step."""
    if not (found := _STRAYS.search(warning)):
        return False
    count = int(found[1])
    if count <= _FEW_STRAYS:
        return True
    for marker in re.finditer(re.escape(bytes([0xFF, int(found[2], 16)])), data):
        start = max(0, marker.start() - count)
        strays = data[start : marker.start()]
        if len(set(strays)) <= 2 or strays.isascii():
            return not data.endswith(_NEVER_WRITTEN, 0, start)  # zeros were decoded as picture
    return False
