"""The one decoder: a picture file to upright sRGB pixels, or the reason why not.

Safe in several threads. It neither reads nor changes Pillow's process-wide pixel limit.
"""

from __future__ import annotations

import io
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from PIL import ExifTags, Image

from artjudge.imaging.colour import Pixels, srgb_pixels
from artjudge.imaging.formats import heif
from artjudge.imaging.formats.animation import ANIMATED_FORMATS, frame_order
from artjudge.imaging.formats.containers import CONTAINERS
from artjudge.imaging.formats.jpeg import check_jpeg, strict_rgb
from artjudge.imaging.formats.pdf import PDF_START, PdfScan
from artjudge.imaging.formats.png import open_png
from artjudge.imaging.formats.tiff import TIFF_STARTS, open_tiff
from artjudge.imaging.support.errors import UnreadablePictureError

MAX_PIXELS = 400_000_000
MAX_SIDE = 100_000
MAX_FRAMES, MAX_ANIMATION_PIXELS = 20_000, 4_000_000_000

# fmt: off
READABLE_SUFFIXES = frozenset({
    ".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".mpo", ".png", ".apng", ".tif", ".tiff", ".webp",
    ".bmp", ".gif", ".avif", ".heic", ".heif", ".hif", ".jp2", ".j2k", ".jpx", ".jpf", ".ppm",
    ".pgm", ".pbm", ".pnm", ".pdf",
})
# Most RAW files are TIFF containers: decoding one would judge its thumbnail.
RAW_SUFFIXES = frozenset({
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".iiq", ".kdc", ".mef",
    ".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf",
    ".srw", ".x3f",
})
FOREIGN_SUFFIXES = frozenset({
    ".psd", ".psb", ".xcf", ".kra", ".ora", ".clip", ".procreate", ".jxl", ".jxr", ".exr", ".hdr",
    ".tga", ".pcx", ".svg", ".eps",
})
# fmt: on

_PLUGINS = ("Jpeg", "WebP", "Bmp", "Gif", "Jpeg2K", "Ppm")
_JPEG_FORMATS = ("JPEG", "MPO")
_UNSUPPORTED = re.compile(r"unsupported|not supported|cannot handle|requires the", re.IGNORECASE)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_LARGE_PIXELS = 30_000_000
_one_large_picture = threading.Lock()  # so that peak memory does not grow with the thread count


def decode(source: str | os.PathLike[str] | bytes, min_side: int | None = None) -> Pixels:
    """The primary frame of a file, or of its bytes, as uint8 (H, W, 3): upright, sRGB, on white.

    The primary frame of an animation is the one that shows the finished picture.
    With `min_side` a large picture comes reduced, its short side no less than `min_side`.
    Raises `UnreadablePictureError` with the reason.
    """
    with _opened(source) as (image, file):
        _check_size(image)
        with _one_large_picture if image.width * image.height > _LARGE_PIXELS else nullcontext():
            try:
                if (count := _frame_count(image, file)) > 1:
                    finished = frame_order(image, count)[-1]
                    if finished < image.tell():
                        return next(decode_frames(source, [finished], min_side))
                if (pixels := _whole_jpeg(image, file, min_side)) is None:
                    _load(image, file, min_side)
                elif image.info.get("icc_profile") or _orientation(image.getexif) in _UPRIGHT:
                    image.im, image.tile = Image.fromarray(pixels).im, []  # type: ignore[attr-defined]
                else:
                    return pixels
                return srgb_pixels(_upright(image), min_side)
            finally:
                image.close()


def is_animated(path: Path) -> bool:
    """False for a file that cannot be read."""
    with suppress(UnreadablePictureError), _opened(path) as (image, _):
        return image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False)
    return False


def process_order(source: str | os.PathLike[str] | bytes) -> list[int]:
    """An animation's frame numbers, from the bare canvas to the finished picture."""
    with _opened(source) as (image, file):
        _check_size(image)
        count = _frame_count(image, file)
        return frame_order(image, count) if count > 1 else [0]


def decode_frames(
    source: str | os.PathLike[str] | bytes, indices: Iterable[int], min_side: int | None = None
) -> Iterator[Pixels]:
    """As `decode`, for each of these frames of an animation. `indices` must be increasing."""
    with _opened(source) as (image, _):
        _check_size(image)
        for index in indices:
            image.seek(index)
            image.load()
            yield srgb_pixels(_upright(image), min_side)


def upright_size(source: str | os.PathLike[str] | bytes) -> tuple[int, int]:
    """The width and height that `decode` would give, without decoding."""
    with _opened(source) as (image, _):
        # Pillow gives a TIFF's size turned already, and decodes a PNG in search of late EXIF.
        sideways = image.format != "TIFF" and _orientation(partial(Image.Image.getexif, image)) >= 5
        return image.size[::-1] if sideways else image.size


def image_pixels(image: Image.Image) -> Pixels:
    """What `decode` would give for an image that the caller has opened or made."""
    with unreadable_on_failure():
        _check_size(image)
        image.load()
        return srgb_pixels(_upright(image))


def refuse_by_suffix(path: Path) -> None:
    """Raise `UnreadablePictureError` for a format that is known and not read."""
    suffix = path.suffix.lower()
    if suffix in CONTAINERS:
        raise UnreadablePictureError(CONTAINERS[suffix])
    if suffix in RAW_SUFFIXES | FOREIGN_SUFFIXES:
        kind = "camera RAW" if suffix in RAW_SUFFIXES else suffix
        raise UnreadablePictureError(f"{kind} files are not read; export it as TIFF, PNG or JPEG")


@contextmanager
def unreadable_on_failure() -> Iterator[None]:
    """Turn whatever reading a picture raises into `UnreadablePictureError`."""
    try:
        yield
    except UnreadablePictureError:
        raise
    except MemoryError as error:
        raise UnreadablePictureError("it does not fit in memory; save a smaller copy") from error
    except Image.DecompressionBombError as error:
        raise UnreadablePictureError("it is too large for its format; save it as TIFF") from error
    # Codecs report damage with a dozen types of exception.
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePictureError(f"it cannot be opened: {error.strerror}") from error
        if isinstance(error, NotImplementedError) or _UNSUPPORTED.search(str(error)):
            raise UnreadablePictureError(
                f"it is saved in a way that is not read ({error}); export it as PNG or plain TIFF"
            ) from error
        raise UnreadablePictureError(
            f"it is damaged or cut off ({str(error).strip()}); fetch or export it again"
        ) from error


class _WholeFile(io.BufferedReader):
    """Fails at the end of the file, where Pillow would pad if `LOAD_TRUNCATED_IMAGES` were set."""

    strict = False

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if self.strict and size and size > 0 and not data:
            raise OSError("the file ends too soon")
        return data


@contextmanager
def _opened(source: str | os.PathLike[str] | bytes) -> Iterator[tuple[Image.Image, _WholeFile]]:
    with unreadable_on_failure():
        if not isinstance(source, bytes):
            refuse_by_suffix(Path(source))
        raw = io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)
        with _WholeFile(raw) as file:
            yield _open(file), file


def _open(file: _WholeFile) -> Image.Image:
    """`Image.open` for our formats alone, and without its limit, which a museum's scan exceeds."""
    start = file.peek(16)[:16]
    if not start:
        raise UnreadablePictureError("the file is empty; fetch or export it again")
    if start.startswith(b"\x89PNG"):
        return open_png(file)
    if start.startswith(TIFF_STARTS):
        return open_tiff(file)
    if start.startswith(PDF_START):
        return PdfScan(file)
    if start[4:8] == b"ftyp" and start[8:12] in heif.BRANDS:
        return heif.open_heif(file)
    for plugin in _PLUGINS:
        import_module(f"PIL.{plugin}ImagePlugin")
        factory, accepts = Image.OPEN[plugin.upper().replace("2K", "2000")]
        if accepts and accepts(start) is True:
            return factory(file, "")
    raise UnreadablePictureError(
        "it is not a JPEG, PNG, TIFF, WebP, BMP, GIF, AVIF or HEIC picture; export it as one"
    )


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
        raise UnreadablePictureError(
            f"{image.width} x {image.height} is over the limit of {MAX_PIXELS // 10**6} "
            f"megapixels, or {MAX_SIDE:,} pixels a side; save a smaller copy"
        )


def _frame_count(image: Image.Image, file: _WholeFile) -> int:
    """1 for a still picture, and for formats whose further frames are pages or thumbnails."""
    if image.format not in ANIMATED_FORMATS or not getattr(image, "is_animated", False):
        return 1
    file.strict = True  # or a GIF that is cut off would end at an unfinished frame
    count: int = image.n_frames  # type: ignore[attr-defined]
    if count > MAX_FRAMES or count * image.width * image.height > MAX_ANIMATION_PIXELS:
        raise UnreadablePictureError(
            f"its {count:,} frames are over the limit of {MAX_FRAMES:,}, or of "
            f"{MAX_ANIMATION_PIXELS // 10**9} gigapixels in all; save the finished picture alone"
        )
    return count


def _whole_jpeg(image: Image.Image, file: _WholeFile, min_side: int | None) -> Pixels | None:
    """The pixels as stored, of a sound RGB JPEG that is wanted at its full size. Else None."""
    is_reduced = min_side and min(image.size) >= 2 * min_side
    is_small = image.width * image.height <= _LARGE_PIXELS  # it may be held twice for a moment
    if image.format not in _JPEG_FORMATS or image.mode != "RGB" or is_reduced or not is_small:
        return None
    file.seek(0)
    return strict_rgb(file.read())


def _load(image: Image.Image, file: _WholeFile, min_side: int | None) -> None:
    if image.format in _JPEG_FORMATS:
        file.seek(0)
        check_jpeg(file.read())
        if min_side:  # only here: a HEIC's draft is its embedded thumbnail
            image.draft(None, (min_side, min_side))
    if tags := getattr(image, "tag_v2", None):
        # The TIFF reader applies Pillow's limit again, unless its buffer is already there.
        stored = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
        image.im = Image.new(image.mode, stored, None).im
    file.strict = image.format != "JPEG2000"  # whose decoder always reads to the end
    image.load()


def _upright(image: Image.Image) -> Image.Image:
    # Not `ImageOps.exif_transpose`: it rewrites the EXIF block, and fails on a faulty one.
    turn = _UPRIGHT.get(_orientation(image.getexif))
    return image if turn is None else image.transpose(turn)


def _orientation(exif: Callable[[], Image.Exif]) -> int:
    with suppress(SyntaxError, ValueError):
        if (orientation := exif().get(ExifTags.Base.Orientation)) in _UPRIGHT:
            return orientation
    return 1
