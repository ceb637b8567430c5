"""Whatever a user hands in (files, folders, PIL images, arrays, tensors) as a list of pictures."""

from __future__ import annotations

import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from PIL import Image

from artjudge.imaging import decode
from artjudge.imaging.arrays import array_pixels, is_array
from artjudge.imaging.colour import Pixels, srgb_pixels
from artjudge.imaging.formats.containers import CONTAINERS
from artjudge.imaging.formats.pdf import PDF_START
from artjudge.imaging.formats.tiff import TIFF_STARTS
from artjudge.imaging.support.affixes import without_affixes
from artjudge.imaging.support.errors import (
    ArtjudgeError,
    NotOneScanError,
    UnreadablePictureError,
    UsageError,
)
from artjudge.imaging.support.own_files import (
    STUDY_SITE,
    is_painted,
    output_folder_kind,
    output_kind,
)
from artjudge.imaging.support.results import abridged

if TYPE_CHECKING:
    import torch

    PictureSource: TypeAlias = (
        "str | os.PathLike[str] | Image.Image | np.ndarray | torch.Tensor | Picture"
    )
else:
    PictureSource = str | os.PathLike | Image.Image | np.ndarray

STILL_SUFFIXES = (".png", ".jpg", ".jpeg")
"""Of a painting itself, which counts before any export that lies beside it."""
ANIMATION_SUFFIXES = (".gif", ".apng", ".webp", ".avif")
PICTURE_SUFFIXES = decode.READABLE_SUFFIXES | decode.RAW_SUFFIXES | decode.FOREIGN_SUFFIXES
SORTED_RECORD = ".artjudge-sorted.jsonl"
"""Marks a tree that `classify --sort-into` made."""

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", *TIFF_STARTS)


@dataclass(frozen=True)
class Skipped:
    """A file in a folder that may hold pictures, and was not read."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Picture:
    """One picture. A file is not read until its pixels or its digest are asked for."""

    name: str
    """The path as shown to the user, or "<image 3>"."""
    relative: str
    """Posix path below the folder given; the file's name for a file given alone."""
    path: Path | None
    content: Pixels | bytes | None = field(default=None, repr=False, compare=False)
    """Pixels, or a file's bytes, held in memory. They are used in place of `path`."""
    fault: str | None = None
    """Why it is unreadable, where that was known on collecting it."""

    @property
    def key(self) -> str:
        """What the picture is paired by: `relative` without its suffix."""
        return pairing_key(self.relative)

    def load(self, min_side: int | None = None) -> Pixels:
        """uint8 (H, W, 3) sRGB; with `min_side`, perhaps reduced, but not to less than that."""
        source = self._source()
        if isinstance(source, np.ndarray):
            return srgb_pixels(Image.fromarray(source), min_side)
        return decode.decode(source, min_side)

    def size(self) -> tuple[int, int]:
        """Width and height, upright and unreduced. A file is not decoded for it."""
        source = self._source()
        if isinstance(source, np.ndarray):
            return source.shape[1], source.shape[0]
        return decode.upright_size(source)

    def digest(self) -> str:
        """SHA-256 of the file's bytes, or of the pixels given."""
        source = self._source()
        if isinstance(source, Path):
            with decode.unreadable_on_failure(), source.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        if isinstance(source, np.ndarray):
            source = repr(source.shape).encode() + source.tobytes()
        return hashlib.sha256(source).hexdigest()

    def in_memory(self) -> Picture:
        """The same picture with its file's bytes, for a machine that cannot see the file."""
        try:
            source = self._source()
            with decode.unreadable_on_failure():
                content = source.read_bytes() if isinstance(source, Path) else source
        except UnreadablePictureError as error:
            return replace(self, fault=str(error))
        return replace(self, content=content)

    def _source(self) -> Path | Pixels | bytes:
        if self.content is not None:
            return self.content
        if self.fault or self.path is None:
            raise UnreadablePictureError(self.fault)
        decode.refuse_by_suffix(self.path)
        return self.path


def file_stamp(file: Picture | os.stat_result) -> tuple[int, int]:
    """Size and time of last change: while both hold, a file need not be read again."""
    if not isinstance(file, Picture):
        return file.st_size, max(file.st_mtime_ns, file.st_ctime_ns)
    with suppress(OSError):
        if file.path:
            return file_stamp(file.path.stat())
    return 0, 0


def collect(
    sources: PictureSource | Iterable[PictureSource],
    *,
    value_range: tuple[float, float] | None = None,
    layout: str | None = None,
    skipped: list[Skipped] | None = None,
) -> list[Picture]:
    """The pictures in `sources`, in the order given; folders are walked in the order of names.

    `value_range` (black, white) and `layout` ("CHW", "NHWC"...) describe arrays and tensors, and
    are needed only where those are ambiguous. A `Picture` is passed through as it is. To the
    list `skipped` is added each file of a folder that may hold pictures and is not read.

    artjudge's own reports, tables and plots are never pictures, even where `out/*` names them.
    """
    single = isinstance(sources, (str, bytes, np.ndarray)) or is_array(sources)
    given = [sources] if single or not isinstance(sources, Iterable) else list(sources)
    named = {Path(source) for source in given if isinstance(source, (str, os.PathLike))}
    pictures: list[Picture] = []
    paths = []
    unread = [] if skipped is None else skipped
    for source in given:
        if isinstance(source, Picture):
            pictures.append(source)
        elif isinstance(source, (str, os.PathLike)):
            if not os.fspath(source):
                raise UsageError("An empty path names no picture. Give a file or a folder.")
            paths.append(Path(source))
            for found in _files_at(paths[-1], named):
                if isinstance(found, Picture):
                    pictures.append(found)
                else:
                    unread.append(found)
        elif isinstance(source, Image.Image):
            pictures.append(_from_image(source, len(pictures)))
        elif is_array(source):
            for pixels in array_pixels(source, value_range, layout):
                pictures.append(_in_memory(len(pictures), pixels))
        else:
            raise UsageError(
                f"A {type(source).__name__} is not a picture. "
                "Give paths, PIL images, arrays or tensors."
            )
    missing = [shown(path) for path in paths if not os.path.lexists(path)]
    if missing and len(missing) == len(pictures):
        raise ArtjudgeError(f"No such file or folder: {', '.join(missing)}. Check the path.")
    if not pictures:
        where = f"in {', '.join(map(shown, paths))}" if paths else "were given"
        cure = "Give JPEG, PNG, TIFF, WebP, BMP, GIF, AVIF or HEIC files"
        if unread:
            cure = f"Not read: {abridged([f'{file.path} ({file.reason})' for file in unread])}"
        raise ArtjudgeError(f"No pictures {where}. {cure}.")
    return pictures


def pair(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """Indices of the `relative` names that are equal but for their suffixes, in `first`'s order.

    If none are equal, words that start or end all the names of one side are left out too.
    """
    keys = [pairing_key(name) for name in first], [pairing_key(name) for name in second]
    if first and second and set(keys[0]).isdisjoint(keys[1]):
        keys = without_affixes(*keys)
    ours, theirs = map(_by_key, keys)
    pairs = []
    for key in (key for key in ours if key in theirs):
        for names, indices in ((first, ours[key]), (second, theirs[key])):
            if len(indices) > 1:
                raise UsageError(
                    f"Cannot pair {key!r}: it could be {' or '.join(names[i] for i in indices)}. "
                    "Rename or remove one, or give the folder that holds both."
                )
        pairs.append((ours[key][0], theirs[key][0]))
    return pairs


def pairing_key(relative: str) -> str:
    """A relative name without its suffix, in the one Unicode form: macOS stores another."""
    suffix = PurePosixPath(relative).suffix
    stem = relative.removesuffix(suffix) if suffix.lower() in PICTURE_SUFFIXES else relative
    return unicodedata.normalize("NFC", stem)


def shown(path: Path) -> str:
    """A path as text that can be printed and saved, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def file_picture(path: Path, relative: str) -> Picture:
    """The picture in one file, which need not exist."""
    picture = Picture(shown(path), relative, path)
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises in a closed folder
        return replace(picture, fault="there is no such file; check the path")
    if not path.is_file():
        return replace(picture, fault="it is not an ordinary file; save it to one first")
    return picture


def _by_key(keys: Sequence[str]) -> dict[str, list[int]]:
    indices = defaultdict(list)
    for index, key in enumerate(keys):
        indices[key].append(index)
    return indices


def _in_memory(index: int, pixels: Pixels | None, fault: str | None = None) -> Picture:
    name = f"<image {index}>"
    return Picture(name, name, None, pixels, fault)


def _from_image(image: Image.Image, index: int) -> Picture:
    # Copied now: the caller may close or change the image, and it is not safe to share in threads.
    try:
        return _in_memory(index, decode.image_pixels(image))
    except UnreadablePictureError as error:
        return _in_memory(index, None, str(error))


def _files_at(path: Path, named: set[Path]) -> Iterable[Picture | Skipped]:
    """`named` holds every path that was given, as a shell's `*` may have listed them."""
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises in a closed folder
        if kind := output_folder_kind(path):  # beside its own pictures, it would repeat them
            siblings = (other for other in named if other.parent == path.parent)
            if kind == STUDY_SITE or not all(map(output_folder_kind, siblings)):
                return [_skipped_folder(path, kind)]
        return _walk(path, "", (path.resolve(),))
    if kind := output_kind(path):
        return [Skipped(shown(path), f"it is a {kind} that artjudge wrote")]
    if _is_export(path) and any(path.with_suffix(suffix) in named for suffix in STILL_SUFFIXES):
        return []
    return [file_picture(path, path.name)]


def _skipped_folder(folder: Path, kind: str) -> Skipped:
    cure = "give the runs themselves" if kind == STUDY_SITE else "to read it, give it by itself"
    return Skipped(shown(folder), f"it is {kind}; {cure}")


def _walk(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[Picture | Skipped]:
    """Follows links, but not one that leads back to a folder on the way here, or above one."""
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        yield Picture(shown(folder), prefix, folder, fault=f"it cannot be listed: {error.strerror}")
        return
    if prefix and (kind := output_folder_kind(folder)):
        yield _skipped_folder(folder, kind)
        return
    for name in names:
        path = folder / name
        if name.startswith(".") or name in _SYSTEM_FOLDERS:
            continue
        if os.path.isdir(path):  # noqa: PTH112
            real = path.resolve()
            if not any(passed.is_relative_to(real) for passed in above):
                yield from _walk(path, f"{prefix}{name}/", (*above, real))
        elif found := _file_in_folder(path, prefix + name):
            yield found


def _file_in_folder(path: Path, relative: str) -> Picture | Skipped | None:
    suffix = path.suffix.lower()
    if suffix in _PLOT_SUFFIXES and output_kind(path):
        return None
    if suffix in CONTAINERS:
        return None if _is_export(path) else Skipped(shown(path), CONTAINERS[suffix])
    start = b"" if suffix in PICTURE_SUFFIXES else _start(path)
    if suffix == ".pdf" or start.startswith(PDF_START):
        if _has_still(path):  # a figure saved both ways would count twice, and pair with nothing
            return Skipped(shown(path), "a picture has the same name; rename one if they differ")
        scan = file_picture(path, relative)
        try:
            scan.size()
        except NotOneScanError as error:
            return Skipped(shown(path), str(error))
        except UnreadablePictureError as error:
            return replace(scan, fault=str(error))
        return scan
    if suffix in PICTURE_SUFFIXES:
        if _is_export(path):
            return None
        if suffix in ANIMATION_SUFFIXES and _has_still(path) and decode.is_animated(path):
            return Skipped(shown(path), "it is an animation beside a picture of the same name")
        return file_picture(path, relative)
    if not (start.startswith(_SIGNATURES) or start[8:] in (b"WEBP", b"avif", b"heic")):
        return None
    if suffix:  # a backup, a sidecar's preview or an unfinished download, as often as not
        return Skipped(shown(path), "it starts like a picture; give it a picture's suffix")
    return file_picture(path, relative)


def _is_export(path: Path) -> bool:
    """Whether it is the painter's SVG, GIF or MP4 of a painting that lies beside it."""
    return path.suffix in (".svg", ".gif", ".mp4") and _has_still(path) and is_painted(path)


def _has_still(path: Path) -> bool:
    return any(os.path.lexists(path.with_suffix(suffix)) for suffix in STILL_SUFFIXES)


def _start(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(12)
    return b""
