"""How much of a picture a file has kept, from its header alone."""

from __future__ import annotations

from contextlib import suppress
from statistics import fmean

from PIL.JpegImagePlugin import JpegImageFile

from artjudge.imaging.inputs import Picture
from artjudge.imaging.support.errors import UnreadablePictureError

_LOSSY = frozenset({".webp", ".avif", ".heic", ".heif", ".gif", ".pdf"})
_USUAL_LOSS = 16.0  # JPEG at quality 86
_INVISIBLE_LOSS = 8.0  # quality 93, above which cameras vary it from shot to shot


def quality(picture: Picture) -> tuple[int, int, float]:
    """The short and long sides, and JPEG's mean quantiser or its like: 0 for no loss.

    A file that cannot be read counts as one pixel.
    """
    with suppress(OSError, SyntaxError, KeyError, ValueError):  # it is no JPEG, then
        if picture.path and not picture.fault:
            with JpegImageFile(picture.path) as jpeg:
                loss = max(fmean(jpeg.quantization[0]), _INVISIBLE_LOSS)
                return min(jpeg.size), max(jpeg.size), loss
    with suppress(UnreadablePictureError):
        short, long = sorted(picture.size())
        lossy = picture.path and picture.path.suffix.lower() in _LOSSY
        return max(short, 1), max(long, 1), _USUAL_LOSS if lossy else 0.0
    return 1, 1, 0.0
