"""Open HEIC and AVIF, which share a container."""

from __future__ import annotations

import re
from typing import IO

from PIL import Image

from artjudge.imaging.formats.cicp import cicp_profile
from artjudge.imaging.support.errors import UnreadablePictureError

BRANDS = (b"avif", b"avis", b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")

_HEAD_BYTES = 2**16
_COLOUR_BOX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)  # which Pillow does not pass on


def open_heif(file: IO[bytes]) -> Image.Image:
    head = file.read(_HEAD_BYTES)
    file.seek(0)
    brands = head[: int.from_bytes(head[:4])]
    if b"avif" in brands or b"avis" in brands:
        from PIL.AvifImagePlugin import AvifImageFile

        image = AvifImageFile(file)
        if (box := _COLOUR_BOX.search(head)) and not image.info.get("icc_profile"):
            image.info["icc_profile"] = cicp_profile(ord(box[1]), ord(box[2]))
        return image
    try:
        from pillow_heif import HeifImageFile
    except ImportError as error:
        raise UnreadablePictureError(
            "HEIC needs the `heic` extra: pip install pillow-heif"
        ) from error
    return HeifImageFile(file)
